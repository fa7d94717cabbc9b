//! The memory model, against the bytes that are really allocated.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use queens_core::plan::Part;
use queens_core::{Kernel, Method, Plan, Size, Solver, Stopped};

/// The model's bytes for a thread, over the most that one holds while it solves the first band of
/// the dearest unit for each number of major queens. A whole run peaks higher than this sample.
/// A band is cut short after `patience`.
fn model_over_peak(n: usize, patience: Duration) -> f64 {
    let plan = Plan::new(Size::new(n).unwrap(), Method::Checkerboard);
    let mut units: Vec<_> = plan.units().iter().collect();
    units.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let dearest: BTreeMap<_, _> = units
        .into_iter()
        .filter_map(|unit| {
            if let Part::Ranks(square) = unit.part {
                Some((square.layer.queens, unit))
            } else {
                None
            }
        })
        .collect();
    let peak = allocation_counter::measure(|| {
        let mut solver = Solver::new(&plan, Kernel::best());
        for unit in dearest.into_values() {
            let (bands, started) = (
                solver
                    .batches(std::slice::from_ref(unit))
                    .remove(0)
                    .prepare(&mut |_| Ok(()))
                    .unwrap(),
                Instant::now(),
            );
            let _ = solver.solve_band(&bands, bands.count() / 2, &mut |_| {
                if started.elapsed() < patience { Ok(()) } else { Err(Stopped) }
            });
        }
    });
    println!(
        "N = {n}: the model has {} bytes, and {} were allocated",
        plan.bytes_per_thread(),
        peak.bytes_max
    );
    plan.bytes_per_thread() as f64 / peak.bytes_max as f64
}

#[test]
fn a_thread_stays_within_the_memory_of_the_model() {
    for n in [20, 21, 22] {
        let ratio = model_over_peak(n, Duration::MAX);
        assert!((1.0..2.5).contains(&ratio), "N = {n}: {ratio}");
    }
}

#[test]
#[ignore = "takes minutes: cargo test --release --test memory -- --ignored --nocapture"]
fn so_it_does_on_the_largest_boards() {
    let ratios = [24, 26, 28, 29, 30].map(|n| model_over_peak(n, Duration::from_secs(4)));
    assert!(ratios.iter().all(|ratio| (1.0..3.0).contains(ratio)), "{ratios:?}");
}
