//! Verifies boards. It shares no code with the searches, so that it can judge them.

use std::fmt;

/// A queen on a board of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queen {
    /// From 0.
    pub row: usize,
    /// From 0.
    pub column: usize,
}

impl fmt::Display for Queen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row.saturating_add(1), self.column.saturating_add(1))
    }
}

/// Why a board is no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A queen stands beyond the last row or column.
    #[error("the queen on {0} is off the board")]
    OffBoard(Queen),
    /// Two queens share a row, a column or a diagonal.
    #[error("the queens on {0} and {1} attack each other")]
    Attack(Queen, Queen),
    /// This row, from 0, has no queen.
    #[error("row {} has no queen", .0 + 1)]
    EmptyRow(usize),
    /// A list of this many columns holds both 0 and that number.
    #[error("it holds both 0 and {0}, so its columns are numbered neither from 0 nor from 1")]
    Numbering(usize),
}

/// Whether these queens solve the board of side `n`. It takes linear time and 6 bits a row.
///
/// ```
/// use queens_core::{Fault, Queen, check};
///
/// let queens = |columns: [usize; 4]| (0..4).map(move |row| Queen { row, column: columns[row] });
/// assert_eq!(check(4, queens([1, 3, 0, 2])), Ok(()));
/// assert_eq!(
///     check(4, queens([1, 3, 2, 0])).unwrap_err().to_string(),
///     "the queens on row 2, column 4 and row 3, column 3 attack each other"
/// );
/// ```
pub fn check(n: usize, queens: impl Iterator<Item = Queen> + Clone) -> Result<(), Fault> {
    // All rows, columns, rising and falling diagonals, numbered in one sequence.
    let lines =
        |Queen { row, column }| [row, n + column, 2 * n + row + column, 5 * n + row - column];
    let mut taken = vec![0u64; (6 * n).div_ceil(64)];
    let is_taken = |taken: &[u64], line: usize| taken[line / 64] >> (line % 64) & 1 == 1;
    for queen in queens.clone() {
        if queen.row >= n || queen.column >= n {
            return Err(Fault::OffBoard(queen));
        }
        for line in lines(queen) {
            if is_taken(&taken, line) {
                let earlier = queens.clone().find(|&other| lines(other).contains(&line));
                return Err(Fault::Attack(earlier.expect("some queen took the line"), queen));
            }
            taken[line / 64] |= 1 << (line % 64);
        }
    }
    (0..n).find(|&row| !is_taken(&taken, row)).map_or(Ok(()), |row| Err(Fault::EmptyRow(row)))
}
