//! Every benchmark is a whole count or approximation, and is held against the published answer.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, criterion_group, criterion_main};
use queens_core::{Kernel, Method, Plan, Published, Size};
use queens_par::{Approximator, Counter};

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(4));
    group
}

fn bench(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    n: usize,
    count: impl Fn(Size) -> Option<u128>,
) {
    let size = Size::new(n).expect("a small board");
    let published = Published::of(size).solutions;
    group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(count(size), published)));
}

fn serial(size: Size, method: Method, kernel: Kernel) -> Option<u128> {
    Some(Plan::new(size, method).count(kernel).ok()?.solutions)
}

fn kernels(criterion: &mut Criterion) {
    let mut group = group(criterion, "kernels-17");
    for kernel in Kernel::available() {
        bench(&mut group, kernel.name(), 17, |size| serial(size, Method::Checkerboard, kernel));
    }
}

fn methods(criterion: &mut Criterion) {
    for (method, n) in [(Method::Backtrack, 8), (Method::Backtrack, 14), (Method::Checkerboard, 17)]
    {
        let mut group = group(criterion, &format!("{method}-{n}"));
        let parallel = |size| Some(Counter::new(size).method(method).run().ok()?.solutions);
        bench(&mut group, "serial", n, |size| serial(size, method, Kernel::best()));
        bench(&mut group, "parallel", n, parallel);
    }
}

fn approximation(criterion: &mut Criterion) {
    let size = Size::new(29).expect("a small board");
    let published = Published::of(size).solutions.expect("Q(29) is published");
    let mut group = group(criterion, "approximate-29");
    for (name, threads) in [("serial", 1), ("parallel", 0)] {
        let approximator = Approximator::new(size).seed(1).precision(0.005).threads(threads);
        let deviation =
            || approximator.run().expect("there are enough samples").deviation(published);
        group.bench_function(name, |bencher| bencher.iter(|| assert!(deviation().abs() < 5.0)));
    }
}

criterion_group!(benches, kernels, methods, approximation);
criterion_main!(benches);
