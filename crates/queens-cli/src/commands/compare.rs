use std::num::NonZeroUsize;
use std::time::Instant;

use queens_core::{Kernel, Method, Plan, Published, Size};
use queens_par::Extent;
use queens_par::Runner;
use serde_json::json;

use crate::args::{KernelChoice, MAX_THREADS, MethodChoice, Threads, at_least_one};
use crate::failure::{Failure, Outcome};
use crate::human::duration;
use crate::progress::Show;
use crate::supervisor::Supervisor;
use crate::{memory, output};

/// Above this, backtracking takes too long to be compared unasked.
const BOTH_METHODS_UP_TO: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// The side of the board, from 0 to 32
    #[arg(allow_negative_numbers = true)]
    n: Size,
    /// Only this method [default: both up to N = 16, the checkerboard above]
    #[arg(long)]
    method: Option<MethodChoice>,
    #[command(flatten)]
    kernel: KernelChoice,
    /// The thread counts, like 1,2,4 [default: 1, 2, 4 ... all cores]
    #[arg(short, long, value_name = "T", value_delimiter = ',', value_parser = at_least_one::<MAX_THREADS>)]
    threads: Vec<NonZeroUsize>,
    /// How often each row is timed
    #[arg(long, value_name = "R", default_value = "3", value_parser = at_least_one::<1000>)]
    runs: NonZeroUsize,
    /// Print one JSON object for each row
    #[arg(long)]
    json: bool,
}

struct Row {
    method: Method,
    /// None for the serial loop.
    threads: Option<NonZeroUsize>,
    /// One of each for every run.
    counts: Vec<u128>,
    seconds: Vec<f64>,
}

impl Row {
    fn median(&self) -> f64 {
        let mut seconds = self.seconds.clone();
        seconds.sort_by(f64::total_cmp);
        seconds[(seconds.len() - 1) / 2].midpoint(seconds[seconds.len() / 2])
    }

    /// Half the distance from the fastest run to the slowest, as a share of the median.
    fn spread(&self) -> f64 {
        let (least, most) =
            self.seconds.iter().fold((f64::MAX, 0.0), |(a, b), &run| (run.min(a), run.max(b)));
        (most - least) / 2.0 / self.median()
    }

    fn mode(&self) -> &'static str {
        if self.threads.is_some() { "parallel" } else { "serial" }
    }

    fn threads(&self) -> usize {
        self.threads.map_or(1, NonZeroUsize::get)
    }

    fn speedup(&self, rows: &[Self]) -> f64 {
        let serial = rows.iter().find(|row| row.method == self.method && row.threads.is_none());
        serial.map_or(1.0, |serial| serial.median() / self.median())
    }
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        let (size, kernel, supervisor) =
            (self.n, self.kernel.named.unwrap_or_else(Kernel::best), Supervisor::new(show)?);
        let mut rows = self.rows(&supervisor)?;
        let mut extent = Extent::new(0.0, (self.runs.get() * rows.len()) as f64);
        // The rows take turns, so that a slow spell of the machine falls on all of them.
        for _ in 0..self.runs.get() {
            for row in &mut rows {
                let Row { method, threads, .. } = *row;
                let (count, seconds) = supervisor.run(
                    "Comparing",
                    move || time(size, method, kernel, threads),
                    || Some(extent),
                )??;
                row.counts.push(count);
                row.seconds.push(seconds);
                extent.done += 1.0;
            }
        }

        let count = rows[0].counts[0];
        let agree = rows.iter().flat_map(|row| &row.counts).all(|&other| other == count);
        if self.json {
            rows.iter().try_for_each(|row| output::line(self.json_row(row, &rows)))?;
        } else {
            let verdict = if agree {
                format!("All counts agree: {count}.")
            } else {
                "The counts DIFFER.".into()
            };
            output::line(format!(
                "N = {size}, {kernel} kernel, median of {}\n\n{}\n{verdict}",
                self.runs,
                table(&rows)
            ))?;
        }
        match Published::of(size).solutions {
            _ if !agree => {
                let counts: Vec<_> = rows.iter().map(|row| &row.counts).collect();
                Err(Failure::failed(format!(
                    "the counts differ; by row and run they are {counts:?}"
                )))
            }
            Some(published) if published != count => {
                Err(Failure::failed(format!("the published count is {published}")))
            }
            _ => Ok(()),
        }
    }

    fn rows(&self, supervisor: &Supervisor) -> Outcome<Vec<Row>> {
        let size = self.n;
        let methods = match self.method {
            Some(choice) => vec![choice.named().unwrap_or_else(|| Method::best_for(&size.into()))],
            None if size.get() <= BOTH_METHODS_UP_TO => Method::ALL.into(),
            None => vec![Method::Checkerboard],
        };
        let mut rows = Vec::new();
        for method in methods {
            let plan = supervisor.run("Planning", move || Plan::new(size, method), || None)?;
            let most = Threads { asked: self.threads.iter().copied().max(), most: None };
            let most = memory::threads_that_fit(&plan, plan.bytes_per_thread(), most)?;
            let doublings = (0..)
                .filter_map(|power| NonZeroUsize::new(1 << power))
                .take_while(|&threads| threads < most);
            let counts = if self.threads.is_empty() {
                doublings.chain([most]).collect()
            } else {
                self.threads.clone()
            };
            let modes = [None].into_iter().chain(counts.into_iter().map(Some));
            rows.extend(modes.map(|threads| Row {
                method,
                threads,
                counts: Vec::new(),
                seconds: Vec::new(),
            }));
        }
        Ok(rows)
    }

    fn json_row(&self, row: &Row, rows: &[Row]) -> serde_json::Value {
        json!({
            "n": self.n.get(),
            "method": row.method.name(),
            "mode": row.mode(),
            "threads": row.threads(),
            "solutions": row.counts[0].to_string(),
            "seconds": row.median(),
            "speedup": row.speedup(rows),
            "spread": row.spread(),
            "kernel": self.kernel.named.unwrap_or_else(Kernel::best).name(),
        })
    }
}

/// One whole count, with its planning and the start of its threads.
fn time(
    size: Size,
    method: Method,
    kernel: Kernel,
    threads: Option<NonZeroUsize>,
) -> anyhow::Result<(u128, f64)> {
    let started = Instant::now();
    let plan = Plan::new(size, method);
    let count = match threads {
        Some(threads) => Runner::new(threads, kernel)?.count(&plan)?,
        None => plan.count(kernel)?,
    };
    Ok((count.solutions, started.elapsed().as_secs_f64()))
}

fn table(rows: &[Row]) -> String {
    const BAR: f64 = 14.0;
    let best = rows.iter().map(|row| row.speedup(rows)).fold(1.0, f64::max);
    let line = |row: &Row| {
        let (speedup, threads) = (row.speedup(rows), row.threads());
        format!(
            "{:<12}  {:<8}  {threads:>7}  {:>8} ±{:>3.0}%  {speedup:>7.2}x  {:>9.0}%  {}\n",
            row.method,
            row.mode(),
            duration(row.median()),
            100.0 * row.spread(),
            100.0 * speedup / threads as f64,
            "█".repeat((BAR * speedup / best).ceil() as usize),
        )
    };
    let heading = "method        mode      threads      time        speed-up  efficiency\n";
    [heading.into()].into_iter().chain(rows.iter().map(line)).collect()
}
