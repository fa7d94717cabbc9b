use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use queens_core::{Count, Kernel, NotWhole, Plan, Route, Sixths, Solver, Stopped, Tally, Unit};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::{Progress, in_order};

/// Some threads, and the kernel that they count with.
#[derive(Debug)]
pub struct Runner {
    pub(crate) pool: ThreadPool,
    kernel: Kernel,
    route: Route,
}

/// The result of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solved {
    /// The solutions that it stands for.
    pub subtotal: Sixths,
    /// How long one thread took for it.
    pub time: Duration,
}

impl Runner {
    /// Starts the threads.
    pub fn new(threads: NonZeroUsize, kernel: Kernel) -> Result<Self, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new().num_threads(threads.get()).build()?;
        Ok(Self { pool, kernel, route: Route::Usual })
    }

    /// The same runner on another route.
    pub fn by(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// Counts a whole plan.
    pub fn count(&self, plan: &Plan) -> Result<Count, NotWhole> {
        let solved = self.solve(plan, plan.units(), &Progress::default(), |_, _| {});
        let mut tally = Tally::new(plan.problem());
        for (unit, solved) in plan.units().iter().zip(solved.expect("nobody else can stop it")) {
            tally.add(&unit.part, solved.subtotal);
        }
        tally.count()
    }

    /// Solves some units of a plan, and returns the results in the order of `units`. It also tells
    /// `finished` of each the moment that it ends, from the thread that solved it.
    ///
    /// ```
    /// use queens_core::{Kernel, Method, Plan, Size, Stopped};
    /// use queens_par::{Progress, Runner};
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
        finished: impl Fn(&Unit, Solved) + Sync,
    ) -> Result<Vec<Solved>, Stopped> {
        /// The least share of a unit that is worth a write to memory that all threads share.
        const STEP: f64 = 1e-5;
        let solve = |solver: &mut Solver, unit: &Unit| {
            progress.check()?;
            let (started, mut told, mut done) = (Instant::now(), 0.0, 0.0);
            let subtotal = solver.solve(&unit.part, &mut |share| {
                done += share;
                if done - told > STEP {
                    progress.advance((done - told) * unit.cost);
                    told = done;
                }
                progress.check()
            })?;
            progress.advance((1.0 - told) * unit.cost);
            let solved = Solved { subtotal, time: started.elapsed() };
            finished(unit, solved);
            Ok(solved)
        };
        in_order::map(&self.pool, units, || self.solver(plan), solve)
    }

    pub(crate) fn solver<'a>(&self, plan: &'a Plan) -> Solver<'a> {
        Solver::new(plan, self.kernel).by(self.route)
    }
}
