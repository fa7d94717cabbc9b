//! Both joins on every kernel, against a count of pairs that looks only at squares.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::builder::ProbingSet;
use super::cells::Cells;
use super::probes::{Portion, Probes};
use super::table::{Arena, Table};
use super::*;
use crate::board::{Lines, Size, Square};
use crate::checkerboard::rule::half::Parity;
use crate::checkerboard::rule::lattice::Lattice;
use crate::kernel::{Kernel, Vectorised};
use crate::width::Width;
use crate::work::unstoppable;

/// By set, probing cell and sliced cell.
type Tables = Vec<Vec<Vec<u64>>>;

/// By column set, the placements as squares of the board.
type Placements = BTreeMap<Lines, Vec<Vec<Square>>>;

struct Case<'a> {
    probes: &'a Probes,
    sets: usize,
    height: usize,
    cells: &'a Cells,
}

impl Vectorised for Case<'_> {
    type Output = Tables;

    fn run<S: Width>(self, simd: S) -> Tables {
        let Self { probes, sets, height, cells } = self;
        let lanes = S::LANES;
        let arena = &mut Arena::default();
        let [mut tables] = arena.tables(simd, [[sets, height * cells.len().div_ceil(lanes)]]);
        tables.iter_mut().for_each(|table| (0..777).for_each(|_| table.adder(0).increment(0)));
        let mut slices: Vec<_> = tables.iter_mut().map(Some).collect();
        unstoppable(|on_progress| {
            Joiner::new(simd).fill(probes, cells, height, &mut slices, on_progress)
        });
        let row = |table: &Table<S>, row: usize| {
            (0..cells.len())
                .map(|cell| table.entry(cell / lanes * height + row, cell % lanes) as u64)
                .collect()
        };
        tables.iter().map(|table| (0..height).map(|at| row(table, at)).collect()).collect()
    }
}

