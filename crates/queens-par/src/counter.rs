use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use queens_core::plan::Rule;
use queens_core::{Kernel, Method, Plan, Problem};

use crate::error::Error;
use crate::event::Event;
use crate::job::{Job, Total};
use crate::runner::cores;
use crate::saved::Places;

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
    method: Option<Method>,
    rule: Option<Rule>,
    kernel: Option<Kernel>,
    threads: Option<NonZeroUsize>,
    places: Places,
    cancel: Arc<AtomicBool>,
    progress: F,
}

impl Counter {
    /// On every core, by the best method and kernel, saving nothing.
    pub fn new(problem: impl Into<Problem>) -> Self {
        let (method, rule, kernel, threads, places, cancel) = Default::default();
        Self {
            problem: problem.into(),
            method,
            rule,
            kernel,
            threads,
            places,
            cancel,
            progress: |_| {},
        }
    }
}

impl<F: FnMut(Event)> Counter<F> {
    /// Also counts the solutions for each column of the first row's queen.
    pub fn by_first_row(mut self) -> Self {
        self.problem.by_first_row = true;
        self
    }

    /// So many threads, or for 0 one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// This method. Without one, a saved count keeps its own and a new one takes the faster.
    pub fn method(self, method: impl Into<Option<Method>>) -> Self {
        Self { method: method.into(), ..self }
    }

    /// This rule, and so its method. It is for a new shard of a count that an earlier release began.
    pub fn rule(self, rule: impl Into<Option<Rule>>) -> Self {
        Self { rule: rule.into(), ..self }
    }

    /// This kernel. On a plain board it also makes the checkerboard the default method.
    pub fn kernel(self, kernel: impl Into<Option<Kernel>>) -> Self {
        Self { kernel: kernel.into(), ..self }
    }

    /// Saves to this file from the start, and resumes from it. The count fails if saving does.
    pub fn checkpoint(mut self, file: impl Into<PathBuf>) -> Self {
        self.places.named = Some(file.into());
        self
    }

    /// Resumes this problem from that folder, and saves there once it has run for ten seconds. With a
    /// [checkpoint](Self::checkpoint), the work that the folder holds is carried over instead.
    pub fn autosave(mut self, folder: impl Into<PathBuf>) -> Self {
        self.places.folder = Some(folder.into());
        self
    }

    /// Ends the count with [`Error::Cancelled`] soon after the flag is set.
    pub fn cancel(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: flag, ..self }
    }

    /// Tells `progress` of every [`Event`].
    pub fn progress<G: FnMut(Event)>(self, progress: G) -> Counter<G> {
        let Self { problem, method, rule, kernel, threads, places, cancel, .. } = self;
        Counter { problem, method, rule, kernel, threads, places, cancel, progress }
    }

    /// Counts.
    pub fn run(self) -> Result<Total, Error> {
        self.job()?.run(self.progress)
    }

    /// Only plans, and changes no file. For those who want to see the plan first, or run a shard of it.
    pub fn job(&self) -> Result<Job, Error> {
        let problem = &self.problem;
        let for_kernel =
            self.kernel.filter(|_| problem.puzzle.is_plain()).map(|_| Method::Checkerboard);
        let method = || self.method.or(for_kernel).unwrap_or_else(|| Method::best_for(problem));
        let rule = match self.places.saved_rule(problem, self.method, self.rule)?.or(self.rule) {
            Some(rule) => rule,
            None => Rule::best_for(problem, method())?,
        };
        crate::memory::check_planning(problem, rule)?;
        Ok(Job {
            plan: Plan::by_rule(problem.clone(), rule)?,
            kernel: self.kernel.unwrap_or_else(Kernel::best),
            threads: self.threads.unwrap_or_else(cores),
            places: self.places.clone(),
            cancel: Arc::clone(&self.cancel),
        })
    }
}
