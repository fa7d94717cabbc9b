//! Times `trial`s in turn, makes a `row` of each, and shows the one `report` as a table, as a
//! `chart` and as a `timeline`.

mod chart;
mod exports;
mod program;
mod report;
mod row;
pub mod sample;
mod svg;
mod timeline;
pub mod trial;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use queens_core::{Kernel, Method, Problem};
use queens_par::timeline::Split;

use crate::args::{
    Boards, KernelChoice, MethodChoice, Numbers, SymmetryChoice, Threads, at_least_one, kernel,
    thread_counts,
};
use crate::failure::{Failure, Outcome};
use crate::human::{printable, wrapped};
use crate::input;
use crate::machine::Machine;
use crate::output::{self, warning};
use crate::progress::Show;
use crate::setup::How;
use crate::supervisor::Supervisor;
use exports::Exports;
use program::Program;
use report::{Report, Table};
use row::Row;
use trial::{Trial, Way};

/// Above this, backtracking takes too long to be compared unasked.
const BOTH_METHODS_UP_TO: usize = 16;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens compare 16
  queens compare 15 --method backtrack --forecast 8 --timeline
  queens compare 18..20 --forecast 16,64,192 --export-svg speedup.svg
  queens compare 14 --program './solver {n} {threads}'")]
pub struct Args {
    #[command(flatten)]
    boards: Boards,
    /// Only this method [default: both up to N = 16, and else the faster]
    #[arg(long)]
    method: Option<MethodChoice>,
    /// The instruction sets, like avx2,portable
    #[arg(long, value_delimiter = ',', default_value = "auto", value_parser = kernel())]
    kernel: Vec<std::option::Option<Kernel>>,
    /// The thread counts, like 1,2,4 or 1..8 [default: 1, 2, 4 ... all cores]
    #[arg(short, long, value_name = "T", value_parser = thread_counts)]
    threads: Vec<Numbers>,
    /// Only this cut of the backtracking search [default: both]
    #[arg(long)]
    split: Option<SplitChoice>,
    /// Also replay the measured work on these thread counts, like 16,64,192
    #[arg(long, value_name = "T", value_parser = thread_counts)]
    forecast: Vec<Numbers>,
    /// Also time this command, with {n} and {threads} filled in; it must print the count
    #[arg(long, value_name = "COMMAND")]
    program: Vec<Program>,
    /// Also show the rows that --json or --export-csv has saved; repeat it for more
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// How often each row is timed [default: 3, and more on a small board until it is steady]
    #[arg(long, value_name = "R", value_parser = at_least_one::<1000>)]
    runs: Option<NonZeroUsize>,
    /// Draw what each thread did, for the most threads measured and the most forecast
    #[arg(long)]
    timeline: bool,
    /// Print one JSON object for each row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    exports: Exports,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum SplitChoice {
    /// One rayon task for each first-row placement
    FirstRow,
    /// The finer units that a count takes
    Units,
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        if self.exports.printed() + usize::from(self.json) > 1 {
            return Err(Failure::refused(
                "standard output can take only one of --json and the exports",
            ));
        }
        let mut saved = Vec::new();
        for file in &self.with {
            saved.extend(saved_rows(file)?);
        }
        let supervisor = Supervisor::new(show)?;
        let boards = self
            .boards
            .problems(SymmetryChoice::default())?
            .into_iter()
            .map(|problem| self.trials(&problem, &supervisor));
        let boards = boards.collect::<Outcome<Vec<_>>>()?;
        self.exports.check(self.boards.choice.board.iter().chain(&self.with))?;

