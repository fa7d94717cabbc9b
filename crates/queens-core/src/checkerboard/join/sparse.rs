//! The sparse join. The survivors of many cells are packed with no gaps and no regard to lanes, so
//! that a probe meets few vectors. The price is that each pair that fits must be found by its bit
//! and added to the table alone.

use fearless_simd::prelude::*;

use super::packing::{MAX_DEPTH, Packing, PairMasks};
use super::planes::block_len;
use super::pool::Survivors;
use super::stream::{Probe, Stream};
use super::table::{self, Table};

const _: () = assert!(8 * MAX_DEPTH <= 64, "a bit for each word of the widest pass");

/// How many probes are tested before their hits are followed up.
const ROUND: usize = 256;

pub(crate) struct Sparse {
    /// Probes with hits left, each with a bit for every 64-bit word of its AND that has some.
    pending: Box<[(u64, Probe); ROUND]>,
    /// Places in the table that are each to get one more.
    hits: Vec<usize>,
}

impl Default for Sparse {
    fn default() -> Self {
        Self { pending: Box::new([Default::default(); ROUND]), hits: Vec::new() }
    }
}

impl<S: Simd> Packing<S> for Sparse {
    /// The cell's entry for the first probing cell.
    fn tag(first_row: usize, lane: usize) -> u32 {
        u32::try_from(first_row * table::lanes::<S>() + lane)
            .expect("a table has fewer than 2^32 entries")
    }

    #[inline(always)]
    fn pack(survivors: Survivors, slots: &mut [u64]) -> usize {
        slots[..survivors.diagonals.len()].copy_from_slice(survivors.diagonals);
        survivors.diagonals.len()
    }

    #[inline(always)]
    fn vector_of_bit(bit: usize) -> usize {
        bit
    }

    /// Which probes hit, and in how many words, cannot be predicted. So neither step branches on
    /// it: each writes to a list, and moves its cursor only if there is more to do.
    #[inline(always)]
    fn meet<const D: usize>(
        &mut self,
        _simd: S,
        [uppers, lowers]: [&PairMasks<S, D>; 2],
        stream: &Stream,
        tags: &[u32],
        table: &mut Table<S>,
        first_row: usize,
    ) {
        let (words, pending, hits) = (S::u64s::LEN, &mut *self.pending, &mut self.hits);
        let masks =
            |probe: Probe| (&uppers[usize::from(probe.upper)], &lowers[usize::from(probe.lower)]);
        for round in stream.probes.chunks(ROUND) {
            let mut left = 0;
            for probe in round {
                let (upper, lower) = masks(*probe);
                let mut missed = 0;
                for level in 0..D {
                    missed |=
                        (upper[level] & lower[level]).simd_eq(0).to_bitmask() << (level * words);
                }
                let hit = missed ^ ((1 << (D * words)) - 1);
                pending[left % ROUND] = (hit, *probe);
                left += usize::from(hit != 0);
            }
            while left > 0 {
                for index in 0..std::mem::take(&mut left) {
                    let (hit, probe) = pending[index % ROUND];
                    let others = hit & (hit - 1);
                    pending[left % ROUND] = (others, probe);
                    left += usize::from(others != 0);

                    let word = hit.trailing_zeros() as usize;
                    let (level, lane) = (word / words, word % words);
                    let (upper, lower) = masks(probe);
                    let mut bits = upper[level][lane] & lower[level][lane];
                    let row = (first_row + usize::from(probe.cell)) * table::lanes::<S>();
                    while bits != 0 {
                        let bit = bits.trailing_zeros() as usize;
                        let tag = tags[level * block_len::<S>() + bit * words + lane];
                        hits.push(row + tag as usize);
                        bits &= bits - 1;
                    }
                }
            }
            // The table is larger than the cache. In a loop of their own, these misses overlap.
            table.increment(hits.iter().copied());
            hits.clear();
        }
    }
}
