use fastrand::Rng;

use super::plan::Engine;
use super::{Part, Plan, Sixths, Stopped, Watch};
use crate::checkerboard::{Arena, Tools};
use crate::kernel::Kernel;

/// Which way a part is solved. Both ways give the same subtotal, so one can audit the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The way that counts take.
    Usual,
    /// The checkerboard's joins swap their probing and their sliced side. Backtracking takes the
    /// board on its side, and always branches on the line with the fewest open squares.
    Swapped,
}

/// Solves parts of a plan, one after another. Each thread needs its own.
///
/// ```
/// use queens_core::{Kernel, Method, Plan, Size, Solver, Tally};
///
/// let plan = Plan::new(Size::new(12)?, Method::Checkerboard);
/// let (mut solver, mut tally) = (Solver::new(&plan, Kernel::best()), Tally::new(plan.problem()));
/// for unit in plan.units() {
///     tally.add(&unit.part, solver.solve(&unit.part, &mut |_share_done| Ok(()))?);
/// }
/// assert_eq!(tally.count()?.solutions, 14_200);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Solver<'a> {
    plan: &'a Plan,
    kernel: Kernel,
    route: Route,
    arena: Arena,
}

impl<'a> Solver<'a> {
    /// A solver on the usual route. Backtracking has no use for the kernel.
    pub fn new(plan: &'a Plan, kernel: Kernel) -> Self {
        Self { plan, kernel, route: Route::Usual, arena: Arena::default() }
    }

    /// The same solver on another route.
    pub fn by(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// The solutions that a part stands for, its mirror images included.
    ///
    /// # Panics
    /// If the plan does not [know](Plan::knows) the part.
    pub fn solve(&mut self, part: &Part, watch: Watch) -> Result<Sixths, Stopped> {
        match self.checked(part) {
            (Engine::Backtrack(search), Part::Prefix(queens)) => {
                search.count(queens, self.route, watch)
            }
            (Engine::Checkerboard(board), Part::Ranks(square)) => {
                board.count(*square, self.tools(), watch)
            }
            _ => unreachable!("a plan knows only its own method's parts"),
        }
    }

    /// The seconds that [`solve`](Self::solve) would take, from timing a random slice of the part.
    /// One answer may be far off, but the mean over many seeds is right.
    ///
    /// # Panics
    /// If the plan does not [know](Plan::knows) the part.
    pub fn rehearse(&mut self, part: &Part, seed: u64, watch: Watch) -> Result<f64, Stopped> {
        let rng = &mut Rng::with_seed(seed);
        match self.checked(part) {
            (Engine::Backtrack(search), Part::Prefix(queens)) => {
                search.rehearse(queens, rng, watch)
            }
            (Engine::Checkerboard(board), Part::Ranks(square)) => {
                board.rehearse(*square, self.tools(), rng, watch)
            }
            _ => unreachable!("a plan knows only its own method's parts"),
        }
    }

    fn checked<'p>(&self, part: &'p Part) -> (&'a Engine, &'p Part) {
        assert!(self.plan.knows(part), "{part} is no part of this plan");
        (&self.plan.engine, part)
    }

    fn tools(&mut self) -> Tools<'_> {
        Tools { kernel: self.kernel, route: self.route, arena: &mut self.arena }
    }
}
