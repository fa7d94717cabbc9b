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
//! The bit counts of a probe's AND, summed down the blocks, are then added to one row of the table.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::packing::{Packing, PairMasks};
use super::planes::{ABSENT, block_len};
use super::stream::{MAX_RUN, Probe, Stream};
use super::survivors::Survivors;
use super::table::{self, Adder, SPILL_AT, Table};

const _: () = assert!(cfg!(target_endian = "little"), "lanes are laid out low byte first");

#[derive(Default)]
pub(crate) struct Dense {
    /// All absent, but between packing and slicing.
    slots: Vec<u64>,
}

/// AVX2 counts bits by looking up each half of a byte. Masks that come in halves save it splitting
/// every AND, and waste less on the last block.
const fn looks_up<S: Simd>() -> bool {
    S::u8s::LEN == 32
}

impl<S: Simd> Packing<S> for Dense {
    const LEVELS: usize = if looks_up::<S>() { 2 } else { 1 };
    const MAX_BLOCKS: usize = if looks_up::<S>() { 5 } else { 6 };

    /// The cell's place among the slots of one bit.
    fn tag(_first_row: usize, lane: usize) -> u32 {
        (lane % 8 * S::u64s::LEN + lane / 8) as u32
    }

    #[inline(always)]
    fn pack(&mut self, survivors: &mut Survivors) -> usize {
        let (mut cell, mut slot, mut last) = (u32::MAX, 0, 0);
        let mut slots = &mut self.slots[..];
        for (&placement, &tag) in survivors.diagonals[..survivors.len].iter().zip(&survivors.tags) {
            let next = slot + table::lanes::<S>();
            slot = std::hint::select_unpredictable(tag == cell, next, tag as usize);
            if slot >= slots.len() {
                self.slots.resize(self.slots.len() + block_len::<S>(), ABSENT);
                slots = &mut self.slots;
            }
            slots[slot] = placement;
            (cell, last) = (tag, last.max(slot));
        }
        1 + last * <Self as Packing<S>>::LEVELS / block_len::<S>()
    }

    #[inline(always)]
    fn slots(
        &mut self,
        simd: S,
        _: &Survivors,
        _: &Range<usize>,
        block: usize,
        bit: usize,
    ) -> S::u64s {
        let block = &mut self.slots[block * block_len::<S>()..][..block_len::<S>()];
        let slots = &mut block[(bit % 8 * 8 + bit / 8) * S::u64s::LEN..][..S::u64s::LEN];
        let vector = S::u64s::from_slice(simd, slots);
        S::u64s::splat(simd, ABSENT).store_slice(slots);
        vector
    }

    #[inline(always)]
    fn meet<const D: usize>(
        &mut self,
        simd: S,
        masks: [&PairMasks<S, D>; 2],
        stream: &Stream,
        _tags: &[u32],
        table: &mut Table<S>,
        first_row: usize,
    ) {
        // Two probes of a run have the same cell if they are the two orders of a lower pair.
        const { assert!(2 * 8 * <Self as Packing<S>>::MAX_BLOCKS <= SPILL_AT) };
        add_runs::<S, D, 1>(simd, masks, stream.runs(), table.adder(first_row));
        add_runs::<S, D, 2>(simd, masks, stream.runs(), table.adder(first_row));
        add_runs::<S, D, 3>(simd, masks, stream.runs(), table.adder(first_row));
        add_runs::<S, D, MAX_RUN>(simd, masks, stream.runs(), table.adder(first_row));
    }
}

/// The inner loop. Its depth and the length of its runs are constants, so it has no branch to
/// mispredict, and the upper masks of a run stay in registers.
#[inline(always)]
fn add_runs<S: Simd, const D: usize, const LEN: usize>(
    simd: S,
    [uppers, lowers]: [&PairMasks<S, D>; 2],
    runs: &[[Probe; LEN]],
    mut table: Adder<S>,
) {
    let ones = S::u8s::from_fn(simd, |half| (half % 16).count_ones() as u8);
    for run in runs {
        let upper = uppers[usize::from(run[0].upper)];
        let mut any = S::u8s::splat(simd, 0);
        for probe in run {
            let (lower, mut counts) = (&lowers[usize::from(probe.lower)], S::u8s::splat(simd, 0));
            for level in 0..D {
                let fitting = (upper[level] & lower[level]).to_bytes();
                counts += if looks_up::<S>() {
                    ones.swizzle_dyn_within_blocks(fitting)
                } else {
                    fitting.count_ones()
                };
            }
            any |= table.add(probe.cell.into(), counts);
        }
        table.settle(any, run.iter().map(|probe| probe.cell.into()));
    }
}
