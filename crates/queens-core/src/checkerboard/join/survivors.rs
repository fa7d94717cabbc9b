//! The sliced side of a join before it is sliced: a list that each prefix queen thins out.

use fearless_simd::{mask32x8, prelude::*, u16x32, u32x8, u64x8};

use super::planes::ABSENT;
use super::positions::{Positions, ROUND};
use super::stream::grow;
use crate::checkerboard::rule::lattice::Diagonals;

/// Placements, each with a tag that leads to its cell. Those of one cell stay together.
///
/// The lists go on for a whole round past `len`, and begin that part with absent placements.
#[derive(Default)]
pub(crate) struct Survivors {
    pub(super) diagonals: Vec<u64>,
    pub(super) tags: Vec<u32>,
    pub(super) len: usize,
    /// By placement, the squares of one row that it attacks, from the first that is asked for.
    attacks: Vec<u16>,
    first_square: Diagonals,
    positions: Vec<u16>,
}

/// The absent placements after the list: as many as a filter tests at a time.
const STEP: usize = 32;

/// Only the widest kernel compresses eight placements in one instruction.
const fn compresses<S: Simd>() -> bool {
    S::u64s::LEN == 8
}

impl Survivors {
    pub fn fill<'a>(&mut self, cells: impl Iterator<Item = (&'a [Diagonals], u32)> + Clone) {
        self.len = cells.clone().map(|(cell, _)| cell.len()).sum();
        self.make_room(self.len);
        let mut end = 0;
        for (cell, tag) in cells {
            let places = self.diagonals[end..].iter_mut().zip(&mut self.tags[end..]);
            for ((place, theirs), placement) in places.zip(cell) {
                (*place, *theirs) = (placement.0, tag);
            }
            end += cell.len();
        }
        self.diagonals[end..][..STEP].fill(ABSENT);
    }

    /// Gets ready to be filtered by a queen on this square, and by those to her right.
    #[inline(always)]
    pub fn face<S: Simd>(&mut self, first_square: Diagonals) {
        if compresses::<S>() {
            return;
        }
        let ([rising, falling], len) = (first_square.ends(), self.len.next_multiple_of(STEP));
        self.first_square = first_square;
        let more = len.saturating_sub(self.attacks.len());
        grow(&mut self.attacks, more);
        self.attacks.resize(self.attacks.len() + more, 0);
        for (attacks, &placement) in self.attacks.iter_mut().zip(&self.diagonals[..len]) {
            *attacks = (placement >> rising | placement >> falling) as u16;
        }
    }

    /// Becomes those of `from` that `queen` leaves alone. It must [face](Self::face) her row.
    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, from: &Self, queen: Diagonals) {
        self.len = if compresses::<S>() {
            self.compress(simd, from, queen)
        } else {
            self.gather(simd, from, queen)
        };
        self.make_room(self.len);
        self.diagonals[self.len..][..STEP].fill(ABSENT);
    }

    /// Writes all eight each time, survivors first, and moves on by the survivors.
    #[inline(always)]
    fn compress<S: Simd>(&mut self, simd: S, from: &Self, queen: Diagonals) -> usize {
        self.make_room(from.len);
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

    /// The survivors are few and unpredictable, so their positions are listed first, and then only
    /// they are copied.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, from: &Self, queen: Diagonals) -> usize {
        let square = 1u16 << (queen.ends()[0] - from.first_square.ends()[0]);
        let mut kept = 0;
        for (round, attacks) in
            from.attacks[..from.len.next_multiple_of(STEP)].chunks(ROUND).enumerate()
        {
            self.make_room(kept);
            let mut alive = Positions::new(simd, &mut self.positions);
            for attacks in attacks.as_chunks::<STEP>().0 {
                let spared = (u16x32::load_array_ref(simd, attacks) & square).simd_eq(0);
                alive.push(spared.to_bitmask() as u32);
            }
            let (alive, diagonals, tags) = (
                alive.listed(),
                &from.diagonals[round * ROUND..][..ROUND],
                &from.tags[round * ROUND..][..ROUND],
            );
            let places = self.diagonals[kept..].iter_mut().zip(&mut self.tags[kept..]);
            kept += alive.len();
            for ((placement, tag), position) in places.zip(alive) {
                (*placement, *tag) = (diagonals[position], tags[position]);
            }
        }
        kept
    }

    fn make_room(&mut self, len: usize) {
        if self.diagonals.len() < len + ROUND {
            let more = len + ROUND - self.diagonals.len();
            grow(&mut self.diagonals, more);
            grow(&mut self.tags, more);
            self.diagonals.resize(len + ROUND, ABSENT);
            self.tags.resize(len + ROUND, 0);
        }
    }
}
