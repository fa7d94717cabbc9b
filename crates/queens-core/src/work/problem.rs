use std::fmt;
use std::str::FromStr;

use crate::backtrack::Backtrack;
use crate::board::{Lines, Puzzle, Size};
use crate::checkerboard::Checkerboard;

/// What to count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The board.
    pub puzzle: Puzzle,
    /// Whether to count the solutions for each column of the first row's queen, too.
    pub by_first_row: bool,
}

impl From<Puzzle> for Problem {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, by_first_row: false }
    }
}

impl From<Size> for Problem {
    fn from(size: Size) -> Self {
        Puzzle::from(size).into()
    }
}

impl Problem {
    /// The columns of the first row that are searched: on a plain board, only the left half.
    pub(crate) fn searched_columns(&self) -> Lines {
        let n = self.puzzle.size().get();
        if self.puzzle.is_plain() {
            Lines::first(n.div_ceil(2))
        } else {
            self.puzzle.open_squares()[0]
        }
    }

    /// The columns that need a subtotal of their own, if any do.
    pub(crate) fn first_row_columns(&self) -> Option<Lines> {
        (self.by_first_row && self.puzzle.size().get() > 0).then(|| self.searched_columns())
    }

    /// How many solutions one with its first queen in this column stands for.
    pub(crate) fn mirror_images(&self, first_column: Option<u8>) -> u128 {
        let off_centre = |column: u8| 2 * usize::from(column) + 1 != self.puzzle.size().get();
        if first_column.is_some_and(off_centre) && self.puzzle.is_plain() { 2 } else { 1 }
    }
}

/// A way to count. The two share no search code, so each checks the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Places one queen after another.
    Backtrack,
    /// Counts each colour of the board alone. Far faster on large, open boards.
    Checkerboard,
}

/// No method has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no method is called `{0}`; there are checkerboard and backtrack")]
pub struct UnknownMethod(pub String);

impl Method {
    /// Both methods.
    pub const ALL: [Self; 2] = [Self::Backtrack, Self::Checkerboard];

    /// The method that should be faster. The choice is the same on every machine.
    pub fn best_for(problem: &Problem) -> Self {
        /// About the nanoseconds of backtracking that are over before a comparison would be.
        const NEGLIGIBLE: f64 = 1e7;
        let checkerboard_wins = if problem.puzzle.is_plain() {
            problem.puzzle.size().get() >= if problem.by_first_row { 14 } else { 12 }
        } else {
            let backtracking = Backtrack::new(problem).cost();
            backtracking > NEGLIGIBLE && Checkerboard::new(problem).cost() < backtracking
        };
        if checkerboard_wins { Self::Checkerboard } else { Self::Backtrack }
    }

    /// `backtrack` or `checkerboard`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Backtrack => "backtrack",
            Self::Checkerboard => "checkerboard",
        }
    }
}

impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, UnknownMethod> {
        Self::ALL.into_iter().find(|of| of.name() == name).ok_or_else(|| UnknownMethod(name.into()))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
