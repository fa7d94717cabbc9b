//! Counts one area of a layer: builds its probes once, then joins them with band after band of
//! the sliced cells.

use fearless_simd::Simd;

use super::cells::cells;
use super::half::Parity;
use super::join::Joiner;
use super::lattice::Diagonals;
use super::layer::{Area, Colour, Columns, Layer, Rows};
use super::probes::Probes;
use super::strategy::Strategy;
use super::stream::Member;
use super::symmetry::Standing;
use super::table::{self, Arena, Count, Run};
use crate::work::{Sixths, Stopped, Watch};

pub(super) struct Batch<'a, S: Simd> {
    simd: S,
    cases: Cases<'a>,
    major: Side,
    /// One for each slide.
    minors: Vec<Side>,
    /// The major colour's tables, for every pair of row sets.
    stored: &'a mut [Count],
    /// The minor colour's tables, for one slide and one sliced row set.
    current: &'a mut [Count],
    joiner: Joiner<S>,
}

/// The cases (R1, R2, Ce, Co) of a batch.
struct Cases<'a> {
    layer: &'a Layer,
    strategy: Strategy,
    rows: [&'a [Rows]; 2],
    probing_cells: &'a [Columns],
    sliced_cells: &'a [Columns],
    /// The sliced cells of a band: a whole number of tiles.
    band: usize,
    /// By R1, the runs of the probing cells.
    row_runs: Vec<Vec<Run>>,
}

/// The part of one colour in a batch.
struct Side {
    colour: Colour,
    /// Whose rows it probes with: those of R1 (0) or of R2 (1).
    probing: usize,
    /// By sliced row set and by probing one, the standing of the pair if it is counted.
    pairs: Vec<Vec<Option<Standing>>>,
    probes: Probes,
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
        let (rows, sliced) = (layer.rows(area), strategy.sliced);
        let [probing_cells, sliced_cells] =
            [!sliced, sliced].map(|of| layer.columns(of, rows[0][0]));
        let band = strategy.band().min(sliced_cells.len()).next_multiple_of(table::lanes::<S>());
        let row_runs = rows[0].iter().map(|&first| runs(first, probing_cells)).collect();
        let cases = Cases { layer, strategy, rows, probing_cells, sliced_cells, band, row_runs };

        let major = cases.side(Colour::Major, watch)?;
        let mut minors = Vec::new();
        for slide in layer.slides_within(area) {
            minors.push(cases.side(Colour::Minor { slide }, watch)?);
        }
        let [stored, current] = [rows[0].len() * rows[1].len(), major.pairs.len()]
            .map(|tables| tables * cases.table_len());
        let (stored, current) = arena.entries(stored + current).split_at_mut(stored);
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
        let (table_len, major_members) = (cases.table_len(), cases.rows[major.probing].len());

        let cost = |side: &Side, pairs: &[Option<Standing>]| {
            pairs.iter().flatten().count() as f64 * cases.strategy.colour(side.colour).cost
        };
        let whole = |side| cost(side, &side.pairs.concat());
        let share = cells.len() as f64
            / cases.sliced_cells.len() as f64
            / (whole(major) + minors.iter().map(whole).sum::<f64>());

        let stored = self.stored.chunks_exact_mut(major_members * table_len);
        for (sliced, tables) in stored.enumerate().filter(|&(sliced, _)| wanted(sliced)) {
            cases.join(joiner, major, sliced, cells, tables, watch)?;
            watch(share * cost(major, &major.pairs[sliced]))?;
        }
        // The rows that the major colour probes with are the ones that the minor colour slices.
        let mut subtotal = Sixths(0);
        for minor in minors {
            for sliced in (0..major_members).filter(|&sliced| wanted(sliced)) {
                cases.join(joiner, minor, sliced, cells, self.current, watch)?;
                for (probing, current) in self.current.chunks_exact(table_len).enumerate() {
                    let stored = &self.stored[(probing * major_members + sliced) * table_len..];
                    let tables = [&stored[..table_len], current];
                    subtotal =
                        subtotal + cases.weigh(simd, minor, [probing, sliced], cells, tables);
                }
                watch(share * cost(minor, &minor.pairs[sliced]))?;
            }
        }
        Ok(subtotal)
    }
}

