use super::choice::Unfit;
use crate::backtrack::{Backtrack, Prefixes, Symmetric};
use crate::checkerboard::Checkerboard;
use crate::kernel::Kernel;
use crate::work::{Helpers, Method, Part, Problem, Rule, Stopped, Unit, alone};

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
    rule: Rule,
    pub(super) engine: Engine,
    units: Vec<Unit>,
}

#[derive(Debug)]
pub(super) enum Engine {
    Backtrack(Box<dyn Prefixes>),
    Checkerboard(Box<Checkerboard>),
}

impl Plan {
    /// Cuts the problem into units, by the best rule of a method.
    ///
    /// # Panics
    /// If the method cannot count the problem. [`Rule::best_for`] reports that as an error.
    pub fn new(problem: impl Into<Problem>, method: Method) -> Self {
        let problem = problem.into();
        let plan = Rule::best_for(&problem, method).and_then(|rule| Self::by_rule(problem, rule));
        plan.unwrap_or_else(|unfit| panic!("{unfit}"))
    }

    /// Cuts the problem into units by this rule, as a saved count must be.
    pub fn by_rule(problem: Problem, rule: Rule) -> Result<Self, Unfit> {
        rule.holds_for(&problem)?;
        Ok(alone(|helpers| Self::with_helpers(problem, rule, helpers)))
    }

    /// The same, with the work of planning left to some helpers.
    ///
    /// # Panics
    /// If the rule does not [hold](Rule::holds_for) for the problem.
    pub fn with_helpers(
        problem: Problem,
        rule: Rule,
        helpers: &impl Helpers,
    ) -> Result<Self, Stopped> {
        rule.holds_for(&problem).unwrap_or_else(|unfit| panic!("{unfit}"));
        let has_work = problem.puzzle.obstacle().is_none();
        let (units, engine) = match (rule.method(), problem.turn) {
            (_, Some(turn)) => {
                let search = Symmetric::new(problem.puzzle.size(), turn);
                (search.units(), Engine::Backtrack(Box::new(search)))
            }
            (Method::Backtrack, None) => {
                let search = Backtrack::new(&problem, rule);
                let units = if has_work { search.units(helpers)? } else { Vec::new() };
                (units, Engine::Backtrack(Box::new(search)))
            }
            (Method::Checkerboard, None) => {
                let board = Checkerboard::new(&problem, rule, helpers)?;
                let units = if has_work { board.units(helpers)? } else { Vec::new() };
                (units, Engine::Checkerboard(board.into()))
            }
        };
        Ok(Self { problem, rule, engine, units })
    }

    /// What it counts.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// How it counts.
    pub fn method(&self) -> Method {
        self.rule.method()
    }

    /// What its parts mean.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Disjoint units that hold all the solutions.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// Cuts some units, in their order, into bundles. The units of a bundle differ only in the column
    /// of the first row's queen, and take far less time together than apart. Most rules have none of
    /// more than one.
    pub fn bundles<'u>(&self, units: &'u [Unit]) -> impl Iterator<Item = &'u [Unit]> {
        units.chunk_by(|a, b| self.share_work(&a.part, &b.part))
    }

    fn share_work(&self, a: &Part, b: &Part) -> bool {
        matches!((&self.engine, a, b), (Engine::Checkerboard(board), &Part::Ranks(a), &Part::Ranks(b)) if board.share_work(a, b))
    }

    /// The column of the first row whose task a part belongs to. Where all columns are counted together,
    /// in [bundles](Self::bundles), there is only one task.
    pub fn task(&self, part: &Part) -> Option<u8> {
        self.first_column(part).filter(|_| self.rule != Rule::OtherColourByMask)
    }

    /// The column of the first row's queen in all solutions of a part, if the plan is split by her.
    /// Backtracking on a plain board always is, and any count is when it is by first row.
    pub fn first_column(&self, part: &Part) -> Option<u8> {
        match (&self.engine, part) {
            (Engine::Backtrack(search), Part::Prefix(queens)) => search.first_column(queens),
            (_, Part::Ranks(square)) => square.layer.first_column,
            _ => None,
        }
    }

    /// The columns that [`first_column`](Self::first_column) can give, in order.
    pub fn first_columns(&self) -> impl Iterator<Item = u8> {
        let is_split = self.rule == Rule::LeftHalfByRows || self.problem.by_first_row;
        self.problem.searched_columns().iter().filter(move |_| is_split).map(|column| column as u8)
    }

    /// The cost of any part that it knows, on the scale of its units.
    pub fn cost(&self, part: &Part) -> f64 {
        let cost = match (&self.engine, part) {
            (Engine::Backtrack(search), Part::Prefix(queens)) => search.cost_of(queens),
            (Engine::Checkerboard(board), Part::Ranks(square)) => board.unit(*square).cost,
            _ => 0.0,
        };
        cost.max(f64::MIN_POSITIVE)
    }

    /// How many threads some of its units can keep busy. They may share the bands of one.
    pub fn useful_threads(&self, units: &[Unit]) -> usize {
        match &self.engine {
            Engine::Backtrack(_) => units.len(),
            Engine::Checkerboard(board) => self.bundles(units).count() * board.bands(),
        }
    }

    /// About the most bytes that one thread needs.
    pub fn bytes_per_thread(&self) -> u64 {
        alone(|helpers| self.bytes_per_thread_with(helpers))
    }

    /// The same, with the work left to some helpers.
    pub fn bytes_per_thread_with(&self, helpers: &impl Helpers) -> Result<u64, Stopped> {
        /// Its stack, and the scratch memory of the joins.
        const BASE: u64 = 4 << 20;
        let Engine::Checkerboard(board) = &self.engine else { return Ok(BASE) };
        let squares = self.bundles(&self.units).filter_map(|bundle| bundle[0].part.square());
        Ok(BASE + board.memory(squares, Kernel::best(), helpers)? as u64)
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
