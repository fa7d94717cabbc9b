//! Puzzles that have no solution by counting alone. A search could take for ever to see that.

use std::fmt;

use super::matching::Matching;
use super::spread::fit_on_one_colour;
use super::{Puzzle, Square};

/// A kind of line. No two queens share one of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Rows,
    Columns,
    Rising,
    Falling,
}

/// Why a puzzle has no solution. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    n: usize,
    reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    /// At most so many queens stand on different lines of two families.
    Lines([Family; 2], usize),
    Colours,
    Diagonals,
}

impl Family {
    fn of(self, n: usize, Square { row, column }: Square) -> usize {
        let (row, column) = (usize::from(row), usize::from(column));
        [row, column, row + column, n - 1 + row - column][self as usize]
    }
}

impl Puzzle {
    /// A reason why it has no solution, if counting finds one.
    ///
    /// ```
    /// let puzzle: queens_core::Puzzle = "....\n....\n.***\n.***".parse()?;
    /// assert!(puzzle.obstacle().unwrap().to_string().starts_with("at most 3 of the 4 queens"));
    /// # Ok::<(), queens_core::text::TextError>(())
    /// ```
    pub fn obstacle(&self) -> Option<Obstacle> {
        let n = self.size().get();
        let open = (!self.is_plain()).then(|| self.open_squares())?;
        let squares =
            (0..n).flat_map(|row| open[row].iter().map(move |column| Square::at(row, column)));
        count_lines(n, squares.collect()).err().map(|reason| Obstacle { n, reason })
    }
}

fn count_lines(n: usize, mut open: Vec<Square>) -> Result<(), Reason> {
    use Family::{Columns, Falling, Rising, Rows};
    let matching = |pair: [Family; 2], open: &[Square]| {
        Matching::new(open.iter().map(|&at| pair.map(|family| family.of(n, at))))
    };
    // A solution matches the lines of any two families. A square that no such matching has is closed.
    let mut before = usize::MAX;
    while std::mem::replace(&mut before, open.len()) > open.len() {
        for pair in [
            [Rows, Columns],
            [Rows, Falling],
            [Rows, Rising],
            [Columns, Falling],
            [Columns, Rising],
            [Rising, Falling],
        ] {
            let matching = matching(pair, &open);
            if matching.len() < n {
                return Err(Reason::Lines(pair, matching.len()));
            }
            if let Some(is_usable) = matching.usable(n) {
                open.retain(|&at| is_usable(pair.map(|family| family.of(n, at))));
            }
        }
    }

    // The rows and the columns of a solution have the same sum, so the light queens are even in number.
    let [dark, light] = [0, 1].map(|colour| {
        let own: Vec<_> =
            open.iter().copied().filter(|at| (at.row + at.column) % 2 == colour).collect();
        matching([Rows, Columns], &own).len().min(matching([Rising, Falling], &own).len())
    });
    if !(n - dark..=light).any(|queens| {
        queens % 2 == 0 && fit_on_one_colour(queens, n) && fit_on_one_colour(n - queens, n)
    }) {
        return Err(Reason::Colours);
    }

    // Numbered from the middle, the diagonals of either direction sum to 0, and all their squares to (n^3 - n) / 3.
    let ranges = |power| {
        [Rising, Falling].map(|family| sums(n, open.iter().map(|&at| family.of(n, at)), power))
    };
    let ([(a, b), (c, d)], squares) = (ranges(2), ((n.pow(3) - n) / 3) as i64);
    let fit = ranges(1).iter().all(|&(least, most)| least <= 0 && 0 <= most)
        && (a + c..=b + d).contains(&squares);
    if fit { Ok(()) } else { Err(Reason::Diagonals) }
}

/// The least and the most that `n` of these diagonals sum to, each raised to a power.
fn sums(n: usize, diagonals: impl Iterator<Item = usize>, power: u32) -> (i64, i64) {
    let used = diagonals.fold(0u128, |used, diagonal| used | 1 << diagonal);
    let mut terms: Vec<_> = (0..128)
        .filter(|at| used >> at & 1 == 1)
        .map(|at| (at + 1 - n as i64).pow(power))
        .collect();
    terms.sort_unstable();
    (terms.iter().take(n).sum(), terms.iter().rev().take(n).sum())
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = self.n;
        match self.reason {
            Reason::Lines(pair, most) => {
                let [a, b] = pair.map(|family| {
                    ["rows", "columns", "rising diagonals", "falling diagonals"][family as usize]
                });
                write!(f, "at most {most} of the {n} queens fit on different {a} and {b}")
            }
            Reason::Colours => {
                write!(f, "the open squares of the two colours cannot hold {n} queens between them")
            }
            Reason::Diagonals => write!(
                f,
                "the open diagonals lie too far to one side, or too near the middle or the corners, for {n} queens"
            ),
        }
    }
}
