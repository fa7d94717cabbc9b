//! Which method and which rule a new count takes. A saved count keeps its own, so this is free to change.

use crate::backtrack::Backtrack;
use crate::board::Size;
use crate::checkerboard::Checkerboard;
use crate::work::{Method, Problem, Rule};

/// Why a problem cannot be counted in some way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    /// The rule needs a symmetry that the problem lacks.
    #[error("the rule {0} does not hold for this board")]
    Rule(Rule),
    /// A plain board is too large.
    #[error("N = {0} is over the limit of {max} for a board with no given queen and no blocked square", max = Size::MAX)]
    Plain(Size),
    /// A puzzle is too large for the checkerboard.
    #[error("N = {0} is over the checkerboard's limit of {max}, as it keeps the diagonals of a colour in 64 bits; use backtracking", max = Size::MAX)]
    Checkerboard(Size),
}

impl Method {
    /// The method that should be faster. The choice is the same on every machine.
    pub fn best_for(problem: &Problem) -> Self {
        /// About the nanoseconds of backtracking that are over before a comparison would be.
        const NEGLIGIBLE: f64 = 1e7;
        let checkerboard_wins = if problem.puzzle.is_plain() {
            problem.puzzle.size().get() >= if problem.by_first_row { 14 } else { 12 }
        } else if problem.puzzle.size().get() > Size::MAX || problem.puzzle.obstacle().is_some() {
            false
        } else {
            let backtracking = Backtrack::new(problem, Rule::FewestOpenSquares).cost();
            backtracking > NEGLIGIBLE
                && Checkerboard::new(problem, Rule::AllCasesByMask).cost() < backtracking
        };
        if checkerboard_wins { Self::Checkerboard } else { Self::Backtrack }
    }
}

impl Rule {
    /// The fastest rule of a method that holds for the problem.
    pub fn best_for(problem: &Problem, method: Method) -> Result<Self, Unfit> {
        let rules = Self::ALL.into_iter().filter(|rule| rule.method() == method);
        rules
            .map(|rule| rule.holds_for(problem).map(|()| rule))
            .reduce(Result::or)
            .expect("each method has a rule")
    }

    /// Whether the problem can be counted by this rule.
    pub fn holds_for(self, problem: &Problem) -> Result<(), Unfit> {
        let (n, plain) = (problem.puzzle.size().get(), problem.puzzle.is_plain());
        match problem.puzzle.size() {
            size if n > Size::MAX && plain => return Err(Unfit::Plain(size)),
            size if n > Size::MAX && self.method() == Method::Checkerboard => {
                return Err(Unfit::Checkerboard(size));
            }
            _ => {}
        }
        let holds = match self {
            // Smaller boards have lattices with no queens, which have no place to slide from.
            Self::LeastShapeSliding => plain && n >= 4 && !problem.by_first_row,
            Self::LeftHalfByRows => plain,
            Self::AllCasesByMask | Self::FewestOpenSquares => true,
        };
        if holds { Ok(()) } else { Err(Unfit::Rule(self)) }
    }
}
