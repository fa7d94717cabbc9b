use std::fmt;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use queens_core::approximate::TooFew;
use queens_core::{Published, Size};
use queens_par::driver::Progress;
use queens_par::{Approximation, Approximator, Board, Error, Magnitude, fresh_seed};
use serde::Serialize;

use crate::args::{Boards, Threads, at_least_one, precision, seconds};
use crate::failure::{Failure, Outcome};
use crate::human::{counted, duration, fine_percent, label};
use crate::output::{self, note, warning};
use crate::progress::{Display, Show, extent_of};
use crate::supervisor::Supervisor;

#[derive(clap::Args)]
#[command(
    mut_arg("n", |n| n.help("The side of the board, from 0 to 1000, or several, like 40,50 or 30..40")),
    after_help = "Examples:
  queens approximate 100
  queens approximate 30..40 --precision 0.0001 --seconds 600
  queens approximate 1000 --seed 7 --samples 5000 --json"
)]
pub struct Args {
    #[command(flatten)]
    boards: Boards,
    /// Stop once one standard error is this share of the count [default: 0.001, unless --samples is given]
    #[arg(long, value_name = "P", value_parser = precision, allow_negative_numbers = true)]
    precision: Option<f64>,
    /// Stop after so long on each board [default: 10, unless --samples is given]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Stop after so many samples
    #[arg(long, value_name = "K", value_parser = at_least_one::<{ isize::MAX as usize }>, allow_negative_numbers = true)]
    samples: Option<NonZeroUsize>,
    /// The same seed and samples give the same answer on any threads [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    n: usize,
    /// These are text, since Q(1000) fits no double.
    solutions: String,
    /// Null for 0.
    log10: f64,
    relative_error: f64,
    low: String,
    high: String,
    samples: u64,
    seed: u64,
    seconds: f64,
    exact: bool,
    #[serde(skip)]
    is_numbered: bool,
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        let boards = self.boards.sides().into_iter().map(|n| self.boards.choice.for_sampling(n));
        let boards = boards.collect::<Outcome<Vec<_>>>()?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let supervisor = Supervisor::new(show)?;
        for board in boards {
            let ended = self.approximate(&board, seed, &supervisor);
            supervisor.check().and(ended)?;
        }
        Ok(())
    }

    /// A signal only ends the sampling, so what it has is still printed.
    fn approximate(&self, board: &Board, seed: u64, supervisor: &Supervisor) -> Outcome {
        let approximator = Approximator::new(board.clone())
            .seed(seed)
            .precision(self.precision)
            .time(self.seconds)
            .samples(self.samples.map(|samples| samples.get() as u64))
            .on(self.threads.wanted())
            .cancel(supervisor.cancel());
        let label = board
            .puzzle()
            .map_or_else(|| format!("Q({})", board.side()), |puzzle| label(&puzzle.clone().into()));
        let started = Instant::now();
        let progress = Progress::default();
        let look = |display: &mut Display| display.update(Some(extent_of(&progress)), &[]);
        let display = Display::new(supervisor.show, format!("Sampling {label}"));
        let found = match display.during(look, |_| approximator.run_with(&progress))? {
            Err(Error::TooFew(too_few)) if supervisor.check().is_err() => {
                warning!("Stopped too soon for {label}: {too_few}.");
                return Ok(());
            }
            Err(Error::TooFew(too_few)) => return Err(self.no_range(board, &label, seed, too_few)),
            found => found?,
        };

        // Rounding may take the printed count just outside the range. Then that grows to hold it.
        let rounded = found.rounded();
        let low = if rounded < found.low { rounded } else { found.low };
        let high = if rounded > found.high { rounded } else { found.high };
        let report = Report {
            n: board.side(),
            solutions: found.to_string(),
            log10: found.solutions.log10(),
            relative_error: found.relative_error,
            low: range_end(&found, low, f64::floor),
            high: range_end(&found, high, f64::ceil),
            samples: found.samples,
            seed,
            seconds: started.elapsed().as_secs_f64(),
            exact: found.exact.is_some(),
            is_numbered: self.boards.is_range(),
        };
        output::report(&report, self.json)?;
        report.explain(&label);
        if let Some(published) = published(board) {
            note!("The published value is {published}.");
        }
        Ok(())
    }

    fn no_range(&self, board: &Board, label: &str, seed: u64, too_few: TooFew) -> Failure {
        let more = if self.samples.is_some() { "--samples" } else { "--seconds" };
        let count = if board.puzzle().is_some() {
            " On a tight puzzle, `queens count` is often faster."
        } else {
            ""
        };
        Failure::failed(format!(
            "no approximation of {label} (seed {seed}): {too_few}\nGive it more {more}.{count}"
        ))
    }
}

fn published(board: &Board) -> Option<u128> {
    let size = Size::new(board.side()).ok().filter(|_| board.puzzle().is_none())?;
    Published::of(size).solutions
}

/// With two more digits than the approximation. If those would reach the units, it is rounded outwards.
fn range_end(found: &Approximation, end: Magnitude, outwards: fn(f64) -> f64) -> String {
    let decimals = found.decimals() + 2;
    let reaches_units = found.solutions.log10() < (decimals + 1) as f64;
    match found.exact {
        Some(count) => count.to_string(),
        None if reaches_units => outwards(end.to_f64()).max(1.0).to_string(),
        None => format!("{end:.decimals$}"),
    }
}

impl Report {
    fn explain(&self, label: &str) {
        let Self { solutions, low, high, seed, .. } = self;
        let time = duration(self.seconds);
        if self.exact {
            note!(
                "{label}: exactly {solutions} in {time}, as nothing was left to chance (seed {seed})."
            );
        } else {
            let error = fine_percent(self.relative_error);
            let samples = counted(self.samples as usize, "sample");
            note!("{label}: about {solutions}, with a 95% range from {low} to {high}.");
            note!("One standard error is {error}, from {samples} in {time} (seed {seed}).");
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_numbered {
            write!(f, "{} ", self.n)?;
        }
        writeln!(f, "{}", self.solutions)
    }
}
