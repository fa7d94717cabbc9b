//! The solutions that a turn of the board leaves unchanged, and from them the classes.

use crate::board::{Lines, Size};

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
    /// Searches half of the rows, from the middle out, with a second queen opposite each.
    pub fn count(size: Size) -> Self {
        let n = size.get();
        if n < 2 {
            return Self { size, half: 1, quarter: 1 };
        }
        // A queen on a main diagonal would attack her opposite. The centre is its own opposite.
        let main = 1 << (n - 1);
        let centre = if n % 2 == 1 { Lines::only(n / 2) } else { Lines::NONE };
        let mut search = Search { n, columns: [n / 2; Size::MAX], half: 0, quarter: 0 };
        let (taken, left) =
            (Taken { columns: centre, rising: main, falling: main }, Lines::first(n / 2));
        search.place(n / 2 - 1, taken, left);
        Self { size, half: 2 * search.half, quarter: 2 * search.quarter }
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

#[derive(Clone, Copy)]
struct Taken {
    columns: Lines,
    /// By `column + row`, and by `column + (n - 1 - row)`.
    rising: u64,
    falling: u64,
}

struct Search {
    n: usize,
    columns: [usize; Size::MAX],
    half: u128,
    quarter: u128,
}

impl Search {
    fn place(&mut self, row: usize, taken: Taken, allowed: Lines) {
        let last = self.n - 1;
        let attacked = Lines(taken.rising >> row | taken.falling >> (last - row));
        for column in (allowed - taken.columns - attacked).iter() {
            (self.columns[row], self.columns[last - row]) = (column, last - column);
            if row == 0 {
                self.half += 1;
                let turned = |row: usize| self.columns[self.columns[row]] == last - row;
                self.quarter += u128::from((0..self.n).all(turned));
                continue;
            }
            let and_opposite = |diagonal: usize| 1 << diagonal | 1 << (2 * last - diagonal);
            let taken = Taken {
                columns: taken.columns | Lines::only(column) | Lines::only(last - column),
                rising: taken.rising | and_opposite(column + row),
                falling: taken.falling | and_opposite(column + last - row),
            };
            self.place(row - 1, taken, Lines::first(self.n));
        }
    }
}
