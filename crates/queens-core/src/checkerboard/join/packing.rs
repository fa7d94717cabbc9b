//! What sets one join apart from the other.

use fearless_simd::prelude::*;

use super::pool::Survivors;
use super::stream::Stream;
use super::table::Table;

/// The most blocks that meet the probes in one pass. More would push the pair masks out of the
/// first-level cache, and 4 gain nothing.
pub(super) const MAX_DEPTH: usize = 6;

/// By pair number, the survivors that two queens leave alone, `D` vectors deep.
pub(super) type PairMasks<S, const D: usize> = [[<S as Simd>::u64s; D]; 256];

pub(super) trait Packing<S: Simd> {
    /// The tag that the placements of a cell carry. The cell is `lane` of the tile that starts at
    /// `first_row`.
    fn tag(first_row: usize, lane: usize) -> u32;

    /// Lays the survivors out in `slots`, which are all absent before. Returns how many
    /// slots, from the first, may now be in use.
    fn pack(survivors: Survivors, slots: &mut [u64]) -> usize;

    /// Which of a block's 64 vectors of slots ends up in this bit of the planes.
    fn vector_of_bit(bit: usize) -> usize;

    /// Adds to `table`, from `first_row` on, the survivors that each probe leaves alone. `tags`
    /// starts at the first slot of the masks.
    fn meet<const D: usize>(
        &mut self,
        simd: S,
        masks: [&PairMasks<S, D>; 2],
        stream: &Stream,
        tags: &[u32],
        table: &mut Table<S>,
        first_row: usize,
    );
}
