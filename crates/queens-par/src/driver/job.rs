//! Runs a planned count: resumes it, solves what is left, saves each unit, and merges.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use queens_core::{Count, Kernel, Plan, Tally, Unit};

use super::listener::News;
use super::memory::Shortage;
use super::pool::{Pool, Threads};
use super::progress::Progress;
use super::recorder::Recorder;
use super::runner::Runner;
use crate::error::Error;
use crate::event::{Event, Extent, Placement};
use crate::saved::{History, Notice, Places, Saver, Shard};
use crate::split::Merge;

/// A count that is planned and fits in memory, and has changed no file yet.
#[derive(Debug)]
pub struct Job {
    /// The work.
    pub plan: Plan,
    /// The kernel that will run.
    pub kernel: Kernel,
    /// About the most memory that one thread needs.
    pub bytes_per_thread: u64,
    /// Why it has fewer threads than were wanted, if it has.
    pub shortage: Option<Shortage>,
    pub(crate) threads: Threads,
    /// The threads that made the plan, if they are also to run it.
    pub(crate) pool: Option<Pool>,
    pub(crate) places: Places,
    pub(crate) cancel: Option<Arc<AtomicBool>>,
}

/// The result of a whole count.
#[derive(Clone, Debug, PartialEq)]
pub struct Total {
    /// All solutions.
    pub solutions: u128,
    /// By the column of the first row's queen, if that was asked for.
    pub by_first_row: Option<Vec<u128>>,
    /// How it came about.
    pub run: History,
}

impl Job {
    /// The most threads that will run.
    pub fn threads(&self) -> NonZeroUsize {
        self.threads.get()
    }

    /// Its kernel, on the threads that some of its units can keep busy.
    pub fn runner(&self, units: &[Unit]) -> Result<Runner, Error> {
        let new = || Pool::new(self.threads, self.plan.useful_threads(units));
        Ok(Runner::on(self.pool.clone().map_or_else(new, Ok)?, self.kernel))
    }

    /// Solves all the work that is not saved yet, and adds it up.
    pub fn run(&self, progress: impl FnMut(Event)) -> Result<Total, Error> {
        let (tally, run) = self.solve(self.plan.units(), None, None, progress)?;
        let Count { solutions, by_first_row } = tally.count()?;
        Ok(Total { solutions, by_first_row, run })
    }

    /// Does one share of the work, for the sake of its checkpoint.
    pub fn run_shard(&self, shard: Shard, progress: impl FnMut(Event)) -> Result<History, Error> {
        let units: Vec<_> = shard.units(&self.plan).cloned().collect();
        Ok(self.solve(&units, Some(shard), None, progress)?.1)
    }

    pub(crate) fn solve(
        &self,
        units: &[Unit],
        shard: Option<Shard>,
        recorder: Option<&Recorder>,
        mut callback: impl FnMut(Event),
    ) -> Result<(Tally<'_>, History), Error> {
        let plan = &self.plan;
        let progress = Progress::new(self.threads().get(), self.cancel.clone());
        // A callback that has panicked hears no more, and its panic waits until the work is saved.
        let mut panic = None;
        let mut tell = |event: Event| {
            if panic.is_none() {
                panic = catch_unwind(AssertUnwindSafe(|| callback(event))).err();
                panic.iter().for_each(|_| progress.stop());
            }
        };
        let notify = &mut |notice| tell(Event::Notice(notice));
        let (mut saver, earlier) = Saver::start(&self.places, plan, shard, self.kernel, notify)?;
        let tally = earlier.tally(plan)?;
        let mut queue = tally.missing(units);
        queue.sort_by_key(|unit| plan.task(&unit.part));
        let mut merge = Merge::new(tally, &queue);
        let runner = self.runner(&queue)?;

        let cost = |units: &[Unit]| units.iter().map(|unit| unit.cost).sum::<f64>();
        let total = cost(units);
        let resumed = saver.file().filter(|_| !earlier.entries.is_empty());
        let before = if resumed.is_some() { total - cost(&queue) } else { 0.0 };
        let extent =
            |done: f64| Extent { done: (before + done).min(total), total, earlier: before };
        if let Some(file) = resumed {
            tell(Event::Notice(Notice::Resuming { file, share: extent(0.0).share() }));
        }
        let mut saved = Ok(());
        let mut hear = |news| {
            match news {
                News::Solved(place, solved) => {
                    saver.add(&queue[place].part, solved);
                    merge.add(&queue[place], solved.subtotal);
                    tell(Event::Unit(&queue[place], solved));
                }
                News::Tick(begun) => {
                    let done = if merge.is_whole() { total } else { progress.cost_done() };
                    saver.advance(done);
                    if saved.is_ok() {
                        saved = saver.save(&mut |notice| tell(Event::Notice(notice)));
                    }
                    if saved.is_err() {
                        progress.stop();
                    }
                    let newest = begun.checked_sub(1).map(|place| plan.task(&queue[place].part));
                    tell(Event::Progress(extent(done), &placements(&merge, newest)));
                }
            }
            while let Some((column, solutions)) =
                shard.is_none().then(|| merge.next_column()).flatten()
            {
                tell(Event::Column(column, solutions));
            }
        };
        hear(News::Tick(0));
        let ended = catch_unwind(AssertUnwindSafe(|| {
            runner.run(plan, &queue, &progress, recorder, &mut hear)
        }));
        hear(News::Tick(queue.len()));
        let saved = saved.and_then(|()| saver.finish(&mut |notice| tell(Event::Notice(notice))));
        panic.or(ended.err()).map_or(saved, |panic| resume_unwind(panic))?;
        if !merge.is_whole() {
            return Err(Error::Cancelled { saved: saver.file() });
        }
        Ok((merge.tally, saver.history()))
    }
}

/// The state of each first-row placement, given the task that was begun last, if one was.
fn placements(merge: &Merge, newest: Option<Option<u8>>) -> Vec<Placement> {
    let placement = |column| {
        let left = merge.waiting.get(&Some(column)).copied().unwrap_or(0);
        let is_reached = newest.is_some_and(|task| task.is_none_or(|newest| column <= newest));
        Placement { column, left, begun: left == 0 || is_reached }
    };
    merge.tally.plan().first_columns().map(placement).collect()
}
