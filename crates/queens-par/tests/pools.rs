//! The driver among other users of rayon, and when something panics.

use std::cell::Cell;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use queens_par::driver::{Progress, Runner};
use queens_par::plan::Part;
use queens_par::saved::Records;
use queens_par::timeline::{Split, Timeline};
use queens_par::{
    Counter, Error, Event, Kernel, Method, Plan, Size, Solutions, Square, Unit, count,
};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// Q(14), from OEIS A000170.
const FOURTEEN: u128 = 365_596;

fn size(n: usize) -> Size {
    Size::new(n).unwrap()
}

/// Runs a test outside any pool and in some, and fails if it hangs.
fn in_every_pool(test: fn()) {
    for threads in [None, Some(1), Some(3)] {
        let (sender, ended) = mpsc::channel();
        std::thread::spawn(move || {
            match threads {
                Some(threads) => {
                    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(test)
                }
                None => test(),
            }
            sender.send(())
        });
        assert_eq!(ended.recv_timeout(Duration::from_secs(100)), Ok(()), "on {threads:?}");
    }
}

#[test]
fn a_count_takes_the_threads_of_its_pool_and_tells_only_its_caller() {
    in_every_pool(|| {
        let caller = std::thread::current().id();
        let units = Cell::new(0);
        let counter = Counter::new(size(17)).progress(|event| {
            assert_eq!(std::thread::current().id(), caller);
            units.set(units.get() + usize::from(matches!(event, Event::Unit(..))));
        });
        let job = counter.job().unwrap();
        assert_eq!(job.threads().get(), rayon::current_num_threads());
        assert_eq!(counter.run().unwrap().solutions, 95_815_104);
        assert_eq!(units.get(), job.plan.units().len());
    });
}

#[test]
fn counts_lists_and_searches_run_many_at_a_time() {
    in_every_pool(|| {
        (0..40).into_par_iter().for_each(|_| {
            assert_eq!(count(size(14)), FOURTEEN);
            let mut listed = 0;
            let list = queens_par::list(size(10), |_| {
                listed += 1;
                Ok::<(), ()>(())
            });
            assert_eq!((list, listed), (Ok(()), 724));
            assert_eq!(queens_par::solve(size(30)), queens_core::solve(&size(30).into()));
        });
    });
}

/// The outer count would take days, so the inner ones cannot wait for its threads.
#[test]
fn a_callback_may_count_and_then_cancel() {
    in_every_pool(|| {
        let cancel = Arc::new(AtomicBool::new(false));
        let outer = Counter::new(size(26)).method(Method::Backtrack).cancel(cancel.clone());
        let outer = outer.progress(|event| {
            if matches!(event, Event::Progress(extent, _) if extent.done > 0.0) {
                assert_eq!(count(size(14)), FOURTEEN);
                assert!(queens_par::list(size(12), Err).is_err());
                cancel.store(true, Relaxed);
            }
        });
        assert!(matches!(outer.run(), Err(Error::Cancelled { .. })));
    });
}

#[test]
fn a_panic_in_the_callback_ends_the_count_and_saves_its_work() {
    in_every_pool(|| {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("saved");
        let counter = Counter::new(size(22)).checkpoint(&file);
        let counter = counter.progress(|event| assert!(!matches!(event, Event::Unit(..))));
        assert!(catch_unwind(AssertUnwindSafe(|| counter.run())).is_err());
        let (plan, records) = Records::load(&[file]).unwrap();
        assert!((1..plan.units().len() / 2).contains(&records.entries.len()));
    });
}

#[test]
fn a_panic_in_a_task_ends_the_others() {
    in_every_pool(|| {
        let plan = Plan::new(size(28), Method::Backtrack);
        let unknown =
            Unit { part: Part::Prefix([Square { row: 0, column: 0 }; 2].into()), cost: 1.0 };
        let mut units = vec![plan.units()[0].clone(), unknown];
        // One thread would never come to the second.
        units.rotate_left(usize::from(rayon::current_num_threads() == 1));
        let solve = || Runner::default().solve(&plan, &units, &Progress::default(), |_, _| {});
        assert!(catch_unwind(AssertUnwindSafe(solve)).is_err());
    });
}

#[test]
fn a_listing_passes_a_panic_on_and_lets_its_reader_use_the_runner() {
    in_every_pool(|| {
        for runner in
            [Runner::default(), Runner::new(1.try_into().unwrap(), Kernel::best()).unwrap()]
        {
            let endless = || Solutions::new(&size(20).into());
            let list = || runner.list(endless(), |_| panic!("in prepare"), Ok::<(), ()>);
            assert!(catch_unwind(AssertUnwindSafe(list)).is_err());
            let inner =
                |_| Err(runner.list(Solutions::new(&size(8).into()), |batch| batch[0], Err));
            let first = runner.list(endless(), |batch| batch, inner).unwrap_err().unwrap_err();
            assert_eq!(first.columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
        }
    });
}

/// The units in the order in which they begin, and the most that are under way at a time.
fn course(timeline: &Timeline) -> (Vec<usize>, usize) {
    let mut units = HashMap::new();
    for block in &timeline.blocks {
        let [_, end] = units.entry(block.unit).or_insert(block.during);
        *end = block.during[1].max(*end);
    }
    let under_way =
        |at: f64| units.values().filter(|[start, end]| (*start..*end).contains(&at)).count();
    let most = units.values().map(|&[start, _]| under_way(start)).max().unwrap();
    let mut order: Vec<_> = units.keys().copied().collect();
    order.sort_by(|a, b| units[a][0].total_cmp(&units[b][0]).then(a.cmp(b)));
    (order, most)
}

#[test]
fn the_forecast_takes_the_course_of_the_driver() {
    for (n, method) in [(14, Method::Backtrack), (18, Method::Checkerboard)] {
        let measure = |threads: usize| {
            let threads = threads.try_into().unwrap();
            Timeline::measure(&size(n).into(), method, Split::Units, Kernel::best(), threads)
                .unwrap()
                .1
        };
        let alone = [measure(1)];
        for threads in [1, 2, 5] {
            let real = measure(threads);
            let forecast = Timeline::forecast(&alone, threads);
            let steps = |timeline: &Timeline| {
                Vec::from_iter(timeline.blocks.iter().map(|block| block.unit))
            };
            assert_eq!(steps(&real), steps(&forecast));
            let (real_order, real_most) = course(&real);
            let (order, most) = course(&forecast);
            // That bounds the memory.
            assert!(real_most <= threads && most == threads, "{real_most} and {most} of {threads}");
            // A thread may be held up between taking a unit and beginning it, but no unit begins early.
            assert!(
                real_order.iter().zip(order).all(|(&real, forecast)| real < forecast + threads)
            );
        }
    }
}
