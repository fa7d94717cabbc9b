//! Counts one band of a batch: a stripe of the lanes, for a chunk of the row sets. The major colour's
//! tables are kept for every pair of row sets. Those of the minor colour are made for one pool at a
//! time, and weighed against them at once.

use std::any::Any;
use std::ops::Range;

use super::cases::Cases;
use super::colour_work::{ColourWork, Pool};
use super::join::Joiner;
use super::join::cells::Cells;
use super::join::table::Arena;
use super::rule::cost;
use super::rule::layer::Colour;
use crate::kernel::Vectorised;
use crate::width::Width;
use crate::work::{OnProgress, Sixths, Stopped};

/// What all bands of a batch read. The rows that either colour probes with are the ones that the
/// other has on its sliced side.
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
    pub fn bands(&self) -> usize {
        self.cases.lanes.len().div_ceil(self.cases.stripe_width) * self.cases.strategy.chunks
    }

    /// The fewest pools that a band has of either colour.
    pub fn fewest_pools(&self) -> usize {
        let strategy = self.cases.strategy;
        let [others, sets] = self.major.sets();
        (sets / strategy.chunks).div_ceil(strategy.pools[0]).min(others.div_ceil(strategy.pools[1]))
    }

    /// A function that gives the share of the batch that a pool takes.
    fn shares(&self, stripe: usize) -> Option<impl Fn(&ColourWork, &Pool) -> f64> {
        let Self { cases, major, minors } = self;
        // The columns of the first row divide the minor colour's probes among them.
        let parts = [1, cases.layer.first_columns.len().max(1)];
        let entry =
            Colour::BOTH.map(|colour| cost::entry(cases.layer, colour) / parts[colour] as f64);
        let cost =
            move |work: &ColourWork, pool: &Pool| work.counted(pool) as f64 * entry[work.colour];
        let whole = |work: &ColourWork| {
            let [probing, sliced] = work.sets().map(|sets| 0..sets);
            cost(work, &Pool { probing, sliced, stripe })
        };
        let all = whole(major) + minors.iter().map(|(_, minor)| whole(minor)).sum::<f64>();
        let share = self.share_of_lanes(stripe) / all;
        (all > 0.0).then_some(move |work: &ColourWork, pool: &Pool| share * cost(work, pool))
    }

    fn share_of_lanes(&self, stripe: usize) -> f64 {
        let Cases { ref lanes, stripe_width, .. } = self.cases;
        (lanes.len() - stripe * stripe_width).min(stripe_width) as f64 / lanes.len() as f64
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

    fn run<S: Width>(self, simd: S) -> Self::Output {
        let Self { prepared, number, wanted, scratch, sums, on_progress } = self;
        let Prepared { cases, major, minors } = prepared;
        let Scratch { arena, cells, joiner } = scratch;
        let chunks = cases.strategy.chunks;
        let [major_pool, minor_pool] = cases.strategy.pools;
        let [others, sets] = major.sets();
        let stripe = number / chunks;
        let chunk = number % chunks * sets / chunks..(number % chunks + 1) * sets / chunks;
        // In a puzzle, the bound on spreads may rule out every pair of an area that has a cost.
        let Some(share) = prepared.shares(stripe) else {
            return on_progress(prepared.share_of_lanes(stripe) / chunks as f64);
        };
        joiner.take_if(|joiner| !joiner.is::<Joiner<S>>());
        let joiner = joiner.get_or_insert_with(|| Box::new(Joiner::new(simd)));
        let joiner: &mut Joiner<S> = joiner.downcast_mut().expect("it is of this kernel");

        let [major_rows, minor_rows] = Colour::BOTH.map(|colour| cases.rows_a_pair::<S>(colour));
        let sizes = [
            [chunk.len().div_ceil(major_pool) * others, major_pool * major_rows],
            [sets, minor_pool * minor_rows],
        ];
        let [mut kept, mut current] = arena.tables(simd, sizes);
        let pools = |probing: Range<usize>, sliced: Range<usize>, pool| {
            let pools = sliced.clone().step_by(pool).map(move |at| Pool {
                probing: probing.clone(),
                sliced: at..sliced.end.min(at + pool),
                stripe,
            });
            pools.enumerate().filter(|&(number, _)| wanted(number))
        };

        for (number, pool) in pools(0..others, chunk.clone(), major_pool) {
            major.list(simd, cases, &pool, cells);
            let tables = &mut kept[number * others..][..others];
            major.fill_tables(joiner, cases, (&pool, cells), tables, on_progress)?;
            on_progress(share(major, &pool))?;
        }
        for alike in minors.chunk_by(|(_, a), (_, b)| a.slices_like(b)) {
            for (_, pool) in pools(chunk.clone(), 0..others, minor_pool) {
                alike[0].1.list(simd, cases, &pool, cells);
                for &(sum, ref minor) in alike {
                    minor.fill_tables(joiner, cases, (&pool, cells), &mut current, on_progress)?;
                    for (place, sliced) in pool.sliced.clone().enumerate() {
                        for (at, probing) in chunk.clone().enumerate() {
                            let Some(pair) = minor.pair(cases, [probing, sliced]) else { continue };
                            let major = (&kept[at / major_pool * others + sliced], at % major_pool);
                            let tables = [major, (&current[probing], place)];
                            sums[sum] = sums[sum] + cases.weigh(simd, pair, stripe, tables);
                        }
                    }
                    on_progress(share(minor, &pool))?;
                }
            }
        }
        Ok(())
    }
}
