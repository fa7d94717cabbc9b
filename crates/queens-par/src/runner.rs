use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use queens_core::plan::{NotWhole, Orientation};
use queens_core::{Count, Kernel, Plan, Solver, Stopped, Tally, Unit};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::crew::{Crew, Solved, Span};
use crate::progress::Progress;
use crate::split::{self, Merge};

/// How often the caller's thread gets to draw and to save.
const TICK: Duration = Duration::from_millis(100);

/// The cores that this process may use.
pub fn cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Some threads, and the kernel that they count with.
#[derive(Debug)]
pub struct Runner {
    pub(crate) pool: ThreadPool,
    pub(crate) kernel: Kernel,
    orientation: Orientation,
}

/// What the caller's thread hears while the others work.
pub(crate) enum News {
    /// The unit at this place in the queue is done.
    Solved(usize, Solved),
    /// Some time has passed, and so many units have been begun.
    Tick(usize),
}

impl Runner {
    /// Starts the threads, but no more than [`Runner::most_threads`].
    pub fn new(threads: NonZeroUsize, kernel: Kernel) -> Result<Self, ThreadPoolBuildError> {
        let threads = if threads.get() > 64 { threads.min(Self::most_threads()) } else { threads };
        let pool = ThreadPoolBuilder::new().num_threads(threads.get()).build()?;
        Ok(Self { pool, kernel, orientation: Orientation::Usual })
    }

    /// Four for each core, or 64. More would only take turns, and since each idle thread of rayon
    /// polls all the others, thousands on a few cores would never come to rest.
    pub fn most_threads() -> NonZeroUsize {
        NonZeroUsize::new((4 * cores().get()).max(64)).expect("it is at least 64")
    }

    /// How many threads it has.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The same runner in another orientation.
    pub fn by(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// Counts a whole plan.
    pub fn count(&self, plan: &Plan) -> Result<Count, NotWhole> {
        self.count_in(plan, plan.units().to_vec(), false).0
    }

    /// Counts a plan in these units. If `timed`, it also says what each thread did when.
    pub(crate) fn count_in(
        &self,
        plan: &Plan,
        units: Vec<Unit>,
        timed: bool,
    ) -> (Result<Count, NotWhole>, Vec<Span>) {
        let tasks = split::split(plan, units);
        let (queue, mut merge) = (split::queue(&tasks), Merge::new(Tally::new(plan), &tasks));
        let spans = self.run(plan, &queue, &Progress::default(), timed, |news| {
            if let News::Solved(unit, solved) = news {
                merge.add(&queue[unit], solved.subtotal);
            }
        });
        (merge.total(), spans)
    }

    /// Solves some units of a plan, and returns the results in the order of `units`. It also tells
    /// `finished` of each the moment that it ends.
    ///
    /// ```
    /// use queens_par::{Kernel, Method, Plan, Progress, Runner, Size, Stopped};
    ///
    /// // Stop after the first unit.
    /// let plan = Plan::new(Size::new(17)?, Method::Backtrack);
    /// let (runner, progress) = (Runner::new(2.try_into()?, Kernel::best())?, Progress::default());
    /// assert_eq!(runner.solve(&plan, plan.units(), &progress, |_, _| progress.stop()), Err(Stopped));
    /// assert!(progress.cost_done() > 0.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(
        &self,
        plan: &Plan,
        units: &[Unit],
        progress: &Progress,
        mut finished: impl FnMut(&Unit, Solved),
    ) -> Result<Vec<Solved>, Stopped> {
        let mut results = vec![Err(Stopped); units.len()];
        self.run(plan, units, progress, false, |news| {
            if let News::Solved(unit, solved) = news {
                results[unit] = Ok(solved);
                finished(&units[unit], solved);
            }
        });
        results.into_iter().collect()
    }

    /// Gives every thread a rayon task that works through `queue`, and listens until all have ended.
    pub(crate) fn run(
        &self,
        plan: &Plan,
        queue: &[Unit],
        progress: &Progress,
        timed: bool,
        mut hear: impl FnMut(News),
    ) -> Vec<Span> {
        let (crew, (sender, finished)) =
            (&Crew::new(plan, queue, progress, self.threads(), timed), mpsc::channel());
        self.pool.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, thread| {
                crew.work(thread.index(), self.solver(plan), sender.clone())
            });
            let (mut left, mut due) = (queue.len(), Instant::now() + TICK);
            while left > 0 {
                match finished.recv_timeout(due.saturating_duration_since(Instant::now())) {
                    Ok((unit, solved)) => {
                        left -= 1;
                        hear(News::Solved(unit, solved));
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                if Instant::now() >= due {
                    hear(News::Tick(crew.begun()));
                    due = Instant::now() + TICK;
                }
            }
        });
        crew.spans()
    }

    pub(crate) fn solver<'a>(&self, plan: &'a Plan) -> Solver<'a> {
        Solver::new(plan, self.kernel).by(self.orientation)
    }
}
