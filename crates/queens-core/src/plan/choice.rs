//! Which method and which rule a new count takes. A saved count keeps its own, so this is free to change.

use crate::backtrack::Backtrack;
use crate::board::{Size, Turn};
use crate::checkerboard::Checkerboard;
use crate::work::{Method, Problem, Rule, alone};

/// Why a problem cannot be counted in some way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unfit {
    /// The rule needs a symmetry that the problem lacks.
    #[error("the rule {0} does not hold for this board")]
    Rule(Rule),
    /// The symmetric solutions are wanted in another way than they can be counted.
    #[error("the {} solutions are counted only on a plain board, by backtracking, and not by first row", .0.name())]
    Turn(Turn),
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
        let (puzzle, n) = (&problem.puzzle, problem.puzzle.size().get());
        let checkerboard_wins = if problem.turn.is_some() {
            false
        } else if puzzle.is_plain() {
            n >= if problem.by_first_row { 14 } else { 13 }
        } else {
            n <= Size::MAX && puzzle.obstacle().is_none() && suits_the_checkerboard(problem)
        };
        if checkerboard_wins { Self::Checkerboard } else { Self::Backtrack }
    }
}

/// Sets the costs of the two methods on one scale. The numbers are fitted by least squares to the
/// logarithms of time over cost, for 140 random puzzles of 12 to 24 on which the methods are close,
/// and scaled so that the choice stays right on fresh ones.
fn suits_the_checkerboard(problem: &Problem) -> bool {
    /// A cost of backtracking that is over before a comparison would be.
    const NEGLIGIBLE: f64 = 1e7;
    /// The checkerboard's time for its cost, over that of backtracking: at N = 0, for each row, and
    /// for each row with one open square, which saves the checkerboard less than its cost says.
    const BASE: f64 = 4.6;
    const A_ROW: f64 = 0.945;
    const A_FORCED_ROW: f64 = 1.53;
    /// By first row, the checkerboard multiplies its tables once for each column.
    const BY_FIRST_ROW: f64 = 1.6;
    let backtracking = Backtrack::new(problem, Rule::FewestOpenSquares).cost();
    let open = &problem.puzzle.open_squares()[..problem.puzzle.size().get()];
    let scale = open
        .iter()
        .map(|row| if row.len() == 1 { A_ROW * A_FORCED_ROW } else { A_ROW })
        .product::<f64>()
        * if problem.by_first_row { BY_FIRST_ROW } else { 1.0 };
    let cost = |rule| alone(|helpers| Checkerboard::new(problem, rule, helpers)).cost();
    backtracking > NEGLIGIBLE
        && Rule::best_for(problem, Method::Checkerboard)
            .is_ok_and(|rule| BASE * scale * cost(rule) < backtracking)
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

    /// About the most bytes that it takes to make a plan and to list its units once more.
    pub fn bytes_to_plan(self, problem: &Problem) -> u64 {
        let doubling = 1 << problem.puzzle.size().get().min(Size::MAX);
        match self {
            Self::LeastShapeSliding => (doubling / 8).min(200 << 20),
            Self::OtherColourByMask | Self::AllCasesByMask => doubling.min(600 << 20),
            Self::LeftHalfByRows => doubling.min(48 << 20),
            Self::FewestOpenSquares => 0,
            Self::HalfTurnFolded | Self::QuarterTurnFolded => (doubling / 64).min(64 << 20),
        }
    }

    /// Whether the problem can be counted by this rule.
    pub fn holds_for(self, problem: &Problem) -> Result<(), Unfit> {
        let (n, plain) = (problem.puzzle.size().get(), problem.puzzle.is_plain());
        if let Some(turn) = problem.turn {
            let holds = self.turn() == Some(turn) && plain && !problem.by_first_row;
            return if holds { Ok(()) } else { Err(Unfit::Turn(turn)) };
        }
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
            Self::OtherColourByMask => n >= 4 && problem.by_first_row,
            Self::LeftHalfByRows => plain,
            Self::AllCasesByMask | Self::FewestOpenSquares => true,
            Self::HalfTurnFolded | Self::QuarterTurnFolded => false,
        };
        if holds { Ok(()) } else { Err(Unfit::Rule(self)) }
    }
}
