//! The error bar is the product, so it is held against known counts over many seeds.

use std::collections::BTreeMap;

use queens_core::approximate::{Approximation, Board, Survey, TooFew};
use queens_core::{Kernel, Puzzle, Queen, Square, check, count};

use crate::{published, size};

/// A puzzle in which each square that `may_block` names is blocked with a chance.
fn blocked(n: usize, chance: f64, may_block: impl Fn(Square) -> bool) -> Puzzle {
    let mut rng = fastrand::Rng::with_seed(n as u64);
    let mut puzzle = Puzzle::from(size(n));
    for (row, column) in (0..n as u8).flat_map(|row| (0..n as u8).map(move |column| (row, column)))
    {
        let square = Square { row, column };
        if rng.f64() < chance && may_block(square) {
            puzzle.block(square);
        }
    }
    puzzle
}

fn runs(board: impl Into<Board>, seeds: u64, samples: u64) -> Vec<Result<Approximation, TooFew>> {
    let survey = Survey::new(&board.into());
    let mut walker = survey.walker(Kernel::best());
    (0..seeds).map(|seed| walker.samples(seed, 0..samples).approximation()).collect()
}

/// A run that gives no range counts as a miss.
#[track_caller]
fn assert_covered(board: impl Into<Board>, solutions: u128, samples: u64) {
    let holds = |found: &&Approximation| (found.low..=found.high).contains(&solutions.into());
    let runs = runs(board, 200, samples);
    assert!(runs.iter().flatten().all(|found| found.exact.is_none()), "it is too easy");
    let held = runs.iter().flatten().filter(holds).count();
    assert!(held >= 180, "{held} of 200 ranges from {samples} samples hold {solutions}");
}

/// The spread of the logarithms between seeds, over the error that they claim.
fn spread_over_claim(n: usize, seeds: u64, samples: u64) -> f64 {
    let runs: Vec<_> =
        runs(Board::plain(n).unwrap(), seeds, samples).into_iter().map(Result::unwrap).collect();
    let logs: Vec<_> = runs.iter().map(|found| found.solutions.log10() * 10f64.ln()).collect();
    let mean = logs.iter().sum::<f64>() / seeds as f64;
    let spread = logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (seeds - 1) as f64;
    let claim = runs.iter().map(|found| found.relative_error.powi(2)).sum::<f64>() / seeds as f64;
    (spread / claim).sqrt()
}

#[test]
fn ranges_hold_the_published_counts_in_the_shortest_runs_and_in_longer_ones() {
    for (n, samples) in [(13, 30), (20, 30), (20, 300), (29, 30), (29, 300)] {
        assert_covered(size(n), published(n), samples);
    }
}

#[test]
fn ranges_hold_the_counts_of_open_puzzles() {
    let open = blocked(17, 0.1, |_| true);
    assert_covered(open.clone(), count(open), 30);

    // These given queens leave few enough solutions to count.
    let mut given = Puzzle::from(size(36));
    for (row, column) in queens_core::construct(36).unwrap().enumerate().skip(8).take(17) {
        given.give(Square { row: row as u8, column: column as u8 });
    }
    assert_covered(given.clone(), count(given), 30);
}

#[test]
fn ranges_hold_the_counts_of_tight_puzzles() {
    let one_colour = blocked(22, 0.85, |square| (square.row + square.column) % 2 == 1);
    for puzzle in [blocked(30, 0.7, |_| true), one_colour] {
        assert_covered(puzzle.clone(), count(puzzle), 50);
    }
}

#[test]
fn the_spread_between_seeds_is_the_claimed_error() {
    // The spread of so many seeds is itself uncertain, by 5% and by 16%.
    let ratios = [spread_over_claim(100, 200, 50), spread_over_claim(1000, 20, 32)];
    assert!((0.85..1.15).contains(&ratios[0]) && (0.55..1.45).contains(&ratios[1]), "{ratios:?}");
}

#[test]
#[ignore = "takes minutes"]
fn the_spread_between_many_seeds_is_the_claimed_error_on_the_largest_board() {
    let ratio = spread_over_claim(1000, 200, 100);
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
}

#[test]
fn small_boards_come_out_exactly() {
    for n in 0..=12 {
        let found = runs(size(n), 1, 1)[0].unwrap();
        assert_eq!(
            (found.exact, found.to_string()),
            (Some(published(n) as u64), published(n).to_string())
        );
    }
}

#[test]
fn a_count_is_0_only_if_that_is_proved() {
    let mut sampled_in_vain = 0;
    for (n, chance) in
        [(12, 0.55), (16, 0.7), (24, 0.75), (30, 0.78), (40, 0.815), (44, 0.83), (64, 0.95)]
    {
        let puzzle = blocked(n, chance, |_| true);
        let solutions = count(puzzle.clone());
        match runs(puzzle, 1, 30)[0] {
            Ok(found) => {
                assert!(found.deviation(solutions).abs() < 5.0, "{found:?} for {solutions}")
            }
            Err(_) => sampled_in_vain += 1,
        }
    }
    assert!((1..=3).contains(&sampled_in_vain), "{sampled_in_vain}");
}

#[test]
fn drawn_boards_are_solutions_of_their_puzzles() {
    let tight_columns = blocked(40, 0.8, |square| square.column < 16);
    let boards = [1, 4, 16, 65, 101, 300].map(|n| Board::plain(n).unwrap());
    for board in boards.into_iter().chain([tight_columns.into(), blocked(64, 0.7, |_| true).into()])
    {
        let survey = Survey::new(&board);
        let mut walker = survey.walker(Kernel::best());
        let samples = walker.samples(3, 0..30);
        let columns = walker.solution(3, &samples).unwrap();
        assert_eq!(columns.len(), board.side());
        let queens = columns.iter().enumerate().map(|(row, &column)| Queen { row, column });
        assert_eq!(check(board.side(), queens), Ok(()));
        let mut blocked = board.puzzle().into_iter().flat_map(Puzzle::blocked);
        assert!(blocked.all(|at| columns[usize::from(at.row)] != usize::from(at.column)));
    }
}

#[test]
fn the_92_are_drawn_equally_often() {
    let survey = Survey::new(&size(8).into());
    let mut walker = survey.walker(Kernel::best());
    let mut seen = BTreeMap::<_, f64>::new();
    for seed in 0..92_000 {
        let samples = walker.samples(seed, 0..1);
        *seen.entry(walker.solution(seed, &samples).unwrap()).or_default() += 1.0;
    }
    // A fair draw stays below 138 in 999 of 1,000 trials.
    let chi_squared: f64 = seen.values().map(|times| (times - 1000.0).powi(2) / 1000.0).sum();
    assert!(seen.len() == 92 && chi_squared < 138.0, "{chi_squared}");
}
