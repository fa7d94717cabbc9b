//! The bytes that a batch holds.
//!
//! To fit the numbers again, run the test `memory`, which prints the bytes that real units allocate
//! beside this model's, and hold the result against the peak of a shard of N = 24.

use super::placements::{mean_cell, survivors};
use super::strategy::Strategy;
use crate::board::Size;
use crate::checkerboard::join::Join;
use crate::checkerboard::join::probes::Probes;
use crate::checkerboard::rule::layer::{Colour, Layer, Rows};
use crate::work::Area;

/// A probe, with its share of the lists of pairs. The deeper the prefix, the fewer share each list.
const PROBE: f64 = 4.6;
const PROBE_A_DEPTH_SQUARED: f64 = 0.08;

/// A sliced placement: in its cell, among the survivors and in the slots.
const SLICED_PLACEMENT: f64 = 32.0;

/// The abundance of the rows that the major colour leaves. They vary less than its own.
const MINOR_ABUNDANCE: f64 = 1.2;

/// An entry whose row has spilled takes this many bytes more. Every row has, once the mean entry is
/// modelled to be this high.
const SPILLED_ENTRY: f64 = 2.3;
const ALL_SPILL_AT: f64 = 60.0;

/// The model makes the entries of a crowded colour too high, and so its spills.
const SPARSE_SPILLS: f64 = 0.25;

/// On an odd board it makes the cells too long.
const ODD_CELLS: f64 = 0.9;

/// The resident memory of probes and spills in a long run, over their bytes: freed ones leave gaps.
const ALLOCATOR: f64 = 1.2;

/// In its place from N = 29, where the dearest units have more probes than the model gives them.
const LARGEST_BOARDS: f64 = 1.35;

/// What the allocator may keep beyond that. glibc trims its heap only once up to 64 MB are free.
const KEPT_SHARE: f64 = 0.6;
const MOST_KEPT: f64 = 64e6;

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
    pub fn of(layer: &Layer, strategy: &Strategy, area: &Area) -> Self {
        let rows @ [firsts, _] = layer.rows(area);
        let Some(&first) = firsts.first() else { return Self::default() };
        let (probing, sliced) = (!strategy.sliced, strategy.sliced);
        let (Strategy { fold, pools, groups, .. }, size) =
            (strategy.within(layer, area), layer.size);
        // The rule of an odd board has left out the images.
        let lanes = layer.columns(sliced, first).len() * [1, fold.images()][size.get() % 2];
        let band = strategy.band.min(lanes) as f64;
        let heights = Colour::BOTH.map(|colour| {
            let share = layer.queens_on(colour, probing) as f64 / probing.lines(size).max(1) as f64;
            layer.columns(probing, first).len() as f64 * fold.rows_a_set(size, share)
        });
        let cell = |colour, of| mean_cell(layer, colour, of) * [1.0, ODD_CELLS][size.get() % 2];
        let abundances = |colour, of| {
            let abundance = move |of: &Rows| {
                if colour == Colour::Major { of.abundance } else { MINOR_ABUNDANCE }
            };
            rows[layer.meeting(colour, of)].iter().map(abundance)
        };
        let probes = Colour::BOTH.map(|colour| {
            let depth = Probes::depth(layer.queens_on(colour, probing)) as f64;
            let copies = [1, layer.slides_within(area).count()][colour] as f64;
            let probes = copies
                * abundances(colour, probing).sum::<f64>()
                * heights[colour]
                * cell(colour, probing)
                / fold.images() as f64;
            probes * (PROBE + PROBE_A_DEPTH_SQUARED * depth * depth)
        });
        let [major, minor] = Colour::BOTH.map(|colour| {
            let most = abundances(colour, sliced).fold(0.0, f64::max) * pools[colour] as f64;
            most.min(abundances(colour, sliced).sum()) * band * cell(colour, sliced)
        });
        let [major_sets, minor_sets] = Colour::BOTH.map(|colour| abundances(colour, sliced).len());
        let kept = major_sets.div_ceil(groups).next_multiple_of(pools[0].max(1)) * minor_sets;
        let tables =
            band * (kept as f64 * heights[0] + (major_sets * pools[1]) as f64 * heights[1]);
        let entry = mean_cell(layer, Colour::Major, probing)
            * survivors(layer, Colour::Major, sliced, layer.queens_on(Colour::Major, probing));
        let spills =
            SPILLED_ENTRY * tables * (entry / fold.images() as f64 / ALL_SPILL_AT).min(1.0);
        let spills = spills * if strategy.joins[0] == Join::Sparse { SPARSE_SPILLS } else { 1.0 };
        let probes = if layer.is_fuller(Colour::Major) { probes } else { [probes[1], probes[0]] };
        Self { tables, pools: major.max(minor) * SLICED_PLACEMENT, spills, probes }
    }

    /// For one of so many slices of the fuller colour's probes.
    pub fn sliced(self, slices: usize) -> Self {
        let [fuller, other] = self.probes;
        Self { probes: [fuller / slices as f64, other], ..self }
    }

    /// Whether they keep to the budget of a thread. Larger batches share more work.
    pub fn fit(self, size: Size) -> bool {
        let (tables, rest) = match size.get() {
            ..=24 => (50e6, 120e6),
            25..=28 => (100e6, 450e6),
            _ => (200e6, 800e6),
        };
        self.tables <= tables && self.passing() <= rest
    }

    /// The most that a thread holds, if it works on all of these.
    pub fn peak(size: Size, batches: impl Iterator<Item = Self>) -> f64 {
        let most = |most: [f64; 3], of: Self| {
            [most[0].max(of.tables), most[1].max(of.pools), most[2].max(of.passing())]
        };
        let [tables, pools, passing] = batches.fold([0.0; 3], most);
        let margin = if size.get() < 29 { ALLOCATOR } else { LARGEST_BOARDS };
        tables + pools + margin * passing + (KEPT_SHARE * passing).min(MOST_KEPT)
    }

    fn passing(self) -> f64 {
        self.spills + self.probes.iter().sum::<f64>()
    }
}
