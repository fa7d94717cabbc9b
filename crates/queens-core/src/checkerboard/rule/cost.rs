//! The cost of an area, by which units are cut, ordered and dealt to shards.
//!
//! This is part of the rule, and frozen: other numbers would deal the units to other shards. The test
//! `shares_never_change` holds to that. It describes the joins of the first release, in about their
//! nanoseconds, and need not fit today's. What may change is in `model`.
//!
//! Costs must come out the same on every machine, so they use only the arithmetic that IEEE 754
//! defines exactly: no `powf`, no `exp`.

use super::half::Parity;
use super::layer::{Colour, Layer, Rows};
use super::symmetry::Symmetry;
use crate::board::Size;
use crate::work::{Area, Rule};

/// The queens of a probing placement that are not in its prefix.
const SUFFIX: usize = 4;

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

/// The cost of one entry of a colour's table.
pub(crate) fn entry(layer: &Layer, colour: Colour) -> f64 {
    let [probing, sliced] = [Parity::Odd, Parity::Even];
    let n = layer.size.get();
    let depth = layer.queens_on(colour, probing).saturating_sub(SUFFIX);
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
fn survivors(layer: &Layer, colour: Colour, columns: Parity, queens: usize) -> f64 {
    let taken =
        DIAGONAL_TAKEN * layer.queens_on(colour, columns) as f64 / layer.size.get().max(1) as f64;
    mean_cell(layer, colour, columns) * power((1.0 - taken).max(LEAST_DIAGONAL_SPARED), 2 * queens)
}

/// The cost of an area. It is zero just when the area has no case.
pub(crate) fn area(layer: &Layer, area: &Area) -> f64 {
    let [firsts, seconds] = layer.rows(area);
    if firsts.is_empty() || seconds.is_empty() {
        return 0.0;
    }
    let [major, minor] = Colour::BOTH.map(|colour| entry(layer, colour));
    let entries = |first| {
        Parity::BOTH.map(|parity| layer.columns(parity, first).len() as f64).iter().product::<f64>()
    };
    if layer.symmetry == Symmetry::None {
        // Closed squares thin the probes, and less so the blocks: about to the power 3/8.
        let power = |openness: f64| (openness * openness.sqrt()).sqrt().sqrt();
        let [a, b] =
            [firsts, seconds].map(|sets| sets.iter().map(|rows| power(rows.openness)).sum::<f64>());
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
fn mean_cell(layer: &Layer, colour: Colour, columns: Parity) -> f64 {
    let queens = layer.queens_on(colour, columns);
    let width = columns.lines(layer.size);
    let orders: f64 = (1..=queens).map(|factor| factor as f64).product();
    orders * power(1.0 - PAIR_ATTACKS / width.max(2) as f64, queens * queens.saturating_sub(1) / 2)
}

fn power(base: f64, exponent: usize) -> f64 {
    std::iter::repeat_n(base, exponent).product()
}

/// The side of the squares of ranks that a plan starts from, if its layers have so many pairs of row sets.
pub(crate) fn first_side(rule: Rule, pairs: usize) -> usize {
    /// Larger squares share more repacking, but probe more cells that only their first R1 admits.
    const BEST_SIDE: usize = 16;
    /// So that a plan stays small on the largest boards.
    const MAX_SQUARES: usize = 1 << 20;
    // By this rule every other R1 has no case, since it holds the first row.
    let best = BEST_SIDE << usize::from(rule == Rule::OtherColourByMask);
    (pairs / MAX_SQUARES).isqrt().next_power_of_two().max(best)
}

/// The cost above which a unit is cut, although its quarters together take longer than it does.
pub(crate) fn limit(size: Size, total: f64) -> f64 {
    const LEAST: f64 = 2e7;
    /// Some minutes at N = 28.
    const AT_RISK: f64 = 1e12;
    // A share each for 64 threads at N = 20, and for 1024 at N = 24.
    let share = total / f64::from(1u32 << size.get().saturating_sub(14));
    // A crash loses the units in flight. From N = 29 on, a small plan matters more.
    let at_risk = AT_RISK.max(total / f64::from(1 << 17));
    share.min(at_risk).max(LEAST)
}
