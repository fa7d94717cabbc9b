//! Which lanes of the dense join hold which cell's survivors.
//!
//! Each cell has a *home* lane, some levels deep. A longer cell goes on in up to three *spare* lanes,
//! whose counts a shuffle each sends home:
//!
//! ```text
//! lane          0  1  2  3  4  5  6  7
//! home levels   a  b  c  d  e  f  g  h
//!               a  b  ·  d  ·  f  g  ·
//! spare level   a  d  f  d  d  ·  ·  ·     cell d has five levels' worth
//! ```

use fearless_simd::prelude::*;

use super::stream::MAX_GROUP;
use super::table::MAX_LANES;
use crate::width::{NO_LANE, Width};

/// The most spare lanes of a cell.
pub(super) const ROUTES: usize = 3;

/// How many home and spare levels a pass has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub home: usize,
    pub spare: usize,
}

/// The most levels of a pass. More would push the masks out of the first-level cache.
pub(super) const fn most_levels<S: Width>() -> usize {
    match S::LANES {
        16 => 6,
        32 => 8,
        _ => 5,
    }
}

/// The first of some shapes that has at least so many levels and holds cells of these lengths. It comes
/// with the cells that need a first, a second and a third spare lane.
#[inline(always)]
pub(super) fn first_to_fit<S: Width>(
    shapes: &[Shape],
    lens: S::Bytes,
    levels: usize,
) -> Option<(Shape, [u64; ROUTES])> {
    for &shape in shapes {
        if shape.home + shape.spare >= levels
            && shape.suits::<S>()
            && let Some(longer) = shape.fit::<S>(lens)
        {
            return Some((shape, longer));
        }
    }
    None
}

impl Shape {
    /// The most levels whose counts, for a whole group, fit a byte.
    const fn most_summed<S: Width>() -> usize {
        u8::MAX as usize / (MAX_GROUP * S::BITS)
    }

    /// The levels before this have one sum, and the others a second.
    pub const fn split<S: Width>(self) -> usize {
        if self.spare == 0 && self.home > Self::most_summed::<S>() {
            Self::most_summed::<S>()
        } else {
            self.home
        }
    }

    /// Whether a kernel can take it, with neither sum passing a byte.
    pub const fn suits<S: Width>(self) -> bool {
        let levels = self.home + self.spare;
        levels <= most_levels::<S>()
            && self.split::<S>() <= Self::most_summed::<S>()
            && levels - self.split::<S>() <= Self::most_summed::<S>()
            && (self.spare == 0 || S::REACH > 1)
    }

    /// The survivors of a cell that fit if it has so many spare lanes.
    pub const fn holds<S: Width>(self, lanes: usize) -> usize {
        S::BITS * (self.home + lanes * self.spare)
    }

    #[inline(always)]
    fn fit<S: Width>(self, lens: S::Bytes) -> Option<[u64; ROUTES]> {
        if lens.simd_gt(self.holds::<S>(ROUTES) as u8).any_true() {
            return None;
        }
        let mut longer = [0; ROUTES];
        for (lanes, longer) in longer.iter_mut().enumerate() {
            *longer = lens.simd_gt(self.holds::<S>(lanes) as u8).to_bitmask();
        }
        let mut fits = true;
        for first in (0..S::LANES).step_by(S::REACH).filter(|_| self.spare > 0) {
            let needed = longer.iter().map(|&cells| within_reach::<S>(cells, first).count_ones());
            fits &= (needed.sum::<u32>() as usize) <= S::REACH;
        }
        fits.then_some(longer)
    }
}

#[inline(always)]
fn within_reach<S: Width>(cells: u64, first: usize) -> u64 {
    cells >> first << (64 - S::REACH) >> (64 - S::REACH)
}

/// The stretch of the list of survivors that each lane holds.
pub(super) struct Stretches {
    pub starts: [u32; MAX_LANES],
    pub lens: [u8; MAX_LANES],
}

/// Deals out the spare lanes to the `longer` cells. It gives their stretches, and for each route the lane
/// that each cell's counts come from.
#[inline(always)]
pub(super) fn deal<S: Width>(
    shape: Shape,
    longer: [u64; ROUTES],
    home: &Stretches,
) -> (Stretches, [[u8; MAX_LANES]; ROUTES]) {
    let mut spare = Stretches { starts: [0; _], lens: [0; _] };
    let mut routes = [[NO_LANE; _]; _];
    for first in (0..S::LANES).step_by(S::REACH).filter(|_| shape.spare > 0) {
        let mut lane = first;
        for (lanes, route) in routes.iter_mut().enumerate() {
            let before = shape.holds::<S>(lanes);
            let mut cells = within_reach::<S>(longer[lanes], first);
            while cells != 0 {
                let cell = (first + cells.trailing_zeros() as usize) % MAX_LANES;
                route[cell] = (lane - first) as u8;
                spare.starts[lane % MAX_LANES] = home.starts[cell] + before as u32;
                spare.lens[lane % MAX_LANES] = home.lens[cell] - before as u8;
                lane += 1;
                cells &= cells - 1;
            }
        }
    }
    (spare, routes)
}
