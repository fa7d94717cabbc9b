//! The speed-ups as an SVG bar chart: a group for each comparison, and a bar for each run.

use super::Row;

const LINE: usize = 18;
const LEFT: usize = 240;
const LONGEST_BAR: f64 = 320.0;

pub fn draw(cases: &[Vec<Row>]) -> String {
    let best = cases.iter().flatten().map(|row| row.speedup).fold(1.0, f64::max);
    let (mut shapes, mut y) = (String::new(), 2 * LINE);
    for rows in cases {
        for (index, row @ Row { method, n, speedup, seconds, .. }) in rows.iter().enumerate() {
            y += LINE;
            if index == 0 {
                shapes +=
                    &format!(r#"<text x="12" y="{y}" font-weight="bold">{method}, N = {n}</text>"#);
            }
            let (width, colour) =
                (LONGEST_BAR * speedup / best, if index == 0 { "#9aa5b1" } else { "#2a6fb0" });
            shapes += &format!(
                r#"<text x="{}" y="{y}" text-anchor="end">{}</text>"#,
                LEFT - 6,
                row.label()
            );
            shapes += &format!(
                r#"<rect x="{LEFT}" y="{}" width="{width:.1}" height="14" fill="{colour}"/>"#,
                y - 11
            );
            shapes += &format!(
                r#"<text x="{:.1}" y="{y}">{speedup:.2}x, {seconds:.2} s</text>"#,
                LEFT as f64 + width + 6.0
            );
            shapes += "\n";
        }
        y += LINE / 2;
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{}" font-family="sans-serif" font-size="12" fill="#1f2933">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">Speed-up over the serial loop</text>
{shapes}</svg>
"##,
        y + LINE / 2
    )
}
