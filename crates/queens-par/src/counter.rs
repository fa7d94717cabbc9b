use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use queens_core::plan::{Helpers, Rule};
use queens_core::{Kernel, Method, Plan, Problem, Stopped};

use crate::driver::job::{Job, Total};
use crate::driver::pool::{Pool, Threads};
use crate::driver::recorder::{Recorder, cpu_clock};
use crate::driver::{Progress, memory};
use crate::error::Error;
use crate::event::Event;
use crate::saved::Places;

/// A board up to this size is counted before the threads of a pool would wake.
const OVER_AT_ONCE: usize = 10;

/// From this size on, planning takes longer than it does to share it out.
const PLANNED_TOGETHER: usize = 19;

/// A parallel count, set up step by step. It gives a whole total or an error.
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::{AtomicBool, Ordering};
///
/// use queens_par::{Counter, Error, Event, Method, Size};
///
/// let (folder, cancel) = (tempfile::tempdir()?, Arc::new(AtomicBool::new(false)));
/// let counter = Counter::new(Size::new(15)?).checkpoint(folder.path().join("15.jsonl"));
///
/// // Cancel when the first unit has ended, and then resume.
/// let first = counter.clone().method(Method::Backtrack).threads(1).cancel(cancel.clone());
/// let first = first.progress(|event| match event {
///     Event::Progress(extent, _) => println!("{} of {}", extent.done, extent.total),
///     Event::Unit(..) => cancel.store(true, Ordering::Relaxed),
///     _ => {}
/// });
/// assert!(matches!(first.run(), Err(Error::Cancelled { .. })));
///
/// let total = counter.run()?;
/// assert_eq!((total.solutions, total.run.resumed), (2_279_184, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Counter<F = fn(Event)> {
    problem: Problem,
    settings: Settings,
    progress: F,
}

#[derive(Clone, Debug, Default)]
struct Settings {
    method: Option<Method>,
    rule: Option<Rule>,
    kernel: Option<Kernel>,
    threads: Threads,
    places: Places,
    cancel: Option<Arc<AtomicBool>>,
}

impl Counter {
    /// On the current rayon pool, by the best method and kernel, saving nothing.
    pub fn new(problem: impl Into<Problem>) -> Self {
        Self { problem: problem.into(), settings: Settings::default(), progress: |_| {} }
    }
}

impl<F: FnMut(Event)> Counter<F> {
    /// Also counts the solutions for each column of the first row's queen.
    pub fn by_first_row(mut self) -> Self {
        self.problem.by_first_row = true;
        self
    }

    /// On a new pool of so many threads, or for 0 on the current one. If so many do not fit in memory,
    /// that is an error. Of the current pool's threads, as many are used as fit.
    pub fn threads(self, threads: usize) -> Self {
        self.on(Threads::asked(threads))
    }

    /// On these threads, which may also be a number that is lowered to fit the memory.
    pub fn on(mut self, threads: Threads) -> Self {
        self.settings.threads = threads;
        self
    }

    /// This method. Without one, a saved count keeps its own and a new one takes the faster.
    pub fn method(mut self, method: impl Into<Option<Method>>) -> Self {
        self.settings.method = method.into();
        self
    }

    /// This rule, and so its method. It is for a new shard of a count that an earlier release began.
    pub fn rule(mut self, rule: impl Into<Option<Rule>>) -> Self {
        self.settings.rule = rule.into();
        self
    }

    /// This kernel. On a plain board it also makes the checkerboard the default method.
    pub fn kernel(mut self, kernel: impl Into<Option<Kernel>>) -> Self {
        self.settings.kernel = kernel.into();
        self
    }

    /// Saves to this file from the start, and resumes from it. The count fails if saving does.
    pub fn checkpoint(mut self, file: impl Into<PathBuf>) -> Self {
        self.settings.places.named = Some(file.into());
        self
    }

    /// Resumes this problem from that folder, and saves there once it has run for ten seconds. With a
    /// [checkpoint](Self::checkpoint), the work that the folder holds is carried over instead.
    pub fn autosave(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.places.folder = Some(folder.into());
        self
    }

    /// Ends the count with [`Error::Cancelled`] within 0.2 s after the flag is set.
    pub fn cancel(mut self, flag: Arc<AtomicBool>) -> Self {
        self.settings.cancel = Some(flag);
        self
    }

    /// Tells `progress` of every [`Event`]. If it panics, the finished work is saved before the panic goes on.
    pub fn progress<G: FnMut(Event)>(self, progress: G) -> Counter<G> {
        Counter { problem: self.problem, settings: self.settings, progress }
    }

    /// Plans the count, runs it to its end, and adds it up.
    pub fn run(self) -> Result<Total, Error> {
        self.job()?.run(self.progress)
    }

    /// Only plans, and changes no file. For those who want to see the plan first, or run a shard of it.
    pub fn job(&self) -> Result<Job, Error> {
        self.recorded_job(None)
    }

    pub(crate) fn recorded_job(&self, recorder: Option<&Recorder>) -> Result<Job, Error> {
        let problem = &self.problem;
        let Settings { method, rule, kernel, mut threads, places, cancel } = self.settings.clone();
        let is_plain = problem.puzzle.is_plain() && problem.turn.is_none();
        let for_kernel = kernel.filter(|_| is_plain).map(|_| Method::Checkerboard);
        let best_method = || method.or(for_kernel).unwrap_or_else(|| Method::best_for(problem));
        let rule = places.saved_rule(problem, method, rule)?.or(rule);
        let rule = rule.map_or_else(|| Rule::best_for(problem, best_method()), Ok)?;
        memory::check_planning(problem, rule)?;

        let n = problem.puzzle.size().get();
        if n <= OVER_AT_ONCE && threads == Threads::OfPool {
            threads = Threads::AtMost(NonZeroUsize::MIN);
        }
        // Under a limit of the process, even idle threads may not fit.
        let is_shared = n >= PLANNED_TOGETHER
            && rule.method() == Method::Checkerboard
            && memory::limits() == [None; 2];
        let pool = Pool::new(threads, if is_shared { usize::MAX } else { 1 })?;
        let planners = Planners {
            pool,
            progress: Progress::new(1, cancel.clone()),
            recorder: recorder.filter(|_| is_shared),
        };
        let plan = Plan::with_helpers(problem.clone(), rule, &planners)?;
        let bytes_per_thread = plan.bytes_per_thread_with(&planners)?;
        let (threads, shortage) = threads.fit(&plan, bytes_per_thread)?;
        let pool = Some(planners.pool).filter(|_| is_shared && shortage.is_none());
        let kernel = kernel.unwrap_or_else(Kernel::best);
        Ok(Job { plan, kernel, bytes_per_thread, shortage, threads, pool, places, cancel })
    }
}

struct Planners<'a> {
    pool: Pool,
    progress: Progress,
    recorder: Option<&'a Recorder>,
}

impl Helpers for Planners<'_> {
    fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Result<Vec<U>, Stopped> {
        let timed = |number: usize| {
            let clock = || self.recorder.map_or(0.0, |_| cpu_clock());
            let started = clock();
            Ok((work(&items[number]), clock() - started))
        };
        let (results, seconds) =
            self.pool.map(items.len(), &self.progress, timed)?.into_iter().unzip();
        if let Some(mut planning) = self.recorder.and_then(|recorder| recorder.planning.lock().ok())
        {
            planning.push(seconds);
        }
        Ok(results)
    }
}
