//! A *rest* is the board that a walk has left, in a few vectors.
//!
//! It has a lane for each row, with a bit for each free column that is open there. The top bit says that the
//! row still needs its queen. A row that has her keeps her bit alone. A queen is one AND with the *cross*
//! of her column, laid on her row. Here the free columns a to d happen to be neighbours:
//!
//! ```text
//!           a rest       the cross of c, on row 1     what is left
//! row 0   1 a b . d            1 a . . .               1 a . . .
//! row 1   1 . b c .            0 . . c .               0 . . c .
//! row 2   1 a . c d            1 a . . .               1 a . . .
//! row 3   1 a b c d            1 . b . d               1 . b . d
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{SimdIntElement, u16x16, u32x16, u64x4, u64x8};

/// It has as many lanes as a lane has bits, and holds one row less than that.
pub(super) trait Rest<S: Simd>:
    Copy + AsRef<[Self::Vector]> + AsMut<[Self::Vector]>
{
    type Row: SimdIntElement + Default + Into<u64>;
    type Vector: SimdInt<S, Element = Self::Row, ByteVector: SimdInt<S>>;

    const LANES: usize = 8 * size_of::<Self::Row>();
    const NEEDS_QUEEN: u64 = 1 << (Self::LANES - 1);

    /// Drops the high bits.
    fn cut(bits: u64) -> Self::Row;

    /// Takes its lanes from the start of a slice.
    fn load(simd: S, rows: &[Self::Row]) -> Self;

    /// The sum of the lanes, if that is below 2^16.
    fn small_sum(lanes: Self::Vector) -> u32;

    #[inline(always)]
    fn splat(simd: S, bits: u64) -> Self::Vector {
        Self::Vector::splat(simd, Self::cut(bits))
    }

    #[inline(always)]
    fn row(&self, row: usize) -> u64 {
        let row = row % Self::LANES;
        self.as_ref()[row / Self::Vector::LEN][row % Self::Vector::LEN].into()
    }

    #[inline(always)]
    fn and(mut self, other: Self) -> Self {
        for (own, &other) in self.as_mut().iter_mut().zip(other.as_ref()) {
            *own &= other;
        }
        self
    }

    /// What the search needs to know of it.
    #[inline(always)]
    fn outlook(&self, simd: S) -> Outlook {
        type Bytes<V, S> = <V as SimdBase<S>>::ByteVector;
        let scores = Bytes::<Self::Vector, S>::from_fn(simd, |lane| SCORES[lane % SCORES.len()]);
        let last_score = Bytes::<Self::Vector, S>::splat(simd, SCORES.len() as u8 - 1);
        let mut least = Self::splat(simd, u64::MAX);
        let mut score = Self::splat(simd, 0);
        for (at, &rows) in self.as_ref().iter().enumerate() {
            let first_row = at * Self::Vector::LEN;
            let numbers = Self::Vector::from_fn(simd, |lane| Self::cut((first_row + lane) as u64));
            let is_done = !rows & Self::splat(simd, Self::NEEDS_QUEEN);
            let bits = rows.count_ones();
            least = least.min(bits << 8 | numbers | is_done);
            score += Self::Vector::from_bytes(
                scores.swizzle_dyn_within_blocks(bits.to_bytes().min(last_score)),
            );
        }
        Outlook { tightest: least.reduce_min().into() as u32, score: Self::small_sum(score) }
    }
}

pub(super) type Narrow<S> = [u16x16<S>; 1];
pub(super) type Middling<S> = [u32x16<S>; 2];
pub(super) type Wide<S> = [u64x8<S>; 8];

macro_rules! rest {
    ($rest:ident, $vector:ident, $words:ident, $row:ty) => {
        impl<S: Simd> Rest<S> for $rest<S> {
            type Row = $row;
            type Vector = $vector<S>;

            #[inline(always)]
            fn cut(bits: u64) -> $row {
                bits as $row
            }

            #[inline(always)]
            fn load(simd: S, rows: &[$row]) -> Self {
                let mut rest = [$vector::splat(simd, 0); _];
                let rows = rows[..Self::LANES].chunks_exact($vector::<S>::LEN);
                for (vector, rows) in rest.iter_mut().zip(rows) {
                    *vector = $vector::from_slice(simd, rows);
                }
                rest
            }

            /// One product adds the four quarters of a word, in its top quarter.
            #[inline(always)]
            fn small_sum(lanes: $vector<S>) -> u32 {
                let word = lanes.bitcast::<$words<S>>().reduce_sum();
                (word.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
            }
        }
    };
}
rest!(Narrow, u16x16, u64x4, u16);
rest!(Middling, u32x16, u64x8, u32);
rest!(Wide, u64x8, u64x8, u64);

/// A rest's promise doubles with so many points of its score.
pub(super) const POINTS_TO_DOUBLE: u32 = 16;

/// By the bits of a row, its score: the points for the square root of its open squares. The rows share their
/// columns, so the plain product of their squares would promise too much.
const SCORES: [u8; 16] = [0, 0, 0, 8, 13, 16, 19, 21, 22, 24, 25, 27, 28, 29, 30, 30];

#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// Of the rows that need a queen, take the one with the fewest bits. The second byte has how many, and
    /// the first which row it is.
    pub tightest: u32,
    /// The sum of the rows' scores.
    pub score: u32,
}
