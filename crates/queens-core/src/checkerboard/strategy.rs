//! How a layer is joined, and about how much time and memory that takes. Nothing here changes a
//! subtotal.
//!
//! The costs decide how units are cut, which must come out the same on every machine. So they use
//! only the arithmetic that IEEE 754 defines exactly: no `powf`, no `exp`.

use super::half::Parity;
use super::join::Join;
use super::layer::{Area, Colour, Layer, Rows};
use super::probes::Probes;
use super::symmetry::Symmetry;
use super::table::MAX_LANES;
use crate::kernel::Kernel;
use crate::work::Route;

#[derive(Clone, Copy, Debug)]
pub(super) struct Strategy {
    /// The parity of the columns of the sliced side, in both colours.
    pub sliced: Parity,
    /// For the major and the minor colour.
    pub colours: [ColourStrategy; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ColourStrategy {
    pub join: Join,
    /// The queens in the prefix of a probe.
    depth: usize,
    /// About the nanoseconds for one entry of a table.
    pub cost: f64,
    /// The mean placements in a probing and in a sliced cell.
    cells: [f64; 2],
}

impl Strategy {
    pub fn new(layer: &Layer, route: Route) -> Self {
        // Symmetry leaves out half of the sets Ce on an odd board. Probes pay for repacking, so it is
        // the sliced side that should be thin.
        let sliced = if route == Route::Usual { Parity::Even } else { Parity::Odd };
        Self {
            sliced,
            colours: Colour::BOTH.map(|colour| ColourStrategy::new(layer, colour, sliced)),
        }
    }

    /// With the joins that suit a kernel. The costs stay, and so do the units.
    pub fn on(mut self, kernel: Kernel, layer: &Layer) -> Self {
        for (strategy, colour) in self.colours.iter_mut().zip(Colour::BOTH) {
            strategy.join = join_for(layer, colour, kernel.is_wide());
        }
        self
    }

    pub fn colour(&self, colour: Colour) -> ColourStrategy {
        self.colours[usize::from(colour != Colour::Major)]
    }

    /// How many sliced cells are wanted at a time. The dense join takes a tile, whatever its width.
    /// The sparse join fills its vectors from many, as long as their placements stay in the cache.
    pub fn band(&self) -> usize {
        let sparse = self.colours.iter().find(|colour| colour.join == Join::Sparse);
        sparse.map_or(1, |sparse| if sparse.cells[1] < 4000.0 { 256 } else { MAX_LANES })
    }

    /// About the nanoseconds that an area takes. It is zero just when the area has no case.
    pub fn cost(&self, layer: &Layer, area: &Area) -> f64 {
        let [firsts, seconds] = layer.rows(area);
        let [major, minor] = self.colours.map(|colour| colour.cost);
        let entries = |first| {
            Parity::BOTH.map(|of| layer.columns(of, first).len() as f64).iter().product::<f64>()
        };
        if layer.symmetry == Symmetry::None {
            // Closed squares thin the probes, and less so the blocks: about to the power 3/8.
            let power = |openness: f64| (openness * openness.sqrt()).sqrt().sqrt();
            let [a, b] =
                [firsts, seconds].map(|sets| sets.iter().map(|of| power(of.openness)).sum::<f64>());
            let pairs = (firsts.len() * seconds.len()) as f64;
            let per_entry = pairs * TABLE_COST + a * b * (major + minor - TABLE_COST);
            return firsts.first().map_or(0.0, |&first| entries(first) * per_entry);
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

    /// About the most bytes that a batch for this area holds, on any kernel.
    pub fn memory(&self, layer: &Layer, area: &Area) -> f64 {
        let rows = layer.rows(area);
        let Some(&first) = rows[0].first() else { return 0.0 };
        let height = layer.columns(!self.sliced, first).len() as f64;
        let band = self.band().max(MAX_LANES) as f64;
        let tables = ((rows[0].len() + 1) * (rows[1].len() + 1)) as f64;
        let lists = |colour: Colour, copies: usize| {
            let ColourStrategy { depth, cells: [probing, sliced], .. } = self.colour(colour);
            // The rows that the major colour leaves vary less than its own.
            let abundance = |of: &Rows| if colour == Colour::Major { of.abundance } else { 1.2 };
            let [members, sliced_rows] = [!self.sliced, self.sliced]
                .map(|of| rows[layer.meeting(colour, of)].iter().map(abundance));
            // The deeper the prefix, the fewer probes share each list of pairs.
            let probe = 4.5 + 0.25 * (depth * depth) as f64;
            let probes = copies as f64 * members.sum::<f64>() * height * probing;
            probes * probe + sliced_rows.fold(0.0, f64::max) * band * sliced * 48.0
        };
        // A byte, and two more in a row that has spilled. Where few pairs fit, few rows do.
        let entry = if self.colour(Colour::Major).join == Join::Dense { 3.0 } else { 2.0 };
        tables * height * band * entry
            + lists(Colour::Major, 1)
            + lists(Colour::Minor { slide: 0 }, layer.slides_within(area).count())
    }
}

/// About the nanoseconds to clear an entry of a table and to multiply it.
const TABLE_COST: f64 = 1.0;

/// With more than 3/5 of the queens, a colour has thousands of pairs for each one that fits. Wide
/// vectors speed up only the dense join, which then keeps its lead up to 5/8.
fn join_for(layer: &Layer, colour: Colour, wide: bool) -> Join {
    let queens: usize = Parity::BOTH.map(|of| layer.queens_on(colour, of)).iter().sum();
    let (parts, whole) = if wide { (5, 8) } else { (3, 5) };
    if whole * queens > parts * layer.size.get() { Join::Sparse } else { Join::Dense }
}

impl ColourStrategy {
    fn new(layer: &Layer, colour: Colour, sliced: Parity) -> Self {
        let n = layer.size.get();
        let queens = [!sliced, sliced].map(|of| layer.queens_on(colour, of));
        let cells = [!sliced, sliced]
            .map(|of| mean_cell(layer.queens_on(colour, of), of.lines(layer.size)));
        let join = join_for(layer, colour, false);
        let depth = Probes::depth(queens[0]);

        let spares_diagonal = (1.0 - 1.45 * queens[1] as f64 / n.max(1) as f64).max(0.1);
        let survivors = cells[1] * power(spares_diagonal, 2 * depth);
        let per_probe = match join {
            Join::Dense => (1.9 * survivors + 6.0) / 256.0 * (2.2 + 0.55 * depth as f64),
            Join::Sparse => 0.13 + 0.012 * survivors,
        };
        Self { join, depth, cost: TABLE_COST + cells[0] * per_probe, cells }
    }
}

/// The orders of the columns, times the chance that no two queens attack each other. The chance
/// for one pair is fitted to boards of 20 to 26.
fn mean_cell(queens: usize, width: usize) -> f64 {
    let orders: f64 = (1..=queens).map(|factor| factor as f64).product();
    orders * power(1.0 - 1.52 / width.max(2) as f64, queens * queens.saturating_sub(1) / 2)
}

fn power(base: f64, exponent: usize) -> f64 {
    std::iter::repeat_n(base, exponent).product()
}
