//! Runs a planned count: resumes it, solves what is left, saves each unit, and merges.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use queens_core::{Count, Kernel, Plan, Unit};

use crate::error::Error;
use crate::event::{Event, Extent, Placement};
use crate::progress::Progress;
use crate::runner::{News, Runner};
use crate::saved::{Notice, PROGRAM, Places, Record, Saver, Shard};
use crate::split::{self, Merge, Task};

/// A count that is planned, and has changed no file yet.
#[derive(Debug)]
pub struct Job {
    /// The work.
    pub plan: Plan,
    /// The kernel that will run.
    pub kernel: Kernel,
    /// The most threads that will run.
    pub threads: NonZeroUsize,
    pub(crate) places: Places,
    pub(crate) cancel: Arc<AtomicBool>,
}

/// A whole count.
#[derive(Clone, Debug, PartialEq)]
pub struct Total {
    /// All solutions.
    pub solutions: u128,
    /// By the column of the first row's queen, if that was asked for.
    pub by_first_row: Option<Vec<u128>>,
    /// How it came about.
    pub run: Run,
}

/// How a count or a shard came about.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Whether it took up saved work.
    pub resumed: bool,
    /// The kernel of the last unit, whether that was solved now or saved before.
    pub kernel: String,
    /// The time of all units, the saved ones included.
    pub core_seconds: f64,
    /// The file that holds its records, if one does.
    pub checkpoint: Option<PathBuf>,
}

impl Job {
    /// Counts.
    pub fn run(&self, progress: impl FnMut(Event)) -> Result<Total, Error> {
        let (merge, run) = self.solve(None, progress)?;
        let Count { solutions, by_first_row } = merge.total()?;
        Ok(Total { solutions, by_first_row, run })
    }

    /// Does one share of the work, for the sake of its checkpoint.
    pub fn run_shard(&self, shard: Shard, progress: impl FnMut(Event)) -> Result<Run, Error> {
        Ok(self.solve(Some(shard), progress)?.1)
    }

    fn solve(
        &self,
        shard: Option<Shard>,
        mut tell: impl FnMut(Event),
    ) -> Result<(Merge<'_>, Run), Error> {
        let (plan, share) = (&self.plan, || shard.unwrap_or(Shard::WHOLE).units(&self.plan));
        let (mut saver, earlier) =
            Saver::start(&self.places, plan, shard, &mut |notice| tell(Event::Notice(notice)))?;
        let tally = earlier.tally(plan)?;
        let tasks = split::split(plan, tally.missing(share()));
        let (queue, mut merge) = (split::queue(&tasks), Merge::new(tally, &tasks));

        let total: f64 = share().map(|unit| unit.cost).sum();
        let left: f64 = queue.iter().map(|unit| unit.cost).sum();
        let before = if earlier.entries.is_empty() { 0.0 } else { total - left };
        let extent =
            |done: f64| Extent { done: (before + done).min(total), total, earlier: before };
        let last = earlier.entries.last().map(|entry| &entry.record);
        if let (Some(_), Some(file)) = (last, saver.file()) {
            tell(Event::Notice(Notice::Resuming { file, share: extent(0.0).share() }));
        }
        let kernel = last
            .filter(|_| queue.is_empty())
            .map_or(self.kernel.name(), |last| &last.kernel)
            .to_owned();
        let mut core_seconds = earlier.core_seconds();

        let (progress, mut saved) = (Progress::default(), Ok(()));
        let mut hear = |news| {
            match news {
                News::Solved(unit, solved) => {
                    let (unit @ Unit { part, .. }, seconds) =
                        (&queue[unit], solved.time.as_secs_f64());
                    core_seconds += seconds;
                    saver.add(|| Record {
                        part: part.clone(),
                        subtotal: solved.subtotal,
                        seconds,
                        kernel: kernel.clone(),
                        program: PROGRAM.into(),
                    });
                    merge.add(unit, solved.subtotal);
                    tell(Event::Unit(unit, solved));
                }
                News::Tick(begun) => {
                    saver.advance(progress.cost_done());
                    if saved.is_ok() {
                        saved = saver.save(&mut |notice| tell(Event::Notice(notice)));
                    }
                    let done = if merge.waiting.values().all(|&left| left == 0) {
                        total
                    } else {
                        progress.cost_done()
                    };
                    tell(Event::Progress(extent(done), &placements(plan, &tasks, &merge, begun)));
                }
            }
            while let Some((column, solutions)) =
                shard.is_none().then(|| merge.next_column()).flatten()
            {
                tell(Event::Column(column, solutions));
            }
            if saved.is_err() || self.cancel.load(Relaxed) {
                progress.stop();
            }
        };
        hear(News::Tick(0));
        if let Some(useful) = NonZeroUsize::new(plan.useful_threads(&queue)) {
            Runner::new(self.threads.min(useful), self.kernel)?
                .run(plan, &queue, &progress, false, &mut hear);
            hear(News::Tick(queue.len()));
        }
        saved?;
        saver.finish(&mut |notice| tell(Event::Notice(notice)))?;
        if merge.waiting.values().any(|&left| left > 0) {
            return Err(Error::Cancelled { saved: saver.file() });
        }
        Ok((merge, Run { resumed: last.is_some(), kernel, core_seconds, checkpoint: saver.file() }))
    }
}

/// The state of each first-row placement, when so many units of the queue have been begun. Those
/// that earlier runs finished are done.
fn placements(plan: &Plan, tasks: &[Task], merge: &Merge, begun: usize) -> Vec<Placement> {
    let placement = |column| {
        let is_earlier = |task: &&Task| task.column.is_some_and(|other| other < column);
        let before: usize = tasks.iter().filter(is_earlier).map(|task| task.units.len()).sum();
        let left = merge.waiting.get(&Some(column)).copied();
        Placement { column, left: left.unwrap_or(0), begun: left.is_none() || begun > before }
    };
    plan.first_columns().map(placement).collect()
}
