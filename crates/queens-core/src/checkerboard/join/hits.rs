//! From the probes of the sparse join that hit to the entries of its table.
//!
//! Which probes hit, and in how many words, cannot be predicted. So no step branches on it: each writes
//! to a list, and moves its cursor only if there is more to do.

use fearless_simd::prelude::*;

use super::packing::PairMasks;
use super::planes::block_len;
use super::stream::Probe;
use super::table::{self, Adder};

/// The most probes that wait.
pub(super) const ROOM: usize = 256;

/// A probe, above a bit for every 64-bit word of its AND that has hits left.
#[derive(Clone, Copy)]
struct Pending(u64);

impl Pending {
    #[inline(always)]
    fn new(Probe { cell, upper, lower }: Probe, words: u32) -> Self {
        let probe = u32::from(cell) | u32::from(upper) << 16 | u32::from(lower) << 24;
        Self(u64::from(probe) << 32 | u64::from(words))
    }

    #[inline(always)]
    fn probe(self) -> Probe {
        let probe = self.0 >> 32;
        Probe { cell: probe as u16, upper: (probe >> 16) as u8, lower: (probe >> 24) as u8 }
    }
}

/// Only the widest kernel compares into masks of bits. It gives a level a byte of the words that hit.
/// The others give a lane one, because they then gather bits from a vector only once.
const fn by_level<S: Simd>() -> bool {
    S::u64s::LEN == 8
}

/// The most levels whose words fit a [`Pending`].
pub(super) const fn most_levels<S: Simd>() -> usize {
    if by_level::<S>() { 4 } else { 8 }
}

pub(super) struct Hits {
    pending: [Pending; ROOM],
    /// By pending probe, the entry of its next hit.
    entries: [u32; ROOM],
}

impl Default for Hits {
    fn default() -> Self {
        Self { pending: [Pending(0); _], entries: [0; _] }
    }
}

impl Hits {
    /// Lets a probe wait after the `left` others, if its two masks have a bit in common.
    #[inline(always)]
    pub fn test<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        left: &mut usize,
        probe: Probe,
        [upper, lower]: [&[S::u64s; D]; 2],
    ) {
        let none = S::u64s::splat(simd, 0);
        let (mut missed_bits, mut hit_bytes) = (0, none);
        for level in 0..D {
            let missed = (upper[level] & lower[level]).simd_eq(0);
            missed_bits |= missed.to_bitmask() << (8 * level);
            hit_bytes |= missed.select(none, S::u64s::splat(simd, 0xff << (8 * level)));
        }
        let words = if by_level::<S>() {
            missed_bits ^ (u64::MAX >> (64 - 8 * D))
        } else {
            S::i8s::from_bytes(hit_bytes.to_bytes()).simd_lt(0).to_bitmask()
        };
        self.pending[*left % ROOM] = Pending::new(probe, words as u32);
        *left += usize::from(words != 0);
    }

    /// Adds to the table every pair that the `left` waiting probes make. The survivor in a bit of a
    /// word has the tag `(bit * D + level) * lanes + lane`.
    #[inline(never)]
    pub fn follow<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        mut left: usize,
        masks: [&PairMasks<S, D>; 2],
        tags: &[u32],
        table: &mut Adder<S>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                while left > 0 {
                    left = self.round::<S, D>(left, masks, &tags[..D * block_len::<S>()], table);
                }
            },
        );
    }

    /// Follows up one word of each of `waiting` probes, and says how many have more.
    #[inline(always)]
    fn round<S: Simd, const D: usize>(
        &mut self,
        waiting: usize,
        [uppers, lowers]: [&PairMasks<S, D>; 2],
        tags: &[u32],
        table: &mut Adder<S>,
    ) -> usize {
        let (width, entries, mut left) = (S::u64s::LEN, &mut self.entries[..waiting], 0);
        for (index, first) in entries.iter_mut().enumerate() {
            let this = self.pending[index];
            let others = this.0 & (this.0 - 1);
            self.pending[left % ROOM] = Pending(others);
            left += usize::from(others as u32 != 0);

            let (probe, word) = (this.probe(), this.0.trailing_zeros() as usize % (8 * width));
            let [level, lane] =
                if by_level::<S>() { [word / 8, word % 8] } else { [word % 8, word / 8] };
            let mut bits = uppers[usize::from(probe.upper)][level][lane]
                & lowers[usize::from(probe.lower)][level][lane];
            let row = u32::from(probe.cell) * table::lanes::<S>() as u32;
            let entry = |bit: u32| row + tags[(bit as usize % 64 * D + level) * width + lane];
            *first = entry(bits.trailing_zeros());
            while bits & (bits - 1) != 0 {
                bits &= bits - 1;
                table.increment(entry(bits.trailing_zeros()) as usize);
            }
        }
        // The table is larger than the cache. In a loop of their own, these misses overlap.
        entries.iter().for_each(|&entry| table.increment(entry as usize));
        left
    }
}
