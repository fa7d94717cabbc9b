//! What both joins do: walk the tree of prefixes, filter, repack, and build the pair masks.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::cells::Cells;
use super::packing::{Packing, PairMasks};
use super::planes::{self, block_len};
use super::probes::{Probes, Tree};
use super::stream::LatticeSquare;
use super::survivors::Survivors;
use super::table::{self, Table};
use crate::work::{OnProgress, Stopped};

pub(crate) struct Walk<S: Simd, P> {
    /// The survivors at each depth of the tree.
    lists: Vec<Survivors>,
    leaf: Leaf<S, P>,
}

/// The memory in which a leaf is joined.
struct Leaf<S: Simd, P> {
    simd: S,
    packing: P,
    /// The bytes of a [`Diagonals`] that this board uses.
    bytes: usize,
    /// By square, the survivors that a queen there leaves alone.
    safe: Vec<S::u64s>,
    masks: [Vec<S::u64s>; 2],
}

/// Where the counts go: into each set's table from `first_row` on.
struct Target<'a, 't, 'm, S> {
    tables: &'a mut [Option<&'t mut Table<'m, S>>],
    first_row: usize,
}

impl<S: Simd, P: Packing<S>> Walk<S, P> {
    pub fn new(simd: S, packing: P) -> Self {
        let (safe, masks) = Default::default();
        Self { lists: Vec::new(), leaf: Leaf { simd, packing, bytes: 0, safe, masks } }
    }

    /// Joins `probes` with `cells`, whose first tile starts at `first_row` in each table.
    pub fn join(
        &mut self,
        probes: &Probes,
        cells: (&Cells, Range<usize>),
        height: usize,
        first_row: usize,
        tables: &mut [Option<&mut Table<S>>],
        on_progress: OnProgress,
    ) -> Result<(), Stopped> {
        let lanes = table::lanes::<S>();
        self.leaf.bytes = probes.bytes;
        self.lists.resize_with(self.lists.len().max(probes.depth + 1), Survivors::default);
        let tags = (0..).map(|cell| P::tag(cell / lanes * height, cell % lanes));
        let cells = cells.1.map(|cell| cells.0.get(cell));
        self.lists[0].fill(cells.zip(tags));

        let mut target = Target { tables, first_row };
        for tree in &probes.trees {
            self.leaf.descend(
                tree,
                0,
                &mut self.lists[..=probes.depth],
                &mut target,
                on_progress,
            )?;
        }
        Ok(())
    }
}

impl<S: Simd, P: Packing<S>> Leaf<S, P> {
    fn descend(
        &mut self,
        tree: &Tree,
        node: usize,
        lists: &mut [Survivors],
        target: &mut Target<S>,
        on_progress: OnProgress,
    ) -> Result<(), Stopped> {
        let (survivors, deeper) = lists.split_first_mut().expect("a list for each depth");
        if survivors.len == 0 {
            return Ok(());
        } else if deeper.is_empty() {
            self.join(tree, node, survivors, target);
            return Ok(());
        }
        on_progress(0.0)?;
        let mut branch = node + 1;
        self.simd.vectorize(
            #[inline(always)]
            || survivors.face::<S>(tree.nodes[branch].queen),
        );
        while branch < tree.nodes[node].next as usize {
            self.simd.vectorize(
                #[inline(always)]
                || deeper[0].filter(self.simd, survivors, tree.nodes[branch].queen),
            );
            self.descend(tree, branch, deeper, target, on_progress)?;
            branch = tree.nodes[branch].next as usize;
        }
        Ok(())
    }

