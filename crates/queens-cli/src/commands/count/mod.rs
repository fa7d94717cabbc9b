mod job;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::{ArgGroup, Args};
use queens_core::{Method, Plan, Problem, Puzzle, Size, Turns};
use serde_json::json;

use crate::args::{self, KernelChoice, MethodChoice, Threads};
use crate::checkpoint::{Destination, Record, Saver, Shard};
use crate::failure::{Failure, Outcome};
use crate::human::{counted, duration};
use crate::output::note;
use crate::progress::{Display, Extent, Show};
use crate::supervisor::{Supervisor, Task};
use crate::verdict::{self, Layout, Verdict};
use crate::{input, memory};
use job::Job;

#[derive(Args)]
#[command(group(ArgGroup::new("problem").required(true)))]
pub struct Count {
    /// The side of the board, from 0 to 32, or a range like 4..12 with both ends included
    #[arg(group = "problem", value_parser = sizes, allow_negative_numbers = true)]
    n: Option<Sizes>,
    /// A puzzle instead: a grid or a CSPLib parameter file, or - for standard input
    #[arg(long, group = "problem", value_name = "FILE")]
    board: Option<PathBuf>,
    /// Print the count for each column of the first row's queen
    #[arg(long)]
    by_first_row: bool,
    /// Count solutions up to rotation and reflection
    #[arg(long, conflicts_with_all = ["board", "shard", "by_first_row"])]
    distinct: bool,
    /// How to count
    #[arg(long, default_value = "auto")]
    method: MethodChoice,
    #[command(flatten)]
    kernel: KernelChoice,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object for each count
    #[arg(long, conflicts_with = "shard")]
    json: bool,
    /// Save to this file, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Do not save a long count to the state folder, nor resume from there
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,
    /// Do only share I of K, for `queens merge` to add up
    #[arg(long, value_name = "I/K", requires = "checkpoint", conflicts_with = "no_checkpoint")]
    shard: Option<Shard>,
}

#[derive(Clone, Copy)]
enum Sizes {
    One(Size),
    Range(Size, Size),
}

fn sizes(text: &str) -> Result<Sizes, String> {
    let Some((first, last)) = text.split_once("..") else {
        return args::size(text).map(Sizes::One);
    };
    let (first, last) = (args::size(first)?, args::size(last.strip_prefix('=').unwrap_or(last))?);
    if first > last {
        return Err(format!("the range runs backwards; write {last}..{first}"));
    }
    Ok(Sizes::Range(first, last))
}

impl Count {
    pub fn run(self, show: Show) -> Outcome {
        let puzzles = self.puzzles()?;
        let supervisor = Supervisor::new()?;
        // A range keeps its finished counts until its last is done, so that a rerun skips them.
        let savers: Outcome<Vec<_>> =
            puzzles.into_iter().map(|puzzle| self.count(puzzle, &supervisor, show)).collect();
        savers?.into_iter().try_for_each(Saver::discard)
    }

    fn puzzles(&self) -> Outcome<Vec<Puzzle>> {
        if self.checkpoint.as_ref().is_some_and(|path| path == "-") {
            return Err(Failure::refused("a checkpoint must be a file; write ./- for one named -"));
        }
        match (&self.board, self.n) {
            (Some(path), _) => Ok(vec![input::puzzle(path)?]),
            (_, Some(Sizes::One(size))) => Ok(vec![size.into()]),
            _ if self.checkpoint.is_some() => {
                Err(Failure::refused("a checkpoint holds one N, not a range"))
            }
            _ if self.by_first_row && !self.json => {
                Err(Failure::refused("--by-first-row takes one N, or a range with --json"))
            }
            (_, Some(Sizes::Range(first, last))) => {
                (first.get()..=last.get()).map(|n| Ok(Size::new(n)?.into())).collect()
            }
            (None, None) => unreachable!("clap requires one of the two"),
        }
    }

