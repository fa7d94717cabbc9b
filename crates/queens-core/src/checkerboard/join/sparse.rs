//! The sparse join. The survivors of many cells are packed with no gaps and no regard to lanes, so
//! that a probe meets few vectors. The price is that each pair that fits must be found by its bit
//! and added to the table alone.

use fearless_simd::prelude::*;

use super::builder::MAX_RUN;
use super::hits::{self, Hits, Meeting};
use super::leaf::Leaf;
use super::planes::ABSENT;
use super::survivors::Survivors;
use super::table::Adder;
use crate::width::Width;

/// How many groups are tested before their hits are followed up.
const ROUND: usize = hits::ROOM / MAX_RUN;

#[derive(Default)]
pub(crate) struct Sparse {
    hits: Hits,
    /// Whether many groups of the last round had hits, so that it does not pay to test them as a whole.
    is_busy: bool,
}

/// More would push the masks out of the first-level cache.
const fn most_levels<S: Width>() -> usize {
    if hits::most_levels::<S>() < 6 { hits::most_levels::<S>() } else { 6 }
}

impl Sparse {
    /// Joins a leaf with survivors whose tags are their entries in the first row of a table.
    #[inline(always)]
    pub fn join<S: Width>(&mut self, leaf: &mut Leaf<S>, survivors: &mut Survivors) {
        let simd = leaf.simd;
        let words = S::LANES / 8;
        let a_level = 64 * words;
        survivors.diagonals[survivors.len..][..a_level].fill(ABSENT);
        let levels = survivors.len.div_ceil(a_level);
        let mut done = 0;
        for passes_left in (1..=levels.div_ceil(most_levels::<S>())).rev() {
            let depth = (levels - done).div_ceil(passes_left);
            let diagonals = &survivors.diagonals[done * a_level..];
            for level in 0..depth {
                // The survivors are dealt to the words of a pass in turn. Neighbours tend to fit the same
                // probes, and two hits in one word cost more than in two.
                leaf.repack(
                    #[inline(always)]
                    |bit| {
                        S::Words::from_slice(
                            simd,
                            &diagonals[(bit * depth + level) * words..][..words],
                        )
                    },
                    level,
                    [S::Words::splat(simd, u64::MAX)],
                );
            }
            let meet = match depth {
                1 => Self::meet::<S, 1>,
                2 => Self::meet::<S, 2>,
                3 => Self::meet::<S, 3>,
                4 => Self::meet::<S, 4>,
                5 if const { most_levels::<S>() > 4 } => Self::meet::<S, 5>,
                6 if const { most_levels::<S>() > 4 } => Self::meet::<S, 6>,
                _ => unreachable!("no pass is deeper"),
            };
            meet(self, leaf, &survivors.tags[done * a_level..][..depth * a_level]);
            done += depth;
        }
    }

    /// One pass of `D` levels, with every stream.
    fn meet<S: Width, const D: usize>(&mut self, leaf: &mut Leaf<S>, tags: &[u32]) {
        let simd = leaf.simd;
        let prefix = leaf.tree.nodes[leaf.node].columns;
        let cell_of = &leaf.probes.cell_of[..];
        simd.vectorize(
            #[inline(always)]
            || {
                leaf.for_each_stream::<D>(
                    #[inline(always)]
                    |masks, pairs, stream, table| {
                        let meeting = &Meeting { simd, masks, pairs, prefix, cell_of, tags };
                        let table = &mut table.adder(0);
                        let left = &mut 0;
                        self.test::<S, D, 1>(meeting, stream.groups[0], table, left);
                        self.test::<S, D, 2>(meeting, stream.groups[1], table, left);
                        self.test::<S, D, 3>(meeting, stream.groups[2], table, left);
                        self.test::<S, D, MAX_RUN>(meeting, stream.groups[3], table, left);
                        if *left > 0 {
                            self.hits.follow(meeting, *left, table);
                        }
                    },
                )
            },
        );
    }

    /// Adds to the `left` pending probes those that hit. One test first rules out a whole group.
    #[inline(always)]
    fn test<S: Width, const D: usize, const LEN: usize>(
        &mut self,
        meeting: &Meeting<S, D>,
        groups: &[u8],
        table: &mut Adder<S>,
        left: &mut usize,
    ) {
        let Meeting { simd, masks: [uppers, lowers], .. } = *meeting;
        for round in groups[..groups.len() / (1 + LEN) * (1 + LEN)].chunks(ROUND * (1 + LEN)) {
            let count = round.len() / (1 + LEN);
            if *left + LEN * count > hits::ROOM {
                self.hits.follow(meeting, std::mem::take(left), table);
            }
            let before = *left;
            let mut hitting = u64::MAX >> (64 - count);
            if !self.is_busy && LEN > 1 {
                hitting = 0;
                for group in round.rchunks_exact(1 + LEN) {
                    let upper = &uppers[usize::from(group[0])];
                    let mut any = S::Words::splat(simd, 0);
                    for level in 0..D {
                        let mut lower = lowers[usize::from(group[1])][level];
                        for &number in &group[2..] {
                            lower |= lowers[usize::from(number)][level];
                        }
                        any |= upper[level] & lower;
                    }
                    hitting = 2 * hitting + u64::from(any.simd_eq(0).any_false());
                }
            }
            while hitting != 0 {
                let group = &round[hitting.trailing_zeros() as usize * (1 + LEN)..][..1 + LEN];
                let upper = uppers[usize::from(group[0])];
                for &lower in &group[1..] {
                    self.hits.test(
                        simd,
                        left,
                        [group[0], lower],
                        [&upper, &lowers[usize::from(lower)]],
                    );
                }
                hitting &= hitting - 1;
            }
            if LEN == MAX_RUN {
                self.is_busy = 2 * (*left - before) > count;
            }
        }
    }
}
