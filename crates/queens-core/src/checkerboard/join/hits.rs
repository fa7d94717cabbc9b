//! From the probes of the sparse join that hit to the entries of its table.
//!
//! Which probes hit, and in how many words, cannot be predicted. So no step branches on it: each writes
//! to a list, and moves its cursor only if there is more to do.

use fearless_simd::prelude::*;

use super::leaf::Masks;
use super::stream::Pairs;
use super::table::Adder;
use crate::checkerboard::rule::lattice::MAX_LINES;
use crate::width::Width;

/// The most probes that wait.
pub(super) const ROOM: usize = 256;

/// By square, the bit of its column.
static COLUMN: [u16; 256] = {
    let mut bits = [0; 256];
    let mut square = 0;
    while square < 256 {
        bits[square] = 1 << (square % MAX_LINES);
        square += 1;
    }
    bits
};

/// One stream and one pass of survivors.
pub(super) struct Meeting<'a, S: Width, const D: usize> {
    pub simd: S,
    pub masks: [&'a Masks<S, D>; 2],
    pub pairs: Pairs<'a>,
    /// The columns of the prefix, and the cell of each column set.
    pub prefix: u16,
    pub cell_of: &'a [u16],
    /// The survivor in a bit of a word has tag number `(bit * D + level) * words + word`.
    pub tags: &'a [u32],
}

impl<S: Width, const D: usize> Meeting<'_, S, D> {
    #[inline(always)]
    fn cell(&self, [upper, lower]: [u8; 2]) -> u16 {
        let [a, b] = self.pairs[0][usize::from(upper)];
        let [c, d] = self.pairs[1][usize::from(lower)];
        let column = |square: u8| COLUMN[usize::from(square)];
        self.cell_of[usize::from(self.prefix | column(a) | column(b) | column(c) | column(d))]
    }
}

/// A probe, above a bit for every 64-bit word of its AND that has hits left.
#[derive(Clone, Copy)]
struct Pending(u64);

impl Pending {
    #[inline(always)]
    fn new(probe: [u8; 2], words: u32) -> Self {
        Self(u64::from(u16::from_le_bytes(probe)) << 32 | u64::from(words))
    }

    #[inline(always)]
    fn probe(self) -> [u8; 2] {
        ((self.0 >> 32) as u16).to_le_bytes()
    }
}

/// Only the widest kernel compares into masks of bits. It gives a level a byte of the words that hit.
/// The others give a lane one, because they then gather bits from a vector only once.
const fn by_level<S: Width>() -> bool {
    S::Words::LEN == 8
}

/// The most levels whose words fit a [`Pending`].
pub(super) const fn most_levels<S: Width>() -> usize {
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
    pub fn test<S: Width, const D: usize>(
        &mut self,
        simd: S,
        left: &mut usize,
        probe: [u8; 2],
        [upper, lower]: [&[S::Words; D]; 2],
    ) {
        let none = S::Words::splat(simd, 0);
        let mut missed_bits = 0;
        let mut hit_bytes = none;
        for level in 0..D {
            let missed = (upper[level] & lower[level]).simd_eq(0);
            missed_bits |= missed.to_bitmask() << (8 * level);
            hit_bytes |= missed.select(none, S::Words::splat(simd, 0xff << (8 * level)));
        }
        let words = if by_level::<S>() {
            missed_bits ^ (u64::MAX >> (64 - 8 * D))
        } else {
            S::Signed::from_bytes(hit_bytes.to_bytes()).simd_lt(0).to_bitmask()
        };
        self.pending[*left % ROOM] = Pending::new(probe, words as u32);
        *left += usize::from(words != 0);
    }

    /// Adds to the table every pair that the `left` waiting probes make.
    #[inline(never)]
    pub fn follow<S: Width, const D: usize>(
        &mut self,
        meeting: &Meeting<S, D>,
        mut left: usize,
        table: &mut Adder<S>,
    ) {
        meeting.simd.vectorize(
            #[inline(always)]
            || {
                while left > 0 {
                    left = self.round(meeting, left, table);
                }
            },
        );
    }

    /// Follows up one word of each of `waiting` probes, and says how many have more.
    #[inline(always)]
    fn round<S: Width, const D: usize>(
        &mut self,
        meeting: &Meeting<S, D>,
        waiting: usize,
        table: &mut Adder<S>,
    ) -> usize {
        let [uppers, lowers] = meeting.masks;
        let width = S::Words::LEN;
        let tags = &meeting.tags[..D * 64 * width];
        let entries = &mut self.entries[..waiting];
        let mut left = 0;
        for (index, first) in entries.iter_mut().enumerate() {
            let this = self.pending[index];
            let others = this.0 & (this.0 - 1);
            self.pending[left % ROOM] = Pending(others);
            left += usize::from(others as u32 != 0);

            let [upper, lower] = this.probe();
            let word = this.0.trailing_zeros() as usize % (8 * width);
            let [level, lane] =
                if by_level::<S>() { [word / 8, word % 8] } else { [word % 8, word / 8] };
            let mut bits =
                uppers[usize::from(upper)][level][lane] & lowers[usize::from(lower)][level][lane];
            let row = u32::from(meeting.cell([upper, lower])) * S::LANES as u32;
            let entry = |bit: u32| row + tags[(bit as usize % 64 * D + level) * width + lane];
            *first = entry(bits.trailing_zeros());
            table.prefetch(*first as usize);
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
