//! The parts that only large boards need, on boards whose solutions are known.

use std::collections::BTreeMap;

use super::{Board, Survey};
use crate::board::{Puzzle, Size, Square};
use crate::kernel::Kernel;

/// Tight on its left side, with a given queen.
fn puzzle() -> Puzzle {
    let mut puzzle = Puzzle::from(Size::new(12).unwrap());
    puzzle.give(Square { row: 4, column: 7 });
    for at in (0..36).filter(|at| at * 5 % 7 < 3) {
        puzzle.block(Square { row: at / 3, column: at % 3 });
    }
    puzzle
}

fn plain(n: usize) -> Survey {
    Survey::new(&Board::plain(n).unwrap())
}

#[test]
fn any_tail_and_any_width_give_the_true_mean() {
    let tight = || Survey::new(&puzzle().into());
    let solutions = crate::count(puzzle());
    for (survey, solutions) in [
        (plain(8).with_tail(0, 1), 92),
        (plain(8).with_tail(3, 4), 92),
        (plain(8).with_tail(8, 12), 92),
        (plain(14).with_tail(2, 100), 365_596),
        (plain(18).with_tail(17, 16), 666_090_624),
        (tight().with_tail(1, 100), solutions),
        (tight().with_tail(9, 16), solutions),
    ] {
        let found = survey.walker(Kernel::best()).samples(1, 0..60_000).approximation().unwrap();
        assert!(found.relative_error < 0.01, "{found:?}");
        assert!(found.deviation(solutions).abs() < 3.5, "{found:?} for {solutions}");
    }
}

#[test]
fn ranges_hold_the_92_even_if_they_are_left_to_chance() {
    for samples in [40, 400] {
        let survey = plain(8).with_tail(2, 4);
        let mut walker = survey.walker(Kernel::best());
        let holds = |&seed: &u64| {
            let found = walker.samples(seed, 0..samples).approximation();
            found.is_ok_and(|found| (found.low.to_f64()..=found.high.to_f64()).contains(&92.0))
        };
        assert!((0..200).filter(holds).count() >= 180);
    }
}

#[test]
fn the_three_kinds_of_rest_agree_and_all_kernels_give_the_same_bits() {
    let on = |survey: &Survey, kernel, samples| survey.walker(kernel).samples(5, 0..samples);
    let surveys =
        [(15, 64), (31, 64), (40, 64)].map(|(rows, width)| plain(48).with_tail(rows, width));
    let found =
        surveys.each_ref().map(|survey| on(survey, Kernel::best(), 3000).approximation().unwrap());
    for [one, other] in found.array_windows() {
        let apart = (one.solutions.to_f64() / other.solutions.to_f64()).ln();
        assert!(apart.abs() < 3.5 * one.relative_error.hypot(other.relative_error), "{found:?}");
        assert!(other.relative_error < 0.05);
    }
    for survey in &surveys {
        for kernel in Kernel::tested() {
            assert_eq!(on(survey, kernel, 20), on(survey, Kernel::best(), 20), "{kernel}");
        }
    }
}

#[test]
fn solutions_from_walks_are_about_uniform() {
    for (board, rows) in [(Puzzle::from(Size::new(8).unwrap()), 3), (puzzle(), 6)] {
        let all = crate::Solutions::new(&board);
        let columns =
            |solution: crate::Solution| solution.columns().iter().map(|&at| at.into()).collect();
        let mut seen: BTreeMap<Vec<usize>, f64> =
            all.map(|solution| (columns(solution), 0.0)).collect();
        let survey = Survey::new(&board.into()).with_tail(rows, 8);
        let mut walker = survey.walker(Kernel::best());
        for seed in 0..40 * seen.len() as u64 {
            let samples = walker.samples(seed, 0..30);
            *seen.get_mut(&walker.solution(seed, &samples).unwrap()).expect("it is a solution") +=
                1.0;
        }
        // Chi-squared has this mean, and twice that as its variance.
        let freedom = seen.len() as f64 - 1.0;
        let chi_squared: f64 = seen.values().map(|times| (times - 40.0).powi(2) / 40.0).sum();
        assert!(
            chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(),
            "{chi_squared} for {freedom}"
        );
    }
}
