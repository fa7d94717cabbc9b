//! The library's front door.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use queens_core::{Published, Tally};
use queens_par::plan::{NotWhole, Rule};
use queens_par::saved::{Audit, Records};
use queens_par::{Counter, Error, Event, Kernel, Method, Plan, Problem, Progress, Runner, Size};

fn size(n: usize) -> Size {
    Size::new(n).unwrap()
}

#[test]
fn the_one_line_count_agrees_with_the_serial_and_the_published_one() {
    for size in (0..=15).map(size) {
        assert_eq!(
            [queens_par::count(size), queens_core::count(size)].map(Some),
            [Published::of(size).solutions; 2]
        );
    }
}

#[test]
fn progress_runs_from_nothing_to_all_and_columns_come_before_the_end() {
    for method in Method::ALL {
        let (mut shares, mut units, mut columns) = (Vec::new(), 0, Vec::new());
        let counter = Counter::new(size(11)).by_first_row().method(method).threads(1);
        let planned = counter.job().unwrap().plan.units().len();
        let counter = counter.progress(|event| match event {
            Event::Progress(extent, _) => shares.push(extent.share()),
            Event::Unit(..) => units += 1,
            Event::Column(column, solutions) => columns.push((column, solutions, units)),
            _ => {}
        });
        assert_eq!(counter.run().unwrap().solutions, 2680);
        assert_eq!((shares[0], shares[shares.len() - 1], units), (0.0, 1.0, planned));
        // OEIS A059963.
        let published = (0..).zip([96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96]);
        assert!(columns.iter().map(|&(column, solutions, _)| (column, solutions)).eq(published));
        assert!(columns[0].2 < planned / 2);
    }
}

#[test]
fn columns_come_in_order_on_any_threads() {
    for threads in [2, 9] {
        let mut columns = Vec::new();
        let counter = Counter::new(size(11)).by_first_row().threads(threads).progress(|event| {
            if let Event::Column(_, solutions) = event {
                columns.push(solutions);
            }
        });
        counter.run().unwrap();
        assert_eq!(columns, [96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96]);
    }
}

#[test]
fn an_error_of_the_system_is_the_source() {
    let error = Counter::new(size(8)).checkpoint("no/such/folder").run().unwrap_err();
    let source = std::error::Error::source(&error).unwrap().downcast_ref::<std::io::Error>();
    assert_eq!(source.unwrap().kind(), std::io::ErrorKind::NotFound);
}

#[test]
fn a_part_cannot_pass_for_a_total() {
    let cancelled = Counter::new(size(20)).cancel(Arc::new(AtomicBool::new(true))).run();
    assert!(matches!(cancelled, Err(Error::Cancelled { saved: None })));

    let (plan, progress) = (Plan::new(size(17), Method::Backtrack), Progress::default());
    let (runner, mut tally) =
        (Runner::new(1.try_into().unwrap(), Kernel::best()).unwrap(), Tally::new(&plan));
    let solved = runner.solve(&plan, plan.units(), &progress, |unit, solved| {
        tally.add(&unit.part, solved.subtotal);
        progress.stop();
    });
    assert!(solved.is_err() && matches!(tally.count(), Err(NotWhole::Missing(_))));
    tally.add(&plan.units()[0].part, Default::default());
    assert_eq!(tally.count(), Err(NotWhole::Repeated));
}

#[test]
fn a_saved_count_keeps_its_rule_whatever_a_new_one_would_take() {
    for rule in Rule::ALL.into_iter().filter(|rule| rule.turn().is_none()) {
        let problem = Problem { by_first_row: rule == Rule::OtherColourByMask, ..size(15).into() };
        let folder = tempfile::tempdir().unwrap();
        let (file, cancel) = (folder.path().join("named"), Arc::new(AtomicBool::new(false)));
        let mut job = Counter::new(problem.clone())
            .threads(1)
            .checkpoint(&file)
            .cancel(cancel.clone())
            .job()
            .unwrap();
        job.plan = Plan::by_rule(problem.clone(), rule).unwrap();
        let _ = job.run(|event| cancel.store(matches!(event, Event::Unit(..)), Relaxed));

        let id = Records::load(std::slice::from_ref(&file)).unwrap().1.files[0].header.id.clone();
        std::fs::copy(&file, folder.path().join(format!("count-15-{id}.jsonl"))).unwrap();
        for counter in [
            Counter::new(problem.clone()).checkpoint(&file),
            Counter::new(problem.clone()).autosave(folder.path()),
        ] {
            assert_eq!(counter.job().unwrap().plan.rule(), rule);
            let total = counter.run().unwrap();
            assert_eq!((total.solutions, total.run.resumed), (2_279_184, true), "{rule}");
        }
    }
}

#[test]
fn a_stopped_audit_gives_no_verdict_on_the_total() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    Counter::new(size(14)).checkpoint(&file).run().unwrap();
    let (plan, records) = Records::load(&[file]).unwrap();
    let progress = Progress::default();
    progress.stop();
    // With no record to recompute, only the approximation is left to stop.
    let findings = Audit { sample: 0, ..Audit::default() }.run(&plan, &records, &progress);
    assert!(matches!(findings, Err(Error::Cancelled { .. })), "{findings:?}");
}
