//! The weighted dot product of a major and a minor table.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::table::{MAX_LANES, Table};
use crate::checkerboard::rule::symmetry::WeightFactors;
use crate::width::Width;

/// Probing sets or lanes that weigh the same.
pub(crate) struct Alike {
    pub places: Range<usize>,
    factors: WeightFactors,
    /// Whether only the first of each two lanes counts.
    is_single: bool,
}

impl Alike {
    /// From the factors of each place, and whether it is single. They end at the first that is not counted.
    pub fn all(places: impl Iterator<Item = (Option<WeightFactors>, bool)>) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        let counted = places.map_while(|(factors, is_single)| Some((factors?, is_single)));
        for (at, (factors, is_single)) in counted.enumerate() {
            match runs.last_mut() {
                Some(run) if (run.factors, run.is_single) == (factors, is_single) => {
                    run.places.end += 1
                }
                _ => runs.push(Self { places: at..at + 1, factors, is_single }),
            }
        }
        runs
    }

    fn counted(&self) -> impl Iterator<Item = usize> {
        self.places.clone().step_by(1 + usize::from(self.is_single))
    }
}

/// One tile of a table.
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a, S> {
    pub table: &'a Table<'a, S>,
    pub first_row: usize,
    /// By probing set, its row within the tile and that of its image.
    pub rows: &'a [[u16; 2]],
}

/// The weighted dot product of two tiles. If they are `FOLDED`, an entry is its own count plus that of
/// the image, in the other lane of its two.
#[inline(always)]
pub(crate) fn multiply<S: Width, const FOLDED: bool>(
    simd: S,
    tiles: [Tile<S>; 2],
    [sets, lanes]: [&[Alike]; 2],
    weight: impl Fn(WeightFactors, WeightFactors) -> u32,
) -> u128 {
    let exact = |set: usize, lane: usize| {
        let entries = tiles.iter().map(|&Tile { table, first_row, rows }| {
            let half =
                |half: usize| table.entry(first_row + usize::from(rows[set][half]), lane ^ half);
            (0..=usize::from(FOLDED)).map(half).sum::<u128>()
        });
        entries.product::<u128>()
    };
    let mut total = 0;
    for sets in sets {
        let sums = lane_sums::<S, FOLDED>(simd, tiles, sets.places.clone());
        for lanes in lanes {
            let sum: u128 = match &sums {
                Some(sums) => lanes.counted().map(|lane| sums[lane]).sum::<u64>().into(),
                None => sets
                    .counted()
                    .flat_map(|set| lanes.counted().map(move |at| exact(set, at)))
                    .sum(),
            };
            total += sum * u128::from(weight(sets.factors, lanes.factors));
        }
    }
    total
}

/// For each lane the sum of the products, unless a table has carried.
///
/// A tile has fewer than 2^14 probing sets. Entries that have not spilled are below 2^8, so a lane's
/// products fit 32 bits. The others are below 2^18, so all products fit 64 bits together.
#[inline(always)]
fn lane_sums<S: Width, const FOLDED: bool>(
    simd: S,
    tiles: [Tile<S>; 2],
    sets: Range<usize>,
) -> Option<[u64; MAX_LANES]> {
    let [first, second] = tiles;
    if first.table.has_carried() || second.table.has_carried() {
        return None;
    }
    let rows = first.rows[sets.clone()].iter().zip(&second.rows[sets]);
    let mut sums = [0; MAX_LANES];
    if first.table.has_spilled() || second.table.has_spilled() {
        let has_spilled = |&(&a, &b): &(_, _)| first.has_spilled(a) || second.has_spilled(b);
        for (&a, &b) in rows.clone().filter(has_spilled) {
            // All that the loop over the bytes leaves out.
            let ([a, a_bytes], [b, b_bytes]) =
                (first.entries::<FOLDED>(a), second.entries::<FOLDED>(b));
            for lane in 0..S::LANES {
                let product =
                    |a: [u32; _], b: [u32; MAX_LANES]| u64::from(a[lane]) * u64::from(b[lane]);
                sums[lane] += product(a, b) - product(a_bytes, b_bytes);
            }
        }
    }
    // Each takes the lanes that leave one remainder when divided by 4.
    let [mut zero, mut one, mut two, mut three] = [S::Ints::splat(simd, 0); 4];
    for (&a, &b) in rows {
        let (a, b) = (first.bytes::<FOLDED>(simd, a), second.bytes::<FOLDED>(simd, b));
        let (even, odd): (S::Ints, S::Ints) = ((a[0] * b[0]).bitcast(), (a[1] * b[1]).bitcast());
        zero += even & 0xffff;
        one += odd & 0xffff;
        two += even >> 16;
        three += odd >> 16;
    }
    for (at, sums) in sums[..S::LANES].as_chunks_mut::<4>().0.iter_mut().enumerate() {
        for (sum, narrow) in sums.iter_mut().zip([zero, one, two, three]) {
            *sum += u64::from(narrow[at]);
        }
    }
    Some(sums)
}

