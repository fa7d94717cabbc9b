//! The boards that can be approximated, and their lines.

use std::ops::Range;

use crate::board::{Puzzle, Size, Square};

/// A plain board of up to 1,000 rows, or a puzzle.
///
/// ```
/// use queens_core::Size;
/// use queens_core::approximate::Board;
///
/// assert_eq!(Board::plain(8)?, Size::new(8)?.into());
/// assert!(Board::plain(1001).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    side: usize,
    /// None if it is plain.
    puzzle: Option<Box<Puzzle>>,
}

/// A board too large to approximate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("N = {0} is over the limit of {max} for sampling", max = Board::MAX)]
pub struct TooLarge(pub usize);

impl From<Puzzle> for Board {
    fn from(puzzle: Puzzle) -> Self {
        Self { side: puzzle.size().get(), puzzle: (!puzzle.is_plain()).then(|| puzzle.into()) }
    }
}

impl From<Size> for Board {
    fn from(size: Size) -> Self {
        Self { side: size.get(), puzzle: None }
    }
}

impl Board {
    /// The largest side. The error bars are tested up to here.
    pub const MAX: usize = 1000;

    /// The plain `n` by `n` board.
    pub fn plain(n: usize) -> Result<Self, TooLarge> {
        if n <= Self::MAX { Ok(Self { side: n, puzzle: None }) } else { Err(TooLarge(n)) }
    }

    /// The number of rows, of columns and of queens.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Its puzzle, unless it is plain.
    pub fn puzzle(&self) -> Option<&Puzzle> {
        self.puzzle.as_deref()
    }

    /// Row after row, whether each square may have a queen. The searches work this out by other code, so
    /// that an approximation can check them.
    pub(super) fn open_squares(&self) -> Vec<bool> {
        let n = self.side;
        let Some(puzzle) = self.puzzle() else { return vec![true; n * n] };
        let given: Vec<_> = puzzle.given().collect();
        let is_safe = |square: Square| !given.iter().any(|queen| queen.attacks(square));
        let mut open: Vec<_> = (0..n * n).map(|at| is_safe(Square::at(at / n, at % n))).collect();
        for Square { row, column } in puzzle.blocked() {
            open[usize::from(row) * n + usize::from(column)] = false;
        }
        open
    }
}

/// The lines of a board of side `n` are numbered in one run: its columns, its rising diagonals and its
/// falling diagonals. This is how many there are, with a spare number after each kind of diagonal.
pub(super) fn line_count(n: usize) -> usize {
    5 * n
}

/// For each of the three kinds, the lines that cross a row, from left to right.
#[inline(always)]
pub(super) fn lines_across(n: usize, row: usize) -> [Range<usize>; 3] {
    let rising = n + row;
    let falling = 4 * n - 1 - row;
    [0..n, rising..rising + n, falling..falling + n]
}

/// The three lines through a square.
#[inline(always)]
pub(super) fn lines_through(n: usize, row: usize, column: usize) -> [usize; 3] {
    let [columns, rising, falling] = lines_across(n, row);
    [columns.start + column, rising.start + column, falling.start + column]
}
