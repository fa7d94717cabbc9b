//! The dense join. Each byte lane of a vector holds survivors of one cell, a bit each, as `layout` has
//! dealt them. The probes of a group have one cell too. So the bit counts of their ANDs, summed over
//! the probes and the levels, go to one row of the table.

use fearless_simd::prelude::*;

use super::layout::{self, ROUTES, Shape, Stretches};
use super::leaf::{Leaf, Masks};
use super::stream::MAX_GROUP;
use super::survivors::Survivors;
use super::table::{Adder, MAX_LANES};
use crate::width::Width;

const _: () = assert!(cfg!(target_endian = "little"), "lanes are laid out low byte first");

/// The shapes that a pass can have, the cheapest first, and the code for each.
macro_rules! shapes {
    ($(($home:literal, $spare:literal))*) => {
        const SHAPES: &[Shape] = &[$(Shape { home: $home, spare: $spare }),*];

        fn meeting<S: Width>(shape: Shape) -> fn(&mut Leaf<S>, &Routes, usize) {
            // A guard keeps the compiler from making code that is never run.
            match (shape.home, shape.spare) {
                $(($home, $spare) if const { Shape { home: $home, spare: $spare }.suits::<S>() } => meet::<S, $home, { $home + $spare }>,)*
                _ => unreachable!("no other shape is chosen"),
            }
        }
    };
}
shapes! {
    (1, 0) (2, 0) (1, 1) (3, 0) (2, 1) (4, 0) (3, 1) (2, 2) (5, 0) (4, 1) (3, 2) (6, 0) (4, 2) (3, 3)
    (5, 2) (4, 3) (5, 3) (4, 4)
}

type Routes = [[u8; MAX_LANES]; ROUTES];

#[derive(Default)]
pub(crate) struct Dense {
    /// By cell, the end of its survivors.
    ends: Vec<u32>,
    slots: Vec<u64>,
}

impl Dense {
    /// Joins a leaf with the survivors of some tiles. They are tagged by cell, and a tile has `height` rows.
    #[inline(always)]
    pub fn join<S: Width>(
        &mut self,
        leaf: &mut Leaf<S>,
        survivors: &Survivors,
        tiles: usize,
        height: usize,
    ) {
        self.ends.clear();
        self.ends.resize(tiles * S::LANES, 0);
        for (end, &cell) in (1..).zip(&survivors.tags[..survivors.len]) {
            self.ends[cell as usize] = end;
        }
        let mut start = 0;
        for tile in 0..tiles {
            let mut starts = [0; MAX_LANES];
            let mut left = [0; MAX_LANES];
            for (lane, &end) in self.ends[tile * S::LANES..][..S::LANES].iter().enumerate() {
                starts[lane] = start;
                left[lane] = end.saturating_sub(start);
                start = start.max(end);
            }
            self.join_tile(leaf, survivors, starts, left, tile * height);
        }
    }

    /// Cuts every cell into as few equal pieces as fit a pass each.
    #[inline(always)]
    fn join_tile<S: Width>(
        &mut self,
        leaf: &mut Leaf<S>,
        survivors: &Survivors,
        starts: [u32; MAX_LANES],
        mut left: [u32; MAX_LANES],
        first_row: usize,
    ) {
        let simd = leaf.simd;
        let mut home = Stretches { starts, lens: [0; _] };
        let mut all: u32 = left[..S::LANES].iter().sum();
        let a_level = (S::LANES * S::BITS) as u32;
        let mut passes = all.div_ceil(a_level * layout::most_levels::<S>() as u32);
        while all > 0 {
            // No shape holds 255 of a cell.
            let pieces = home.lens.iter_mut().zip(&left[..S::LANES]);
            if passes == 1 {
                pieces.for_each(|(len, &left)| *len = left.min(255) as u8);
            } else {
                pieces.for_each(|(len, &left)| *len = left.div_ceil(passes).min(255) as u8);
            }
            let lens = S::Bytes::from_slice(simd, &home.lens[..S::LANES]);
            let fitting =
                layout::first_to_fit::<S>(SHAPES, lens, (all / passes).div_ceil(a_level) as usize);
            let Some((shape, longer)) = fitting else {
                passes += 1 + passes / 8;
                continue;
            };
            // A home lane takes all that it holds.
            for (len, &left) in home.lens.iter_mut().zip(&left[..S::LANES]) {
                *len = (*len).max(left.min(shape.holds::<S>(0) as u32) as u8);
            }
            let (spare, routes) = layout::deal::<S>(shape, longer, &home);
            self.repack(leaf, survivors, shape, [&home, &spare]);
            meeting::<S>(shape)(leaf, &routes, first_row);
            for ((start, left), &len) in
                home.starts.iter_mut().zip(&mut left[..S::LANES]).zip(&home.lens)
            {
                *start += u32::from(len);
                *left -= u32::from(len);
                all -= u32::from(len);
            }
            passes = (passes - 1).max(1);
        }
    }