    fn count(&self, puzzle: Puzzle, supervisor: &Supervisor, show: Show) -> Outcome<Saver> {
        let (started, size) = (Instant::now(), puzzle.size());
        let destination = match &self.checkpoint {
            Some(path) => Destination::named(path)?,
            None if self.no_checkpoint => Destination::Nowhere,
            None => Destination::Automatic,
        };
        let (plan, bytes_per_thread) = self.plan(puzzle, destination.method(), supervisor)?;
        let threads = memory::threads_that_fit(&plan, bytes_per_thread, self.threads)?;
        let (mut saver, earlier) = Saver::start(destination, &plan, self.shard)?;

        let mut ledger = earlier.ledger(&plan)?;
        let share = || self.shard.unwrap_or(Shard::WHOLE).units(&plan);
        let units = ledger.missing(share());
        let planned = units.iter().map(|unit| unit.cost).sum();
        let extent = Extent {
            earlier: share().map(|unit| unit.cost).sum::<f64>() - planned,
            done: 0.0,
            planned,
        };
        let resumed = !earlier.entries.is_empty();
        if let Some(file) = saver.file().filter(|_| resumed) {
            note!("Resuming from {}: {:.1}% is done.", file.display(), 100.0 * extent.share());
        }

        let turns = self.distinct.then(|| Task::start(move || Turns::count(size))).transpose()?;
        let display =
            Display::new(show, verdict::label(size.get(), plan.problem().puzzle.is_plain()));
        let job = Job { plan: Arc::clone(&plan), units, threads, kernel: self.kernel };
        let records = job.run(supervisor, &mut saver, display, extent)?;
        let turns = turns.map(|task| supervisor.wait(task, || Ok(()))).transpose()?;

        let (seconds, kernel) =
            (started.elapsed().as_secs_f64(), self.kernel.name_for(plan.method()));
        let time = if resumed {
            format!("after resuming; this run took {}", duration(seconds))
        } else {
            format!("in {}", duration(seconds))
        };
        let how =
            format!("{time} ({}, {kernel}, {})", plan.method(), counted(threads.get(), "thread"));
        if let Some(shard) = self.shard {
            note!("Shard {shard} is done {how}. `queens merge` adds up the shards.");
            return Ok(saver);
        }
        let mut core_seconds = earlier.core_seconds();
        for Record { part, subtotal, seconds, .. } in records {
            ledger
                .enter(part, subtotal, None)
                .map_err(|conflict| earlier.disagreement(&[conflict]))?;
            core_seconds += seconds;
        }
        let count = ledger.tally().map_err(|conflict| earlier.disagreement(&[conflict]))?.count();
        let fields = json!({
            "kernel": kernel,
            "threads": threads,
            "seconds": (!resumed).then_some(seconds),
            "core_seconds": core_seconds,
            "resumed": resumed,
        });
        let delivered = count.map_err(Failure::from).and_then(|count| {
            Verdict::new(&plan, count, turns).deliver(self.layout(), fields, &how)
        });
        if let (Err(_), Some(file)) = (&delivered, saver.file()) {
            note!("The checkpoint {} is kept.", file.display());
        }
        delivered.map(|()| saver)
    }

    /// The plan, and the bytes that a thread needs for it.
    fn plan(
        &self,
        puzzle: Puzzle,
        saved: Option<Method>,
        supervisor: &Supervisor,
    ) -> Outcome<(Arc<Plan>, u64)> {
        // Whoever names a kernel wants to see it run, even on a small board.
        let for_kernel =
            (self.kernel.is_named() && puzzle.is_plain()).then_some(Method::Checkerboard);
        let method = self.method.named().or(saved).or(for_kernel);
        let problem = Problem { puzzle, by_first_row: self.by_first_row };
        supervisor.run(move || {
            let method = method.unwrap_or_else(|| Method::best_for(&problem));
            let plan = Plan::new(problem, method);
            let bytes = plan.bytes_per_thread();
            (plan.into(), bytes)
        })
    }

    fn layout(&self) -> Layout {
        match self.n {
            _ if self.json => Layout::Json,
            Some(Sizes::Range(..)) => Layout::Numbered,
            _ => Layout::Alone,
        }
    }
}
