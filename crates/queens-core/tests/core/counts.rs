use std::io::Write;

use queens_core::{Kernel, Method, Plan, Problem, Published, Solver, Turn, Turns};

use crate::{published, size};

#[test]
fn backtracking_gives_the_published_counts_on_every_kernel() {
    for (n, kernel) in
        (0..=15).flat_map(|n| Kernel::available().into_iter().map(move |kernel| (n, kernel)))
    {
        let count = Plan::new(size(n), Method::Backtrack).count(kernel);
        assert_eq!(count.unwrap().solutions, published(n), "N = {n} on {kernel}");
    }
}

#[test]
fn the_checkerboard_gives_the_published_counts_on_every_kernel() {
    for name in Kernel::NAMES {
        let Ok(kernel) = name.parse() else {
            // Past the test harness, which shows nothing of a test that passes.
            writeln!(std::io::stderr(), "skipped: this CPU lacks the {name} kernel").unwrap();
            continue;
        };
        for n in 0..=18 {
            let count = Plan::new(size(n), Method::Checkerboard).count(kernel);
            assert_eq!(count.unwrap().solutions, published(n), "N = {n} on {kernel}");
        }
    }
}

#[test]
fn both_methods_give_the_published_counts_by_first_row() {
    // OEIS A059963.
    let rows: [&[u128]; 5] = [
        &[1],
        &[4, 8, 16, 18, 18, 16, 8, 4],
        &[28, 30, 47, 44, 54, 44, 47, 30, 28],
        &[64, 48, 65, 93, 92, 92, 93, 65, 48, 64],
        &[96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96],
    ];
    for (row, method) in rows.into_iter().flat_map(|row| Method::ALL.map(|method| (row, method))) {
        let problem = Problem { by_first_row: true, ..size(row.len()).into() };
        let count = Plan::new(problem, method).count(Kernel::best()).unwrap();
        assert_eq!(count.by_first_row.unwrap(), row, "{method}");
        assert_eq!(count.solutions, row.iter().sum());
    }
}

#[test]
fn turns_and_classes_are_the_published_ones() {
    for n in 1..=20 {
        let (turns, known) = (Turns::count(size(n)), Published::of(size(n)));
        assert_eq!(
            (Some(turns.half), Some(turns.quarter)),
            (known.half_turn, known.quarter_turn),
            "N = {n}"
        );
        assert_eq!(Some(turns.classes(published(n)).unwrap().total()), known.distinct, "N = {n}");
    }
    assert_eq!(Turns::count(size(0)).classes(1).unwrap().total(), 1);
}

#[test]
fn symmetric_counts_are_the_published_ones() {
    let unchanged_by = |turn, n| Some(queens_core::count(Problem::unchanged_by(turn, size(n))));
    for n in 1..=25 {
        assert_eq!(unchanged_by(Turn::Half, n), Published::of(size(n)).half_turn, "N = {n}");
    }
    for n in 1..=32 {
        assert_eq!(unchanged_by(Turn::Quarter, n), Published::of(size(n)).quarter_turn, "N = {n}");
    }
}

#[test]
fn pieces_of_symmetric_counts_agree_with_a_recount_on_the_whole_board() {
    let halves = [0, 1, 2, 4, 5, 12, 13, 24, 33].map(|n| (Turn::Half, n));
    let quarters = [1, 4, 13, 20, 21, 36, 41].map(|n| (Turn::Quarter, n));
    for (turn, n) in halves.into_iter().chain(quarters) {
        let plan = Plan::new(Problem::unchanged_by(turn, size(n)), Method::Backtrack);
        let solver = Solver::new(&plan, Kernel::best());
        let units = plan.units().iter().step_by(plan.units().len() / 40 + 1);
        let pieces: Vec<_> = units
            .map(|unit| solver.spot_check(&unit.part, 1, &mut |_| Ok(())).unwrap().unwrap())
            .collect();
        assert!(pieces.iter().all(|[searched, recounted]| searched == recounted), "{turn:?} {n}");
        assert!(n == 2 || pieces.iter().any(|[searched, _]| searched.0 > 0), "{turn:?} {n}");
    }
}

#[test]
fn a_total_that_leaves_a_remainder_has_no_classes() {
    let turns = Turns::count(size(8));
    assert_eq!(turns.classes(92).unwrap().by_size, [(8, 11), (4, 1), (2, 0), (1, 0)]);
    assert!([0, 91, 93, 96].iter().all(|&wrong| turns.classes(wrong).is_err()));
}

#[test]
fn the_published_table_holds_counts_past_64_bits() {
    assert_eq!(published(29), 28_898_919_943_828_158_328);
    assert_eq!(Published::of(size(32)).quarter_turn, Some(406_784));
}