    /// Each lane copies whole levels of its stretch. What lies beyond its end is masked out.
    #[inline(always)]
    fn repack<S: Width>(
        &mut self,
        leaf: &mut Leaf<S>,
        survivors: &Survivors,
        shape: Shape,
        [home, spare]: [&Stretches; 2],
    ) {
        let simd = leaf.simd;
        let words = S::LANES / 8;
        self.slots.resize(64 * words, 0);
        let slots = &mut self.slots[..64 * words];
        let depth = shape.home + shape.spare;
        for first in (0..depth).step_by(8 / S::BITS) {
            let mut present = [S::Words::splat(simd, 0); 2];
            for (half, level) in (first..depth).take(8 / S::BITS).enumerate() {
                let (stretches, level) =
                    if level < shape.home { (home, level) } else { (spare, level - shape.home) };
                let before = level * S::BITS;
                for (lane, &start) in stretches.starts[..S::LANES].iter().enumerate() {
                    let stretch = &survivors.diagonals[start as usize + before..][..S::BITS];
                    for (bit, &placement) in stretch.iter().enumerate() {
                        slots[(lane % 8 * 8 + half * 4 + bit) * words + lane / 8] = placement;
                    }
                }
                let lens = S::Bytes::from_slice(simd, &stretches.lens[..S::LANES]);
                let mut bits = S::Bytes::splat(simd, 0);
                for bit in 0..S::BITS {
                    bits = lens.simd_gt((before + bit) as u8).select(bits | (1 << bit), bits);
                }
                present[half] = S::Words::from_bytes(bits);
            }
            let slots = &*slots;
            if S::BITS == 4 {
                leaf.repack(
                    #[inline(always)]
                    |bit| S::Words::from_slice(simd, &slots[bit * words..][..words]),
                    first,
                    present,
                );
            } else {
                leaf.repack(
                    #[inline(always)]
                    |bit| S::Words::from_slice(simd, &slots[bit * words..][..words]),
                    first,
                    [present[0]],
                );
            }
        }
    }
}

/// One pass of `D` levels, with every stream.
fn meet<S: Width, const HOME: usize, const D: usize>(
    leaf: &mut Leaf<S>,
    routes: &Routes,
    first_row: usize,
) {
    let simd = leaf.simd;
    simd.vectorize(
        #[inline(always)]
        || {
            let routes = [0, 1, 2].map(
                #[inline(always)]
                |route| S::Bytes::from_slice(simd, &routes[route][..S::LANES]),
            );
            leaf.for_each_stream::<D>(
                #[inline(always)]
                |masks, _, stream, table| {
                    let table = &mut table.adder(first_row);
                    macro_rules! lengths {
                        ($($LEN:literal)*) => {
                            const { assert!([$($LEN),*].len() == MAX_GROUP) };
                            $(add_groups::<S, HOME, D, $LEN>(simd, masks, stream.groups[$LEN - 1], routes, table);)*
                        };
                    }
                    lengths!(1 2 3 4 5 6 7 8);
                },
            )
        },
    );
}

/// The inner loop. Its levels and the length of its groups are constants, so it has no branch to mispredict.
#[inline(always)]
fn add_groups<S: Width, const HOME: usize, const D: usize, const LEN: usize>(
    simd: S,
    [uppers, lowers]: [&Masks<S, D>; 2],
    groups: &[u8],
    routes: [S::Bytes; ROUTES],
    table: &mut Adder<S>,
) {
    let split = const { Shape { home: HOME, spare: D - HOME }.split::<S>() };
    for group in groups.chunks_exact(2 + 2 * LEN) {
        let mut sums = [S::Bytes::splat(simd, 0); 2];
        for probe in 1..=LEN {
            let upper = &uppers[usize::from(group[2 * probe])];
            let lower = &lowers[usize::from(group[2 * probe + 1])];
            for level in 0..D {
                sums[usize::from(level >= split)] +=
                    S::count_bits((upper[level] & lower[level]).to_bytes());
            }
        }
        let row = u16::from_le_bytes([group[0], group[1]]).into();
        let [home, spare] = sums;
        if HOME < D {
            let [first, second, third] = routes;
            table.add(
                row,
                [
                    home,
                    S::shuffle(spare, first),
                    S::shuffle(spare, second),
                    S::shuffle(spare, third),
                ],
            );
        } else if split < D {
            table.add(row, sums);
        } else {
            table.add(row, [home]);
        }
    }
}
