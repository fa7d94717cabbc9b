//! All that the joins need to know of an instruction set.

use fearless_simd::prelude::*;

/// The source of a shuffle that gives 0.
pub(crate) const NO_LANE: u8 = 0x80;

/// An instruction set, with its vector in several kinds of lanes.
pub(crate) trait Width: Simd {
    type Bytes: SimdInt<Self, Element = u8, ByteVector = Self::Bytes>;
    type Signed: SimdInt<Self, Element = i8, ByteVector = Self::Bytes>;
    type Shorts: SimdInt<Self, Element = u16, ByteVector = Self::Bytes>;
    type Ints: SimdInt<Self, Element = u32, ByteVector = Self::Bytes>;
    type Words: SimdInt<Self, Element = u64, ByteVector = Self::Bytes>;

    /// The bytes of a vector.
    const LANES: usize = <Self::Bytes as SimdBase<Self>>::LEN;

    /// How many low bits of a byte [`count_bits`](Self::count_bits) can count at once.
    const BITS: usize = 8;

    /// The lanes within which one instruction can shuffle bytes. It is 1 if there is no such instruction.
    const REACH: usize = Self::LANES;

    #[inline(always)]
    fn count_bits(bytes: Self::Bytes) -> Self::Bytes {
        bytes.count_ones()
    }

    /// Gives each lane the byte of the lane that `sources` names for it, counted within its reach. For
    /// [`NO_LANE`] it gives 0.
    #[inline(always)]
    fn shuffle(bytes: Self::Bytes, sources: Self::Bytes) -> Self::Bytes {
        bytes.swizzle_dyn_precise(sources)
    }

    /// Draws a byte into the cache, if there is an instruction for that.
    #[inline(always)]
    fn prefetch(self, _byte: *const u8) {}
}

macro_rules! vectors {
    ($bytes:ident, $signed:ident, $shorts:ident, $ints:ident, $words:ident) => {
        type Bytes = fearless_simd::$bytes<Self>;
        type Signed = fearless_simd::$signed<Self>;
        type Shorts = fearless_simd::$shorts<Self>;
        type Ints = fearless_simd::$ints<Self>;
        type Words = fearless_simd::$words<Self>;
    };
}

#[cfg(target_arch = "x86_64")]
macro_rules! prefetch {
    ($kernel:ident) => {
        #[inline(always)]
        fn prefetch(self, byte: *const u8) {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            fearless_simd::kernel!(
                #[inline(always)]
                fn prefetch(_simd: $kernel, byte: *const u8) {
                    _mm_prefetch::<_MM_HINT_T0>(byte.cast());
                }
            );
            prefetch(self, byte);
        }
    };
}

#[cfg(target_arch = "x86_64")]
impl Width for fearless_simd::Avx512 {
    vectors!(u8x64, i8x64, u16x32, u32x16, u64x8);
    prefetch!(Avx512);
}

#[cfg(target_arch = "x86_64")]
impl Width for fearless_simd::Avx2 {
    vectors!(u8x32, i8x32, u16x16, u32x8, u64x4);
    prefetch!(Avx2);
    const BITS: usize = 4;
    const REACH: usize = 16;

    /// AVX2 has no bit count, so it looks up half a byte.
    #[inline(always)]
    fn count_bits(bytes: Self::Bytes) -> Self::Bytes {
        let counts = Self::Bytes::from_fn(bytes.simd, |half| (half % 16).count_ones() as u8);
        counts.swizzle_dyn_within_blocks(bytes)
    }

    #[inline(always)]
    fn shuffle(bytes: Self::Bytes, sources: Self::Bytes) -> Self::Bytes {
        use fearless_simd::{Avx2, u8x32};
        fearless_simd::kernel!(
            #[inline(always)]
            fn shuffle(simd: Avx2, bytes: u8x32<Avx2>, sources: u8x32<Avx2>) -> u8x32<Avx2> {
                std::arch::x86_64::_mm256_shuffle_epi8(bytes.into(), sources.into()).simd_into(simd)
            }
        );
        shuffle(bytes.simd, bytes, sources)
    }
}

#[cfg(target_arch = "aarch64")]
impl Width for fearless_simd::Neon {
    vectors!(u8x16, i8x16, u16x8, u32x4, u64x2);
}

#[cfg(target_arch = "x86_64")]
impl Width for fearless_simd::Sse2 {
    vectors!(u8x16, i8x16, u16x8, u32x4, u64x2);
    const REACH: usize = 1;
}

#[cfg(not(target_arch = "x86_64"))]
impl Width for fearless_simd::Fallback {
    vectors!(u8x16, i8x16, u16x8, u32x4, u64x2);
    const REACH: usize = 1;
}

/// Plain Rust with the lanes of AVX-512, so that any x86 CPU tests the logic of the widest kernel.
#[cfg(all(test, target_arch = "x86_64"))]
impl Width for fearless_simd::Fallback {
    vectors!(u8x64, i8x64, u16x32, u32x16, u64x8);
}
