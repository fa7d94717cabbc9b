//! What sets one join apart from the other.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::stream::Stream;
use super::survivors::Survivors;
use super::table::Table;

/// By pair number, the survivors that two queens leave alone, `D` levels deep.
pub(super) type PairMasks<S, const D: usize> = [[<S as Simd>::u64s; D]; 256];

pub(super) trait Packing<S: Simd> {
    /// The levels of masks that a block makes. With two, each has the low four bits of its bytes.
    const LEVELS: usize;

    /// The most blocks that meet the probes in one pass. More would push the pair masks out of the
    /// first-level cache.
    const MAX_BLOCKS: usize;

    /// The tag that the placements of a cell carry. The cell is `lane` of the tile that starts at
    /// `first_row`.
    fn tag(first_row: usize, lane: usize) -> u32;

    /// Lays the survivors out in slots, and says how many levels those take.
    fn pack(&mut self, survivors: &mut Survivors) -> usize;

    /// The slots that end up in one bit of the lanes of a block, which is one of those of a `pass`.
    fn slots(
        &mut self,
        simd: S,
        survivors: &Survivors,
        pass: &Range<usize>,
        block: usize,
        bit: usize,
    ) -> S::u64s;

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
