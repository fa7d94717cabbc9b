use super::{Count, Method, NotWhole, Part, Problem, Solver, Tally, Unit, unwatched};
use crate::backtrack::Backtrack;
use crate::checkerboard::Checkerboard;
use crate::kernel::Kernel;

/// A problem, cut into units by one method. The units and their order do not depend on the
/// threads, the kernel or the machine.
///
/// ```
/// use queens_core::{Kernel, Method, Plan, Problem, Size};
///
/// let problem = Problem { by_first_row: true, ..Size::new(8)?.into() };
/// let count = Plan::new(problem, Method::Backtrack).count(Kernel::best())?;
/// assert_eq!(count.solutions, 92);
/// assert_eq!(count.by_first_row.unwrap(), [4, 8, 16, 18, 18, 16, 8, 4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Plan {
    problem: Problem,
    pub(super) engine: Engine,
    units: Vec<Unit>,
}

#[derive(Debug)]
pub(super) enum Engine {
    Backtrack(Box<Backtrack>),
    Checkerboard(Box<Checkerboard>),
}

impl Plan {
    /// Cuts the problem into units.
    pub fn new(problem: impl Into<Problem>, method: Method) -> Self {
        let problem = problem.into();
        let engine = match method {
            Method::Backtrack => Engine::Backtrack(Backtrack::new(&problem).into()),
            Method::Checkerboard => Engine::Checkerboard(Checkerboard::new(&problem).into()),
        };
        let units = match &engine {
            Engine::Backtrack(search) => search.units(),
            Engine::Checkerboard(board) => board.units(),
        };
        Self { problem, engine, units }
    }

    /// What it counts.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// How it counts.
    pub fn method(&self) -> Method {
        match self.engine {
            Engine::Backtrack(_) => Method::Backtrack,
            Engine::Checkerboard(_) => Method::Checkerboard,
        }
    }

    /// The name of the symmetry rule and the ranking. A part has the same subtotal wherever the
    /// problem, the method and this name are the same.
    pub fn rule(&self) -> &'static str {
        match &self.engine {
            Engine::Backtrack(search) => search.rule(),
            Engine::Checkerboard(board) => board.rule(),
        }
    }

    /// Disjoint units that hold all the solutions.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// Counts on this thread: a plain loop over the units.
    pub fn count(&self, kernel: Kernel) -> Result<Count, NotWhole> {
        let (mut solver, mut tally) = (Solver::new(self, kernel), Tally::new(&self.problem));
        for Unit { part, .. } in &self.units {
            tally.add(part, unwatched(|watch| solver.solve(part, watch)));
        }
        tally.count()
    }

    /// About the most bytes that one thread needs.
    pub fn bytes_per_thread(&self) -> u64 {
        /// Its stack, and the scratch memory of the joins.
        const BASE: u64 = 4 << 20;
        let Engine::Checkerboard(board) = &self.engine else { return BASE };
        let squares = self.units.iter().filter_map(|unit| match unit.part {
            Part::Ranks(square) => Some(square),
            Part::Prefix(_) => None,
        });
        BASE + board.memory(squares) as u64
    }

    /// Whether this is a part of the plan's work, however that is cut into units.
    pub fn knows(&self, part: &Part) -> bool {
        match (&self.engine, part) {
            (Engine::Backtrack(search), Part::Prefix(queens)) => search.knows(queens),
            (Engine::Checkerboard(board), Part::Ranks(square)) => board.knows(*square),
            _ => false,
        }
    }

    /// The next larger part that holds a known one.
    pub(super) fn parent(&self, part: &Part) -> Option<Part> {
        match (&self.engine, part) {
            (Engine::Checkerboard(board), Part::Ranks(square)) => {
                board.parent(*square).map(Part::Ranks)
            }
            (_, Part::Prefix(queens)) => {
                queens.split_last().map(|(_, rest)| Part::Prefix(rest.into()))
            }
            _ => None,
        }
    }

    /// The next smaller parts of a known one, as far as they can hold solutions. Only their costs
    /// relative to each other mean anything.
    pub(super) fn children(&self, part: &Part) -> Vec<Unit> {
        match (&self.engine, part) {
            (Engine::Backtrack(search), Part::Prefix(queens)) => search.children(queens),
            (Engine::Checkerboard(board), Part::Ranks(square)) => board.children(*square),
            _ => Vec::new(),
        }
    }
}
