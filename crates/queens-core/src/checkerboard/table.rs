//! The tables that the joins fill, and the weighted dot product of a dark and a light one.
//!
//! A table has a row for each probing cell and a column for each sliced cell. It is stored in
//! tiles, each as wide as a vector has bytes, so that a row of a tile is contiguous.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::symmetry::Standing;

/// The pairs of placements that fit, for two cells. Every addition saturates, so `Count::MAX`
/// means "this many or more", and such an entry is counted again in 64 bits before it is used.
pub(super) type Count = u16;

/// The most columns that a tile has, on any kernel.
pub(super) const MAX_LANES: usize = 64;

/// The columns of a tile.
pub(super) const fn lanes<S: Simd>() -> usize {
    S::u8s::LEN
}

/// Memory for tables, kept from unit to unit so that the system need not map it afresh.
#[derive(Debug, Default)]
pub(crate) struct Arena(Vec<Count>);

impl Arena {
    /// `len` entries of any value, starting on a cache line.
    pub(super) fn entries(&mut self, len: usize) -> &mut [Count] {
        if self.0.len() < len + MAX_LANES {
            *self = Self::default();
            // Not zeros, which the system would map only when a join, perhaps a timed one, writes them.
            self.0 = vec![1; len + MAX_LANES];
        }
        let start = self.0.as_ptr().align_offset(64).min(MAX_LANES);
        &mut self.0[start..][..len]
    }
}

/// Rows or columns of a tile that weigh the same.
pub(super) type Run = (Standing, Range<usize>);

/// The weighted dot product of two tiles. `recount(table, row, column)` gives
/// the true value of a saturated entry of `tiles[table]`.
#[inline(always)]
pub(super) fn multiply<S: Simd>(
    simd: S,
    [first, second]: [&[Count]; 2],
    [rows, columns]: [&[Run]; 2],
    weight: impl Fn(Standing, Standing) -> u32,
    recount: impl Fn(usize, usize, usize) -> u64,
) -> u128 {
    let lanes = lanes::<S>();
    let mut total = 0;
    for (row_standing, rows) in rows {
        let entries = rows.start * lanes..rows.end * lanes;
        let (first, second) = (&first[entries.clone()], &second[entries]);
        let (sums, saturated) = column_sums(simd, first, second);
        for (column_standing, columns) in columns {
            let sum: u128 = if saturated {
                let exact = |table: usize, row: usize, column: usize| match [first, second][table]
                    [row * lanes + column]
                {
                    Count::MAX => u128::from(recount(table, rows.start + row, column)),
                    count => u128::from(count),
                };
                let entries =
                    (0..rows.len()).flat_map(|row| columns.clone().map(move |at| (row, at)));
                entries.map(|(row, column)| exact(0, row, column) * exact(1, row, column)).sum()
            } else {
                sums[columns.clone()].iter().sum::<u64>().into()
            };
            total += sum * u128::from(weight(*row_standing, *column_standing));
        }
    }
    total
}

/// For each column the sum of the products, and whether any entry is saturated. A tile has fewer
/// than 2^20 entries and a product is below 2^32, so all of them together fit 64 bits.
#[inline(always)]
fn column_sums<S: Simd>(simd: S, first: &[Count], second: &[Count]) -> ([u64; MAX_LANES], bool) {
    let (lanes, half) = (lanes::<S>(), S::u16s::LEN);
    let mut sums = [S::u64s::splat(simd, 0); 8];
    let mut highest = S::u16s::splat(simd, 0);
    for (first, second) in first.chunks_exact(lanes).zip(second.chunks_exact(lanes)) {
        for (side, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let a = S::u16s::from_slice(simd, &first[side * half..][..half]);
            let b = S::u16s::from_slice(simd, &second[side * half..][..half]);
            highest = highest.max(a.max(b));
            // Sum number `part` takes the columns that leave this remainder when divided by 4.
            let (a, b): (S::u64s, S::u64s) = (a.bitcast(), b.bitcast());
            for (part, sum) in (0..).zip(sums) {
                *sum += (a >> (16 * part) & 0xffff) * (b >> (16 * part) & 0xffff);
            }
        }
    }
    let mut by_column = [0; MAX_LANES];
    for (column, sum) in by_column[..lanes].iter_mut().enumerate() {
        *sum = sums[column / half * 4 + column % 4][column % half / 4];
    }
    (by_column, highest.reduce_max() == Count::MAX)
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;
    use crate::board::Size;
    use crate::checkerboard::half::Parity;
    use crate::checkerboard::symmetry::Symmetry;

    #[test]
    fn the_largest_tile_does_not_wrap() {
        let rows = Parity::Even.sets(Size::new(32).unwrap(), 8).next().unwrap();
        let (standing, height, width) =
            (Symmetry::Even.first_standing(rows), 12_870, lanes::<Fallback>());
        let product = |count: Count, recounted: u64| {
            let tile = vec![count; height * width];
            let runs = [&[(standing, 0..height)][..], &[(standing, 0..width)]];
            multiply(Fallback::new(), [&tile, &tile], runs, |_, _| 48, |_, _, _| recounted)
        };
        let weighted_entries = 48 * (height * width) as u128;
        assert_eq!(product(65_534, 0), weighted_entries * 65_534 * 65_534);
        assert_eq!(product(Count::MAX, 1 << 40), weighted_entries << 80);
    }
}
