//! Counts one area of a layer: builds its probes once, then joins them with band after band of
//! the sliced cells.

use fearless_simd::Simd;

use super::cases::{Cases, Side};
use super::join::Joiner;
use super::layer::{Area, Colour, Layer};
use super::strategy::Strategy;
use super::symmetry::Standing;
use super::table::{self, Arena, Table};
use crate::work::{Sixths, Stopped, Watch};

pub(super) struct Batch<'a, S: Simd> {
    simd: S,
    cases: Cases<'a>,
    major: Side,
    /// One for each slide.
    minors: Vec<Side>,
    /// The major colour's tables, for every pair of row sets.
    stored: Vec<Table<'a, S>>,
    /// The minor colour's tables, for one slide and one sliced row set.
    current: Vec<Table<'a, S>>,
    joiner: Joiner<S>,
}

impl<'a, S: Simd> Batch<'a, S> {
    /// The area must hold at least one case.
    pub fn new(
        simd: S,
        layer: &'a Layer,
        area: &Area,
        strategy: Strategy,
        arena: &'a mut Arena,
        watch: Watch,
    ) -> Result<Self, Stopped> {
        let cases = Cases::new(layer, area, strategy, table::lanes::<S>());
        let major = cases.side(Colour::Major, watch)?;
        let mut minors = Vec::new();
        for slide in layer.slides_within(area) {
            minors.push(cases.side(Colour::Minor { slide }, watch)?);
        }
        let pairs = cases.rows[0].len() * cases.rows[1].len();
        let mut stored = arena.tables(simd, pairs + major.pairs.len(), cases.table_rows::<S>());
        let current = stored.split_off(pairs);
        let joiner = Joiner::new(simd, layer.size);
        Ok(Self { simd, cases, major, minors, stored, current, joiner })
    }

    pub fn bands(&self) -> usize {
        self.cases.sliced_cells.len().div_ceil(self.cases.band)
    }

    /// The subtotal of one band. A rehearsal leaves out sliced row sets by their number, and then
    /// the subtotal means nothing.
    pub fn count_band(
        &mut self,
        band: usize,
        wanted: impl Fn(usize) -> bool,
        watch: Watch,
    ) -> Result<Sixths, Stopped> {
        let Self { simd, ref cases, ref major, ref minors, ref mut joiner, .. } = *self;
        let cells = cases.sliced_cells.chunks(cases.band).nth(band).unwrap_or_default();
        let major_members = cases.rows[major.probing].len();

        let cost = |side: &Side, pairs: &[Option<Standing>]| {
            pairs.iter().flatten().count() as f64 * cases.strategy.colour(side.colour).cost
        };
        let whole = |side| cost(side, &side.pairs.concat());
        let share = cells.len() as f64
            / cases.sliced_cells.len() as f64
            / (whole(major) + minors.iter().map(whole).sum::<f64>());

        let stored = self.stored.chunks_exact_mut(major_members);
        for (sliced, tables) in stored.enumerate().filter(|&(sliced, _)| wanted(sliced)) {
            cases.join(joiner, major, sliced, cells, tables, watch)?;
            watch(share * cost(major, &major.pairs[sliced]))?;
        }
        // The rows that the major colour probes with are the ones that the minor colour slices.
        let mut subtotal = Sixths(0);
        for minor in minors {
            for sliced in (0..major_members).filter(|&sliced| wanted(sliced)) {
                cases.join(joiner, minor, sliced, cells, &mut self.current, watch)?;
                for (probing, current) in self.current.iter().enumerate() {
                    let tables = [&self.stored[probing * major_members + sliced], current];
                    subtotal =
                        subtotal + cases.weigh(simd, minor, [probing, sliced], cells, tables);
                }
                watch(share * cost(minor, &minor.pairs[sliced]))?;
            }
        }
        Ok(subtotal)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;
    use crate::board::Size;
    use crate::checkerboard::table::Count;
    use crate::published::Published;
    use crate::work::{Route, unwatched};

    /// With tables that say nothing but "too many", the plain recount has to find every solution.
    #[test]
    fn saturated_entries_are_counted_again() {
        for size in [8, 11, 12].map(|n| Size::new(n).unwrap()) {
            let mut total = Sixths(0);
            for layer in Layer::all(&size.into()) {
                let (area, strategy) =
                    ([0..layer.side, 0..layer.side], Strategy::new(&layer, Route::Usual));
                let (simd, arena) = (Fallback::new(), &mut Arena::default());
                let Batch { cases, minors, mut current, .. } =
                    unwatched(|watch| Batch::new(simd, &layer, &area, strategy, arena, watch));
                current[0].fill(Count::MAX);
                for (minor, cells) in minors.iter().flat_map(|side| {
                    cases.sliced_cells.chunks(cases.band).map(move |band| (side, band))
                }) {
                    for (sliced, pairs) in minor.pairs.iter().enumerate() {
                        let weigh = |probing| {
                            cases.weigh(simd, minor, [probing, sliced], cells, [&current[0]; 2])
                        };
                        total = total + (0..pairs.len()).map(weigh).sum();
                    }
                }
            }
            assert_eq!(Some(total), Published::of(size).solutions.map(Sixths::of));
        }
    }
}
