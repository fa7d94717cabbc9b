//! The rows as a table, as CSV and as Markdown.

use std::fmt;

use queens_core::Published;

use super::row::{Mode, Row};
use super::trial::{Trial, Way};
use crate::failure::{Failure, Outcome};
use crate::human::{counted, duration, printable, wrapped};
use crate::machine::Machine;

#[derive(Default)]
pub struct Report {
    pub tables: Vec<Table>,
}

/// The rows of one board.
pub struct Table {
    pub rows: Vec<Row>,
    /// What the runs counted, each result once. There is none if all rows are from files.
    counts: Vec<u128>,
    published: Option<u128>,
}

const HEADINGS: [&str; 8] =
    ["run", "threads", "time", "speed-up", "effic.", "start", "idle", "slowdown"];

fn cells(row: &Row) -> [String; HEADINGS.len()] {
    let percent = |share: Option<f64>| {
        share.map(|share| format!("{:.0}%", 100.0 * share)).unwrap_or_default()
    };
    let run = match row.mode {
        Mode::Serial => "serial",
        Mode::Parallel => row.split.as_deref().unwrap_or("parallel"),
        Mode::Forecast => " forecast",
        Mode::Program => "program",
    };
    let decimals = if row.speedup < 100.0 { 2 } else { 0 };
    let spread = row.speedup_spread.map(|spread| format!(" ± {spread:.decimals$}"));
    [
        printable(run),
        format!("{}{}", if row.has_too_few_cores() { "*" } else { "" }, row.threads),
        format!("{}{}", if row.busy { "!" } else { "" }, duration(row.seconds)),
        format!("{:.decimals$}{}", row.speedup, spread.unwrap_or_default()),
        percent(Some(row.efficiency)),
        percent(row.startup_share),
        percent(row.idle_share),
        row.slowdown.map(|slowdown| format!("{slowdown:.2}")).unwrap_or_default(),
    ]
}

impl Table {
    pub fn new(trials: &[Trial], forecasts: &[usize], machine: &Machine) -> Self {
        let mut rows = Vec::new();
        for family in trials.chunk_by(|_, next| next.way != Way::Serial) {
            let serial = &family[0];
            for trials in family.chunk_by(|a, b| a.way == b.way) {
                let shown = trials.iter().filter(|trial| trial.is_shown);
                rows.extend(shown.map(|trial| Row::measured(trial, serial, machine)));
                let is_alone = |trial: &&Trial| {
                    matches!(trial.way, Way::Parallel(_)) && trial.threads.get() == 1
                };
                if let Some(alone) = trials.iter().find(is_alone) {
                    rows.extend(
                        forecasts
                            .iter()
                            .map(|&threads| Row::forecast(alone, serial, threads, machine)),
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

    /// Takes those of some saved rows that are of its board.
    pub fn take(&mut self, saved: &mut Vec<Row>) {
        let Row { n, solutions, .. } = self.rows[0].clone();
        self.rows.extend(saved.extract_if(.., |row| row.n == n && row.solutions == solutions));
    }

    /// The table of the first of some saved rows, with all that are of its board.
    pub fn from_saved(saved: &mut Vec<Row>) -> Self {
        let mut table = Self { rows: vec![saved.remove(0)], counts: Vec::new(), published: None };
        table.take(saved);
        table
    }

    /// Fails unless every run had the same count, and the published one.
    pub fn outcome(&self) -> Outcome {
        match (&self.counts[..], self.published) {
            (&[count], Some(published)) if count != published => {
                Err(Failure::failed(format!("the published count is {published}")))
            }
            ([] | [_], _) => Ok(()),
            (counts, _) => Err(Failure::failed(format!("the counts differ: they are {counts:?}"))),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { n, runs, .. } = self.rows[0];
        write!(f, "N = {n}, median of {}. ", counted(runs, "run"))?;
        match self.counts[..] {
            [] => writeln!(f, "All rows are saved ones.")?,
            [count] => writeln!(f, "All counts agree: {count}.")?,
            _ => writeln!(f, "The counts DIFFER.")?,
        }
        let headings = HEADINGS.map(String::from);
        let lines: Vec<_> = self.rows.iter().map(cells).chain([headings.clone()]).collect();
        let width =
            |at: usize| lines.iter().map(|line| line[at].chars().count()).max().unwrap_or(0);
        let widths: [_; HEADINGS.len()] = std::array::from_fn(width);
        let line = |cells: &[String]| {
            let figures =
                cells.iter().zip(widths).skip(1).map(|(cell, width)| format!("  {cell:>width$}"));
            format!("  {:<1$}", cells[0], widths[0]) + String::from_iter(figures).trim_end()
        };
        writeln!(f, "{}", line(&headings))?;
        for family in self.rows.chunk_by(|a, b| a.family() == b.family()) {
            write!(f, "{}", wrapped(&family[0].family()))?;
            family.iter().try_for_each(|row| writeln!(f, "{}", line(&cells(row))))?;
        }
        writeln!(f)
    }
}

/// Where some rows come from, each place once.
pub fn origins<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<String> {
    let mut origins = Vec::new();
    for origin in rows.map(Row::origin) {
        if !origins.contains(&origin) {
            origins.push(origin);
        }
    }
    origins
}

impl Report {
    /// What a reader must know about the rows, in paragraphs.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = origins(self.rows());
        let stolen = self.rows().filter(|row| row.busy).filter_map(|row| row.stolen_share);
        notes.extend(stolen.reduce(f64::max).map(|share| {
            format!("! The machine was busy: other programs took up to {:.0}% of the time, so these times and speed-ups are off. Run it again on a quiet machine.", 100.0 * share)
        }));
        for (applies, note) in [
            (
                Row::has_too_few_cores as fn(&Row) -> bool,
                "* More threads than cores, so they take turns.",
            ),
            (
                |row| row.mode == Mode::Program,
                "A program's speed-up is over the serial loop above it, and its time includes its start.",
            ),
            (
                |row| row.mode == Mode::Forecast,
                "A forecast replays one thread's CPU times. It leaves out the start of more threads, and the slowdown from shared caches, memory and clocks.",
            ),
        ] {
            notes.extend(self.rows().any(applies).then(|| note.into()));
        }
        notes
    }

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
        let escaped = |text: &str| {
            let escape = |c: char| ["\\*_`[]<>|&!".contains(c).then_some('\\'), Some(c)];
            text.trim().chars().flat_map(escape).flatten().collect::<String>()
        };
        let line = |first: [String; 2], cells: [String; HEADINGS.len()]| {
            let cells: Vec<_> = first.iter().chain(&cells).map(|cell| escaped(cell)).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let mut page = line(["N", "method"].map(String::from), HEADINGS.map(String::from));
        page += &format!("| ---: | --- | --- |{}\n", " ---: |".repeat(HEADINGS.len() - 1));
        page.extend(self.rows().map(|row| line([row.n.to_string(), row.family()], cells(row))));
        page.extend(self.notes().iter().map(|note| format!("\n{}", wrapped(&escaped(note)))));
        page
    }
}
