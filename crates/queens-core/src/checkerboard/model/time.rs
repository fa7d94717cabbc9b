//! The cost of an area, in about nanoseconds. Units are cut, ordered and dealt to shards by it.
//!
//! Costs must come out the same on every machine, so they use only the arithmetic that IEEE 754
//! defines exactly: no `powf`, no `exp`.
//!
//! To fit the numbers again, count N = 20 to 22 on one thread with `--checkpoint`, and fit by least
//! squares the logarithm of each record's `seconds` to that of its cost. New numbers deal the units
//! to other shards, so they go with a new rule. The test `shares_never_change` holds to that.

use crate::checkerboard::join::probes::Probes;
use crate::checkerboard::rule::half::Parity;
use crate::checkerboard::rule::layer::{Colour, Layer, Rows};
use crate::checkerboard::rule::symmetry::Symmetry;
use crate::work::Area;

/// To clear an entry of a table and to multiply it.
const TABLE_ENTRY: f64 = 1.0;

/// Two queens of a lattice share a diagonal with about this chance, over the lattice's width.
const PAIR_ATTACKS: f64 = 1.52;

/// A placement holds a given diagonal with about this chance, times its queens over N.
const DIAGONAL_TAKEN: f64 = 1.45;
const LEAST_DIAGONAL_SPARED: f64 = 0.1;

/// The dense join: slots for each survivor and for each cell, the slots of a vector, and the time
/// of a vector, which grows with each queen of the prefix.
const SLOTS_A_SURVIVOR: f64 = 1.9;
const SLOTS_A_CELL: f64 = 6.0;
const SLOTS_A_VECTOR: f64 = 256.0;
const VECTOR: f64 = 2.2;
const VECTOR_A_PREFIX_QUEEN: f64 = 0.55;

/// The sparse join: a probe against one cell, and each survivor in it.
const SPARSE_PROBE: f64 = 0.13;
const SPARSE_SURVIVOR: f64 = 0.012;

/// The time of one entry of a colour's table.
pub(crate) fn entry(layer: &Layer, colour: Colour) -> f64 {
    let [probing, sliced] = [Parity::Odd, Parity::Even];
    let (n, depth) = (layer.size.get(), Probes::depth(layer.queens_on(colour, probing)));
    let survivors = survivors(layer, colour, sliced, depth);
    let per_probe = if 5 * layer.queens_of(colour) > 3 * n {
        SPARSE_PROBE + SPARSE_SURVIVOR * survivors
    } else {
        (SLOTS_A_SURVIVOR * survivors + SLOTS_A_CELL) / SLOTS_A_VECTOR
            * (VECTOR + VECTOR_A_PREFIX_QUEEN * depth as f64)
    };
    TABLE_ENTRY + mean_cell(layer, colour, probing) * per_probe
}

/// The placements of a cell that so many queens of the colour's other lattice leave alone.
pub(crate) fn survivors(layer: &Layer, colour: Colour, columns: Parity, queens: usize) -> f64 {
    let taken =
        DIAGONAL_TAKEN * layer.queens_on(colour, columns) as f64 / layer.size.get().max(1) as f64;
    mean_cell(layer, colour, columns) * power((1.0 - taken).max(LEAST_DIAGONAL_SPARED), 2 * queens)
}

/// The time of an area. It is zero just when the area has no case.
pub(crate) fn area(layer: &Layer, area: &Area) -> f64 {
    let [firsts, seconds] = layer.rows(area);
    if firsts.is_empty() || seconds.is_empty() {
        return 0.0;
    }
    let [major, minor] = Colour::BOTH.map(|colour| entry(layer, colour));
    let entries = |first| {
        Parity::BOTH.map(|of| layer.columns(of, first).len() as f64).iter().product::<f64>()
    };
    if layer.symmetry == Symmetry::None {
        // Closed squares thin the probes, and less so the blocks: about to the power 3/8.
        let power = |openness: f64| (openness * openness.sqrt()).sqrt().sqrt();
        let [a, b] =
            [firsts, seconds].map(|sets| sets.iter().map(|of| power(of.openness)).sum::<f64>());
        let pairs = (firsts.len() * seconds.len()) as f64;
        let per_entry = pairs * TABLE_ENTRY + a * b * (major + minor - TABLE_ENTRY);
        return entries(firsts[0]) * per_entry;
    }
    let of_first = |&first: &Rows| {
        let of_pair = |&second: &Rows| match layer.slides([first, second]).count() {
            0 => 0.0,
            slides => major * first.abundance * second.abundance + minor * slides as f64,
        };
        entries(first) * seconds.iter().map(of_pair).sum::<f64>()
    };
    firsts.iter().map(of_first).sum()
}

/// The mean placements in a cell: the orders of its columns, times the chance that no two queens
/// attack each other.
pub(crate) fn mean_cell(layer: &Layer, colour: Colour, columns: Parity) -> f64 {
    let (queens, width) = (layer.queens_on(colour, columns), columns.lines(layer.size));
    let orders: f64 = (1..=queens).map(|factor| factor as f64).product();
    orders * power(1.0 - PAIR_ATTACKS / width.max(2) as f64, queens * queens.saturating_sub(1) / 2)
}

fn power(base: f64, exponent: usize) -> f64 {
    std::iter::repeat_n(base, exponent).product()
}
