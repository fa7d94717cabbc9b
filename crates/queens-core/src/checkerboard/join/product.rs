//! The weighted dot product of a major and a minor table.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::table::{Entry, MAX_LANES, Table, lanes};
use crate::checkerboard::rule::layer::Colour;
use crate::checkerboard::rule::symmetry::WeightFactors;

/// Rows or columns of a tile that weigh the same.
pub(crate) type Run = (WeightFactors, Range<usize>);

/// The weighted dot product of the tiles that start at `first_row`. `recount(colour, row, column)`
/// gives the true value of a saturated entry of the tile of that colour.
#[inline(always)]
pub(crate) fn multiply<S: Simd>(
    simd: S,
    tables: [&Table<S>; 2],
    minor: Colour,
    first_row: usize,
    [rows, columns]: [&[Run]; 2],
    weight: impl Fn(WeightFactors, WeightFactors) -> u32,
    recount: impl Fn(Colour, usize, usize) -> u64,
) -> u128 {
    let exact =
        |colour: Colour, row, column: usize| match tables[colour].row(first_row + row)[column] {
            Entry::MAX => u128::from(recount(colour, row, column)),
            count => u128::from(count),
        };
    let mut total = 0;
    for (row_factors, rows) in rows {
        let sums = column_sums(simd, tables, first_row + rows.start..first_row + rows.end);
        for (column_factors, columns) in columns {
            let sum: u128 = match &sums {
                Some(sums) => sums[columns.clone()].iter().sum::<u64>().into(),
                None => (rows.clone().flat_map(|row| columns.clone().map(move |at| (row, at))))
                    .map(|(row, column)| {
                        exact(Colour::Major, row, column) * exact(minor, row, column)
                    })
                    .sum(),
            };
            total += sum * u128::from(weight(*row_factors, *column_factors));
        }
    }
    total
}

/// For each column the sum of the products, unless an entry is saturated.
///
/// A tile has fewer than 2^14 rows. So the products of bytes, each below 2^14, fit 32 bits in a
/// column, and all products, each below 2^32, fit 64 bits together.
#[inline(always)]
fn column_sums<S: Simd>(
    simd: S,
    [first, second]: [&Table<S>; 2],
    rows: Range<usize>,
) -> Option<[u64; MAX_LANES]> {
    // Each takes the columns that leave one remainder when divided by 4.
    let mut narrow = [S::u32s::splat(simd, 0); 4];
    let (mut sums, mut highest) = ([0; MAX_LANES], 0);
    for row in rows {
        if let (Some(a), Some(b)) = (first.narrow_row(row), second.narrow_row(row)) {
            let (a, b) = (S::u16s::from_bytes(a), S::u16s::from_bytes(b));
            let even: S::u32s = ((a & 0xff) * (b & 0xff)).bitcast();
            let odd: S::u32s = ((a >> 8) * (b >> 8)).bitcast();
            narrow[0] += even & 0xffff;
            narrow[1] += odd & 0xffff;
            narrow[2] += even >> 16;
            narrow[3] += odd >> 16;
        } else {
            let (a, b) = (first.row(row), second.row(row));
            for column in 0..lanes::<S>() {
                sums[column] += u64::from(a[column]) * u64::from(b[column]);
                highest = highest.max(a[column].max(b[column]));
            }
        }
    }
    for (column, sum) in sums[..lanes::<S>()].iter_mut().enumerate() {
        *sum += u64::from(narrow[column % 4][column / 4]);
    }
    (highest < Entry::MAX).then_some(sums)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use fearless_simd::Fallback;

    use super::*;
    use crate::board::Size;
    use crate::checkerboard::join::table::Arena;
    use crate::checkerboard::rule::half::Parity;
    use crate::checkerboard::rule::symmetry::Symmetry;
    use crate::kernel::{Kernel, Vectorised};

    fn any_factors() -> WeightFactors {
        Symmetry::Even
            .first_factors(Parity::Even.sets(Size::new(32).unwrap(), 8).next().unwrap().shape())
    }

    /// Two random tiles, in which neither, either or both of two rows have spilled.
    struct MixedRows;

    impl Vectorised for MixedRows {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            let (mut rng, arena, width) = (Rng::with_seed(1), &mut Arena::default(), lanes::<S>());
            let mut tables = arena.tables(simd, 2, 4);
            let counts = [[128, 128, 900, 900], [128, 900, 128, 900]].map(|limits| {
                limits.map(|limit| (0..width).map(|_| rng.usize(..limit)).collect::<Vec<_>>())
            });
            for (table, counts) in tables.iter_mut().zip(&counts) {
                table.clear();
                for (entry, count) in counts.concat().into_iter().enumerate() {
                    table.increment(std::iter::repeat_n(entry, count));
                }
            }
            let ([a, b], tables) = (&counts, [&tables[0], &tables[1]]);
            for at in 0..width {
                let runs = [&[(any_factors(), 0..4)][..], &[(any_factors(), at..at + 1)]];
                let product = multiply(simd, tables, Colour::Major, 0, runs, |_, _| 1, |_, _, _| 0);
                assert_eq!(product, a.iter().zip(b).map(|(a, b)| (a[at] * b[at]) as u128).sum());
            }
        }
    }

    #[test]
    fn spilled_and_narrow_rows_add_up_in_every_column() {
        Kernel::available().into_iter().for_each(|kernel| kernel.run(MixedRows));
    }

    #[test]
    fn the_largest_tile_does_not_wrap() {
        let (factors, height, width) = (any_factors(), 12_870, lanes::<Fallback>());
        let product = |count: Entry, recounted: u64| {
            let (simd, arena) = (Fallback::new(), &mut Arena::default());
            let table = &mut arena.tables(simd, 1, height)[0];
            table.fill(count);
            let runs = [&[(factors, 0..height)][..], &[(factors, 0..width)]];
            multiply(simd, [table, table], Colour::Major, 0, runs, |_, _| 48, |_, _, _| recounted)
        };
        let weighted_entries = 48 * (height * width) as u128;
        assert_eq!(product(127, 0), weighted_entries * 127 * 127);
        assert_eq!(product(65_534, 0), weighted_entries * 65_534 * 65_534);
        assert_eq!(product(Entry::MAX, 1 << 40), weighted_entries << 80);
    }
}
