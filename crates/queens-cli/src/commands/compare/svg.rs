//! What the two pictures share. Each has its own ground, which follows the reader's colour scheme.

/// The width of a character, about.
pub const LETTER: f64 = 6.6;

/// Colour `number` of `count` that stand out on both grounds, as red, green and blue. The hues are evenly
/// spread, and neighbours differ in lightness too.
fn colour(number: usize, count: usize) -> [f64; 3] {
    let hue = 7.0 + 12.0 * (number % count.max(1)) as f64 / count.max(1) as f64;
    let lightness = [0.56, 0.42][number % 2];
    [0.0, 8.0, 4.0].map(|channel| {
        let turn = (channel + hue) % 12.0;
        lightness - 0.3 * f64::min(turn - 3.0, 9.0 - turn).clamp(-1.0, 1.0)
    })
}

pub fn ink(number: usize, count: usize) -> String {
    let [red, green, blue] = colour(number, count).map(|share| (255.0 * share) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The nearest of a terminal's 256 colours.
pub fn terminal_ink(number: usize, count: usize) -> u8 {
    16 + colour(number, count)
        .into_iter()
        .fold(0, |cube, share| 6 * cube + (5.0 * share).round() as u8)
}

fn picture(title: &str, [width, height]: [f64; 2], body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="12">
<title>{title}</title>
<style>
.ground{{fill:#fff}}text{{fill:#24292f}}.faint{{fill:#e4e7eb}}.grey{{fill:#8c959f}}.grid{{stroke:#e4e7eb}}
@media(prefers-color-scheme:dark){{.ground{{fill:#0d1117}}text{{fill:#e6edf3}}.faint{{fill:#272d35}}.grid{{stroke:#272d35}}}}
</style>
<rect class="ground" width="{width}" height="{height}"/>
{body}</svg>
"#
    )
}

/// `anchor` is `start`, `middle` or `end`.
pub fn text([x, y]: [f64; 2], anchor: &str, words: impl std::fmt::Display) -> String {
    let words = crate::human::printable(&words.to_string())
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{words}</text>\n")
}

/// `paint` is a `fill` or a `class` attribute.
pub fn rect([x, y]: [f64; 2], [width, height]: [f64; 2], paint: &str) -> String {
    format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {paint}/>\n"
    )
}

/// A picture with some lines of text below its body, which may make it wider.
pub fn with_footer(
    title: &str,
    [width, height]: [f64; 2],
    mut body: String,
    lines: &[String],
) -> String {
    let mut right = width;
    for (number, line) in lines.iter().enumerate() {
        body += &text([16.0, height + 6.0 + 16.0 * number as f64], "start", line);
        right = right.max(32.0 + LETTER * line.chars().count() as f64);
    }
    picture(title, [right.ceil(), (height + 4.0 + 16.0 * lines.len() as f64).ceil()], &body)
}