impl Cases<'_> {
    fn table_len(&self) -> usize {
        self.probing_cells.len() * self.band
    }

    /// R1 and R2, from the numbers of a probing and a sliced row set.
    fn pair(&self, probing: usize, mut numbers: [usize; 2]) -> [Rows; 2] {
        numbers.rotate_left(probing);
        [self.rows[0][numbers[0]], self.rows[1][numbers[1]]]
    }

    fn side(&self, colour: Colour, watch: Watch) -> Result<Side, Stopped> {
        let Self { layer, probing_cells, .. } = *self;
        let parity = !self.strategy.sliced;
        let probing = layer.meeting(colour, parity);
        let standing = |numbers| {
            let mut slides = layer.slides(self.pair(probing, numbers));
            let is_wanted = |slide| [Colour::Major, Colour::Minor { slide }].contains(&colour);
            slides.find(|&(slide, _)| is_wanted(slide)).map(|(_, standing)| standing)
        };
        let pairs: Vec<Vec<_>> = (0..self.rows[1 - probing].len())
            .map(|sliced| (0..self.rows[probing].len()).map(|at| standing([at, sliced])).collect())
            .collect();

        let member = |(number, &rows): (usize, &Rows)| {
            // The earliest R1 that it meets has the longest tail of cells.
            let sliced = pairs.iter().position(|pairs| pairs[number].is_some())?;
            let [first, _] = self.pair(probing, [number, sliced]);
            let first_cell = probing_cells.partition_point(|cell| cell.standing(first).is_none());
            Some(Member { number, rows: layer.rows_of(colour, rows).set, first_cell })
        };
        let members = self.rows[probing].iter().enumerate().filter_map(member).collect();
        let cells: Vec<_> =
            probing_cells.iter().map(|&of| layer.columns_of(colour, of).set).collect();
        let probes = Probes::new(layer.lattice(colour, parity), members, &cells, watch)?;
        Ok(Side { colour, probing, pairs, probes })
    }

    /// The cells of one colour on one row set and some column sets of `parity`.
    fn cells(
        &self,
        colour: Colour,
        parity: Parity,
        rows: Rows,
        columns: &[Columns],
    ) -> Vec<Vec<Diagonals>> {
        let layer = self.layer;
        let columns = columns.iter().map(|&columns| layer.columns_of(colour, columns).set);
        cells(layer.lattice(colour, parity), layer.rows_of(colour, rows).set, columns)
    }

    /// Fills a table for each probing row set of `side` that is counted with one sliced row set.
    fn join<S: Simd>(
        &self,
        joiner: &mut Joiner<S>,
        side: &Side,
        sliced: usize,
        cells: &[Columns],
        tables: &mut [Count],
        watch: Watch,
    ) -> Result<(), Stopped> {
        let Some(member) = side.pairs[sliced].iter().position(Option::is_some) else {
            return Ok(());
        };
        let first = self.pair(side.probing, [member, sliced])[0];
        if cells.iter().all(|columns| columns.standing(first).is_none()) {
            return Ok(());
        }
        let mut tables: Vec<_> =
            (tables.chunks_exact_mut(self.table_len()).zip(&side.pairs[sliced]))
                .map(|(table, counted)| counted.map(|_| table))
                .collect();
        let rows = self.rows[1 - side.probing][sliced];
        let cells = self.cells(side.colour, self.strategy.sliced, rows, cells);
        let join = self.strategy.colour(side.colour).join;
        joiner.join(join, &side.probes, &cells, self.probing_cells.len(), &mut tables, watch)
    }

    /// The weighted dot product of the major and the minor table of one pair of row sets.
    fn weigh<S: Simd>(
        &self,
        simd: S,
        side: &Side,
        numbers @ [probing, sliced]: [usize; 2],
        cells: &[Columns],
        [major, minor]: [&[Count]; 2],
    ) -> Sixths {
        let Some(standing) = side.pairs[sliced][probing] else { return Sixths(0) };
        let pair = self.pair(side.probing, numbers);
        let weight = |row, column| self.layer.symmetry.weight(standing.and(row).and(column));
        let rows = &self.row_runs[numbers[side.probing]];

        let lanes = table::lanes::<S>();
        let tile_len = self.probing_cells.len() * lanes;
        let tiles = major.chunks_exact(tile_len).zip(minor.chunks_exact(tile_len));
        let subtotals = tiles.zip(cells.chunks(lanes)).map(|(tiles, cells)| {
            let recount = |table: usize, row: usize, column: usize| {
                let colour = [Colour::Major, side.colour][table];
                self.count_pairs(colour, pair, [self.probing_cells[row], cells[column]])
            };
            let columns = runs(pair[0], cells);
            Sixths(simd.vectorize(
                #[inline(always)]
                || table::multiply(simd, tiles.into(), [rows, &columns], weight, recount),
            ))
        });
        subtotals.sum()
    }

    /// One entry of a table, the plain way.
    fn count_pairs(&self, colour: Colour, rows: [Rows; 2], columns: [Columns; 2]) -> u64 {
        let [xs, ys] = columns.map(|columns| {
            let parity = columns.lines.parity;
            self.cells(colour, parity, rows[self.layer.meeting(colour, parity)], &[columns])
                .concat()
        });
        xs.iter().map(|x| ys.iter().filter(|&&y| x.avoid(y)).count() as u64).sum()
    }
}

/// The ranges of `cells` that are counted with this R1 and stand alike to it.
fn runs(first: Rows, cells: &[Columns]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        match (runs.last_mut(), cell.standing(first)) {
            (_, None) => {}
            (Some((last, range)), Some(standing)) if *last == standing => range.end += 1,
            (_, Some(standing)) => runs.push((standing, index..index + 1)),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;
    use crate::board::Size;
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
                let Batch { cases, minors, .. } =
                    unwatched(|watch| Batch::new(simd, &layer, &area, strategy, arena, watch));
                let full = vec![Count::MAX; cases.table_len()];
                for (minor, cells) in minors.iter().flat_map(|side| {
                    cases.sliced_cells.chunks(cases.band).map(move |band| (side, band))
                }) {
                    for (sliced, pairs) in minor.pairs.iter().enumerate() {
                        let weigh = |probing| {
                            cases.weigh(simd, minor, [probing, sliced], cells, [&full, &full])
                        };
                        total = total + (0..pairs.len()).map(weigh).sum();
                    }
                }
            }
            assert_eq!(Some(total), Published::of(size).solutions.map(Sixths::of));
        }
    }
}
