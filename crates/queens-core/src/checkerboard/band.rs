//! Counts one band of a batch. The major colour's tables are kept for every pair of row sets. Those of
//! the minor colour are made for one pool at a time, and weighed against them at once.

use std::any::Any;
use std::ops::Range;

use fearless_simd::Simd;

use super::cases::Cases;
use super::colour_work::{ColourWork, Pool};
use super::join::Joiner;
use super::join::cells::Cells;
use super::join::table::Arena;
use super::rule::cost;
use super::rule::layer::Colour;
use crate::kernel::Vectorised;
use crate::work::{OnProgress, Sixths, Stopped};

/// What all bands of a batch read. The rows that either colour probes with are the ones that the
/// other slices.
pub(super) struct Prepared<'a> {
    pub cases: Cases<'a>,
    pub major: ColourWork,
    /// One for each slide and each subtotal, with the number of that.
    pub minors: Vec<(usize, ColourWork)>,
}

/// A thread's memory, kept from band to band so that the system need not map it afresh.
#[derive(Default)]
pub(crate) struct Scratch {
    arena: Arena,
    cells: Cells,
    /// The [`Joiner`] of the last kernel.
    joiner: Option<Box<dyn Any + Send>>,
}

impl Prepared<'_> {
    /// Each group of a band is handed out as a band of its own.
    pub fn bands(&self) -> usize {
        self.cases.lanes.len().div_ceil(self.cases.band) * self.cases.strategy.groups
    }

    /// The fewest pools that a band has of either colour.
    pub fn fewest_pools(&self) -> usize {
        let (strategy, [others, sets]) = (self.cases.strategy, self.major.sets());
        (sets / strategy.groups).div_ceil(strategy.pools[0]).min(others.div_ceil(strategy.pools[1]))
    }

    /// A function that gives the share of the batch that a pool takes.
    fn shares(&self, band: usize) -> Option<impl Fn(&ColourWork, &Pool) -> f64> {
        let Self { cases, major, minors } = self;
        // The columns of the first row divide the minor colour's probes among them.
        let parts = [1, cases.layer.first_columns.len().max(1)];
        let entry = Colour::BOTH.map(|of| cost::entry(cases.layer, of) / parts[of] as f64);
        let cost = move |of: &ColourWork, pool: &Pool| of.counted(pool) as f64 * entry[of.colour];
        let whole = |of: &ColourWork| {
            let [probing, sliced] = of.sets().map(|sets| 0..sets);
            cost(of, &Pool { probing, sliced, band })
        };
        let all = whole(major) + minors.iter().map(|(_, minor)| whole(minor)).sum::<f64>();
        let share = self.share_of_lanes(band) / all;
        (all > 0.0).then_some(move |of: &ColourWork, pool: &Pool| share * cost(of, pool))
    }

    fn share_of_lanes(&self, band: usize) -> f64 {
        let Cases { lanes, band: width, .. } = &self.cases;
        (lanes.len() - band * width).min(*width) as f64 / lanes.len() as f64
    }
}

pub(super) struct Band<'a, 'p> {
    pub prepared: &'a Prepared<'a>,
    pub number: usize,
    /// A rehearsal leaves out pools by their number, and then the sums mean nothing.
    pub wanted: &'a dyn Fn(usize) -> bool,
    pub scratch: &'a mut Scratch,
    pub sums: &'a mut [Sixths],
    /// It hears shares of the batch.
    pub on_progress: OnProgress<'p>,
}

impl Vectorised for Band<'_, '_> {
    type Output = Result<(), Stopped>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { prepared, number, wanted, scratch, sums, on_progress } = self;
        let (Prepared { cases, major, minors }, Scratch { arena, cells, joiner }) =
            (prepared, scratch);
        let (groups, [major_pool, minor_pool]) = (cases.strategy.groups, cases.strategy.pools);
        let (band, group, [others, sets]) = (number / groups, number % groups, major.sets());
        let group = group * sets / groups..(group + 1) * sets / groups;
        // In a puzzle, the bound on spreads may rule out every pair of an area that has a cost.
        let Some(share) = prepared.shares(band) else {
            return on_progress(prepared.share_of_lanes(band) / groups as f64);
        };
        joiner.take_if(|joiner| !joiner.is::<Joiner<S>>());
        let joiner = joiner.get_or_insert_with(|| Box::new(Joiner::new(simd)));
        let joiner: &mut Joiner<S> = joiner.downcast_mut().expect("it is of this kernel");

        let [major_rows, minor_rows] = Colour::BOTH.map(|of| cases.rows_a_pair::<S>(of));
        let sizes = [
            [group.len().div_ceil(major_pool) * others, major_pool * major_rows],
            [sets, minor_pool * minor_rows],
        ];
        let [mut kept, mut current] = arena.tables(simd, sizes);
        let pools = |probing: Range<usize>, sliced: Range<usize>, pool| {
            let pools = sliced.clone().step_by(pool).map(move |at| Pool {
                probing: probing.clone(),
                sliced: at..sliced.end.min(at + pool),
                band,
            });
            pools.enumerate().filter(|&(number, _)| wanted(number))
        };

        for (number, pool) in pools(0..others, group.clone(), major_pool) {
            major.list(simd, cases, &pool, cells);
            let tables = &mut kept[number * others..][..others];
            major.join(joiner, cases, (&pool, cells), tables, on_progress)?;
            on_progress(share(major, &pool))?;
        }
        for alike in minors.chunk_by(|(_, a), (_, b)| a.slices_like(b)) {
            for (_, pool) in pools(group.clone(), 0..others, minor_pool) {
                alike[0].1.list(simd, cases, &pool, cells);
                for &(sum, ref minor) in alike {
                    minor.join(joiner, cases, (&pool, cells), &mut current, on_progress)?;
                    for (place, sliced) in pool.sliced.clone().enumerate() {
                        for (at, probing) in group.clone().enumerate() {
                            let Some(pair) = minor.pair(cases, [probing, sliced]) else { continue };
                            let major = (&kept[at / major_pool * others + sliced], at % major_pool);
                            let tables = [major, (&current[probing], place)];
                            sums[sum] = sums[sum] + cases.weigh(simd, pair, band, tables);
                        }
                    }
                    on_progress(share(minor, &pool))?;
                }
            }
        }
        Ok(())
    }
}
