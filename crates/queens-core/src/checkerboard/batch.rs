//! Counts one area of a layer: builds its probes once, then joins them with band after band of
//! the sliced cells.

use std::any::Any;
use std::ops::Range;
use std::time::Instant;

use fastrand::Rng;
use fearless_simd::Simd;

use super::cases::{Cases, ColourWork, Portion};
use super::join::Joiner;
use super::join::cells::Cells;
use super::join::table::{Arena, Table};
use super::model::strategy::Strategy;
use super::model::time;
use super::rule::layer::{Colour, Layer};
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
        let cases = Cases::new(
            self.layer,
            &self.area,
            &self.portion,
            self.strategy.within(self.layer, &self.area),
            self.kernel.bytes(),
        );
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

        // The fewest pools that a band has of either colour.
        let [major_pool, minor_pool] = bands.cases.strategy.pools;
        let firsts = (bands.major.pairs.len() / bands.cases.strategy.groups).div_ceil(major_pool);
        let seconds = bands.major.pairs[0].len().div_ceil(minor_pool);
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
        self.cases.lanes.len().div_ceil(self.cases.band) * self.cases.strategy.groups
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
    /// A rehearsal leaves out pools of sliced row sets by their number, and then the subtotal means nothing.
    wanted: &'a dyn Fn(usize) -> bool,
    scratch: &'a mut Scratch,
    on_progress: OnProgress<'p>,
}

impl Vectorised for Band<'_, '_> {
    type Output = Result<Sixths, Stopped>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let groups = self.bands.cases.strategy.groups;
        let Self {
            bands: Bands { batch, cases, major, minors },
            band,
            wanted,
            scratch,
            on_progress,
        } = self;
        let (band, group) = (band / groups, band % groups);
        let group = group * major.pairs.len() / groups..(group + 1) * major.pairs.len() / groups;
        scratch.joiner.take_if(|joiner| !joiner.is::<Joiner<S>>());
        let joiner = scratch.joiner.get_or_insert_with(|| Box::new(Joiner::new(simd)));
        let joiner: &mut Joiner<S> = joiner.downcast_mut().expect("it is of this kernel");

        // The major colour's tables are kept for every pair of row sets, and the minor colour's for
        // one slide and one pool. The rows that either probes with are the ones that the other slices.
        let (major_sets, [major_pool, minor_pool]) =
            (cases.rows[major.probing].len(), self.bands.cases.strategy.pools);
        let [major_rows, minor_rows] = Colour::BOTH.map(|of| cases.table_rows::<S>(of));
        let sizes = [
            [group.len().div_ceil(major_pool) * major_sets, major_pool * major_rows],
            [major.pairs.len(), minor_pool * minor_rows],
        ];
        let [mut stored, mut current] = scratch.arena.tables(simd, sizes);
        let pools = |sets: Range<usize>, pool| {
            let pools = sets.clone().step_by(pool).map(move |at| at..sets.end.min(at + pool));
            pools.enumerate().filter(|&(number, _)| wanted(number))
        };

        let entry = Colour::BOTH.map(|colour| time::entry(batch.layer, colour));
        let cost = |of: &ColourWork, [probing, sliced]: [Range<usize>; 2]| {
            let pairs = of.pairs[sliced].iter().flat_map(|pairs| &pairs[probing.clone()]);
            pairs.flatten().count() as f64 * entry[of.colour]
        };
        let whole = |of: &ColourWork| cost(of, [0..of.pairs[0].len(), 0..of.pairs.len()]);
        let lanes = cases.band.min(cases.lanes.len() - band * cases.band);
        let (share, all) = (
            batch.share * lanes as f64 / cases.lanes.len() as f64,
            whole(major) + minors.iter().map(whole).sum::<f64>(),
        );
        // In a puzzle, the bound on spreads may rule out every pair of an area that has a cost.
        if all == 0.0 {
            return on_progress(share / groups as f64).map(|()| Sixths(0));
        }
        let mut join = |work, sets: [Range<usize>; 2], tables: &mut [Table<S>]| {
            cases.join(
                (joiner, &mut scratch.cells),
                work,
                sets.clone(),
                band,
                tables,
                on_progress,
            )?;
            on_progress(share * cost(work, sets) / all)
        };

        for (number, pool) in pools(group.clone(), major_pool) {
            join(major, [0..major_sets, pool], &mut stored[number * major_sets..][..major_sets])?;
        }
        let mut subtotal = Sixths(0);
        for minor in minors {
            for (_, pool) in pools(0..major_sets, minor_pool) {
                join(minor, [group.clone(), pool.clone()], &mut current)?;
                for (place, sliced) in pool.enumerate() {
                    for (at, probing) in group.clone().enumerate() {
                        let major =
                            (&stored[at / major_pool * major_sets + sliced], at % major_pool);
                        let tables = [major, (&current[probing], place)];
                        subtotal =
                            subtotal + cases.weigh(simd, minor, [probing, sliced], band, tables);
                    }
                }
            }
        }
        Ok(subtotal)
    }
}
