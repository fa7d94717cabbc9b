//! The sparse join. The survivors of many cells are packed with no gaps and no regard to lanes, so
//! that a probe meets few vectors. The price is that each pair that fits must be found by its bit
//! and added to the table alone.
//!
//! Which probes hit, and in which words, cannot be predicted, so no step branches on it. The ANDs of
//! a round of probes are written down with a list of their words that are not zero, and only then
//! are those words read.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::packing::{Packing, PairMasks};
use super::planes::{ABSENT, block_len};
use super::pool::Pool;
use super::stream::{MAX_RUN, Probe, Stream};
use super::table::{self, Adder, Table};

/// How many runs are tested before their hits are followed up.
const ROUND: usize = 64;

/// A probe, above a bit for every 64-bit word of its AND that has hits left.
#[derive(Clone, Copy, Default)]
struct Pending(u64);

impl Pending {
    #[inline(always)]
    fn new(Probe { cell, upper, lower }: Probe, words: u32) -> Self {
        let probe = u32::from(cell) | u32::from(upper) << 16 | u32::from(lower) << 24;
        Self(u64::from(probe) << 32 | u64::from(words))
    }

    #[inline(always)]
    fn probe(self) -> Probe {
        Probe {
            cell: (self.0 >> 32) as u16,
            upper: (self.0 >> 48) as u8,
            lower: (self.0 >> 56) as u8,
        }
    }

    #[inline(always)]
    fn words(self) -> u32 {
        self.0 as u32
    }
}

pub(crate) struct Sparse {
    pending: [Pending; MAX_RUN * ROUND],
    /// By pending probe, the entry of its next hit.
    hits: [u32; MAX_RUN * ROUND],
    /// Whether most runs of the last round had hits, so that it does not pay to test them as a whole.
    is_busy: bool,
}

impl Default for Sparse {
    fn default() -> Self {
        Self { pending: [Default::default(); _], hits: [0; _], is_busy: false }
    }
}

impl<S: Simd> Packing<S> for Sparse {
    const LEVELS: usize = 1;
    const MAX_BLOCKS: usize = if S::u64s::LEN == 8 { 4 } else { 6 };

    /// The cell's entry for the first probing cell.
    fn tag(first_row: usize, lane: usize) -> u32 {
        u32::try_from(first_row * table::lanes::<S>() + lane)
            .expect("a table has fewer than 2^32 entries")
    }

    #[inline(always)]
    fn pack(&mut self, survivors: &mut Pool) -> usize {
        survivors.diagonals[survivors.len..][..block_len::<S>()].fill(ABSENT);
        survivors.len.div_ceil(block_len::<S>())
    }

    /// The survivors are dealt to the words of a pass in turn. Neighbours tend to fit the same probes,
    /// and two hits in one word cost more than in two.
    #[inline(always)]
    fn slots(
        &mut self,
        simd: S,
        survivors: &Pool,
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
        let (tags, table) = (&tags[..D * block_len::<S>()], &mut table.adder(first_row));
        let mut left = 0;
        self.test::<S, D, 1>(simd, masks, stream.runs(), tags, table, &mut left);
        self.test::<S, D, 2>(simd, masks, stream.runs(), tags, table, &mut left);
        self.test::<S, D, 3>(simd, masks, stream.runs(), tags, table, &mut left);
        self.test::<S, D, MAX_RUN>(simd, masks, stream.runs(), tags, table, &mut left);
        self.follow::<S, D>(simd, left, masks, tags, table);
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
            if *left + LEN * round.len() > self.pending.len() {
                self.follow::<S, D>(simd, std::mem::take(left), masks, tags, table);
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
                    let hit = words_hit::<S, D>(simd, &upper, &lowers[usize::from(probe.lower)]);
                    self.pending[*left % (MAX_RUN * ROUND)] = Pending::new(*probe, hit);
                    *left += usize::from(hit != 0);
                }
                hitting &= hitting - 1;
            }
            if LEN == MAX_RUN {
                self.is_busy = 2 * (*left - before) > round.len();
            }
        }
    }
}

/// Which words of an AND are not zero. Only the widest kernel has masks of bits. The others
/// take a byte of each word from each level, and so need to gather bits only once.
#[inline(always)]
fn words_hit<S: Simd, const D: usize>(simd: S, upper: &[S::u64s; D], lower: &[S::u64s; D]) -> u32 {
    let (mut bits, mut bytes) = (0, S::u64s::splat(simd, 0));
    for level in 0..D {
        let missed = (upper[level] & lower[level]).simd_eq(0);
        bits |= missed.to_bitmask() << (8 * level);
        bytes |= missed.select(S::u64s::splat(simd, 0), S::u64s::splat(simd, 0xff << (8 * level)));
    }
    if S::u64s::LEN == 8 {
        (bits ^ (u64::MAX >> (64 - 8 * D))) as u32
    } else {
        S::i8s::from_bytes(bytes.to_bytes()).simd_lt(0).to_bitmask() as u32
    }
}

impl Sparse {
    /// Adds to the table every pair that the `left` pending probes make.
    #[inline(never)]
    fn follow<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        left: usize,
        masks: [&PairMasks<S, D>; 2],
        tags: &[u32],
        table: &mut Adder<S>,
    ) {
        simd.vectorize(
            #[inline(always)]
            move || {
                let (width, [uppers, lowers], mut left) = (S::u64s::LEN, masks, left);
                let (Self { pending, hits, .. }, tags) = (self, &tags[..D * block_len::<S>()]);
                while left > 0 {
                    let hits = &mut hits[..std::mem::take(&mut left)];
                    for (index, hit) in hits.iter_mut().enumerate() {
                        let this = pending[index];
                        let others = Pending(this.0 & (this.0 - 1));
                        pending[left % pending.len()] = others;
                        left += usize::from(others.words() != 0);

                        let (probe, word) =
                            (this.probe(), this.0.trailing_zeros() as usize % (8 * width));
                        let (level, lane) =
                            if width == 8 { (word / 8, word % 8) } else { (word % 8, word / 8) };
                        let mut bits = uppers[usize::from(probe.upper)][level][lane]
                            & lowers[usize::from(probe.lower)][level][lane];
                        let row = u32::from(probe.cell) * table::lanes::<S>() as u32;
                        let entry = |bits: u64| {
                            row + tags
                                [(bits.trailing_zeros() as usize % 64 * D + level) * width + lane]
                        };
                        *hit = entry(bits);
                        while {
                            bits &= bits - 1;
                            bits != 0
                        } {
                            table.increment(entry(bits) as usize);
                        }
                    }
                    // The table is larger than the cache. In a loop of their own, these misses overlap.
                    hits.iter().for_each(|&hit| table.increment(hit as usize));
                }
            },
        );
    }
}
