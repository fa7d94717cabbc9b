//! Every benchmark is a whole count, and asserts the published answer.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, criterion_group, criterion_main};
use queens_core::plan::NotWhole;
use queens_core::{Count, Kernel, Method, Plan, Published, Size};
use queens_par::Runner;

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(4));
    group
}

fn bench(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    plan: &Plan,
    count: impl Fn(&Plan) -> Result<Count, NotWhole>,
) {
    let published = Published::of(plan.problem().puzzle.size()).solutions;
    group.bench_function(name, |bencher| {
        bencher.iter(|| assert_eq!(count(plan).ok().map(|count| count.solutions), published));
    });
}

fn plan(n: usize, method: Method) -> Plan {
    Plan::new(Size::new(n).expect("a small board"), method)
}

fn kernels(criterion: &mut Criterion) {
    let (mut group, plan) = (group(criterion, "kernels-17"), plan(17, Method::Checkerboard));
    for kernel in Kernel::available() {
        bench(&mut group, kernel.name(), &plan, |plan| plan.count(kernel));
    }
}

fn methods(criterion: &mut Criterion) {
    let cores = std::thread::available_parallelism().expect("the number of cores");
    let runner = Runner::new(cores, Kernel::best()).expect("threads");
    for (method, n) in [(Method::Backtrack, 14), (Method::Checkerboard, 17)] {
        let (mut group, plan) = (group(criterion, &format!("{method}-{n}")), plan(n, method));
        bench(&mut group, "serial", &plan, |plan| plan.count(Kernel::best()));
        bench(&mut group, "parallel", &plan, |plan| runner.count(plan));
    }
}

criterion_group!(benches, kernels, methods);
criterion_main!(benches);
