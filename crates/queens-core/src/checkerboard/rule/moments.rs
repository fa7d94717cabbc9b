//! Which rows cannot all have their queens on one colour, by the bound of `board::spread`.

use std::ops::Add;

use super::half::Half;
use crate::board::spread::f;

/// How many rows there are, the sum of their numbers, and the sum of the squares.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments([usize; 3]);

impl Moments {
    pub fn of(rows: Half) -> Self {
        Self([0, 1, 2].map(|power| rows.set.iter().map(|at| rows.parity.line(at).pow(power)).sum()))
    }

    /// Whether the bound leaves the queens of these rows any columns.
    pub fn fit_on_one_colour(self, n: usize) -> bool {
        let [queens, sum, squares] = self.0;
        // Both sides are times `queens`, to keep to whole numbers.
        let rows = 12 * (queens * squares - sum * sum);
        rows + queens * (f(n) - f(n - queens)) >= queens * 4 * f(queens)
    }
}

impl Add for Moments {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self([0, 1, 2].map(|power| self.0[power] + other.0[power]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::spread::fit_on_one_colour;
    use crate::board::{Lines, Square};
    use crate::checkerboard::rule::half::Parity;

    /// Whether each of `rows` can get a queen on the squares of one colour, by a plain search.
    fn can_place(n: usize, colour: usize, rows: &[usize], queens: &mut Vec<Square>) -> bool {
        let Some((&row, rows)) = rows.split_first() else { return true };
        (0..n).filter(|column| (row + column) % 2 == colour).any(|column| {
            let square = Square::at(row, column);
            let is_safe = !queens.iter().any(|queen| queen.attacks(square));
            queens.push(square);
            let found = is_safe && can_place(n, colour, rows, queens);
            queens.pop();
            found
        })
    }

    #[test]
    fn rows_that_are_ruled_out_have_no_placement() {
        let mut ruled_out = 0;
        for (n, set) in (1..=13).flat_map(|n| (0..1 << n).map(move |set| (n, Lines(set)))) {
            let [even, odd] = Parity::BOTH.map(|parity| {
                let rows = set.iter().filter(|&row| Parity::of(row) == parity);
                Moments::of(Half { parity, set: rows.map(|row| row / 2).collect() })
            });
            if !(even + odd).fit_on_one_colour(n) {
                let rows: Vec<_> = set.iter().collect();
                assert!(!(0..2).any(|colour| can_place(n, colour, &rows, &mut Vec::new())));
                ruled_out += usize::from(fit_on_one_colour(rows.len(), n));
            }
        }
        assert!(ruled_out > 0, "the bound on rows adds nothing to the one on their number");
    }
}
