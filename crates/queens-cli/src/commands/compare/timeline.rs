//! A line for each thread and a block for each task, on a terminal or as SVG.

use std::collections::BTreeSet;

use console::{Term, style};
use queens_par::timeline::{Block, Kind, Timeline};

use super::report::origins;
use super::row::{Mode, Row};
use super::svg::{self, rect};
use crate::human::{counted, duration, wrapped};

/// A terminal gets no more threads than this, evenly chosen.
const MOST_LINES: usize = 24;

fn parts(row: &Row) -> (&Timeline, Vec<Kind>, String) {
    let timeline = row.timeline.as_ref().expect("the row is not serial");
    let kinds: BTreeSet<_> = timeline.units.iter().copied().collect();
    let how = if row.mode == Mode::Forecast { "forecast" } else { "measured" };
    let title = format!(
        "{}, {} ({how}): {}, {:.0}% idle",
        row.series(),
        counted(row.threads, "thread"),
        duration(timeline.seconds),
        100.0 * timeline.idle_share()
    );
    let stolen = row
        .stolen_share
        .filter(|_| row.busy)
        .map(|share| format!(", {:.0}% taken by other programs", 100.0 * share));
    let title = title + &stolen.unwrap_or_default();
    (timeline, kinds.into_iter().collect(), title)
}

/// The number of a block's colour. Where all units are alike, neighbours differ.
fn shade(timeline: &Timeline, kinds: &[Kind], block: &Block) -> usize {
    match timeline.units[block.unit] {
        Kind::Search => block.unit,
        kind => kinds.partition_point(|&other| other < kind),
    }
}

/// How many colours the blocks have.
fn shades(kinds: &[Kind]) -> usize {
    if kinds == [Kind::Search] { 7 } else { kinds.len() }
}

