//! Where the dense join adds up: a byte for each entry of a tile.
//!
//! Most entries end up small. In bytes a row is one vector, so an addition is one load and one
//! store, and the tiles of all row sets stay in the cache. A row that is filling up spills into the
//! table and starts again.

use std::mem;

use fearless_simd::prelude::*;

use crate::checkerboard::table::{self, Count};

/// The most that may be added to a byte at a time. Between additions every byte is below 128.
pub(super) const MAX_STEP: usize = 128;

/// The counts of one tile that have not reached the table.
pub(super) struct Sums<S: Simd> {
    rows: Vec<S::u8s>,
    /// By row, whether the table holds a part of it. If not, the table's row holds any value.
    spilled: Vec<bool>,
}

impl<S: Simd> Sums<S> {
    pub fn new(simd: S, height: usize) -> Self {
        Self { rows: vec![S::u8s::splat(simd, 0); height], spilled: vec![false; height] }
    }

    /// A function that adds counts to a row.
    #[inline(always)]
    pub fn adder(&mut self, simd: S, tile: &mut [Count]) -> impl FnMut(usize, S::u8s) {
        let (rows, spilled) = (&mut self.rows[..], &mut self.spilled);
        #[inline(always)]
        move |row, counts| {
            let sums = &mut rows[row];
            *sums += counts;
            if S::i8s::from_bytes(*sums).simd_lt(0).any_true() {
                spill(simd, sums, mem::replace(&mut spilled[row], true), tile, row);
            }
        }
    }

    /// Completes the tile, and is then as new.
    #[inline(always)]
    pub fn finish(&mut self, simd: S, tile: &mut [Count]) {
        for (row, (sums, spilled)) in self.rows.iter_mut().zip(&mut self.spilled).enumerate() {
            spill(simd, sums, mem::take(spilled), tile, row);
        }
    }
}

/// Moves the even bytes to the first half of the table's row, and the odd bytes to the second.
#[inline(always)]
fn spill<S: Simd>(simd: S, sums: &mut S::u8s, again: bool, tile: &mut [Count], row: usize) {
    let lanes = table::lanes::<S>();
    let pairs = S::u16s::from_bytes(mem::replace(sums, S::u8s::splat(simd, 0)));
    let halves = tile[row * lanes..][..lanes].chunks_exact_mut(lanes / 2);
    for (half, counts) in halves.zip([pairs & 0xff, pairs >> 8]) {
        let earlier = if again { S::u16s::from_slice(simd, half) } else { S::u16s::splat(simd, 0) };
        earlier.saturating_add(counts).store_slice(half);
    }
}
