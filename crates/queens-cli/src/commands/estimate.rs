use std::fmt;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use queens_core::plan::Estimate;
use queens_core::{Plan, Problem};
use queens_par::driver::{Job, Progress, cores};
use queens_par::event::Extent;
use queens_par::saved::Shard;
use serde::Serialize;

use crate::args::{Boards, SymmetryChoice, at_least_one, seconds};
use crate::failure::Outcome;
use crate::human::{bytes, counted, duration, figures, label};
use crate::output::{self, note};
use crate::progress::Show;
use crate::setup::How;
use crate::supervisor::Supervisor;

const DAY_SECONDS: f64 = 86_400.0;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens estimate 26
  queens estimate 24..28 --shards 200")]
pub struct Args {
    #[command(flatten)]
    boards: Boards,
    /// About how long to sample each board for
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Duration,
    /// Also give the time and the memory of the dearest of so many shards
    #[arg(long, value_name = "K", value_parser = at_least_one::<{ Shard::MAX }>)]
    shards: Option<NonZeroUsize>,
    #[command(flatten)]
    symmetry: SymmetryChoice,
    #[command(flatten)]
    how: How,
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    label: String,
    n: usize,
    core_seconds: f64,
    low: f64,
    high: f64,
    bytes_per_thread: u64,
    method: &'static str,
    kernel: &'static str,
    threads: usize,
    seconds: f64,
    units: usize,
    samples: usize,
    #[serde(flatten)]
    pub shard: Option<ShardReport>,
}

/// The dearest shard, on the same threads.
#[derive(Serialize)]
pub struct ShardReport {
    shards: NonZeroUsize,
    pub shard_core_seconds: f64,
    shard_seconds: f64,
    shard_bytes: u64,
    /// About the time of its dearest unit: the most that a stop can lose on each thread.
    pub unit_core_seconds: f64,
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        let problems = self.boards.problems(self.symmetry)?;
        let supervisor = Supervisor::new(show)?;
        for (number, job) in self.how.jobs(problems, |counter| counter, &supervisor)?.enumerate() {
            let job = job?;
            let report = Report::sample(&job, self.seconds, self.shards, &supervisor)?;
            if number > 0 && !self.json {
                output::line("")?;
            }
            output::report(&report, self.json)?;
            let Problem { puzzle, turn, .. } = job.plan.problem();
            if report.seconds > DAY_SECONDS && turn.is_none() {
                let board =
                    if puzzle.is_plain() { format!(" {}", puzzle.size()) } else { String::new() };
                note!(
                    "That is more than a day. `queens approximate{board}` gives an approximate count in seconds."
                );
            }
        }
        Ok(())
    }
}

impl Report {
    pub fn sample(
        job: &Job,
        time: Duration,
        shards: Option<NonZeroUsize>,
        supervisor: &Supervisor,
    ) -> Outcome<Self> {
        let Job { ref plan, bytes_per_thread, .. } = *job;
        let label = label(plan.problem());
        let runner = job.runner(plan.units())?;
        let started = Instant::now();
        let sample = || runner.estimate(plan, time, &Progress::default());
        let extent = || {
            Some(Extent::new(
                started.elapsed().min(time.mul_f64(0.99)).as_secs_f64(),
                time.as_secs_f64(),
            ))
        };
        let Estimate { core_seconds, low, high, samples } =
            supervisor.run(format!("Sampling {label}"), sample, extent)??;

        let threads = job.threads().get();
        let busy = threads.min(plan.useful_threads(plan.units())).max(1);
        let running = busy.min(cores().get()) as f64;
        let shard = |shards| {
            let [shard_core_seconds, unit_core_seconds] =
                dearest_shares(plan, shards).map(|share| share * core_seconds);
            ShardReport {
                shards,
                shard_core_seconds,
                shard_seconds: shard_core_seconds / running,
                shard_bytes: busy as u64 * bytes_per_thread,
                unit_core_seconds,
            }
        };
        Ok(Self {
            label,
            n: plan.problem().puzzle.size().get(),
            core_seconds,
            low,
            high,
            bytes_per_thread,
            method: plan.method().name(),
            kernel: job.kernel.name(),
            threads,
            seconds: core_seconds / running,
            units: plan.units().len(),
            samples,
            shard: shards.map(shard),
        })
    }
}

/// The shares of the whole cost that the dearest shard and the dearest bundle have.
fn dearest_shares(plan: &Plan, shards: NonZeroUsize) -> [f64; 2] {
    let bundles = plan.bundles(plan.units());
    let costs: Vec<f64> = bundles.map(|units| units.iter().map(|unit| unit.cost).sum()).collect();
    let costs = || costs.iter().copied();
    let shards = Shard::all(shards).take(costs().len()).map(|shard| shard.deal(costs()).sum());
    [shards.fold(0.0, f64::max), costs().fold(0.0, f64::max)]
        .map(|cost| cost / costs().sum::<f64>().max(f64::MIN_POSITIVE))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { label, method, kernel, core_seconds, low, high, .. } = self;
        let here =
            |seconds: &f64| duration(seconds * self.seconds / core_seconds.max(f64::MIN_POSITIVE));
        let threads = counted(self.threads, "thread");
        writeln!(
            f,
            "{label} by {method} ({kernel}), from {} of {}",
            counted(self.samples, "sample"),
            counted(self.units, "unit")
        )?;
        writeln!(
            f,
            "core-seconds     {} ({} to {})",
            figures(*core_seconds),
            figures(*low),
            figures(*high)
        )?;
        writeln!(
            f,
            "time here        {} ({} to {}) on {threads}",
            here(core_seconds),
            here(low),
            here(high)
        )?;
        writeln!(f, "memory a thread  {}", bytes(self.bytes_per_thread))?;
        self.shard.iter().try_for_each(
            |ShardReport { shards, shard_seconds, shard_bytes, .. }| {
                writeln!(
                    f,
                    "one shard        {} and {} on {threads}, for the dearest of {shards}",
                    duration(*shard_seconds),
                    bytes(*shard_bytes)
                )
            },
        )
    }
}