/// Round times from 0 to `longest`, four to ten of them.
fn ticks(longest: f64) -> impl Iterator<Item = f64> {
    let decade = 10f64.powf((longest / 10.0).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .into_iter()
        .map(|step| step * decade)
        .find(|step| longest / step < 10.0);
    (0..10)
        .map(move |number| f64::from(number) * step.unwrap_or(longest))
        .filter(move |&tick| tick <= longest)
}

/// The number of a kind, and what such numbers are.
fn name(kind: Kind) -> (u8, &'static str) {
    match kind {
        Kind::Column(column) => (column + 1, "first-row column"),
        Kind::Layer(queens) => (queens, "queens on one colour of the board"),
        _ => (0, "unit"),
    }
}

/// One character: 1 to 9, and then letters.
fn symbol(number: u8) -> char {
    char::from_digit(number.into(), 36).filter(|_| number > 0).unwrap_or('╸')
}

pub fn text(row: &Row, for_stdout: bool) -> String {
    let (timeline, kinds, title) = parts(row);
    let terminal = if for_stdout { Term::stdout() } else { Term::stderr() };
    let width = usize::from(terminal.size().1).clamp(30, 160) - 8;
    let paint = |mark: char, shade: usize| {
        let styled = style(mark).color256(svg::terminal_ink(shade, shades(&kinds)));
        if for_stdout { styled } else { styled.for_stderr() }.to_string()
    };
    let moment = |cell: usize| (cell as f64 + 0.5) / width as f64 * timeline.seconds;
    let mut lines = vec![wrapped(&title).trim_end().into()];
    let start_up = timeline.start_up();
    let step = row.threads.div_ceil(MOST_LINES);
    lines.extend(
        (step > 1)
            .then(|| format!("Only one thread in {step} is shown. --export-timeline draws all.")),
    );
    for thread in (0..row.threads).step_by(step) {
        let blocks: Vec<_> =
            timeline.blocks.iter().filter(|block| block.thread == thread).collect();
        let mut last = None;
        let cell = |cell| match blocks
            .iter()
            .find(|block| (block.during[0]..block.during[1]).contains(&moment(cell)))
        {
            Some(block) if last.replace(block.unit) == Some(block.unit) => {
                paint('━', shade(timeline, &kinds, block))
            }
            Some(block) => {
                paint(symbol(name(timeline.units[block.unit]).0), shade(timeline, &kinds, block))
            }
            None if moment(cell) < start_up => "░".into(),
            None => "·".into(),
        };
        lines.push(format!("{:>6} {}", thread + 1, (0..width).map(cell).collect::<String>()));
    }
    // Columns that are merged at one moment stand side by side, up to that moment.
    let mut merged = vec![" ".to_owned(); width];
    let mut free = width;
    for (shade, (column, seconds)) in timeline.merges().into_iter().enumerate().rev() {
        free = ((seconds / timeline.seconds * width as f64) as usize).min(free.saturating_sub(1));
        merged[free] = paint(symbol(column + 1), shade);
    }
    lines.extend((free < width).then(|| format!(" merge {}", merged.concat().trim_end())));
    let key = |(shade, &kind): (usize, &Kind)| match name(kind).0 {
        number @ 10.. => format!("{}={number}", paint(symbol(number), shade)),
        number => paint(symbol(number), shade),
    };
    let keys: Vec<_> = kinds.iter().enumerate().map(key).collect();
    lines.push(format!("  time 0{:>1$}", duration(timeline.seconds), width - 1));
    lines.push("       ░ start-up   · idle   ━ a task goes on".into());
    lines.extend(match kinds.first() {
        Some(Kind::Layer(_)) => vec![
            "       Each task counts the boards that have so many queens on one colour".into(),
            "       of the chequered board, and the rest on the other:".into(),
        ],
        Some(Kind::Column(_)) => {
            vec!["       Each task has the first row's queen in this column:".into()]
        }
        _ => vec![String::from("       Each task is a part of the search:")],
    });
    lines.extend(keys.chunks(14).map(|keys| format!("       {}", keys.join(" "))));
    lines.join("\n")
}

pub fn svg(rows: &[&Row]) -> String {
    const LEFT: f64 = 56.0;
    const WIDTH: f64 = 740.0;
    let mut body = String::new();
    let mut y = 8.0;
    for row in rows {
        let (timeline, kinds, title) = parts(row);
        let fill = |shade| format!("fill=\"{}\"", svg::ink(shade, shades(&kinds)));
        // The panels of one board and method share a scale, so that they can be compared.
        let alike = rows.iter().filter(|other| other.n == row.n && other.method == row.method);
        let longest = alike
            .filter_map(|other| other.timeline.as_ref())
            .map(|other| other.seconds)
            .fold(0.0, f64::max);
        let scale = WIDTH / longest;
        let pitch = (200.0 / row.threads as f64).clamp(2.0, 14.0);
        let top = y + 24.0;
        let height = if pitch > 4.0 { pitch - 2.0 } else { pitch };
        let bar = |thread: usize, [start, end]: [f64; 2], paint: &str| {
            let width = (end - start) * scale;
            rect(
                [LEFT + start * scale, top + pitch * thread as f64],
                [if width > 3.0 { width - 0.8 } else { width + 0.2 }, height],
                paint,
            )
        };
        body += &svg::text([LEFT, y + 16.0], "start", title);
        for thread in 0..row.threads {
            body += &(bar(thread, [0.0, timeline.seconds], "class=\"faint\"")
                + &bar(thread, [0.0, timeline.start_up()], "class=\"grey\""));
            if thread.is_multiple_of((12.0 / pitch).ceil() as usize) {
                body +=
                    &svg::text([LEFT - 8.0, top + pitch * thread as f64 + 10.0], "end", thread + 1);
            }
        }
        let mut blocks: Vec<_> = timeline.blocks.iter().collect();
        blocks.sort_by_key(|block| (block.thread, block.during[0].to_bits()));
        // Tasks too short to tell apart are drawn as one.
        let is_joined = |a: &&Block, b: &&Block| {
            let is_short = (b.during[1] - a.during[0]) * scale < 6.0
                && shade(timeline, &kinds, a) == shade(timeline, &kinds, b);
            a.thread == b.thread
                && (b.during[0] - a.during[1]) * scale < 1.0
                && (a.unit == b.unit || is_short)
        };
        for task in blocks.chunk_by(is_joined) {
            let fill = fill(shade(timeline, &kinds, task[0]));
            body +=
                &bar(task[0].thread, [task[0].during[0], task[task.len() - 1].during[1]], &fill);
        }
        y = top + pitch * row.threads as f64 + 4.0;

        let merges = timeline.merges();
        let step = f64::min(7.0, timeline.seconds * scale / merges.len() as f64);
        let mut free = f64::MAX;
        for (shade, (_, seconds)) in merges.iter().enumerate().rev() {
            let earliest = LEFT + shade as f64 * step;
            free = ((LEFT + seconds * scale).min(free) - step).max(earliest);
            body += &rect([free, y], [0.85 * step, 12.0], &fill(shade));
        }
        if !merges.is_empty() {
            body += &svg::text([LEFT - 8.0, y + 10.0], "end", "merge");
            y += 18.0;
        }
        body += &rect([LEFT, y], [WIDTH, 1.0], "class=\"grey\"");
        for tick in ticks(longest) {
            body += &rect([LEFT + tick * scale, y], [1.0, 5.0], "class=\"grey\"");
            let label = if tick > 0.0 { duration(tick) } else { "0".into() };
            body += &svg::text([LEFT + tick * scale, y + 17.0], "middle", label);
        }
        y += 24.0;
        let numbered = kinds.iter().enumerate().filter(|&(_, &kind)| kind != Kind::Search);
        let keys = numbered.map(|(shade, &kind)| {
            (
                fill(shade),
                if shade == 0 {
                    format!("{} {}", name(kind).1, name(kind).0)
                } else {
                    name(kind).0.to_string()
                },
            )
        });
        let mut x = LEFT;
        for (paint, words) in [
            ("class=\"grey\"".into(), "start-up".into()),
            ("class=\"faint\"".into(), "idle".into()),
        ]
        .into_iter()
        .chain(keys)
        {
            (x, y) = if x > WIDTH { (LEFT, y + 16.0) } else { (x, y) };
            body += &(rect([x, y + 2.0], [10.0, 10.0], &paint)
                + &svg::text([x + 14.0, y + 11.0], "start", &words));
            x += 26.0 + 6.4 * String::len(&words) as f64;
        }
        y += 28.0;
    }
    svg::with_footer(
        "What each thread did",
        [LEFT + WIDTH + 32.0, y],
        body,
        &origins(rows.iter().copied()),
    )
}
