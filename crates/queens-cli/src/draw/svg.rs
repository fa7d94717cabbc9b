//! Boards as one SVG picture. A square is one unit wide, and a queen is a shape, so that no font
//! is needed.

use super::Marks;

/// The most boards on a sheet.
pub const MAX_BOARDS: usize = 1000;

const DEFINITIONS: &str = r##"<defs>
<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse"><rect width="2" height="2" fill="#f0d9b5"/><path d="M1 0h1v1H0v1h1z" fill="#b58863"/></pattern>
<g id="queen"><path d="M.27 .72L.16 .33L.32 .53L.33 .24L.44 .5L.5 .2L.56 .5L.67 .24L.68 .53L.84 .33L.73 .72z"/><rect x=".24" y=".75" width=".52" height=".11" rx=".04"/><circle cx=".15" cy=".3" r=".055"/><circle cx=".325" cy=".21" r=".055"/><circle cx=".5" cy=".17" r=".055"/><circle cx=".675" cy=".21" r=".055"/><circle cx=".85" cy=".3" r=".055"/></g>
<path id="blocked" d="M.3 .3L.7 .7M.7 .3L.3 .7" stroke="#4a3b2c" stroke-width=".08" stroke-linecap="round" opacity=".6"/>
</defs>"##;

/// A sheet of boards of side `n`, each given by the column of each row.
pub fn sheet(n: usize, boards: &[Vec<usize>], marks: &Marks) -> String {
    let across = (1..).find(|across| across * across >= boards.len()).unwrap_or(1);
    let down = boards.len().div_ceil(across).max(1);
    // Half a square of margin around each board.
    let (width, height) = (across * (n + 1), down * (n + 1));
    let pixels = (900.0 / width as f64).clamp(8.0, 48.0) as usize;

    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}" height="{}" viewBox="-0.5 -0.5 {width} {height}" role="img">"#,
            width * pixels,
            height * pixels,
        ),
        format!(
            "<title>{} of the {n}-queens problem</title>",
            crate::human::counted(boards.len(), "solution")
        ),
        DEFINITIONS.into(),
    ];
    let place = |shape, &(row, column): &(usize, usize), more| {
        format!(r##"<use xlink:href="#{shape}" x="{column}" y="{row}"{more}/>"##)
    };
    for (index, columns) in boards.iter().enumerate() {
        let (x, y) = (index % across * (n + 1), index / across * (n + 1));
        lines.push(format!(r##"<g transform="translate({x} {y})" fill="#1d1a17">"##));
        lines.push(format!(r##"<rect width="{n}" height="{n}" fill="url(#squares)" stroke="#6b4f35" stroke-width=".08"/>"##));
        lines.extend(marks.blocked.iter().map(|square| place("blocked", square, "")));
        for square in columns.iter().copied().enumerate() {
            lines.push(place(
                "queen",
                &square,
                if marks.given.contains(&square) { r##" fill="#a31515""## } else { "" },
            ));
        }
        lines.push("</g>".into());
    }
    lines.join("\n") + "\n</svg>\n"
}
