//! Speed-up against threads, on logarithmic axes, with the ideal line.

use super::report::origins;
use super::row::{Mode, Row};
use super::svg::{self, LETTER, text};

/// The left, top, width and height of the plot.
const PLOT: [f64; 4] = [56.0, 36.0, 440.0, 340.0];

const GREY: &str = "#8c959f";

pub fn draw<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    let rows: Vec<_> = rows.filter(|row| row.mode != Mode::Serial).collect();
    let [left, top, width, height] = PLOT;
    let most = rows.iter().map(|row| row.threads as f64).fold(2.0, f64::max);
    let (lowest, highest) = rows
        .iter()
        .fold((0.9, most), |(low, high), row| (row.speedup.min(low), row.speedup.max(high)));
    let x = |threads: f64| left + width * threads.ln() / most.ln();
    let y = |speedup: f64| {
        top + height * (1.05 * highest / speedup).ln() / (1.1 * highest / lowest).ln()
    };

    let mut body =
        text([left, 20.0], "start", "Speed-up over the serial loop, ± one standard deviation")
            + &text([left + width / 2.0, top + height + 38.0], "middle", "Threads");
    let powers = || (-8..=12).map(|power| 2f64.powi(power));
    for threads in powers().filter(|&threads| (1.0..0.8 * most).contains(&threads)).chain([most]) {
        body += &format!("<path class=\"grid\" d=\"M{:.1} {top}v{height}\"/>\n", x(threads));
        body += &text([x(threads), top + height + 18.0], "middle", threads);
    }
    for speedup in powers().filter(|speedup| (lowest..=highest).contains(speedup)) {
        body += &format!("<path class=\"grid\" d=\"M{left} {:.1}h{width}\"/>\n", y(speedup));
        body += &text([left - 8.0, y(speedup) + 4.0], "end", speedup);
    }

    let line = |[x1, y1, x2, y2]: [f64; 4], ink: &str, dashes: &str| {
        format!(
            "<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" stroke=\"{ink}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\"/>\n"
        )
    };
    let dashes = |mode| if mode == Mode::Forecast { "6 4" } else { "none" };
    let mut legend = vec![("ideal".to_owned(), GREY.to_owned(), "2 3")];
    body += &line([x(1.0), y(1.0), x(most), y(most)], GREY, legend[0].2);
    let curves: Vec<_> = rows.chunk_by(|a, b| a.series() == b.series()).collect();
    for (number, series) in curves.iter().enumerate() {
        let ink = &svg::ink(number, curves.len());
        let mut series = series.to_vec();
        series.sort_by_key(|row| row.threads);
        let point = |row: &Row| [x(row.threads as f64), y(row.speedup)];
        for [from, to] in series.array_windows() {
            let [x1, y1] = point(from);
            let [x2, y2] = point(to);
            body += &line([x1, y1, x2, y2], ink, dashes(to.mode));
        }
        for row in &series {
            if let Some(spread) = row.speedup_spread {
                let most = if row.mode == Mode::Forecast { row.threads as f64 } else { highest };
                let [high, low] =
                    [(row.speedup + spread).min(most), (row.speedup - spread).max(lowest)].map(y);
                let left = x(row.threads as f64) - 5.0;
                body += &format!(
                    "<path class=\"spread\" d=\"M{left:.1} {high:.1}h10m-5 0V{low:.1}m-5 0h10\" fill=\"none\" stroke=\"{ink}\"/>\n"
                );
            }
            let [x, y] = point(row);
            let inside = if row.mode == Mode::Forecast { "class=\"ground\"" } else { "" };
            body += &format!(
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\" fill=\"{ink}\" stroke=\"{ink}\" stroke-width=\"1.5\" {inside}/>\n"
            );
        }
        legend.push((series[0].series(), ink.clone(), "none"));
    }
    legend.extend(
        rows.iter()
            .any(|row| row.mode == Mode::Forecast)
            .then(|| ("forecast, not measured".into(), GREY.into(), dashes(Mode::Forecast))),
    );
    for (number, (name, ink, dashes)) in legend.iter().enumerate() {
        let x = left + width + 24.0;
        let y = top + 8.0 + 20.0 * number as f64;
        body +=
            &(line([x, y, x + 26.0, y], ink, dashes) + &text([x + 34.0, y + 4.0], "start", name));
    }
    let longest = legend.iter().map(|(name, ..)| name.chars().count()).max().unwrap_or(0);
    let size = [
        left + width + 74.0 + LETTER * longest as f64,
        top + (height + 56.0).max(20.0 * legend.len() as f64 + 16.0),
    ];
    let mut footer = origins(rows.iter().copied());
    footer.extend(
        rows.iter()
            .any(|row| row.busy)
            .then(|| "Other programs were running, so the measured points are off.".into()),
    );
    svg::with_footer("Speed-up against threads", size, body, &footer)
}
