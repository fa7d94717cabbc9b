use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;

use queens_core::plan::Orientation;
use queens_core::{Kernel, Plan, Solver, Stopped, Unit};

use super::listener::{Listener, News};
use super::pool::Pool;
use super::progress::Progress;
use super::recorder::Recorder;
use super::steps::{Share, Steps};
use crate::error::Error;
use crate::event::Solved;
use crate::split;

/// Some threads, and the kernel that they count with. The default has the current pool and the best kernel.
#[derive(Debug)]
pub struct Runner {
    pub(crate) pool: Pool,
    pub(crate) kernel: Kernel,
    pub(crate) orientation: Orientation,
}

impl Default for Runner {
    fn default() -> Self {
        Self::on(Pool::current(), Kernel::best())
    }
}

impl Runner {
    /// Starts so many threads, but no more than 64 or four for each core.
    pub fn new(threads: NonZeroUsize, kernel: Kernel) -> Result<Self, Error> {
        Ok(Self::on(Pool::own(threads.get())?, kernel))
    }

    pub(crate) fn on(pool: Pool, kernel: Kernel) -> Self {
        Self { pool, kernel, orientation: Orientation::Usual }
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
        self.run(plan, units, progress, None, &mut |news| {
            if let News::Solved(unit, solved) = news {
                results[unit] = Ok(solved);
                finished(&units[unit], solved);
            }
        });
        results.into_iter().collect()
    }

    /// The one driver. Every unit that ends is heard of, even if a task panics.
    pub(crate) fn run(
        &self,
        plan: &Plan,
        queue: &[Unit],
        progress: &Progress,
        recorder: Option<&Recorder>,
        hear: &mut dyn FnMut(News),
    ) {
        let (finished, receiver) = mpsc::channel();
        let listener = &Listener::new(receiver, queue.len(), progress, hear);
        let new_solver = &|| self.solver(plan);
        let solvers = (0..self.pool.threads()).map(|_| None.into()).collect();
        let steps = &Steps {
            new_solver,
            method: plan.method(),
            progress,
            listener,
            recorder,
            finished,
            solvers,
        };
        let placements = &placements(plan, queue);
        let ended = catch_unwind(AssertUnwindSafe(|| match self.pool {
            Pool::Caller => placements.iter().for_each(|placement| {
                while steps
                    .take(placement)
                    .is_some_and(|(bundle, _)| steps.solve_here(bundle).is_ok())
                {}
            }),
            _ => self.pool.scope(|scope| {
                split::spawn_placements(scope, steps, placements);
                // A caller that belongs to the pool takes tasks too, and listens within them.
                while !self.pool.is_here() && progress.check().is_ok() && listener.wait() {}
            }),
        }));
        listener.poll();
        ended.unwrap_or_else(|panic| resume_unwind(panic))
    }

    pub(crate) fn solver<'a>(&self, plan: &'a Plan) -> Solver<'a> {
        Solver::new(plan, self.kernel).by(self.orientation)
    }
}

fn placements<'a>(plan: &Plan, queue: &'a [Unit]) -> Vec<Share<'a>> {
    let mut end = 0;
    let mut placed = |bundle: &'a [Unit]| {
        end += bundle.len();
        (end - bundle.len(), bundle)
    };
    let share =
        |units| Share { bundles: plan.bundles(units).map(&mut placed).collect(), next: 0.into() };
    queue.chunk_by(|a, b| plan.task(&a.part) == plan.task(&b.part)).map(share).collect()
}
