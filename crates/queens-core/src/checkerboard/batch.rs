//! Counts one area of a layer: builds its probes once, then joins them with band after band of
//! the sliced cells.

use std::any::Any;
use std::time::Instant;

use fastrand::Rng;
use fearless_simd::Simd;

use super::cases::{Cases, ColourWork, Portion};
use super::join::cells::Cells;
use super::join::table::Arena;
use super::join::{Joiner, Strategy};
use super::model::time;
use super::rule::layer::{Colour, Layer};
use super::rule::symmetry::WeightFactors;
use crate::kernel::{Kernel, Vectorised};
use crate::work::{Area, OnProgress, Sixths, Stopped};

/// An area that holds at least one case.
pub(crate) struct Batch<'a> {
    pub(super) layer: &'a Layer,
    pub(super) area: Area,
    pub(super) portion: Portion,
    pub(super) strategy: Strategy,
    pub(super) kernel: Kernel,
    /// How many solutions one stands for, beyond the weights of the layer.
    pub(super) images: u128,
    /// Of the cost of its part.
    pub share: f64,
}

/// A batch with its probes.
pub(crate) struct Bands<'a> {
    batch: Batch<'a>,
    cases: Cases<'a>,
    major: ColourWork,
    /// One for each slide.
    minors: Vec<ColourWork>,
}

/// A thread's memory, kept from band to band so that the system need not map it afresh.
#[derive(Default)]
pub(crate) struct Scratch {
    arena: Arena,
    cells: Cells,
    /// The [`Joiner`] of the last kernel.
    joiner: Option<Box<dyn Any + Send>>,
}

impl<'a> Batch<'a> {
    pub fn prepare(self, on_progress: OnProgress) -> Result<Bands<'a>, Stopped> {
        let cases =
            Cases::new(self.layer, &self.area, &self.portion, self.strategy, self.kernel.bytes());
        let major = cases.colour(Colour::Major, on_progress)?;
        let minors = self
            .layer
            .slides_within(&self.area)
            .map(|slide| cases.colour(Colour::Minor { slide }, on_progress));
        Ok(Bands { minors: minors.collect::<Result<_, _>>()?, batch: self, cases, major })
    }

    /// The seconds of its whole part, from timing all of its preparation, but only one band and
    /// perhaps only some of its row sets.
    pub fn rehearse(
        self,
        rng: &mut Rng,
        scratch: &mut Scratch,
        on_progress: OnProgress,
    ) -> Result<f64, Stopped> {
        /// About the nanoseconds of joining that are enough for one sample.
        const ENOUGH: f64 = 5e8;
        let (cost, share, started) = (
            time::area(self.layer, &self.area) / self.portion.slices as f64,
            self.share,
            Instant::now(),
        );
        let bands = &self.prepare(on_progress)?;
        let preparation = started.elapsed().as_secs_f64();

        let [firsts, seconds] = bands.cases.rows.map(<[_]>::len);
        let stride =
            ((cost / bands.len() as f64 / ENOUGH).ceil() as usize).clamp(1, firsts.min(seconds));
        let (band, remainder) = (rng.usize(..bands.len()), rng.usize(..stride));
        let wanted = &|sliced| sliced % stride == remainder;
        bands.batch.kernel.run(Band { bands, band, wanted, scratch, on_progress })?;
        let joining = started.elapsed().as_secs_f64() - preparation;
        Ok((preparation + joining * (bands.len() * stride) as f64) / share)
    }
}

impl Bands<'_> {
    pub fn len(&self) -> usize {
        self.cases.sliced_cells.len().div_ceil(self.cases.band) * self.groups()
    }

    fn groups(&self) -> usize {
        // A group of fewer than four row sets would share too little.
        self.batch.strategy.groups.min(self.major.pairs.len().div_ceil(4))
    }

    /// The subtotal of one band.
    pub fn count(
        &self,
        band: usize,
        scratch: &mut Scratch,
        on_progress: OnProgress,
    ) -> Result<Sixths, Stopped> {
        let band = Band { bands: self, band, wanted: &|_| true, scratch, on_progress };
        Ok(Sixths(self.batch.kernel.run(band)?.0 * self.batch.images))
    }
}

struct Band<'a, 'p> {
    bands: &'a Bands<'a>,
    band: usize,
    /// A rehearsal leaves out sliced row sets by their number, and then the subtotal means nothing.
    wanted: &'a dyn Fn(usize) -> bool,
    scratch: &'a mut Scratch,
    on_progress: OnProgress<'p>,
}

