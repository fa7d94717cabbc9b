//! Arithmetic with a lane for each walk of a crowd. Lanes never mix, so all kernels give the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, u32x16};

/// The walks of a crowd.
pub(super) const WALKS: usize = 16;

/// Some of them, with a bit for each.
pub(super) type Walks = u16;

#[repr(align(32))]
struct BitsAsFloats([[f32; 8]; 256]);

static BITS_AS_FLOATS: BitsAsFloats = {
    let mut table = [[0.0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let byte = at / 8;
        let bit = at % 8;
        table[byte][bit] = (byte >> bit & 1) as f32;
        at += 1;
    }
    BitsAsFloats(table)
};

/// 1 in the lanes of these walks, and 0 in the others.
#[inline(always)]
pub(super) fn ones<S: Simd>(simd: S, walks: Walks) -> f32x16<S> {
    let low = f32x8::simd_from(simd, BITS_AS_FLOATS.0[usize::from(walks % 256)]);
    let high = f32x8::simd_from(simd, BITS_AS_FLOATS.0[usize::from(walks / 256)]);
    low.combine(high)
}

/// For each walk, the sum of the terms for which it has a bit.
#[inline(always)]
pub(super) fn sum<S: Simd>(simd: S, walks: &[Walks], terms: &[f32]) -> f32x16<S> {
    let mut sum = f32x16::splat(simd, 0.0);
    for (&walks, &term) in walks.iter().zip(terms) {
        sum += ones(simd, walks) * term;
    }
    sum
}

/// For each walk a product of positive numbers. Its powers of two are kept apart, so it stays in range.
pub(super) struct Product<S: Simd> {
    fraction: f32x16<S>,
    twos: u32x16<S>,
}

impl<S: Simd> Product<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { fraction: f32x16::splat(simd, 1.0), twos: u32x16::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn multiply(&mut self, factor: f32x16<S>) {
        const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
        let bits = (self.fraction * factor).to_bits();
        self.twos += bits >> FRACTION_BITS;
        self.fraction = f32x16::from_bits(bits & ((1 << FRACTION_BITS) - 1) | 1f32.to_bits());
    }

    /// Its logarithm, plus a number that is the same for all walks: a float stores its exponent 127 too high.
    #[inline(always)]
    pub fn ln(&self, walk: usize) -> f64 {
        f64::from(self.fraction[walk].ln()) + f64::from(self.twos[walk]) * std::f64::consts::LN_2
    }
}