        let mut report = Report::default();
        let ended = self.measure(boards, saved, &mut report, &supervisor);
        self.exports.write(&report)?;
        ended?;
        let notes: String = report.notes().iter().map(|note| wrapped(note)).collect();
        self.show(if self.json && !report.rows().any(|row| row.busy) { "" } else { &notes })?;
        for row in report.timelines().into_iter().filter(|_| self.timeline) {
            self.show(&format!("\n{}\n", timeline::text(row, self.prints_text())))?;
        }
        report.tables.iter().try_for_each(Table::outcome)
    }

    /// Adds table after table to the report, and shows each.
    fn measure(
        &self,
        boards: Vec<Vec<Trial>>,
        mut saved: Vec<Row>,
        report: &mut Report,
        supervisor: &Supervisor,
    ) -> Outcome {
        let machine = Machine::here();
        for mut trials in boards {
            let save = || self.exports.write(report).unwrap_or_else(|error| warning!("{error:#}"));
            trial::time_in_turn(&mut trials, self.runs, supervisor, &save)?;
            let mut table = Table::new(&trials, &joined(&self.forecast), &machine);
            table.take(&mut saved);
            self.add(table, report)?;
        }
        while !saved.is_empty() {
            self.add(Table::from_saved(&mut saved), report)?;
        }
        Ok(())
    }

    fn add(&self, table: Table, report: &mut Report) -> anyhow::Result<()> {
        if self.json {
            table.rows.iter().try_for_each(|row| output::line(serde_json::to_string(row)?))?;
        } else {
            self.show(&table.to_string())?;
        }
        report.tables.push(table);
        Ok(())
    }

    fn prints_text(&self) -> bool {
        !self.json && self.exports.printed() == 0
    }

    /// Text goes to standard error if standard output carries data.
    fn show(&self, text: &str) -> anyhow::Result<()> {
        if self.prints_text() {
            return output::write(text.as_bytes());
        }
        text.lines().for_each(|line| warning!("{line}"));
        Ok(())
    }

    /// What is timed for one board.
    fn trials(&self, problem: &Problem, supervisor: &Supervisor) -> Outcome<Vec<Trial>> {
        let is_small =
            problem.puzzle.is_plain() && problem.puzzle.size().get() <= BOTH_METHODS_UP_TO;
        let methods = match (self.method, self.split) {
            (Some(MethodChoice::Checkerboard), Some(SplitChoice::FirstRow)) => {
                Err(Failure::refused("only backtracking is split by the first row"))?
            }
            (_, Some(SplitChoice::FirstRow)) => vec![MethodChoice::Backtrack],
            (None, _) if is_small => vec![MethodChoice::Backtrack, MethodChoice::Checkerboard],
            (method, _) => vec![method.unwrap_or(MethodChoice::Auto)],
        };
        let asked: Vec<_> =
            joined(&self.threads).into_iter().filter_map(NonZeroUsize::new).collect();
        let mut trials = Vec::new();
        let mut last = None;
        for (method, &named) in methods
            .into_iter()
            .flat_map(|method| self.kernel.iter().map(move |named| (method, named)))
        {
            let threads = Threads { asked: asked.last().copied(), most: None };
            let how = How { method, rule: None, kernel: KernelChoice { named }, threads };
            let job = how.job(problem.clone(), |counter| counter, supervisor)?;
            let doublings = (0..).filter_map(|power| NonZeroUsize::new(1 << power));
            let doublings =
                doublings.take_while(|&threads| threads < job.threads()).chain([job.threads()]);
            let counts = if asked.is_empty() { doublings.collect() } else { asked.clone() };
            let serial = Trial::serial(problem, job.plan.method(), job.kernel);
            let splits = match (serial.method, self.split) {
                (Method::Checkerboard, _) | (_, Some(SplitChoice::Units)) => &[Split::Units][..],
                (_, Some(SplitChoice::FirstRow)) => &[Split::FirstRow],
                (_, None) => &[Split::FirstRow, Split::Units],
            };
            trials.push(serial.clone());
            for &split in splits {
                let alone = Trial { way: Way::Parallel(split), ..serial.clone() };
                trials.extend(counts.iter().map(|&threads| Trial { threads, ..alone.clone() }));
                // A forecast replays the work of one thread.
                if !self.forecast.is_empty() && !counts.contains(&NonZeroUsize::MIN) {
                    trials.push(Trial { is_shown: false, ..alone });
                }
            }
            last = Some((serial, counts));
        }
        let (serial, counts) = last.expect("there is a method and a kernel");
        for program in &self.program {
            let counts = if program.takes_threads() { &counts[..] } else { &[NonZeroUsize::MIN] };
            let way = Way::Program(program.clone());
            trials.extend(counts.iter().map(|&threads| Trial {
                way: way.clone(),
                threads,
                ..serial.clone()
            }));
        }
        Ok(trials)
    }
}

/// The numbers of an option that may be repeated, each once and in order.
fn joined(lists: &[Numbers]) -> Vec<usize> {
    BTreeSet::from_iter(lists.iter().flat_map(|list| list.all.clone())).into_iter().collect()
}

fn saved_rows(file: &Path) -> Outcome<Vec<Row>> {
    let name = printable(&input::name(file));
    let rows: Vec<Row> = input::results(file)?;
    let is_sound = |row: &Row| row.threads > 0 && row.speedup > 0.0 && row.speedup.is_finite();
    if let Some(number) = rows.iter().position(|row| !is_sound(row)) {
        return Err(Failure::refused(format!(
            "{name}: row {} has no threads or no speed-up",
            number + 1
        )));
    }
    Ok(rows.into_iter().map(|row| Row { file: Some(name.clone()), ..row }).collect())
}
