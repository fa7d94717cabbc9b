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

use fearless_simd::prelude::*;

use super::packing::{MAX_DEPTH, Packing, PairMasks};
use super::pool::Survivors;
use super::stream::{MAX_RUN, Probe, Stream};
use super::table::{self, SPILL_AT, Table};

const _: () = assert!(8 * MAX_DEPTH <= SPILL_AT, "a byte has room for the count of one probe");
const _: () = assert!(cfg!(target_endian = "little"), "lanes are laid out low byte first");

pub(crate) struct Dense;

impl<S: Simd> Packing<S> for Dense {
    /// The cell's place among the slots of one bit.
    fn tag(_first_row: usize, lane: usize) -> u32 {
        (lane % 8 * S::u64s::LEN + lane / 8) as u32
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
        table: &mut Table<S>,
        first_row: usize,
    ) {
        let add = &mut table.row_adder(first_row);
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
