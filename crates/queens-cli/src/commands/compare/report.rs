//! The rows as a table, as CSV and as Markdown.

use std::fmt;
use std::num::NonZeroUsize;

use queens_core::Published;

use super::row::{Mode, Row};
use super::trial::Trial;
use crate::failure::{Failure, Outcome};
use crate::human::{counted, duration};

#[derive(Default)]
pub struct Report {
    pub tables: Vec<Table>,
}

/// The rows of one board.
pub struct Table {
    pub rows: Vec<Row>,
    /// What the runs counted, each result once.
    counts: Vec<u128>,
    published: Option<u128>,
}

/// The first three are words, and the others figures.
const HEADINGS: [&str; 10] = [
    "method",
    "mode",
    "split",
    "threads",
    "time",
    "speed-up",
    "efficiency",
    "start-up",
    "idle",
    "slowdown",
];
const WORDS: usize = 3;

fn cells(row: &Row) -> [String; HEADINGS.len()] {
    let percent = |share: Option<f64>| {
        share.map(|share| format!("{:.0}%", 100.0 * share)).unwrap_or_default()
    };
    [
        row.method.into(),
        ["serial", "parallel", "forecast"][row.mode as usize].into(),
        row.split.unwrap_or_default().into(),
        format!("{}{}", if row.has_too_few_cores() { "*" } else { "" }, row.threads),
        duration(row.seconds),
        format!(
            "{:.2}{}",
            row.speedup,
            row.speedup_spread.map(|spread| format!(" ± {spread:.2}")).unwrap_or_default()
        ),
        percent(Some(row.efficiency)),
        percent(row.startup_share),
        percent(row.idle_share),
        row.slowdown.map(|slowdown| format!("{slowdown:.2}")).unwrap_or_default(),
    ]
}

/// What a reader must know about these rows.
fn notes<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> String {
    let crowded = rows.clone().find(|row| row.has_too_few_cores());
    let crowded = crowded.map(|row| {
        format!(
            "* More threads than the {} here, so they take turns.\n",
            counted(row.cores, "core")
        )
    });
    let forecast = rows.clone().any(|row| row.mode == Mode::Forecast).then_some(
        "A forecast replays one thread's times. It leaves out the start of more threads, and the\nslowdown from shared caches, memory and clocks.\n",
    );
    crowded.unwrap_or_default() + forecast.unwrap_or_default()
}

impl Table {
    pub fn new(trials: &[Trial], forecasts: &[NonZeroUsize]) -> Self {
        let mut rows = Vec::new();
        for method in trials.chunk_by(|a, b| a.method == b.method) {
            let split = |trial: &Trial| trial.parallel.map(|(split, _)| split);
            for trials in method.chunk_by(|a, b| split(a) == split(b)) {
                rows.extend(
                    trials
                        .iter()
                        .filter(|trial| trial.is_shown)
                        .map(|trial| Row::measured(trial, &method[0])),
                );
                if let Some(alone) = trials
                    .iter()
                    .find(|trial| trial.parallel.is_some_and(|(_, threads)| threads.get() == 1))
                {
                    rows.extend(
                        forecasts
                            .iter()
                            .map(|threads| Row::forecast(alone, &method[0], threads.get())),
                    );
                }
            }
        }
        let mut counts: Vec<_> =
            trials.iter().flat_map(|trial| &trial.runs).map(|run| run.solutions).collect();
        counts.sort_unstable();
        counts.dedup();
        let puzzle = &trials[0].problem.puzzle;
        Self {
            rows,
            counts,
            published: Published::of(puzzle.size()).solutions.filter(|_| puzzle.is_plain()),
        }
    }

    /// Fails unless every run had the same count, and the published one.
    pub fn outcome(&self) -> Outcome {
        match (&self.counts[..], self.published) {
            (&[count], Some(published)) if count != published => {
                Err(Failure::failed(format!("the published count is {published}")))
            }
            ([_], _) => Ok(()),
            (counts, _) => Err(Failure::failed(format!("the counts differ: they are {counts:?}"))),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { n, kernel, runs, cores, .. } = self.rows[0];
        writeln!(
            f,
            "N = {n}, {kernel} kernel, {}, median of {}\n",
            counted(cores, "core"),
            counted(runs, "run")
        )?;
        let lines: Vec<_> =
            [HEADINGS.map(String::from)].into_iter().chain(self.rows.iter().map(cells)).collect();
        let widths: [_; HEADINGS.len()] = std::array::from_fn(|at| {
            lines.iter().map(|line| line[at].chars().count()).max().unwrap_or(0)
        });
        for line in &lines {
            let padded = |(at, (cell, width)): (usize, (&String, usize))| {
                if at < WORDS { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            };
            writeln!(
                f,
                "{}",
                line.iter()
                    .zip(widths)
                    .enumerate()
                    .map(padded)
                    .collect::<Vec<_>>()
                    .join("  ")
                    .trim_end()
            )?;
        }
        write!(f, "\n{}", notes(self.rows.iter()))?;
        match self.counts[..] {
            [count] => writeln!(f, "All counts agree: {count}."),
            _ => writeln!(f, "The counts DIFFER."),
        }
    }
}

impl Report {
    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.tables.iter().flat_map(|table| &table.rows)
    }

    /// For each curve, the row with the most threads that was measured, and the one that was forecast.
    pub fn timelines(&self) -> Vec<&Row> {
        let rows: Vec<_> = self.rows().filter(|row| row.timeline.is_some()).collect();
        let alike = rows.chunk_by(|a, b| a.mode == b.mode && a.series() == b.series());
        alike.filter_map(|rows| rows.iter().copied().max_by_key(|row| row.threads)).collect()
    }

    pub fn csv(&self) -> String {
        let mut csv = csv::Writer::from_writer(Vec::new());
        self.rows().for_each(|row| csv.serialize(row).expect("a row is flat"));
        String::from_utf8_lossy(&csv.into_inner().expect("it is written to memory")).into()
    }

    pub fn markdown(&self) -> String {
        let line = |n: &str, cells: &[String]| {
            format!("| {n} | {} |\n", cells.join(" | ").replace('*', "\\*"))
        };
        let rules: Vec<_> =
            (0..HEADINGS.len()).map(|at| if at < WORDS { "---" } else { "---:" }.into()).collect();
        let rows: String = self.rows().map(|row| line(&row.n.to_string(), &cells(row))).collect();
        let notes = Some(notes(self.rows()))
            .filter(|notes| !notes.is_empty())
            .map(|notes| format!("\n{}", notes.replace('*', "\\*")));
        line("N", &HEADINGS.map(String::from))
            + &line("---:", &rules)
            + &rows
            + &notes.unwrap_or_default()
    }
}
