//! Which queens cannot all stand on one colour.
//!
//! Call the sum of the squared distances of some numbers from their mean their *spread*, and let
//! `f(k) = k^3 - k`, which is 12 times the spread of k numbers in a row. For any queens,
//!
//! ```text
//! spread(row + column) + spread(row - column) = 2 * spread(row) + 2 * spread(column)
//! ```
//!
//! Diagonals of one colour lie two apart, so for k queens each term on the left is at least
//! `4 f(k) / 12`. Each spread on the right is at most that of the outermost lines, which is at most
//! `(f(N) - f(N - k)) / 12`.

pub(crate) fn f(lines: usize) -> usize {
    lines.pow(3) - lines
}

/// Whether the bound leaves so many queens any rows at all.
pub(crate) fn fit_on_one_colour(queens: usize, n: usize) -> bool {
    2 * f(queens) <= f(n) - f(n - queens)
}
