use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use queens_core::{Count, Method, Problem, Turns};
use queens_par::driver::Job;
use queens_par::saved::{History, Shard};
use queens_par::{Counter, Error, Event, Total};
use serde::Serialize;

use crate::args::{Boards, SymmetryChoice};
use crate::failure::{Failure, Outcome};
use crate::human::{counted, duration, label, quoted};
use crate::output::{self, note, warning};
use crate::progress::{Display, Show};
use crate::saved;
use crate::setup::How;
use crate::supervisor::Supervisor;
use crate::verdict::{Layout, Verdict, column_line};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens count 18
  queens count 4..12 --distinct
  queens count 26 --symmetry half-turn
  queens count 24 --checkpoint q24.jsonl
  queens count 8 --given 1,2 --blocked 3,4")]
pub struct Args {
    #[command(flatten)]
    boards: Boards,
    /// Print the count for each column of the first row's queen
    #[arg(long, conflicts_with = "symmetry")]
    by_first_row: bool,
    /// Count solutions up to rotation and reflection
    #[arg(long, conflicts_with_all = ["board", "given", "blocked", "shard", "by_first_row", "symmetry"])]
    distinct: bool,
    #[command(flatten)]
    symmetry: SymmetryChoice,
    #[command(flatten)]
    how: How,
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

/// How a count came about.
#[derive(Serialize)]
struct Report {
    kernel: String,
    threads: usize,
    /// Null after resuming, when it would not be the time of the whole.
    seconds: Option<f64>,
    core_seconds: f64,
    resumed: bool,
    #[serde(skip)]
    method: Method,
    #[serde(skip)]
    this_run: f64,
}

impl Report {
    fn new(job: &Job, run: &History, seconds: f64) -> Self {
        Self {
            kernel: run.kernel.clone(),
            threads: job.threads().get(),
            seconds: (!run.resumed).then_some(seconds),
            core_seconds: run.core_seconds,
            resumed: run.resumed,
            method: job.plan.method(),
            this_run: seconds,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, kernel, .. } = self;
        let lead = if self.resumed { "after resuming; this run took" } else { "in" };
        let threads = counted(self.threads, "thread");
        write!(f, "{lead} {} ({method}, {kernel}, {threads})", duration(self.this_run))
    }
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        match &self.checkpoint {
            Some(file) if file == "-" => {
                Err(Failure::refused("a checkpoint must be a file; write ./- for one named -"))?
            }
            Some(_) if self.boards.is_range() => {
                Err(Failure::refused("a checkpoint holds one N, not a range"))?
            }
            _ => {}
        }
        let problems = self
            .boards
            .problems(self.symmetry)?
            .into_iter()
            .map(|problem| Problem { by_first_row: self.by_first_row, ..problem });
        let supervisor = Supervisor::new(show)?;
        let mut started = Instant::now();
        let mut confirmed = Vec::new();
        for job in self.how.jobs(problems.collect(), |counter| self.saving(counter), &supervisor)? {
            confirmed.extend(self.count(&job?, started, &supervisor)?);
            started = Instant::now();
        }
        // A range keeps its finished counts until its last is done, so that a rerun skips them.
        for file in confirmed {
            std::fs::remove_file(&file)
                .with_context(|| format!("cannot remove {}", file.display()))?;
        }
        supervisor.check()
    }

    fn saving(&self, counter: Counter) -> Counter {
        let counter = self.checkpoint.iter().fold(counter, Counter::checkpoint);
        saved::state_folder()
            .into_iter()
            .filter(|_| !self.no_checkpoint)
            .fold(counter, Counter::autosave)
    }

    /// Counts and reports. It returns the automatic checkpoint if that is of no more use.
    fn count(
        &self,
        job: &Job,
        started: Instant,
        supervisor: &Supervisor,
    ) -> Outcome<Option<PathBuf>> {
        let layout = self.layout();
        let problem = job.plan.problem();
        let size = problem.puzzle.size();
        let turns = self.distinct.then(|| std::thread::spawn(move || Turns::count(size)));
        let mut display = Display::new(supervisor.show, label(problem));
        let mut printed = Ok(());
        let follow = |event: Event| match event {
            Event::Progress(extent, placements) if extent.done < extent.total => {
                display.update(Some(extent), placements)
            }
            Event::Notice(notice) => display.above(|| saved::tell(notice)),
            Event::Column(column, solutions) if layout == Layout::Streamed && printed.is_ok() => {
                let line = column_line(column, solutions);
                let line = if self.boards.is_range() { format!("{size} {line}") } else { line };
                printed = display.above(|| output::line(line));
                supervisor
                    .cancel()
                    .fetch_or(printed.is_err(), std::sync::atomic::Ordering::Relaxed);
            }
            _ => {}
        };
        let ended = match self.shard {
            Some(shard) => job.run_shard(shard, follow).map(|run| (None, run)),
            None => job.run(follow).map(|Total { solutions, by_first_row, run }| {
                (Some(Count { solutions, by_first_row }), run)
            }),
        };
        drop(display);
        printed?;
        if let Err(Error::Cancelled { saved }) = &ended {
            let resume = |file: &PathBuf| {
                format!(
                    " The finished work is in {}; run the same command again to resume.",
                    file.display()
                )
            };
            note!("Stopped.{}", saved.as_ref().map(resume).unwrap_or_default());
            supervisor.check()?;
        }
        let (count, run) = ended?;
        let turns = turns
            .map(|thread| {
                supervisor.run("Counting turns", || thread.join().expect("it cannot fail"), || None)
            })
            .transpose()?;

        let report = Report::new(job, &run, started.elapsed().as_secs_f64());
        let Some(count) = count else {
            self.shard.inspect(|shard| {
                note!("Shard {shard} is done {report}. `queens merge` adds up the shards.")
            });
            return Ok(None);
        };
        let verdict = Verdict::new(&job.plan, count, turns, report, layout);
        let delivered = verdict.deliver();
        match run.checkpoint {
            Some(file) if delivered.is_err() => {
                warning!("The checkpoint {} is kept.", file.display())
            }
            Some(_) if self.checkpoint.is_some() => {}
            Some(file) if verdict.matches_published.is_none() => {
                note!(
                    "No published value confirms this total, so its checkpoint is kept. To check it: queens audit {}",
                    quoted(&file.to_string_lossy())
                );
            }
            automatic => return delivered.map(|()| automatic),
        }
        delivered.map(|()| None)
    }

    fn layout(&self) -> Layout {
        match self {
            Self { json: true, .. } => Layout::Json,
            Self { by_first_row: true, .. } => Layout::Streamed,
            _ if self.boards.is_range() => Layout::Numbered,
            _ => Layout::Alone,
        }
    }
}