    fn join(
        &mut self,
        tree: &Tree,
        node: usize,
        survivors: &mut Survivors,
        target: &mut Target<S>,
    ) {
        let levels = self.simd.vectorize(
            #[inline(always)]
            || self.packing.pack(survivors),
        );
        let (blocks, mut done) = (levels.div_ceil(P::LEVELS), 0);
        for passes_left in (1..=blocks.div_ceil(P::MAX_BLOCKS)).rev() {
            let end = done + (blocks - done).div_ceil(passes_left);
            // A guard keeps the compiler from making a pass that is never taken.
            macro_rules! pass_of {
                ($depth:expr, $($D:literal)*) => {
                    match $depth {
                        $($D if const { $D <= P::LEVELS * P::MAX_BLOCKS } => Self::pass::<$D>,)*
                        _ => unreachable!("no packing is deeper"),
                    }
                };
            }
            let pass =
                pass_of!(levels.min(end * P::LEVELS) - done * P::LEVELS, 1 2 3 4 5 6 7 8 9 10);
            pass(self, done, tree, node, survivors, target);
            done = end;
        }
    }

    /// Joins `D` levels with every stream.
    fn pass<const D: usize>(
        &mut self,
        first_block: usize,
        tree: &Tree,
        node: usize,
        survivors: &Survivors,
        target: &mut Target<S>,
    ) {
        let Self { simd, ref mut packing, bytes, ref mut safe, ref mut masks } = *self;
        let safe = by_number::<S, D>(simd, safe);
        let [upper, lower] = masks.each_mut().map(|masks| by_number::<S, D>(simd, masks));
        let blocks = first_block..first_block + D.div_ceil(P::LEVELS);
        let tags = survivors.tags.get(first_block * block_len::<S>()..).unwrap_or_default();
        simd.vectorize(
            #[inline(always)]
            || {
                let mut planes = [S::u64s::splat(simd, 0); 64];
                for (block, first) in blocks.clone().zip((0..D).step_by(P::LEVELS)) {
                    planes::slice(
                        simd,
                        #[inline(always)]
                        |bit| packing.slots(simd, survivors, &blocks, block, bit),
                        bytes,
                        &mut planes,
                    );
                    let bits =
                        if P::LEVELS == 1 { u64::MAX } else { u64::from_le_bytes([0x0f; 8]) };
                    for &(square, [rising, falling]) in &tree.squares {
                        let attacked =
                            planes[usize::from(rising) % 64] | planes[usize::from(falling) % 64];
                        let safe = &mut safe[usize::from(square)];
                        safe[first] = !attacked & bits;
                        if P::LEVELS == 2 && first + 1 < D {
                            safe[first + 1] = !(attacked >> 4) & bits;
                        }
                    }
                }
            },
        );
        let mut unbuilt: [&[[LatticeSquare; 2]]; 2] = [&[], &[]];
        for stream in tree.streams.between(tree.nodes[node].streams, tree.nodes[node + 1].streams) {
            unbuilt
                .iter_mut()
                .zip(stream.pairs)
                .filter(|(_, new)| !new.is_empty())
                .for_each(|(old, new)| *old = new);
            let Some(table) = &mut target.tables[stream.set] else { continue };
            let [uppers, lowers] = std::mem::take(&mut unbuilt);
            simd.vectorize(
                #[inline(always)]
                || {
                    build_masks::<S, D>(safe, uppers, upper);
                    build_masks::<S, D>(safe, lowers, lower);
                    packing.meet::<D>(simd, [upper, lower], &stream, tags, table, target.first_row);
                },
            );
        }
    }
}

#[inline(always)]
fn build_masks<S: Simd, const D: usize>(
    safe: &PairMasks<S, D>,
    pairs: &[[LatticeSquare; 2]],
    masks: &mut PairMasks<S, D>,
) {
    for (mask, &[a, b]) in masks.iter_mut().zip(pairs) {
        for (level, mask) in mask.iter_mut().enumerate() {
            *mask = safe[usize::from(a)][level] & safe[usize::from(b)][level];
        }
    }
}

/// A view that any `u8` indexes without a bounds check.
fn by_number<S: Simd, const D: usize>(simd: S, vectors: &mut Vec<S::u64s>) -> &mut PairMasks<S, D> {
    vectors.resize(vectors.len().max(256 * D), S::u64s::splat(simd, 0));
    vectors.as_chunks_mut().0.first_chunk_mut().expect("there is room")
}
