use proptest::prelude::*;
use queens_core::plan::{Orientation, Part, RankSquare, Rule};
use queens_core::{Kernel, Method, Plan, Problem, Puzzle, Solutions, Solver, Square, Tally, solve};

use crate::{seeded, size};

/// Every solution, by trying each column of each row.
fn naive(puzzle: &Puzzle) -> Vec<Vec<u8>> {
    let n = puzzle.size().get() as u8;
    let (given, blocked): (Vec<_>, Vec<_>) = (puzzle.given().collect(), puzzle.blocked().collect());
    let mut boards = vec![Vec::new()];
    for row in 0..n {
        let allowed = |&column: &u8| {
            !blocked.contains(&Square { row, column })
                && given.iter().all(|at| at.row != row || at.column == column)
        };
        let safe = |board: &[u8], column: u8| {
            (0..)
                .zip(board)
                .all(|(above, &other)| other != column && other.abs_diff(column) != row - above)
        };
        let extend = |board: &Vec<u8>| {
            let columns = (0..n).filter(allowed).filter(|&column| safe(board, column));
            columns.map(|column| [&board[..], &[column]].concat()).collect::<Vec<_>>()
        };
        boards = boards.iter().flat_map(extend).collect();
    }
    boards
}

fn puzzles() -> impl Strategy<Value = Puzzle> {
    (1..=11u8, 0..6usize).prop_flat_map(|(n, tightness)| {
        let squares = |most| {
            prop::collection::vec(
                (0..n, 0..n).prop_map(|(row, column)| Square { row, column }),
                0..=most,
            )
        };
        (squares(2), squares(tightness * tightness * usize::from(n) / 4)).prop_map(
            move |(given, blocked)| {
                let mut puzzle = Puzzle::from(size(n.into()));
                given.into_iter().for_each(|square| puzzle.give(square));
                blocked.into_iter().for_each(|square| puzzle.block(square));
                puzzle
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn all_rules_and_orientations_agree_with_a_naive_count(puzzle in puzzles(), by_first_row: bool, kernel in prop::sample::select(Kernel::available())) {
        let all = naive(&puzzle);
        let by_column = (0..puzzle.size().get() as u8).map(|at| all.iter().filter(|board| board[0] == at).count() as u128);
        let by_column = by_first_row.then(|| by_column.collect());
        for (rule, orientation) in Rule::ALL.into_iter().flat_map(|rule| [(rule, Orientation::Usual), (rule, Orientation::Swapped)]) {
            let Ok(plan) = Plan::by_rule(Problem { by_first_row, ..puzzle.clone().into() }, rule) else { continue };
            let (mut solver, mut tally) = (Solver::new(&plan, kernel).by(orientation), Tally::new(&plan));
            for unit in plan.units() {
                prop_assert!(plan.knows(&unit.part) && unit.cost > 0.0);
                let piece = solver.spot_check(&unit.part, 1, &mut |_| Ok(())).unwrap();
                prop_assert!(piece.is_none_or(|[usual, recounted]| usual == recounted));
            }
            for bundle in plan.bundles(plan.units()) {
                let subtotals = solver.solve_bundle(bundle, &mut |_| Ok(())).unwrap();
                bundle.iter().zip(subtotals).for_each(|(unit, subtotal)| tally.add(&unit.part, subtotal));
            }
            let count = tally.count().unwrap();
            prop_assert_eq!(count.solutions, all.len() as u128, "{} {:?}", rule, orientation);
            prop_assert_eq!(&count.by_first_row, &by_column);
        }
    }

    #[test]
    fn listing_and_solving_agree_with_a_naive_search(puzzle in puzzles()) {
        let all = naive(&puzzle);
        let listed: Vec<_> = Solutions::new(&puzzle).map(|board| board.columns().to_vec()).collect();
        prop_assert_eq!(&listed, &all);
        prop_assert!(Solutions::new(&puzzle).pieces().flatten().eq(Solutions::new(&puzzle)));
        prop_assert_eq!(solve(&puzzle).map(|board| all.contains(&board.columns().to_vec())), all.first().map(|_| true));
    }
}

#[test]
fn a_tight_listing_of_many_batches_stays_in_order() {
    let mut puzzle = Puzzle::from(size(14));
    (0..5).for_each(|column| puzzle.block(Square { row: 13, column }));
    let wanted = Solutions::new(&size(14).into()).filter(|board| board.columns()[13] >= 5);
    assert!(Solutions::new(&puzzle).eq(wanted));
}

#[test]
fn a_puzzle_of_32_uses_the_last_row_and_column() {
    let columns: Vec<_> = queens_core::construct(32).unwrap().map(|column| column as u8).collect();
    let mut puzzle = Puzzle::from(size(32));
    (0..32)
        .filter(|row| row % 4 != 3)
        .for_each(|row| puzzle.give(Square { row, column: columns[usize::from(row)] }));
    let listed: Vec<_> = Solutions::new(&puzzle).collect();
    assert!(listed.iter().any(|board| board.columns() == columns));
    for method in Method::ALL {
        assert_eq!(
            Plan::new(puzzle.clone(), method).count(Kernel::best()).unwrap().solutions,
            listed.len() as u128
        );
    }
}

#[test]
fn open_puzzles_go_to_the_checkerboard_and_tight_ones_to_backtracking() {
    let blocking = |n: u8, is_blocked: fn(u8, u8) -> bool| {
        let mut puzzle = Puzzle::from(size(n.into()));
        let squares = (0..n).flat_map(|row| (0..n).map(move |column| Square { row, column }));
        squares.filter(|at| is_blocked(at.row, at.column)).for_each(|square| puzzle.block(square));
        Method::best_for(&puzzle.into())
    };
    assert_eq!(blocking(18, |row, column| row == column), Method::Checkerboard);
    assert_eq!(
        blocking(28, |row, column| (row % 9 * (column % 7) + row + 3 * column) % 6 != 0),
        Method::Backtrack
    );
}

/// A wrong obstacle would be a wrong count, so this tries many puzzles that are close to having none.
#[test]
fn no_puzzle_with_a_solution_has_an_obstacle() {
    let (mut rng, mut found) = (fastrand::Rng::with_seed(1), [0; 2]);
    for _ in 0..20_000 {
        let (n, shape, edge) = (rng.u8(1..=9), rng.u8(..4), rng.u8(..9));
        let (mut puzzle, noise) = (Puzzle::from(size(n.into())), rng.u8(..60));
        for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
            let is_in_shape =
                [false, row > column + edge, row + column < edge, (row + column) % 2 == edge % 2]
                    [usize::from(shape)];
            if rng.u8(..100) < if is_in_shape { 90 } else { noise } {
                puzzle.block(Square { row, column });
            }
        }
        let (has_obstacle, has_solution) =
            (puzzle.obstacle().is_some(), !naive(&puzzle).is_empty());
        assert!(!(has_obstacle && has_solution), "{puzzle:?}");
        found = [found[0] + usize::from(has_obstacle), found[1] + usize::from(has_solution)];
    }
    assert!(found.iter().all(|&count| count > 2000), "{found:?}");
}

/// Lines with up to 15, 31, 63 and 64 open squares take different lanes.
#[test]
fn wide_puzzles_agree_with_a_naive_search_in_lanes_of_every_width() {
    for (n, open_rows) in [(33, 0), (24, 2), (48, 2), (64, 2)] {
        let (mut rng, mut puzzle) =
            (fastrand::Rng::with_seed(n.into()), Puzzle::from(size(n.into())));
        for (row, queen) in (0..n - open_rows).zip(queens_core::construct(n.into()).unwrap()) {
            let open =
                [queen as u8, if row % 5 == 0 || n < 40 { rng.u8(..n) } else { queen as u8 }];
            (0..n)
                .filter(|column| !open.contains(column))
                .for_each(|column| puzzle.block(Square { row, column }));
        }
        let all = naive(&puzzle);
        assert!(
            !all.is_empty()
                && Solutions::new(&puzzle).map(|board| board.columns().to_vec()).eq(all.clone())
        );
        for kernel in Kernel::available() {
            assert_eq!(
                Plan::new(puzzle.clone(), Method::Backtrack).count(kernel).unwrap().solutions,
                all.len() as u128
            );
        }
    }
}

/// The parts of `other-colour-by-mask`, as `docs/checkpoints.md` defines them.
#[test]
fn a_part_by_first_row_holds_the_solutions_that_it_names() {
    let mut puzzle = Puzzle::from(size(10));
    puzzle.block(Square { row: 3, column: 4 });
    for puzzle in [size(9).into(), size(10).into(), puzzle] {
        let (n, all) = (puzzle.size().get(), naive(&puzzle));
        let name = |board: &Vec<u8>| {
            let is_other = |&row: &usize| (row + usize::from(board[row] + board[0])) % 2 == 1;
            let masks = [0, 1].map(|first| {
                (first..n).step_by(2).filter(is_other).map(|row| 1 << (row / 2)).sum::<u16>()
            });
            let rank =
                |mask: u16| (0..mask).filter(|less| less.count_ones() == mask.count_ones()).count();
            (
                Some(board[0]),
                (0..n).filter(is_other).count() as u8,
                masks.map(|mask| rank(mask) as u16),
            )
        };
        let plan = Plan::new(
            Problem { by_first_row: true, ..puzzle.clone().into() },
            Method::Checkerboard,
        );
        let (mut solver, mut found) = (Solver::new(&plan, Kernel::best()), 0);
        for unit in plan.units() {
            let Part::Ranks(whole) = unit.part else { unreachable!() };
            let column = whole.layer.first_column;
            let images = if puzzle.is_plain() && column != Some(n as u8 / 2) { 2 } else { 1 };
            for corner in (0..whole.side.pow(2)).map(|at| [at / whole.side, at % whole.side]) {
                let named =
                    all.iter().filter(|board| name(board) == (column, whole.layer.queens, corner));
                let part = Part::Ranks(RankSquare { corner, side: 1, ..whole });
                let subtotal = solver.solve(&part, &mut |_| Ok(())).unwrap();
                assert_eq!(subtotal.0, 6 * images * named.count() as u128, "{part}");
                found += subtotal.0;
            }
        }
        assert_eq!(found, 6 * all.len() as u128);
    }
}
