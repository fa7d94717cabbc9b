use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use queens_core::{Plan, Problem};
use queens_par::{Progress, Runner};
use serde_json::json;

use crate::args::{Board, KernelChoice, MethodChoice, Threads};
use crate::failure::Outcome;
use crate::human::{bytes, counted, duration, figures};
use crate::progress::{Display, Extent, Show};
use crate::supervisor::{Supervisor, Task};
use crate::{memory, output, verdict};

#[derive(Args)]
pub struct Estimate {
    #[command(flatten)]
    board: Board,
    /// About how long to sample for
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Duration,
    /// How to count
    #[arg(long, default_value = "auto")]
    method: MethodChoice,
    #[command(flatten)]
    kernel: KernelChoice,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above 0")
}

impl Estimate {
    pub fn run(self, show: Show) -> Outcome {
        let Self { seconds, method, kernel, .. } = self;
        let problem = Problem::from(self.board.puzzle()?);
        let (n, supervisor) = (problem.puzzle.size().get(), Supervisor::new()?);
        let label = verdict::label(n, problem.puzzle.is_plain());
        let (plan, each) = supervisor.run(move || {
            let plan = Plan::new(problem.clone(), method.get(&problem));
            let each = plan.bytes_per_thread();
            (Arc::new(plan), each)
        })?;
        let threads = memory::threads_that_fit(&plan, each, self.threads)?;

        let (runner, shared) = (Runner::new(threads, kernel.get())?, Arc::clone(&plan));
        let task = Task::start(move || runner.estimate(&shared, seconds, &Progress::default()))?;
        let (started, mut display) =
            (Instant::now(), Display::new(show, format!("Sampling {label}")));
        let estimate = supervisor.wait(task, || {
            let (done, planned) = (started.elapsed().as_secs_f64(), seconds.as_secs_f64());
            display.update(Extent { earlier: 0.0, done: done.min(0.99 * planned), planned });
            Ok(())
        })??;
        drop(display);

        let queens_par::Estimate { core_seconds, low, high, samples } = estimate;
        let (method, kernel) = (plan.method(), kernel.name_for(plan.method()));
        let busy = threads.get().min(plan.units().len()).max(1) as f64;
        if self.json {
            return Ok(output::line(json!({
                "n": n,
                "core_seconds": core_seconds,
                "low": low,
                "high": high,
                "bytes_per_thread": each,
                "method": method.name(),
                "kernel": kernel,
                "threads": threads,
                "seconds": core_seconds / busy,
                "units": plan.units().len(),
                "samples": samples,
            }))?);
        }
        let [core_seconds, low, high] =
            [core_seconds, low, high].map(|seconds| (figures(seconds), duration(seconds / busy)));
        Ok(output::line(format!(
            "{label} by {method} ({kernel}), from {} of {}\n\
             core-seconds     {} ({} to {})\n\
             time here        {} ({} to {}) on {}\n\
             memory a thread  {}",
            counted(samples, "sample"),
            counted(plan.units().len(), "unit"),
            core_seconds.0,
            low.0,
            high.0,
            core_seconds.1,
            low.1,
            high.1,
            counted(threads.get(), "thread"),
            bytes(each),
        ))?)
    }
}
