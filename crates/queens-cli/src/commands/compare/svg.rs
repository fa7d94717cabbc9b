//! What the two pictures share. Each has its own ground, which follows the reader's colour scheme.

/// Colours that stand out on both grounds, as SVG and a terminal name them.
const PALETTE: [(&str, u8); 8] = [
    ("#3987e5", 33),
    ("#e8762c", 208),
    ("#22a06b", 35),
    ("#d9559b", 169),
    ("#9a77e0", 141),
    ("#c9a000", 178),
    ("#1fa8b8", 37),
    ("#e0534f", 167),
];

pub fn colour(number: usize) -> (&'static str, u8) {
    PALETTE[number % PALETTE.len()]
}

pub fn picture(title: &str, [width, height]: [f64; 2], body: &str) -> String {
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
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{words}</text>\n")
}

/// `paint` is a `fill` or a `class` attribute.
pub fn rect([x, y]: [f64; 2], [width, height]: [f64; 2], paint: &str) -> String {
    format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {paint}/>\n"
    )
}
