//! Nothing but the time depends on the threads.

use std::sync::Mutex;

use queens_core::{Kernel, Method, Plan, Published, Size, Solutions, Solver};
use queens_par::Counter;
use queens_par::driver::{Progress, Runner};

fn runner(threads: usize, kernel: Kernel) -> Runner {
    Runner::new(threads.try_into().unwrap(), kernel).unwrap()
}

fn size(n: usize) -> Size {
    Size::new(n).unwrap()
}

#[test]
fn results_come_in_unit_order_and_each_unit_is_reported_once() {
    for (n, method) in [(12, Method::Backtrack), (17, Method::Checkerboard)] {
        let plan = Plan::new(size(n), method);
        let mut solver = Solver::new(&plan, Kernel::best());
        let serial: Vec<_> = plan
            .units()
            .iter()
            .map(|unit| solver.solve(&unit.part, &mut |_| Ok(())).unwrap())
            .collect();
        let mut expected: Vec<_> =
            plan.units().iter().map(|unit| unit.part.clone()).zip(serial.clone()).collect();
        expected.sort();
        for threads in [1, 2, 7, 64] {
            let (progress, reported) = (Progress::default(), Mutex::new(Vec::new()));
            let runner = runner(threads, Kernel::best());
            let solved = runner.solve(&plan, plan.units(), &progress, |unit, solved| {
                reported.lock().unwrap().push((unit.part.clone(), solved.subtotal));
            });
            assert!(
                solved.unwrap().iter().map(|solved| solved.subtotal).eq(serial.iter().copied())
            );
            reported.lock().unwrap().sort();
            assert_eq!(*reported.lock().unwrap(), expected);
            let cost: f64 = plan.units().iter().map(|unit| unit.cost).sum();
            assert!((progress.cost_done() / cost - 1.0).abs() < 1e-9);
            let total = Counter::new(size(n)).method(method).threads(threads).run().unwrap();
            assert_eq!(Some(total.solutions), Published::of(size(n)).solutions);
        }
    }
}

#[test]
fn a_listing_is_the_same_on_any_threads() {
    for (n, threads) in [(0, 2), (3, 2), (13, 1), (13, 3), (13, 40)] {
        let mut serial = Solutions::new(&size(n).into());
        let listed = runner(threads, Kernel::best()).list(
            serial.clone(),
            |batch| batch,
            |batch| {
                if batch.iter().all(|&board| Some(board) == serial.next()) {
                    Ok(())
                } else {
                    Err("out of order")
                }
            },
        );
        assert_eq!((listed, serial.next()), (Ok(()), None));
    }
}

#[test]
fn a_listing_that_would_never_end_stops_with_its_reader() {
    let listed =
        runner(4, Kernel::best()).list(Solutions::new(&size(20).into()), |batch| batch[0], Err);
    let first = [0, 2, 4, 1, 3, 12, 14, 11, 17, 19, 16, 8, 15, 18, 7, 9, 6, 13, 5, 10];
    assert_eq!(listed.unwrap_err().columns(), first);
}

#[test]
#[ignore = "takes minutes: cargo test --release -p queens-par -- --ignored"]
fn every_kernel_gives_the_published_counts_to_22() {
    for (n, kernel) in
        (19..=22).flat_map(|n| Kernel::available().into_iter().map(move |kernel| (n, kernel)))
    {
        let count = Counter::new(size(n)).kernel(kernel).run().unwrap();
        assert_eq!(Some(count.solutions), Published::of(size(n)).solutions, "N = {n} on {kernel}");
    }
}

#[test]
fn the_solution_that_is_found_is_the_same_on_any_threads() {
    for seed in 0..6 {
        let (mut rng, mut puzzle) = (
            fastrand::Rng::with_seed(seed),
            queens_core::Puzzle::from(Size::of_puzzle(40).unwrap()),
        );
        for (row, column) in (0..40)
            .flat_map(|row| (0..40).map(move |column| (row, column)))
            .filter(|_| rng.u8(..100) < 84)
        {
            puzzle.block(queens_core::Square { row, column });
        }
        let serial = queens_core::solve(&puzzle);
        assert_eq!(serial.is_some(), queens_core::count(puzzle.clone()) > 0);
        assert_eq!(
            [1, 7]
                .map(|threads| runner(threads, Kernel::best()).find(&puzzle, &Progress::default())),
            [Ok(serial); 2]
        );
    }
}