impl<S: Width> Tile<'_, S> {
    #[inline(always)]
    fn has_spilled(self, rows: [u16; 2]) -> bool {
        rows.iter().any(|&row| self.table.spilled(self.first_row + usize::from(row)).is_some())
    }

    /// What the bytes bring to the entries of a probing set: in the even lanes, and in the odd ones.
    #[inline(always)]
    fn bytes<const FOLDED: bool>(self, simd: S, [own, image]: [u16; 2]) -> [S::Shorts; 2] {
        let [own, image] =
            [own, image].map(|row| self.table.bytes(self.first_row + usize::from(row)));
        let own = S::Shorts::from_bytes(S::Bytes::from_slice(simd, own));
        let image = S::Shorts::from_bytes(if FOLDED {
            S::Bytes::from_slice(simd, image)
        } else {
            S::Bytes::splat(simd, 0)
        });
        [(own & 0xff) + (image >> 8), (own >> 8) + (image & 0xff)]
    }

    /// The entries of a probing set, and what the bytes bring to them.
    #[inline(always)]
    fn entries<const FOLDED: bool>(self, rows: [u16; 2]) -> [[u32; MAX_LANES]; 2] {
        let (mut spills, mut bytes) = ([0; MAX_LANES], [0; MAX_LANES]);
        for half in 0..=usize::from(FOLDED) {
            let row = self.first_row + usize::from(rows[half]);
            let own = self.table.bytes(row);
            (0..S::LANES).for_each(|lane| bytes[lane] += u32::from(own[lane ^ half]));
            if let Some(own) = self.table.spilled(row) {
                (0..S::LANES).for_each(|lane| spills[lane] += u32::from(own[lane ^ half]));
            }
        }
        (0..S::LANES).for_each(|lane| spills[lane] += bytes[lane]);
        [spills, bytes]
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::board::Size;
    use crate::checkerboard::join::table::Arena;
    use crate::checkerboard::rule::half::Parity;
    use crate::checkerboard::rule::symmetry::Symmetry;
    use crate::kernel::{Kernel, Vectorised};

    /// Two tiles with an entry in each of `ranges` in turn, and so many probing sets on their rows.
    struct Tiles<'a> {
        ranges: [&'a [Range<usize>]; 2],
        sets: usize,
    }

    impl Vectorised for Tiles<'_> {
        type Output = ();

        fn run<S: Width>(self, simd: S) {
            let (mut rng, arena, width) = (Rng::with_seed(1), &mut Arena::default(), S::LANES);
            let height = self.ranges[0].len();
            let [mut tables] = arena.tables(simd, [[2, height]]);
            let counts = self.ranges.map(|ranges| {
                let entries = ranges.iter().flat_map(|range| std::iter::repeat_n(range, width));
                entries.map(|range| rng.usize(range.clone())).collect::<Vec<_>>()
            });
            for (table, counts) in tables.iter_mut().zip(&counts) {
                table.clear();
                for (entry, &count) in counts.iter().enumerate() {
                    (0..count).for_each(|_| table.adder(0).increment(entry));
                }
            }
            let rows: &[_] = &Vec::from_iter(
                (0..self.sets).map(|at| [at, at / 2].map(|row| (row % height) as u16)),
            );
            let tiles = [0, 1].map(|at| Tile { table: &tables[at], first_row: 0, rows });
            let shape = Parity::Even.sets(Size::new(8).unwrap(), 2).next().unwrap().shape();
            let run = |places| {
                [Alike { places, factors: Symmetry::Even.first_factors(shape), is_single: false }]
            };
            // A tall tile is tried in one even and one odd lane.
            for lane in (0..width).take(if self.sets > 100 { 2 } else { width }) {
                let expected = [0, 1].map(|images| {
                    let product = |&[own, image]: &[u16; 2]| {
                        let entry = |table: &Vec<usize>| {
                            table[usize::from(own) * width + lane]
                                + images * table[usize::from(image) * width + (lane ^ 1)]
                        };
                        entry(&counts[0]) as u128 * entry(&counts[1]) as u128
                    };
                    48 * rows.iter().map(product).sum::<u128>()
                });
                let runs = [&run(0..self.sets)[..], &run(lane..lane + 1)];
                let flat = multiply::<S, false>(simd, tiles, runs, |_, _| 48);
                assert_eq!([flat, multiply::<S, true>(simd, tiles, runs, |_, _| 48)], expected);
            }
        }
    }

    #[test]
    fn narrow_spilled_and_carried_rows_add_up_in_every_lane() {
        for kernel in Kernel::tested() {
            for high in [128, 900, 200_000] {
                let ranges =
                    [&[0..128, 0..128, 0..high, 0..high][..], &[0..128, 0..high, 0..128, 0..high]];
                kernel.run(Tiles { ranges, sets: 8 });
            }
        }
    }

    #[test]
    fn the_largest_tile_does_not_wrap() {
        for highest in [127..128, 65_535..65_536] {
            Kernel::best().run(Tiles { ranges: [std::slice::from_ref(&highest); 2], sets: 12_870 });
        }
    }
}
