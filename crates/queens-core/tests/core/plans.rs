use queens_core::{Kernel, Method, Plan, Solver, Stopped};

use crate::size;

#[test]
fn units_are_enough_for_64_threads_at_20_and_1000_at_24() {
    for ((n, threads), method) in
        [(20, 64), (24, 1000)].into_iter().flat_map(|case| Method::ALL.map(|of| (case, of)))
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
        let plan = Plan::new(size(17), method);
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
