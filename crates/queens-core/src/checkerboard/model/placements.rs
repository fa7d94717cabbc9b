//! About how many placements a cell has, and how many of them outlive some queens.

use crate::checkerboard::rule::half::Parity;
use crate::checkerboard::rule::layer::{Colour, Layer};

/// Two queens of a lattice share a diagonal with about this chance, over the lattice's width.
const PAIR_ATTACKS: f64 = 1.52;

/// A placement holds a given diagonal with about this chance, times its queens over N.
const DIAGONAL_TAKEN: f64 = 1.45;

/// The mean placements in a cell: the orders of its columns, times the chance that no two queens
/// attack each other.
pub(crate) fn mean_cell(layer: &Layer, colour: Colour, columns: Parity) -> f64 {
    let queens = layer.queens_on(colour, columns) as i32;
    let width = columns.lines(layer.size).max(2) as f64;
    let orders: f64 = (1..=queens).map(f64::from).product();
    orders * (1.0 - PAIR_ATTACKS / width).powi(queens * (queens - 1) / 2)
}

/// The placements of a cell that so many queens of the colour's other lattice leave alone.
pub(crate) fn survivors(layer: &Layer, colour: Colour, columns: Parity, queens: usize) -> f64 {
    let share = layer.queens_on(colour, columns) as f64 / layer.size.get().max(1) as f64;
    let spared = (1.0 - DIAGONAL_TAKEN * share).max(0.1);
    mean_cell(layer, colour, columns) * spared.powi(2 * queens as i32)
}