impl Vectorised for Band<'_, '_> {
    type Output = Result<Sixths, Stopped>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let groups = self.bands.groups();
        let Self {
            bands: Bands { batch, cases, major, minors },
            band,
            wanted,
            scratch,
            on_progress,
        } = self;
        let cells = cases.sliced_cells.chunks(cases.band).nth(band / groups).unwrap_or_default();
        let group = band % groups * major.pairs.len() / groups
            ..(band % groups + 1) * major.pairs.len() / groups;
        scratch.joiner.take_if(|joiner| !joiner.is::<Joiner<S>>());
        let joiner = scratch.joiner.get_or_insert_with(|| Box::new(Joiner::new(simd)));
        let joiner: &mut Joiner<S> = joiner.downcast_mut().expect("it is of this kernel");

        // The major colour's tables are kept for every pair of row sets, and the minor colour's for
        // one slide and one sliced row set.
        let (pairs, major_sets) =
            (cases.rows.map(<[_]>::len).iter().product(), cases.rows[major.probing].len());
        let mut stored =
            scratch.arena.tables(simd, pairs + major.pairs.len(), cases.table_rows::<S>());
        let mut current = stored.split_off(pairs);

        let entry = Colour::BOTH.map(|colour| time::entry(batch.layer, colour));
        let cost = |of: &ColourWork, pairs: &[Option<WeightFactors>]| {
            pairs.iter().flatten().count() as f64 * entry[of.colour]
        };
        let whole = |of: &ColourWork| of.pairs.iter().map(|pairs| cost(of, pairs)).sum::<f64>();
        let (share, all) = (
            batch.share * cells.len() as f64 / cases.sliced_cells.len() as f64,
            whole(major) + minors.iter().map(whole).sum::<f64>(),
        );
        // In a puzzle, the bound on spreads may rule out every pair of an area that has a cost.
        if all == 0.0 {
            return on_progress(share / groups as f64).map(|()| Sixths(0));
        }
        let share = share / all;

        for (sliced, tables) in stored
            .chunks_exact_mut(major_sets)
            .enumerate()
            .filter(|&(at, _)| wanted(at) && group.contains(&at))
        {
            cases.join(
                (joiner, &mut scratch.cells),
                major,
                (sliced, 0..major_sets),
                cells,
                tables,
                on_progress,
            )?;
            on_progress(share * cost(major, &major.pairs[sliced]))?;
        }
        // The rows that the major colour probes with are the ones that the minor colour slices.
        let mut subtotal = Sixths(0);
        for minor in minors {
            for sliced in (0..major_sets).filter(|&sliced| wanted(sliced)) {
                cases.join(
                    (joiner, &mut scratch.cells),
                    minor,
                    (sliced, group.clone()),
                    cells,
                    &mut current,
                    on_progress,
                )?;
                for (probing, current) in group.clone().zip(&current[group.clone()]) {
                    let tables = [&stored[probing * major_sets + sliced], current];
                    subtotal =
                        subtotal + cases.weigh(simd, minor, [probing, sliced], cells, tables);
                }
                on_progress(share * cost(minor, &minor.pairs[sliced][group.clone()]))?;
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
    use crate::checkerboard::join::table::{Entry, lanes};
    use crate::published::Published;
    use crate::work::{Orientation, Rule, unstoppable};

    /// With tables that say nothing but "too many", the plain recount has to find every solution.
    #[test]
    fn saturated_entries_are_counted_again() {
        let (simd, arena, lanes) = (Fallback::new(), &mut Arena::default(), lanes::<Fallback>());
        for size in [8, 11, 12].map(|n| Size::new(n).unwrap()) {
            let mut total = Sixths(0);
            for layer in Layer::all(&size.into(), Rule::LeastShapeSliding) {
                let area = [0..layer.side, 0..layer.side];
                let cases = Cases::new(
                    &layer,
                    &area,
                    &Portion::WHOLE,
                    Strategy::new(&layer, Orientation::Usual, lanes),
                    lanes,
                );
                let full = &mut arena.tables(simd, 1, cases.table_rows::<Fallback>())[0];
                full.fill(Entry::MAX);
                for slide in layer.slides_within(&area) {
                    let minor = unstoppable(|on_progress| {
                        cases.colour(Colour::Minor { slide }, on_progress)
                    });
                    for cells in cases.sliced_cells.chunks(cases.band) {
                        for (sliced, pairs) in minor.pairs.iter().enumerate() {
                            let weigh = |probing| {
                                cases.weigh(simd, &minor, [probing, sliced], cells, [full; 2])
                            };
                            total = total + (0..pairs.len()).map(weigh).sum();
                        }
                    }
                }
            }
            assert_eq!(Some(total), Published::of(size).solutions.map(Sixths::of));
        }
    }
}
