//! The bytes that a batch holds.
//!
//! To fit the numbers again, run the test `memory`, which prints the bytes that real units allocate
//! beside this model's.

use super::time::mean_cell;
use crate::board::Size;
use crate::checkerboard::join::probes::Probes;
use crate::checkerboard::join::table::MAX_LANES;
use crate::checkerboard::join::{Join, Strategy};
use crate::checkerboard::rule::layer::{Colour, Layer, Rows};
use crate::work::Area;

/// A probe, with its share of the lists of pairs. The deeper the prefix, the fewer share each list.
const PROBE: f64 = 4.5;
const PROBE_A_DEPTH_SQUARED: f64 = 0.25;

/// A sliced placement: in its cell, in the pools and in the slots.
const SLICED_PLACEMENT: f64 = 48.0;

/// The abundance of the rows that the major colour leaves. They vary less than its own.
const MINOR_ABUNDANCE: f64 = 1.2;

/// An entry is a byte, and two more in a row that has spilled. Where few pairs fit, few rows do.
const DENSE_ENTRY: f64 = 3.0;
const SPARSE_ENTRY: f64 = 2.0;

/// The bytes that a thread should keep to. Larger batches share more work.
pub(crate) fn budget(size: Size) -> f64 {
    match size.get() {
        ..=24 => 200e6,
        25..=28 => 700e6,
        _ => 1600e6,
    }
}

/// About the most bytes that a batch for this area holds, on any kernel.
pub(crate) fn area(layer: &Layer, strategy: &Strategy, area: &Area) -> f64 {
    let rows @ [firsts, seconds] = layer.rows(area);
    let Some(&first) = firsts.first() else { return 0.0 };
    let (probing, sliced) = (!strategy.sliced, strategy.sliced);
    let (height, band) =
        (layer.columns(probing, first).len() as f64, strategy.band.max(MAX_LANES) as f64);
    let lists = |colour: Colour, copies: usize| {
        let abundance =
            |of: &Rows| if colour == Colour::Major { of.abundance } else { MINOR_ABUNDANCE };
        let [probing_sets, sliced_sets] =
            [probing, sliced].map(|of| rows[layer.meeting(colour, of)].iter().map(abundance));
        let depth = Probes::depth(layer.queens_on(colour, probing)) as f64;
        let probes =
            copies as f64 * probing_sets.sum::<f64>() * height * mean_cell(layer, colour, probing);
        let placements = sliced_sets.fold(0.0, f64::max) * band * mean_cell(layer, colour, sliced);
        probes * (PROBE + PROBE_A_DEPTH_SQUARED * depth * depth) + placements * SLICED_PLACEMENT
    };
    let entry =
        if strategy.joins[Colour::Major] == Join::Dense { DENSE_ENTRY } else { SPARSE_ENTRY };
    ((firsts.len() + 1) * (seconds.len() + 1)) as f64 * height * band * entry
        + lists(Colour::Major, 1)
        + lists(Colour::Minor { slide: 0 }, layer.slides_within(area).count())
}
