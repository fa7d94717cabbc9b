//! A score for one core and for all cores, from the serial trials of `compare`.

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use queens_core::{Kernel, Method, Published, Size};
use queens_par::event::Extent;
use serde::{Deserialize, Serialize};

use super::compare::sample::Sample;
use super::compare::trial::{BUSY, Trial};
use crate::failure::{Failure, Outcome};
use crate::human::{counted, figures, printable, wrapped};
use crate::input;
use crate::machine::Machine;
use crate::output::{self, note};
use crate::progress::Show;
use crate::supervisor::Supervisor;

/// What each core counts in a round.
const WORK: [(Method, usize); 2] = [(Method::Backtrack, 16), (Method::Checkerboard, 19)];
const ROUNDS: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens bench
  queens bench --json > laptop.json
  queens bench --for 30m --with laptop.json")]
pub struct Args {
    /// Keep all cores counting for this long, like 90s or 30m, as a stress test
    #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
    stress: Option<Duration>,
    /// Compare with a result that --json has printed; repeat it for more
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize, Deserialize)]
struct Scores {
    single_core: f64,
    all_cores: f64,
    kernel: String,
    #[serde(flatten)]
    machine: Machine,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    scores: Scores,
    /// Those on all cores.
    rounds: usize,
    /// The score of the last third of those, over that of the first.
    last_over_first: f64,
    stolen_share: f64,
    busy: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    with: Vec<Scores>,
}

/// Millions of solutions a second, as the geometric mean of the two methods.
struct Round {
    score: f64,
    stolen_share: f64,
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        let with =
            self.with.iter().map(|file| input::results(file)).collect::<Outcome<Vec<_>>>()?;
        let machine = Machine::here();
        let supervisor = Supervisor::new(show)?;
        let started = Instant::now();
        let run = |cores: usize, done: usize| {
            let extent = || match self.stress {
                Some(time) => {
                    Some(Extent::new(started.elapsed().as_secs_f64(), time.as_secs_f64()))
                }
                None => Some(Extent {
                    done: done as f64,
                    total: 2.0 * ROUNDS as f64,
                    earlier: done as f64,
                }),
            };
            supervisor.run(
                format!("Counting on {}", counted(cores, "core")),
                || round(cores),
                extent,
            )?
        };
        let mut single = Vec::new();
        let mut all = Vec::new();
        while all.is_empty()
            || self.stress.map_or(all.len() < ROUNDS, |time| started.elapsed() < time)
        {
            // A stress test gives the other cores no rest.
            if self.stress.is_none() || single.is_empty() {
                single.push(run(1, 2 * all.len())?);
            }
            let round = run(machine.cores, 2 * all.len() + 1)?;
            if self.stress.is_some() {
                note!("Round {}: {}", all.len() + 1, figures(round.score));
            }
            all.push(round);
        }

        let score = |rounds: &[Round]| Sample::new(rounds.iter().map(|round| round.score)).median();
        let stolen =
            |rounds: &[Round]| Sample::new(rounds.iter().map(|round| round.stolen_share)).median();
        let stolen_share = stolen(&single).max(stolen(&all));
        let third = all.len().div_ceil(3);
        let kernel = Kernel::best().name().into();
        let report = Report {
            scores: Scores { single_core: score(&single), all_cores: score(&all), kernel, machine },
            rounds: all.len(),
            last_over_first: score(&all[all.len() - third..]) / score(&all[..third]),
            stolen_share,
            busy: stolen_share > BUSY,
            with: with.into_iter().flatten().collect(),
        };
        Ok(output::report(&report, self.json)?)
    }
}

/// Every core does the whole work by itself, so any number of them is busy for as long as one.
fn round(cores: usize) -> Outcome<Round> {
    let timed = std::thread::scope(|scope| {
        let threads = (0..cores).map(|_| std::thread::Builder::new().spawn_scoped(scope, work));
        let threads = threads.collect::<Result<Vec<_>, _>>()?;
        let ended =
            threads.into_iter().map(|thread| thread.join().expect("a count does not panic"));
        ended.collect::<Outcome<Vec<_>>>()
    })?;
    let stolen_share = timed.iter().map(|core| core.stolen_share).sum::<f64>() / cores as f64;
    Ok(Round { score: timed.iter().map(|core| core.score).sum(), stolen_share })
}

fn work() -> Outcome<Round> {
    let mut product = 1.0;
    let mut stolen_share = 0.0;
    for (method, n) in WORK {
        let size = Size::new(n)?;
        let timing = Trial::serial(&size.into(), method, Kernel::best()).time(None)?;
        if Published::of(size).solutions != Some(timing.solutions) {
            let wrong =
                format!("{method} counted {} for N = {n}, which is wrong", timing.solutions);
            return Err(Failure::failed(format!(
                "{wrong}\nThis machine or this program is at fault."
            )));
        }
        product *= timing.solutions as f64 / 1e6 / timing.seconds;
        stolen_share += timing.stolen_share / WORK.len() as f64;
    }
    Ok(Round { score: product.sqrt(), stolen_share })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ours = &self.scores;
        for (number, scores) in [ours].into_iter().chain(&self.with).enumerate() {
            write!(f, "{}", wrapped(&scores.machine.to_string()))?;
            writeln!(f, "  kernel    {:>8}", printable(&scores.kernel))?;
            let lines = [
                ("one core", scores.single_core, ours.single_core),
                ("all cores", scores.all_cores, ours.all_cores),
            ];
            for (name, score, ours) in lines {
                let ratio = (number > 0)
                    .then(|| format!("   this machine has {:.2} times that", ours / score));
                writeln!(f, "  {name:<9} {:>8}{}", figures(score), ratio.unwrap_or_default())?;
            }
        }
        let change = 100.0 * (self.last_over_first - 1.0);
        let trend = if change < -5.0 { "sank" } else { "did not sink" };
        writeln!(f, "A score is millions of solutions a second. Every count was right.")?;
        writeln!(
            f,
            "Over {}, the score of all cores {trend} ({change:+.1}%).",
            counted(self.rounds, "round")
        )?;
        if self.busy {
            writeln!(
                f,
                "Other programs took {:.0}% of the time, so the scores are too low.",
                100.0 * self.stolen_share
            )?;
        }
        Ok(())
    }
}
