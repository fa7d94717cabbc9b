//! The sliced side of a join before it is sliced: a list that each prefix queen thins out.

use fearless_simd::{i8x32, mask32x8, prelude::*, u32x8, u64x8};

use super::cells::Cells;
use super::planes::ABSENT;
use super::positions::{Positions, ROUND};
use super::stream::grow;
use crate::checkerboard::rule::lattice::Diagonals;
use crate::width::Width;

/// Placements, each with a tag that leads to its cell. Those of one cell stay together.
///
/// The lists go on for a whole round past `len`, and begin that part with absent placements.
#[derive(Default)]
pub(crate) struct Survivors {
    pub(super) diagonals: Vec<u64>,
    pub(super) tags: Vec<u32>,
    pub(super) len: usize,
}

/// The scratch memory of the filter.
#[derive(Default)]
pub(super) struct Sieve {
    attacks: Vec<Attacks>,
    positions: Vec<u16>,
}

/// The absent placements after the list: as many as a filter tests at a time.
const STEP: usize = 32;

/// Only the widest kernel compresses eight placements in one instruction.
const fn compresses<S: Width>() -> bool {
    S::Words::LEN == 8
}

impl Survivors {
    #[inline(always)]
    pub fn fill(&mut self, cells: &Cells, tag: impl Fn(usize) -> u32) {
        self.len = cells.placements();
        self.make_room(self.len);
        let mut end = 0;
        for cell in 0..cells.len() {
            let (len, placements) = cells.get(cell);
            let tags = [tag(cell); 8];
            for at in (0..len).step_by(8) {
                let eight: &[_; 8] = placements[at..].first_chunk().expect("eight more follow");
                self.diagonals[end + at..][..8]
                    .copy_from_slice(&eight.map(|placement| placement.0));
                self.tags[end + at..][..8].copy_from_slice(&tags);
            }
            end += len;
        }
        self.diagonals[end..][..STEP].fill(ABSENT);
    }

    /// Gives each of some `queens` of one row, from left to right, the list of those that she leaves alone.
    /// All queens take one round before any takes the next, so that this list comes from memory only once.
    #[inline(always)]
    pub(super) fn filter<S: Width>(
        &self,
        simd: S,
        queens: &[Diagonals],
        lists: &mut [Self],
        Sieve { attacks, positions }: &mut Sieve,
    ) {
        let lists = &mut lists[..queens.len()];
        lists.iter_mut().for_each(|list| list.len = 0);
        attacks.resize(ROUND / STEP, [[0; STEP]; 2]);
        for start in (0..self.len).step_by(ROUND) {
            let round = Round {
                diagonals: self.diagonals[start..]
                    .first_chunk()
                    .expect("a list has a round to spare"),
                tags: self.tags[start..].first_chunk().expect("a list has a round to spare"),
                steps: (self.len - start).min(ROUND).div_ceil(STEP),
            };
            if !compresses::<S>() {
                round.list_attacks(queens[0], attacks);
            }
            for (list, &queen) in lists.iter_mut().zip(queens) {
                list.make_room(list.len);
                if compresses::<S>() {
                    list.compress(simd, round, queen);
                } else {
                    let square = queen.ends()[0] - queens[0].ends()[0];
                    list.gather(simd, round, &attacks[..round.steps], square.into(), positions);
                }
            }
        }
        for list in lists {
            list.make_room(list.len);
            list.diagonals[list.len..][..STEP].fill(ABSENT);
        }
    }

    /// Writes all eight each time, survivors first, and moves on by the survivors.
    #[inline(always)]
    fn compress<S: Width>(&mut self, simd: S, round: Round, queen: Diagonals) {
        let diagonals = &mut self.diagonals[self.len..][..ROUND + 8];
        let tags = &mut self.tags[self.len..][..ROUND + 8];
        let eights = round.diagonals.as_chunks().0.iter().zip(round.tags.as_chunks().0);
        let mut kept = 0;
        for (eight, theirs) in eights.take(round.steps * STEP / 8) {
            let eight = u64x8::load_array_ref(simd, eight);
            let theirs = u32x8::load_array_ref(simd, theirs);
            let alive = (eight & queen.0).simd_eq(0);
            let bits = alive.to_bitmask();
            eight.compress_merge(alive, eight).store_slice(&mut diagonals[kept % ROUND..][..8]);
            let alive = mask32x8::from_bitmask(simd, bits);
            theirs.compress_merge(alive, theirs).store_slice(&mut tags[kept % ROUND..][..8]);
            kept += bits.count_ones() as usize;
        }
        self.len += kept;
    }

    /// The survivors are few and unpredictable, so their positions are listed first, and then only
    /// they are copied.
    #[inline(always)]
    fn gather<S: Width>(
        &mut self,
        simd: S,
        round: Round,
        attacks: &[Attacks],
        square: usize,
        positions: &mut Vec<u16>,
    ) {
        let bit = (1u8 << (square % 8)) as i8;
        let mut alive = Positions::new(simd, positions);
        for attacks in attacks {
            let spared = (i8x32::load_array_ref(simd, &attacks[square / 8 % 2]) & bit).simd_eq(0);
            alive.push(spared.to_bitmask() as u32);
        }
        let alive = alive.listed();
        let places = self.diagonals[self.len..].iter_mut().zip(&mut self.tags[self.len..]);
        self.len += alive.len();
        for ((placement, tag), position) in places.zip(alive) {
            *placement = round.diagonals[position];
            *tag = round.tags[position];
        }
    }

    #[inline(always)]
    fn make_room(&mut self, len: usize) {
        if self.diagonals.len() < len + ROUND + 8 {
            let more = len + ROUND + 8 - self.diagonals.len();
            grow(&mut self.diagonals, more);
            grow(&mut self.tags, more);
            self.diagonals.resize(len + ROUND + 8, ABSENT);
            self.tags.resize(len + ROUND + 8, 0);
        }
    }
}

/// As much of a list as stays in the first-level cache. Only so many `steps` of it count.
#[derive(Clone, Copy)]
struct Round<'a> {
    diagonals: &'a [u64; ROUND],
    tags: &'a [u32; ROUND],
    steps: usize,
}

/// For a step of placements, the squares of one row that each attacks. Eight squares make a byte, since
/// x86 turns bytes into a bit mask in one instruction. Wider lanes take `pext`, which is slow on Zen 2.
type Attacks = [[i8; STEP]; 2];

impl Round<'_> {
    #[inline(always)]
    fn list_attacks(self, first_square: Diagonals, all: &mut [Attacks]) {
        let [rising, falling] = first_square.ends();
        let steps = &self.diagonals.as_chunks::<STEP>().0[..self.steps];
        for ([low, high], placements) in all.iter_mut().zip(steps) {
            let mut attacks = [0; STEP];
            for (attacks, placement) in attacks.iter_mut().zip(placements) {
                *attacks = (placement >> rising | placement >> falling) as u16;
            }
            for (at, attacks) in attacks.into_iter().enumerate() {
                low[at] = attacks as i8;
                high[at] = (attacks >> 8) as i8;
            }
        }
    }
}
