//! The sparse join. The survivors of many cells are packed with no gaps and no regard to lanes, so
//! that a probe meets few vectors. The price is that each pair that fits must be found by its bit
//! and added to the table alone.

use fearless_simd::prelude::*;

use super::packing::{MAX_DEPTH, Packing, PairMasks};
use super::planes::block_len;
use super::pool::Survivors;
use super::stream::{MAX_RUN, Probe, Stream};
use super::table::{self, Table};

const _: () = assert!(8 * MAX_DEPTH <= 64, "a bit for each word of the widest pass");

/// How many runs are tested before their hits are followed up.
const ROUND: usize = 64;

pub(crate) struct Sparse {
    /// Probes with hits left, each with a bit for every 64-bit word of its AND that has some.
    pending: Box<[(u64, Probe); MAX_RUN * ROUND]>,
    /// Places in the table that are each to get one more.
    hits: Vec<usize>,
    /// Whether most runs of the last round had hits, so that it does not pay to test them as a whole.
    is_busy: bool,
}

impl Default for Sparse {
    fn default() -> Self {
        Self { pending: Box::new([Default::default(); _]), hits: Vec::new(), is_busy: false }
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

    #[inline(always)]
    fn meet<const D: usize>(
        &mut self,
        _simd: S,
        masks: [&PairMasks<S, D>; 2],
        stream: &Stream,
        tags: &[u32],
        table: &mut Table<S>,
        first_row: usize,
    ) {
        let mut left = 0;
        self.test::<S, D, 1>(masks, stream.runs(), tags, &mut left);
        self.test::<S, D, 2>(masks, stream.runs(), tags, &mut left);
        self.test::<S, D, 3>(masks, stream.runs(), tags, &mut left);
        self.test::<S, D, MAX_RUN>(masks, stream.runs(), tags, &mut left);
        self.follow::<S, D>(masks, tags, left);
        // The table is larger than the cache. In a loop of their own, these misses overlap.
        table.increment(self.hits.drain(..).map(|hit| first_row * table::lanes::<S>() + hit));
    }
}

/// Which probes hit, and in how many words, cannot be predicted. So no step branches on it: each
/// writes to a list, and moves its cursor only if there is more to do.
impl Sparse {
    /// Adds to the `left` pending probes those that hit. One test first rules out a whole run.
    #[inline(always)]
    fn test<S: Simd, const D: usize, const LEN: usize>(
        &mut self,
        masks: [&PairMasks<S, D>; 2],
        runs: &[[Probe; LEN]],
        tags: &[u32],
        left: &mut usize,
    ) {
        let ([uppers, lowers], words) = (masks, S::u64s::LEN);
        for round in runs.chunks(ROUND) {
            if *left + LEN * round.len() > self.pending.len() {
                self.follow::<S, D>(masks, tags, std::mem::take(left));
            }
            let (mut hitting, before): ([u8; ROUND], _) =
                (std::array::from_fn(|number| number as u8), *left);
            let mut count = if self.is_busy || LEN == 1 { round.len() } else { 0 };
            for (number, run) in round.iter().enumerate().skip(count) {
                let upper = &uppers[usize::from(run[0].upper)];
                let mut any = S::u64s::splat(upper[0].token(), 0);
                for level in 0..D {
                    let mut lower = lowers[usize::from(run[0].lower)][level];
                    for probe in &run[1..] {
                        lower |= lowers[usize::from(probe.lower)][level];
                    }
                    any |= upper[level] & lower;
                }
                hitting[count % ROUND] = number as u8;
                count += usize::from(any.simd_eq(0).any_false());
            }
            for &number in &hitting[..count] {
                let run = &round[usize::from(number)];
                let upper = uppers[usize::from(run[0].upper)];
                for probe in run {
                    let (lower, mut missed) = (&lowers[usize::from(probe.lower)], 0);
                    for level in 0..D {
                        missed |= (upper[level] & lower[level]).simd_eq(0).to_bitmask()
                            << (level * words);
                    }
                    let hit = missed ^ ((1 << (D * words)) - 1);
                    self.pending[*left % (MAX_RUN * ROUND)] = (hit, *probe);
                    *left += usize::from(hit != 0);
                }
            }
            if LEN == MAX_RUN {
                self.is_busy = *left - before > round.len();
            }
        }
    }

    /// Lists the place in the table of every pair that the `left` pending probes make.
    #[inline(always)]
    fn follow<S: Simd, const D: usize>(
        &mut self,
        [uppers, lowers]: [&PairMasks<S, D>; 2],
        tags: &[u32],
        mut left: usize,
    ) {
        let (words, pending, hits) = (S::u64s::LEN, &mut *self.pending, &mut self.hits);
        while left > 0 {
            for index in 0..std::mem::take(&mut left) {
                let (hit, probe) = pending[index % pending.len()];
                let others = hit & (hit - 1);
                pending[left % pending.len()] = (others, probe);
                left += usize::from(others != 0);

                let word = hit.trailing_zeros() as usize;
                let (level, lane) = (word / words, word % words);
                let mut bits = uppers[usize::from(probe.upper)][level][lane]
                    & lowers[usize::from(probe.lower)][level][lane];
                let row = usize::from(probe.cell) * table::lanes::<S>();
                while bits != 0 {
                    let bit = bits.trailing_zeros() as usize;
                    hits.push(row + tags[level * block_len::<S>() + bit * words + lane] as usize);
                    bits &= bits - 1;
                }
            }
        }
    }
}