fn placements(open: &[Lines], [row_parity, column_parity]: [Parity; 2], rows: Lines) -> Placements {
    let mut all = vec![Vec::<Square>::new()];
    for row in rows.iter().map(|row| row_parity.line(row)) {
        let squares = open[row]
            .iter()
            .filter(|&at| Parity::of(at) == column_parity)
            .map(|at| Square::at(row, at));
        let extend = |queens: &Vec<Square>| {
            let safe =
                squares.clone().filter(|square| !queens.iter().any(|queen| queen.attacks(*square)));
            safe.map(|square| [&queens[..], &[square]].concat()).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(extend).collect();
    }
    let mut by_columns = Placements::new();
    for queens in all {
        by_columns
            .entry(queens.iter().map(|queen| usize::from(queen.column / 2)).collect())
            .or_default()
            .push(queens);
    }
    by_columns
}

fn pairs_that_fit(xs: &[Vec<Square>], ys: &[Vec<Square>]) -> u64 {
    let fit = |x: &[Square], y: &[Square]| !x.iter().any(|a| y.iter().any(|b| a.attacks(*b)));
    xs.iter().map(|x| ys.iter().filter(|y| fit(x, y)).count() as u64).sum()
}

/// Joins random row sets on a board with `open_in_row` random squares of each lattice left open in
/// each row, every sliced placement taken `copies` times. Returns the true tables.
fn compare(
    n: usize,
    probing: [Parity; 2],
    queens: [usize; 2],
    open_in_row: usize,
    copies: u64,
    rng: &mut Rng,
) -> Tables {
    let (size, sliced) = (Size::new(n).unwrap(), probing.map(|parity| !parity));
    let mut pick = |parity: Parity, count| {
        let mut lines: Vec<_> = (0..parity.lines(size)).collect();
        rng.shuffle(&mut lines);
        lines.into_iter().take(count).collect::<Lines>()
    };
    let mut open_row = || {
        Parity::BOTH
            .into_iter()
            .flat_map(|parity| pick(parity, open_in_row).iter().map(move |at| parity.line(at)))
            .collect()
    };
    let open: Vec<Lines> = (0..n).map(|_| open_row()).collect();
    let sets: Vec<_> = (0..3)
        .map(|number| ProbingSet {
            number,
            rows: pick(probing[0], queens[0]),
            cells: u16::MAX.into(),
        })
        .collect();
    let sliced_rows = pick(sliced[0], queens[1]);

    let xs: Vec<_> = sets.iter().map(|set| placements(&open, probing, set.rows)).collect();
    let ys = placements(&open, sliced, sliced_rows);
    // Enough cells for several tiles of the widest kernel, from one end of the order to the other.
    let some =
        |all: &Placements| all.keys().copied().step_by(all.len() / 150 + 1).collect::<Vec<_>>();
    let mut x_sets: Vec<_> = xs.iter().flat_map(some).collect();
    x_sets.sort_unstable();
    x_sets.dedup();
    let y_sets = some(&ys);
    let row = |xs: &Placements, set| {
        let xs = xs.get(set).map_or(&[][..], Vec::as_slice);
        y_sets.iter().map(|set| copies * pairs_that_fit(xs, &ys[set])).collect()
    };
    let expected: Tables =
        xs.iter().map(|xs| x_sets.iter().map(|set| row(xs, set)).collect()).collect();

    let lattice = |[rows, columns]: [Parity; 2]| Lattice::new(size, &open, rows, columns);
    let mut cells = Cells::default();
    cells.list(&lattice(sliced), sliced_rows, y_sets.iter().copied());
    cells.repeat(copies as usize);
    for join in [Join::Dense, Join::Sparse] {
        let probes = unstoppable(|on_progress| {
            Probes::new(
                &lattice(probing),
                sets.clone(),
                &x_sets,
                join,
                false,
                Portion::WHOLE,
                on_progress,
            )
        });
        for kernel in Kernel::tested() {
            let case =
                Case { probes: &probes, sets: sets.len(), height: x_sets.len(), cells: &cells };
            assert!(
                kernel.run(case) == expected,
                "{join:?} on {kernel}: N = {n}, {probing:?}, {queens:?}"
            );
        }
    }
    expected
}

fn lattices() -> impl Iterator<Item = [Parity; 2]> {
    Parity::BOTH.into_iter().flat_map(|rows| Parity::BOTH.map(|columns| [rows, columns]))
}

fn total(tables: &Tables) -> u64 {
    tables.iter().flatten().flatten().sum()
}

#[test]
fn open_boards_with_every_length_of_suffix() {
    let rng = &mut Rng::with_seed(1);
    for (n, probing) in
        [15, 16].into_iter().flat_map(|n| lattices().map(move |probing| (n, probing)))
    {
        for queens in [[0, 3], [1, 4], [2, 0], [3, 3], [4, 4], [5, 3], [6, 1]] {
            assert!(total(&compare(n, probing, queens, n, 1, rng)) > 0);
        }
    }
}

#[test]
fn samples_of_the_largest_boards() {
    let rng = &mut Rng::with_seed(2);
    for (n, probing) in
        [28, 31, 32].into_iter().flat_map(|n| lattices().map(move |probing| (n, probing)))
    {
        // Deep prefixes on few squares, and then as many pairs as a stream can have.
        let found = [([8, 5], 5), ([7, 7], 5), ([4, 2], n)]
            .map(|(queens, open)| total(&compare(n, probing, queens, open, 1, rng)));
        assert!(found.iter().all(|&pairs| pairs > 0), "N = {n}: {found:?}");
    }
}

#[test]
fn cells_long_enough_to_wrap_a_spilled_entry_carry() {
    let expected = compare(16, [Parity::Even; 2], [4, 2], 16, 7_000, &mut Rng::with_seed(3));
    let counts = || expected.iter().flatten().flatten();
    assert!(
        counts().any(|&count| count > 1 << 16)
            && counts().any(|count| (1 << 15..1 << 16).contains(count))
    );
}

/// Each sliced cell is a single queen, copied until it fills its lanes. A group whose probes all fit her
/// then has the highest counts that a lane can have.
#[test]
fn whole_groups_on_full_lanes_do_not_wrap() {
    for copies in [40, 64, 128, 255, 256] {
        let expected = compare(24, [Parity::Even; 2], [4, 1], 24, copies, &mut Rng::with_seed(4));
        let most = expected.iter().flatten().flatten().max().unwrap();
        assert!(*most >= stream::MAX_GROUP as u64 * copies);
    }
}
