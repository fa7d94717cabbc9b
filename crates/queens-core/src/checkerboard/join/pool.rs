//! The sliced side of a join before it is sliced: a list that each prefix queen thins out.

use fearless_simd::{mask32x8, prelude::*, u32x8, u64x8};

use super::planes::ABSENT;
use crate::checkerboard::rule::lattice::Diagonals;

/// The placements that are filtered at a time: as many as a `u8` can number.
const CHUNK: usize = 256;

/// For each byte, the positions of its set bits, lowest first, a byte each.
static POSITIONS: [u64; 256] = {
    let mut positions = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        positions[bits] = positions[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    positions
};

/// Placements, each with a tag that leads to its cell. Those of one cell stay together.
#[derive(Clone, Copy)]
pub(crate) struct Survivors<'a> {
    pub diagonals: &'a [u64],
    pub tags: &'a [u32],
}

/// Both lists go on for a whole chunk past `len`, and begin that part with 8 absent placements.
#[derive(Default)]
pub(crate) struct Pool {
    diagonals: Vec<u64>,
    tags: Vec<u32>,
    len: usize,
}

impl Pool {
    pub fn fill<'a>(&mut self, cells: impl Iterator<Item = (&'a [Diagonals], u32)>) {
        self.diagonals.clear();
        self.tags.clear();
        for (cell, tag) in cells {
            self.diagonals.extend(cell.iter().map(|placement| placement.0));
            self.tags.resize(self.diagonals.len(), tag);
        }
        self.len = self.diagonals.len();
        self.make_room(self.len);
    }

    pub fn survivors(&self) -> Survivors<'_> {
        Survivors { diagonals: &self.diagonals[..self.len], tags: &self.tags[..self.len] }
    }

    /// Becomes those of `from` that `queen` leaves alone.
    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, from: &Self, queen: Diagonals) {
        self.make_room(from.len);
        // Only the widest kernel compresses eight placements in one instruction.
        self.len = if S::u64s::LEN == 8 {
            self.compress(simd, from, queen)
        } else {
            self.gather(simd, from, queen)
        };
        self.diagonals[self.len..][..8].fill(ABSENT);
    }

    /// Writes all eight each time, survivors first, and moves on by the survivors.
    #[inline(always)]
    fn compress<S: Simd>(&mut self, simd: S, from: &Self, queen: Diagonals) -> usize {
        let (diagonals, tags) = (&mut self.diagonals[..], &mut self.tags[..]);
        let eights = from.diagonals.as_chunks().0.iter().zip(from.tags.as_chunks().0);
        let mut kept = 0;
        for (eight, theirs) in eights.take(from.len.div_ceil(8)) {
            let (eight, theirs) =
                (u64x8::load_array_ref(simd, eight), u32x8::load_array_ref(simd, theirs));
            let alive = (eight & queen.0).simd_eq(0);
            let bits = alive.to_bitmask();
            eight.compress_merge(alive, eight).store_slice(&mut diagonals[kept..kept + 8]);
            let alive = mask32x8::from_bitmask(simd, bits);
            theirs.compress_merge(alive, theirs).store_slice(&mut tags[kept..kept + 8]);
            kept += bits.count_ones() as usize;
        }
        kept
    }

    /// The survivors are few and unpredictable, so their positions are listed first, eight tests at
    /// a time, and then only they are copied.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, from: &Self, queen: Diagonals) -> usize {
        let mut positions = [0u8; CHUNK + 8];
        let mut kept = 0;
        for start in (0..from.len).step_by(CHUNK) {
            let diagonals = &from.diagonals[start..][..CHUNK];
            let tags = &from.tags[start..][..CHUNK];
            let (mut found, mut base) = (0, 0u64);
            for eight in diagonals.as_chunks::<8>().0.iter().take((from.len - start).div_ceil(8)) {
                let alive = (u64x8::load_array_ref(simd, eight) & queen.0).simd_eq(0).to_bitmask();
                let listed = POSITIONS[alive as usize % 256] + base;
                positions[found % CHUNK..][..8].copy_from_slice(&listed.to_le_bytes());
                found += alive.count_ones() as usize;
                base = base.wrapping_add(u64::from_le_bytes([8; 8]));
            }
            let places = self.diagonals[kept..].iter_mut().zip(&mut self.tags[kept..]);
            for ((placement, tag), &position) in places.zip(&positions[..found]) {
                (*placement, *tag) =
                    (diagonals[usize::from(position)], tags[usize::from(position)]);
            }
            kept += found;
        }
        kept
    }

    fn make_room(&mut self, len: usize) {
        if self.diagonals.len() < len + CHUNK {
            self.diagonals.resize(len + CHUNK, ABSENT);
            self.tags.resize(len + CHUNK, 0);
        }
    }
}
