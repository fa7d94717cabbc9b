//! The dense join. Each byte lane of a vector holds up to 8 survivors of one cell, and a longer
//! cell goes on in the same lane of the next block:
//!
//! ```text
//!             cell 0    cell 1    cell 2         cell 31
//! block 0    ●●●●●●●●  ●●●●●···  ●●●●●●●●  ...  ●●●●●●●●
//! block 1    ●●●·····  ········  ●●●●●●●●  ...  ●·······
//! block 2    ········  ········  ●●······  ...  ········
//! ```
//!
//! The bit counts of a probe's AND, summed down the blocks, are then added to one row of its `sums`.

use fearless_simd::prelude::*;

use super::pool::Survivors;
use super::sums::{MAX_STEP, Sums};
use super::walk::MAX_DEPTH;
use super::{Packing, PairMasks};
use crate::checkerboard::stream::{MAX_RUN, Probe, Stream};
use crate::checkerboard::table::{self, Count};

const _: () = assert!(8 * MAX_DEPTH <= MAX_STEP, "a byte holds the count of one probe");
const _: () = assert!(cfg!(target_endian = "little"), "lanes are laid out low byte first");

pub(super) struct Dense<S: Simd> {
    /// For each member.
    sums: Vec<Sums<S>>,
}

impl<S: Simd> Dense<S> {
    pub fn new(simd: S, members: usize, height: usize) -> Self {
        Self { sums: (0..members).map(|_| Sums::new(simd, height)).collect() }
    }

    /// Completes the tile that starts at `offset` in each table.
    #[inline(always)]
    pub fn finish(&mut self, simd: S, tables: &mut [Option<&mut [Count]>], offset: usize) {
        for (sums, table) in self.sums.iter_mut().zip(tables) {
            if let Some(table) = table {
                sums.finish(simd, &mut table[offset..]);
            }
        }
    }
}

impl<S: Simd> Packing<S> for Dense<S> {
    /// The cell's place among the slots of one bit. The first half of the tile takes the even bytes
    /// and the second half the odd ones, so that a mask and a shift widen the counts in order.
    fn tag(_tile: usize, lane: usize) -> u32 {
        let half = table::lanes::<S>() / 2;
        let byte = lane % half * 2 + lane / half;
        (byte % 8 * S::u64s::LEN + byte / 8) as u32
    }

    #[inline(always)]
    fn pack(survivors: Survivors, slots: &mut [u64]) -> usize {
        let (mut cell, mut slot, mut last) = (u32::MAX, 0, 0);
        for (&placement, &tag) in survivors.diagonals.iter().zip(survivors.tags) {
            let next = slot + table::lanes::<S>();
            slot = std::hint::select_unpredictable(tag == cell, next, tag as usize);
            slots[slot] = placement;
            (cell, last) = (tag, last.max(slot));
        }
        last + 1
    }

    #[inline(always)]
    fn vector_of_bit(bit: usize) -> usize {
        bit % 8 * 8 + bit / 8
    }

    #[inline(always)]
    fn meet<const D: usize>(
        &mut self,
        simd: S,
        masks: [&PairMasks<S, D>; 2],
        stream: &Stream,
        _tags: &[u32],
        table: &mut [Count],
    ) {
        let add = &mut self.sums[stream.member].adder(simd, table);
        add_runs::<S, D, 1>(simd, masks, stream.runs(), add);
        add_runs::<S, D, 2>(simd, masks, stream.runs(), add);
        add_runs::<S, D, 3>(simd, masks, stream.runs(), add);
        add_runs::<S, D, MAX_RUN>(simd, masks, stream.runs(), add);
    }
}

/// The inner loop. Its depth and the length of its runs are constants, so it has no branch to
/// mispredict, and the upper masks of a run stay in registers.
#[inline(always)]
fn add_runs<S: Simd, const D: usize, const LEN: usize>(
    simd: S,
    [uppers, lowers]: [&PairMasks<S, D>; 2],
    runs: &[[Probe; LEN]],
    add: &mut impl FnMut(usize, S::u8s),
) {
    for run in runs {
        let upper = uppers[usize::from(run[0].upper)];
        for probe in run {
            let lower = &lowers[usize::from(probe.lower)];
            let mut counts = S::u8s::splat(simd, 0);
            for level in 0..D {
                counts += (upper[level] & lower[level]).to_bytes().count_ones();
            }
            add(probe.cell.into(), counts);
        }
    }
}
