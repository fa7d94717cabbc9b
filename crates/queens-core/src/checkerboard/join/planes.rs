//! Bit-slicing: from a word for each placement to a vector for each diagonal.
//!
//! A block is 64 vectors of slots. Within each 64-bit lane they form a 64 x 64 bit matrix, and its
//! transpose has a row for each diagonal. That takes only shifts and masks, in any vector width.

use crate::width::Width;
use fearless_simd::prelude::*;

/// An unused slot lies on every diagonal, so that every queen attacks it.
pub(crate) const ABSENT: u64 = !0;

/// Turns a block into `planes`, as far as the first `bytes` bytes of each slot go. The vector
/// `slots(b)` becomes bit `b` of each lane.
#[inline(always)]
pub(crate) fn transpose<S: Width>(
    simd: S,
    mut slots: impl FnMut(usize) -> S::Words,
    bytes: usize,
    planes: &mut [S::Words; 64],
) {
    for bit in 0..8 {
        let mut rows = [S::Words::splat(simd, 0); 8];
        for (byte, row) in rows.iter_mut().enumerate() {
            *row = slots(8 * byte + bit);
        }
        transpose_eight::<S, 8>(&mut rows);
        for (byte, row) in rows.into_iter().enumerate() {
            planes[8 * byte + bit] = row;
        }
    }
    for rows in planes.as_chunks_mut().0.iter_mut().take(bytes) {
        transpose_eight::<S, 1>(rows);
    }
}

/// Transposes 8 x 8 matrices whose elements are `BITS` wide, by swapping ever smaller quadrants.
#[inline(always)]
fn transpose_eight<S: Width, const BITS: u32>(rows: &mut [S::Words; 8]) {
    swap_quadrants::<S, BITS, 4>(rows);
    swap_quadrants::<S, BITS, 2>(rows);
    swap_quadrants::<S, BITS, 1>(rows);
}

#[inline(always)]
fn swap_quadrants<S: Width, const BITS: u32, const APART: usize>(rows: &mut [S::Words; 8]) {
    let shift = BITS * APART as u32;
    // `shift` ones, `shift` zeros, and so on.
    let low = u64::MAX / ((1 << shift) + 1);
    for top in 0..8 {
        if top & APART == 0 {
            let (a, b) = (rows[top], rows[top + APART]);
            if BITS == 8 {
                // Whole bytes: in this form the compiler finds blends and shuffles.
                rows[top] = (a & low) | ((b << shift) & !low);
                rows[top + APART] = ((a >> shift) & low) | (b & !low);
            } else {
                let difference = ((a >> shift) ^ b) & low;
                rows[top] = a ^ (difference << shift);
                rows[top + APART] = b ^ difference;
            }
        }
    }
}
