//! What both joins do at a whole prefix: repack its survivors, and build the masks of each stream.

use fearless_simd::prelude::*;

use super::planes;
use super::probes::{Probes, Tree};
use super::stream::{LatticeSquare, Pairs, Stream};
use super::table::Table;
use crate::width::Width;

/// By number, the survivors that a square or a pair leaves alone. They are `D` vectors, or *levels*, deep.
pub(super) type Masks<S, const D: usize> = [[<S as Width>::Words; D]; 256];

type Level<S> = [<S as Width>::Words; 258];

/// The memory of the masks.
pub(super) struct Room<S: Width> {
    /// By level and by square. The rows are a little longer than they need be, to spread them over the cache.
    squares: Vec<Level<S>>,
    pairs: [Vec<S::Words>; 2],
}

impl<S: Width> Default for Room<S> {
    fn default() -> Self {
        Self { squares: Vec::new(), pairs: Default::default() }
    }
}

pub(super) struct Leaf<'a, 't, 'm, S: Width> {
    pub simd: S,
    pub probes: &'a Probes,
    pub tree: &'a Tree,
    pub node: usize,
    pub room: &'a mut Room<S>,
    /// By probing set, unless it is left out.
    pub tables: &'a mut [Option<&'t mut Table<'m, S>>],
}

impl<S: Width> Leaf<'_, '_, '_, S> {
    /// Makes a block of `slots` into `LEVELS` levels from `first` on. Each has only the bits that are
    /// `present`. A second one has the high halves of the bytes.
    #[inline(always)]
    pub fn repack<const LEVELS: usize>(
        &mut self,
        slots: impl FnMut(usize) -> S::Words,
        first: usize,
        present: [S::Words; LEVELS],
    ) {
        let mut planes = [S::Words::splat(self.simd, 0); 64];
        planes::transpose(self.simd, slots, self.probes.bytes, &mut planes);
        while self.room.squares.len() < first + LEVELS {
            self.room.squares.push([planes[0]; _]);
        }
        let levels: &mut [_; LEVELS] =
            self.room.squares[first..].first_chunk_mut().expect("there is room");
        for &(square, [rising, falling]) in &self.tree.squares {
            let attacked = planes[usize::from(rising) % 64] | planes[usize::from(falling) % 64];
            for half in 0..LEVELS {
                levels[half][usize::from(square)] =
                    !(attacked >> (4 * half as u32)) & present[half];
            }
        }
    }

    /// Has each stream `meet` the `D` levels that are repacked, with the masks of its pairs.
    #[inline(always)]
    pub fn for_each_stream<const D: usize>(
        &mut self,
        mut meet: impl FnMut([&Masks<S, D>; 2], Pairs, &Stream, &mut Table<S>),
    ) {
        let Self { simd, tree, node, .. } = *self;
        let squares = self.room.squares.first_chunk().expect("there is room");
        let [uppers, lowers] =
            self.room.pairs.each_mut().map(|pairs| by_number::<S, D>(simd, pairs));
        let mut pairs: Pairs = [&[]; 2];
        let mut unbuilt = pairs;
        for stream in tree.streams.between(tree.nodes[node].streams, tree.nodes[node + 1].streams) {
            for half in (0..2).filter(|&half| !stream.new_pairs[half].is_empty()) {
                pairs[half] = stream.new_pairs[half];
                unbuilt[half] = pairs[half];
            }
            let Some(table) = &mut self.tables[stream.set] else { continue };
            build::<S, D>(squares, std::mem::take(&mut unbuilt[0]), uppers);
            build::<S, D>(squares, std::mem::take(&mut unbuilt[1]), lowers);
            meet([uppers, lowers], pairs, &stream, table);
        }
    }
}

#[inline(always)]
fn build<S: Width, const D: usize>(
    squares: &[Level<S>; D],
    pairs: &[[LatticeSquare; 2]],
    masks: &mut Masks<S, D>,
) {
    for (mask, &[a, b]) in masks.iter_mut().zip(pairs) {
        for (level, mask) in mask.iter_mut().enumerate() {
            *mask = squares[level][usize::from(a)] & squares[level][usize::from(b)];
        }
    }
}

/// A view that any `u8` indexes without a bounds check.
#[inline(always)]
fn by_number<S: Width, const D: usize>(simd: S, vectors: &mut Vec<S::Words>) -> &mut Masks<S, D> {
    vectors.resize(vectors.len().max(256 * D), S::Words::splat(simd, 0));
    vectors.as_chunks_mut().0.first_chunk_mut().expect("there is room")
}
