use queens_core::plan::{Part, Rule};
use queens_core::{Kernel, Method, Plan, Problem, Puzzle, Solver, Square, Stopped, Turn};

use crate::size;

#[test]
fn units_are_enough_for_64_threads_at_20_and_1000_at_24() {
    for ((n, threads), method) in
        [(20, 64), (24, 1000)].into_iter().flat_map(|case| Method::ALL.map(|method| (case, method)))
    {
        let plan = Plan::new(size(n), method);
        // Each unit in turn goes to the thread that is free first.
        let mut busy = vec![0.0f64; threads];
        for unit in plan.units() {
            *busy.iter_mut().min_by(|a, b| a.total_cmp(b)).unwrap() += unit.cost;
        }
        let used =
            busy.iter().sum::<f64>() / threads as f64 / busy.iter().copied().fold(0.0, f64::max);
        assert!(used > 0.85, "N = {n} by {method}: {used}");
    }
}

#[test]
fn the_shares_that_a_unit_reports_add_up_to_one() {
    for method in Method::ALL {
        let plan = Plan::new(size(18), method);
        let (mut calls, mut done) = (0, 0.0);
        let mut watch = |share| {
            (calls, done) = (calls + 1, done + share);
            Ok(())
        };
        Solver::new(&plan, Kernel::best()).solve(&plan.units()[0].part, &mut watch).unwrap();
        assert!(calls > 5 && (done - 1.0f64).abs() < 1e-9, "{method}: {done} in {calls} calls");
    }
}

#[test]
fn the_watch_stops_a_unit_that_would_take_long() {
    for method in Method::ALL {
        let plan = Plan::new(size(26), method);
        let solved =
            Solver::new(&plan, Kernel::best()).solve(&plan.units()[0].part, &mut |_| Err(Stopped));
        assert_eq!(solved, Err(Stopped));
    }
}

fn fingerprint(plan: &Plan) -> u64 {
    let text = plan.units().iter().flat_map(|unit| unit.part.to_string().into_bytes());
    text.fold(0, |hash: u64, byte| hash.wrapping_mul(1_000_003).wrapping_add(byte.into()))
}

fn dealt() -> impl Iterator<Item = Plan> {
    let mut puzzle = Puzzle::from(size(20));
    (0..20).for_each(|row| puzzle.block(Square { row, column: row * 7 % 20 }));
    let by_first_row = Problem { by_first_row: true, ..size(18).into() };
    let problems =
        [20, 23, 26].map(|n| size(n).into()).into_iter().chain([puzzle.into(), by_first_row]);
    let plans = |problem: Problem| {
        let checkerboard = if problem.by_first_row {
            Ok(Rule::AllCasesByMask)
        } else {
            Rule::best_for(&problem, Method::Checkerboard)
        };
        [
            Plan::new(problem.clone(), Method::Backtrack),
            Plan::by_rule(problem, checkerboard.unwrap()).unwrap(),
        ]
    };
    problems.flat_map(plans)
}

/// Shards are dealt from the units in their order, and may be run by different releases. These are the
/// fingerprints of release 0.1.0. Another cut or order needs a new rule.
#[test]
fn shares_never_change() {
    let first_release = [
        0xdd87d62b148dcdbe,
        0x56ee8b05f62637f,
        0x7c12f9e2a9655daa,
        0x5a961b48292d7fb,
        0x75204c3535b080e9,
        0x86344eb06cb312e5,
        0xdd6b20cdc3b65be3,
        0x1401ae0636dceb50,
        0xacff6e02e5f68afe,
        0x2eb4f750fcf0fbf4,
    ];
    assert_eq!(dealt().map(|plan| fingerprint(&plan)).collect::<Vec<_>>(), first_release);
}

/// The same for the rule that release 0.3.0 added.
#[test]
fn shares_by_first_row_never_change() {
    let plans = [18, 21]
        .map(|n| Plan::new(Problem { by_first_row: true, ..size(n).into() }, Method::Checkerboard));
    assert_eq!(plans.map(|plan| fingerprint(&plan)), [0x5a64e0415e5c8cf, 0x6c2f9446db56c973]);
}

/// The same for the rules that release 0.5.0 added.
#[test]
fn shares_of_symmetric_counts_never_change() {
    let plans = [
        (Turn::Half, 19),
        (Turn::Half, 26),
        (Turn::Half, 33),
        (Turn::Quarter, 41),
        (Turn::Quarter, 56),
    ]
    .map(|(turn, n)| Plan::new(Problem::unchanged_by(turn, size(n)), Method::Backtrack));
    assert_eq!(
        plans.map(|plan| fingerprint(&plan)),
        [
            0x43e5377b63a3e634,
            0xa8beb7aaaca340be,
            0xb9b7eb04697725c0,
            0xae5a461500c40a58,
            0xa89e837b0a315e6d
        ]
    );
}

/// No whole count reaches these boards, whose folds take the most columns and diagonals.
#[test]
#[ignore = "takes minutes: cargo test --release -p queens-core -- --ignored"]
fn pieces_of_the_largest_boards_agree_with_a_recount() {
    for n in 23..=32 {
        let plan = Plan::new(size(n), Method::Checkerboard);
        let solver = Solver::new(&plan, Kernel::best());
        // The crowded layers have too few solutions for a piece to show much.
        let is_roomy = |part: &&Part| matches!(part, Part::Ranks(of) if 5 * usize::from(of.layer.queens) < 3 * n);
        let parts: Vec<_> = plan.units().iter().map(|unit| &unit.part).filter(is_roomy).collect();
        let pieces = parts
            .iter()
            .step_by(parts.len().div_ceil(3))
            .filter_map(|part| solver.spot_check(part, n as u64, &mut |_| Ok(())).unwrap());
        let (joined, recounted): (Vec<_>, Vec<_>) = pieces.map(|[a, b]| (a.0, b.0)).unzip();
        assert_eq!(joined, recounted, "N = {n}");
        assert!(joined.iter().any(|&subtotal| subtotal > 0), "N = {n}");
    }
}

#[test]
fn a_plan_can_be_used_across_a_caught_panic() {
    let plan = Plan::new(size(6), Method::Backtrack);
    let count = std::panic::catch_unwind(|| plan.count(Kernel::best()));
    assert_eq!(count.unwrap().unwrap().solutions, 4);
}
