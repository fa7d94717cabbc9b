//! Times `trial`s in turn, makes a `row` of each, and shows the one `report` as a table, as a
//! `chart` and as a `timeline`.

mod chart;
mod report;
mod row;
mod svg;
mod timeline;
mod trial;

use std::fs::File;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use queens_core::{Method, Problem};
use queens_par::timeline::Split;
use same_file::Handle;

use crate::args::{Boards, KernelChoice, MAX_THREADS, MethodChoice, Threads, at_least_one};
use crate::failure::{Failure, Outcome};
use crate::output::{self, warning};
use crate::progress::Show;
use crate::setup::How;
use crate::supervisor::Supervisor;
use report::Report;
use trial::Trial;

/// Above this, backtracking takes too long to be compared unasked.
const BOTH_METHODS_UP_TO: usize = 16;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens compare 16
  queens compare 15 --method backtrack --forecast 8 --timeline
  queens compare 18..20 --forecast 16,64,192 --export-svg speedup.svg")]
pub struct Args {
    #[command(flatten)]
    boards: Boards,
    /// Only this method [default: both up to N = 16, and else the faster]
    #[arg(long)]
    method: Option<MethodChoice>,
    #[command(flatten)]
    kernel: KernelChoice,
    /// The thread counts, like 1,2,4 [default: 1, 2, 4 ... all cores]
    #[arg(short, long, value_name = "T", value_delimiter = ',', value_parser = at_least_one::<MAX_THREADS>)]
    threads: Vec<NonZeroUsize>,
    /// Only this cut of the backtracking search [default: both]
    #[arg(long)]
    split: Option<SplitChoice>,
    /// Also replay the measured work on these thread counts, like 16,64,192
    #[arg(long, value_name = "T", value_delimiter = ',', value_parser = at_least_one::<MAX_THREADS>)]
    forecast: Vec<NonZeroUsize>,
    /// How often each row is timed [default: 3, and more on a small board until it is steady]
    #[arg(long, value_name = "R", value_parser = at_least_one::<1000>)]
    runs: Option<NonZeroUsize>,
    /// Draw what each thread did, for the most threads measured and the most forecast
    #[arg(long)]
    timeline: bool,
    /// Print one JSON object for each row
    #[arg(long)]
    json: bool,
    /// Save the rows as CSV
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Save the table as Markdown
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
    /// Save a chart of speed-up against threads
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
    /// Save the timelines as SVG
    #[arg(long, value_name = "FILE")]
    export_timeline: Option<PathBuf>,
}

type Export = fn(&Report) -> String;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
enum SplitChoice {
    /// One rayon task for each first-row placement
    FirstRow,
    /// The finer units that a count takes
    Units,
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        let (supervisor, puzzles) = (Supervisor::new(show)?, self.boards.puzzles()?);
        let boards = puzzles
            .into_iter()
            .map(|puzzle| self.trials(&puzzle.into(), &supervisor))
            .collect::<Outcome<Vec<_>>>()?;
        let exports: [(_, Export); _] = [
            (&self.export_csv, Report::csv),
            (&self.export_markdown, Report::markdown),
            (&self.export_svg, |report| chart::draw(report.rows())),
            (&self.export_timeline, |report| timeline::svg(&report.timelines())),
        ];
        let exports = exports.iter().filter_map(|(file, text)| Some((file.as_ref()?, text)));
        let unwritable = |file: &PathBuf| format!("cannot write {}", file.display());
        let mut taken = Vec::from_iter(self.boards.choice.board.as_deref().and_then(identity));
        for (file, _) in exports.clone() {
            claim(file, &mut taken).with_context(|| unwritable(file)).map_err(Failure::Refused)?;
        }

        let mut report = Report::default();
        for mut trials in boards {
            trial::time_in_turn(&mut trials, self.runs, &supervisor)?;
            let (is_first, table) =
                (report.tables.is_empty(), report::Table::new(&trials, &self.forecast));
            if self.json {
                table.rows.iter().try_for_each(|row| output::line(serde_json::to_string(row)?))?;
            } else {
                output::write(format!("{}{table}", if is_first { "" } else { "\n" }).as_bytes())?;
            }
            report.tables.push(table);
        }
        for row in report.timelines().into_iter().filter(|_| self.timeline) {
            if self.json {
                warning!("\n{}", timeline::text(row, false))
            } else {
                output::line(format!("\n{}", timeline::text(row, true)))?
            }
        }
        for (file, text) in exports {
            std::fs::write(file, text(&report)).with_context(|| unwritable(file))?;
        }
        report.tables.iter().try_for_each(report::Table::outcome)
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
        let mut trials = Vec::new();
        for method in methods {
            let threads = Threads { asked: self.threads.iter().copied().max(), most: None };
            let job = How { method, rule: None, kernel: self.kernel, threads }.job(
                problem.clone(),
                |counter| counter,
                supervisor,
            )?;
            let doublings = (0..)
                .filter_map(|power| NonZeroUsize::new(1 << power))
                .take_while(|&threads| threads < job.threads());
            let counts: Vec<_> = if self.threads.is_empty() {
                doublings.chain([job.threads()]).collect()
            } else {
                self.threads.clone()
            };
            let serial = Trial::serial(problem, job.plan.method(), job.kernel);
            let splits = match (serial.method, self.split) {
                (Method::Checkerboard, _) | (_, Some(SplitChoice::Units)) => &[Split::Units][..],
                (_, Some(SplitChoice::FirstRow)) => &[Split::FirstRow],
                (_, None) => &[Split::FirstRow, Split::Units],
            };
            trials.push(serial.clone());
            for &split in splits {
                trials.extend(
                    counts.iter().map(|&threads| Trial {
                        parallel: Some((split, threads)),
                        ..serial.clone()
                    }),
                );
                // A forecast replays the work of one thread.
                if !self.forecast.is_empty() && !counts.contains(&NonZeroUsize::MIN) {
                    trials.push(Trial {
                        parallel: Some((split, NonZeroUsize::MIN)),
                        is_shown: false,
                        ..serial.clone()
                    });
                }
            }
        }
        Ok(trials)
    }
}

/// What tells a plain file from others, whatever its name.
fn identity(file: &Path) -> Option<Handle> {
    if file == "-" {
        Handle::stdin().ok()
    } else {
        file.is_file().then(|| Handle::from_path(file).ok())?
    }
}

/// Makes sure that an export can be written, and overwrites neither saved work nor a file that is `taken`.
fn claim(file: &Path, taken: &mut Vec<Handle>) -> anyhow::Result<()> {
    ensure!(!queens_par::saved::is_checkpoint(file), "it is a checkpoint");
    File::options().append(true).create(true).open(file)?;
    if let Some(identity) = identity(&Path::new(".").join(file)) {
        ensure!(!taken.contains(&identity), "it is the puzzle, or another export");
        taken.push(identity);
    }
    Ok(())
}
