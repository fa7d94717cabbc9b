//! The bytes that a batch holds.
//!
//! To fit the numbers again, run the test `memory`, which prints the peaks of real units beside this
//! model's.

use super::placements::{mean_cell, survivors};
use super::strategy::Strategy;
use crate::board::Size;
use crate::checkerboard::join::Join;
use crate::checkerboard::join::probes::Probes;
use crate::checkerboard::rule::layer::{Colour, Layer, Rows};
use crate::work::Area;

/// A probe of each join, with its share of its group and of the lists of pairs.
const DENSE_PROBE: f64 = 4.0;
const SPARSE_PROBE: f64 = 2.5;

/// Each queen of a prefix past the fifth makes the streams shorter, and so a probe this much dearer.
const DEEP_QUEEN: f64 = 1.5;

/// A sliced placement: in its cell, and among the survivors.
const SLICED_PLACEMENT: f64 = 32.0;

/// The abundance of the rows that the major colour leaves. They vary less than its own.
const MINOR_ABUNDANCE: f64 = 1.2;

/// A dense entry whose row has spilled takes two bytes more. Every row has, once the mean entry is
/// modelled to be this high.
const ALL_SPILL_AT: f64 = 60.0;

/// The margins for growth and for gaps, on what a thread keeps and on what passes with a batch.
const KEPT: f64 = 1.35;
const PASSING: f64 = 1.1;

/// What a batch holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bytes {
    /// A thread keeps these two from batch to batch.
    tables: f64,
    pools: f64,
    spills: f64,
    /// Those of the fuller colour, and of the other.
    probes: [f64; 2],
}

impl Bytes {
    pub fn new(layer: &Layer, strategy: &Strategy, area: &Area) -> Self {
        let rows @ [firsts, _] = layer.rows(area);
        let Some(&first) = firsts.first() else { return Self::default() };
        let Strategy { sliced, fold, joins, pools, chunks, stripe_width } =
            strategy.within(layer, area);
        let probing = !sliced;
        let size = layer.size;
        // The rule of an odd board has left out the images.
        let lanes = layer.columns(sliced, first).len() * [1, fold.images()][size.get() % 2];
        let lanes = stripe_width.min(lanes) as f64;
        let heights = Colour::BOTH.map(|colour| {
            let share = layer.queens_on(colour, probing) as f64 / probing.lines(size).max(1) as f64;
            layer.columns(probing, first).len() as f64 * fold.rows_a_set(size, share)
        });
        // For each row set, its placements in one cell.
        let cells = |colour, parity| {
            let abundance = move |rows: &Rows| [rows.abundance, MINOR_ABUNDANCE][colour];
            let mean = mean_cell(layer, colour, parity);
            rows[layer.meeting(colour, parity)].iter().map(move |rows| mean * abundance(rows))
        };

        let probes = Colour::BOTH.map(|colour| {
            let depth = Probes::depth(layer.queens_on(colour, probing));
            let probe = if joins[colour] == Join::Dense { DENSE_PROBE } else { SPARSE_PROBE };
            let copies = [1, layer.slides_within(area).count()][colour] as f64;
            let probes =
                cells(colour, probing).sum::<f64>() * heights[colour] / fold.images() as f64;
            copies * probes * probe * DEEP_QUEEN.powi(depth.saturating_sub(5) as i32)
        });
        let [major_pool, minor_pool] = Colour::BOTH.map(|colour| {
            let most = cells(colour, sliced).fold(0.0, f64::max) * pools[colour] as f64;
            most.min(cells(colour, sliced).sum()) * lanes
        });
        let [major_sets, minor_sets] = Colour::BOTH.map(|colour| cells(colour, sliced).len());
        let kept = major_sets.div_ceil(chunks).next_multiple_of(pools[0].max(1)) * minor_sets;
        let tables =
            lanes * (kept as f64 * heights[0] + (major_sets * pools[1]) as f64 * heights[1]);
        let fitting =
            survivors(layer, Colour::Major, sliced, layer.queens_on(Colour::Major, probing));
        let entry = mean_cell(layer, Colour::Major, probing) * fitting / fold.images() as f64;
        let spilled = if joins[0] == Join::Dense { (entry / ALL_SPILL_AT).min(1.0) } else { 0.0 };
        Self {
            tables,
            pools: major_pool.max(minor_pool) * SLICED_PLACEMENT,
            spills: 2.0 * tables * spilled,
            probes: if layer.is_fuller(Colour::Major) { probes } else { [probes[1], probes[0]] },
        }
    }

    /// For one of so many portions of the fuller colour's probes.
    pub fn portion(self, portions: usize) -> Self {
        let [fuller, other] = self.probes;
        Self { probes: [fuller / portions as f64, other], ..self }
    }

    /// Whether they keep to the budget of a thread. Larger batches share more work.
    pub fn fit(self, size: Size) -> bool {
        let (tables, rest) = match size.get() {
            ..=24 => (50e6, 100e6),
            25..=28 => (100e6, 400e6),
            _ => (120e6, 650e6),
        };
        self.tables <= tables && self.passing() <= rest
    }

    /// The most that a thread holds, if it works on all of these.
    pub fn peak(batches: &[Self]) -> f64 {
        let most = |bytes: fn(Self) -> f64| batches.iter().copied().map(bytes).fold(0.0, f64::max);
        KEPT * (most(|batch| batch.tables) + most(|batch| batch.pools))
            + PASSING * most(Self::passing)
    }

    fn passing(self) -> f64 {
        self.spills + self.probes.iter().sum::<f64>()
    }
}
