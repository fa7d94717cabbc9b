//! The classes of solutions, from the solutions that a turn of the board leaves unchanged.

use super::symmetric::Symmetric;
use crate::board::{Size, Turn};

/// How many solutions a turn leaves unchanged.
///
/// ```
/// use queens_core::{Size, Turns};
///
/// let turns = Turns::count(Size::new(8)?);
/// assert_eq!((turns.half, turns.quarter), (4, 0));
/// assert_eq!(turns.classes(92)?.total(), 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turns {
    size: Size,
    /// Unchanged by a half turn.
    pub half: u128,
    /// Unchanged by a quarter turn. They are among the `half`.
    pub quarter: u128,
}

/// The classes of solutions under rotation and reflection, by how many solutions each holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classes {
    /// The classes of 8, of 4, of 2 and of 1, each as (solutions in one, how many).
    pub by_size: [(u8, u128); 4],
}

impl Classes {
    /// The distinct solutions.
    pub fn total(&self) -> u128 {
        self.by_size.iter().map(|&(_, classes)| classes).sum()
    }
}

/// The solutions do not fall into whole classes, so a count is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{solutions} solutions, with {} unchanged by a half turn and {} by a quarter turn, leave a remainder in the division by 8",
    turns.half, turns.quarter
)]
pub struct NotDivisible {
    /// The total that was given.
    pub solutions: u128,
    /// What the search found.
    pub turns: Turns,
}

impl Turns {
    /// Counts both on this thread.
    pub fn count(size: Size) -> Self {
        let [half, quarter] =
            [Turn::Half, Turn::Quarter].map(|turn| Symmetric::new(size, turn).total());
        Self { size, half, quarter }
    }

    /// The classes of all `solutions` of the board. No solution of 2 or more queens is its own
    /// reflection, so a class holds 8 unless a turn leaves its solutions unchanged.
    pub fn classes(self, solutions: u128) -> Result<Classes, NotDivisible> {
        let alone = u128::from(self.size.get() < 2);
        let mut by_size = [(8, 0), (4, 0), (2, 0), (1, 0)];
        let at_least_as_symmetric = [solutions, self.half, self.quarter, alone, 0];
        for ((size, classes), counts) in by_size.iter_mut().zip(at_least_as_symmetric.windows(2)) {
            let members = counts[0]
                .checked_sub(counts[1])
                .filter(|count| count.is_multiple_of((*size).into()));
            *classes = members.ok_or(NotDivisible { solutions, turns: self })? / u128::from(*size);
        }
        Ok(Classes { by_size })
    }
}
