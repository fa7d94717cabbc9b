//! The sparse join. The survivors of many cells are packed with no gaps and no regard to lanes, so
//! that a probe meets few vectors. The price is that each pair that fits must be found by its bit
//! and added to the table alone.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::hits::{self, Hits};
use super::packing::{Packing, PairMasks};
use super::planes::{ABSENT, block_len};
use super::stream::{MAX_RUN, Probe, Stream};
use super::survivors::Survivors;
use super::table::{self, Adder, Table};

/// How many runs are tested before their hits are followed up.
const ROUND: usize = hits::ROOM / MAX_RUN;

#[derive(Default)]
pub(crate) struct Sparse {
    hits: Hits,
    /// Whether many runs of the last round had hits, so that it does not pay to test them as a whole.
    is_busy: bool,
}

impl<S: Simd> Packing<S> for Sparse {
    const LEVELS: usize = 1;
    const MAX_BLOCKS: usize =
        if hits::most_levels::<S>() < 6 { hits::most_levels::<S>() } else { 6 };

    /// The cell's entry for the first probing cell.
    fn tag(first_row: usize, lane: usize) -> u32 {
        u32::try_from(first_row * table::lanes::<S>() + lane)
            .expect("a table has fewer than 2^32 entries")
    }

    #[inline(always)]
    fn pack(&mut self, survivors: &mut Survivors) -> usize {
        survivors.diagonals[survivors.len..][..block_len::<S>()].fill(ABSENT);
        survivors.len.div_ceil(block_len::<S>())
    }

    /// The survivors are dealt to the words of a pass in turn. Neighbours tend to fit the same probes,
    /// and two hits in one word cost more than in two.
    #[inline(always)]
    fn slots(
        &mut self,
        simd: S,
        survivors: &Survivors,
        pass: &Range<usize>,
        block: usize,
        bit: usize,
    ) -> S::u64s {
        let vector = 64 * pass.start + bit * pass.len() + (block - pass.start);
        S::u64s::from_slice(simd, &survivors.diagonals[vector * S::u64s::LEN..][..S::u64s::LEN])
    }

    #[inline(always)]
    fn meet<const D: usize>(
        &mut self,
        simd: S,
        masks: [&PairMasks<S, D>; 2],
        stream: &Stream,
        tags: &[u32],
        table: &mut Table<S>,
        first_row: usize,
    ) {
        let (table, mut left) = (&mut table.adder(first_row), 0);
        self.test::<S, D, 1>(simd, masks, stream.runs(), tags, table, &mut left);
        self.test::<S, D, 2>(simd, masks, stream.runs(), tags, table, &mut left);
        self.test::<S, D, 3>(simd, masks, stream.runs(), tags, table, &mut left);
        self.test::<S, D, MAX_RUN>(simd, masks, stream.runs(), tags, table, &mut left);
        self.hits.follow::<S, D>(simd, left, masks, tags, table);
    }
}

impl Sparse {
    /// Adds to the `left` pending probes those that hit. One test first rules out a whole run.
    #[inline(always)]
    fn test<S: Simd, const D: usize, const LEN: usize>(
        &mut self,
        simd: S,
        masks: [&PairMasks<S, D>; 2],
        runs: &[[Probe; LEN]],
        tags: &[u32],
        table: &mut Adder<S>,
        left: &mut usize,
    ) {
        let [uppers, lowers] = masks;
        for round in runs.chunks(ROUND) {
            if *left + LEN * round.len() > hits::ROOM {
                self.hits.follow::<S, D>(simd, std::mem::take(left), masks, tags, table);
            }
            let (mut hitting, before) = (u64::MAX >> (64 - round.len()), *left);
            if !self.is_busy && LEN > 1 {
                hitting = 0;
                for run in round.iter().rev() {
                    let (upper, mut any) =
                        (&uppers[usize::from(run[0].upper)], S::u64s::splat(simd, 0));
                    for level in 0..D {
                        let mut lower = lowers[usize::from(run[0].lower)][level];
                        for probe in &run[1..] {
                            lower |= lowers[usize::from(probe.lower)][level];
                        }
                        any |= upper[level] & lower;
                    }
                    hitting = 2 * hitting + u64::from(any.simd_eq(0).any_false());
                }
            }
            while hitting != 0 {
                let run = &round[hitting.trailing_zeros() as usize];
                let upper = uppers[usize::from(run[0].upper)];
                for probe in run {
                    self.hits.test(simd, left, *probe, [&upper, &lowers[usize::from(probe.lower)]]);
                }
                hitting &= hitting - 1;
            }
            if LEN == MAX_RUN {
                self.is_busy = 2 * (*left - before) > round.len();
            }
        }
    }
}
