//! One way to count, timed again and again.

use std::num::NonZeroUsize;
use std::time::Instant;

use queens_core::{Kernel, Method, Plan, Problem};
use queens_par::event::Extent;
use queens_par::timeline::{Split, Timeline};

use crate::failure::Outcome;
use crate::human;
use crate::supervisor::Supervisor;

/// The seconds after which the machine is warm. A run that takes longer is a fair sample by itself.
const WARM: f64 = 2.0;

/// Unasked, the runs go on until the standard error of every time is this share of it, or until so
/// many seconds or runs have passed.
const LEAST_RUNS: usize = 3;
const STEADY: f64 = 0.01;
const PATIENCE: f64 = 3.0;
const MOST_RUNS: usize = 200;

#[derive(Clone)]
pub struct Trial {
    pub problem: Problem,
    pub method: Method,
    pub kernel: Kernel,
    /// None for the serial loop.
    pub parallel: Option<(Split, NonZeroUsize)>,
    pub is_shown: bool,
    pub runs: Vec<Timing>,
}

/// One whole count, with its planning and the start of its threads.
#[derive(Clone)]
pub struct Timing {
    pub solutions: u128,
    pub seconds: f64,
    /// The seconds of its units alone.
    pub busy: f64,
    pub timeline: Option<Timeline>,
}

impl Trial {
    pub fn serial(problem: &Problem, method: Method, kernel: Kernel) -> Self {
        Self {
            problem: problem.clone(),
            method,
            kernel,
            parallel: None,
            is_shown: true,
            runs: Vec::new(),
        }
    }

    fn run(&self) -> anyhow::Result<Timing> {
        let Some((split, threads)) = self.parallel else {
            let started = Instant::now();
            let plan = Plan::new(self.problem.clone(), self.method);
            let planning = started.elapsed().as_secs_f64();
            let (solutions, seconds) =
                (plan.count(self.kernel)?.solutions, started.elapsed().as_secs_f64());
            return Ok(Timing { solutions, seconds, busy: seconds - planning, timeline: None });
        };
        let (count, timeline) =
            Timeline::measure(&self.problem, self.method, split, self.kernel, threads)?;
        Ok(Timing {
            solutions: count.solutions,
            seconds: timeline.seconds,
            busy: timeline.busy(),
            timeline: Some(timeline),
        })
    }

    pub fn seconds(&self) -> Sample {
        Sample::new(self.runs.iter().map(|run| run.seconds))
    }
}

/// The trials take turns, so that a slow spell of the machine falls on all of them.
pub fn time_in_turn(
    trials: &mut [Trial],
    runs: Option<NonZeroUsize>,
    supervisor: &Supervisor,
) -> Outcome {
    let (label, count) =
        (format!("Comparing {}", human::label(&trials[0].problem.puzzle)), trials.len());
    let run = |trial: &Trial, done: usize| {
        let planned = runs.map_or(LEAST_RUNS, usize::from) * count;
        let extent =
            Extent { done: done as f64, total: planned.max(done + 1) as f64, earlier: done as f64 };
        Outcome::Ok(supervisor.run(&label, || trial.run(), || Some(extent))??)
    };
    let started = Instant::now();
    for trial in trials.iter_mut().take_while(|_| started.elapsed().as_secs_f64() < WARM) {
        trial.runs.extend(Some(run(trial, 0)?).filter(|run| run.seconds > WARM));
    }
    let started = Instant::now();
    for round in 1.. {
        for (number, trial) in
            trials.iter_mut().enumerate().filter(|(_, trial)| trial.runs.len() < round)
        {
            trial.runs.push(run(trial, (round - 1) * count + number)?);
        }
        let is_steady = || {
            trials.iter().map(Trial::seconds).all(|sample| {
                sample
                    .deviation()
                    .is_some_and(|of| of < STEADY * sample.median() * (round as f64).sqrt())
            })
        };
        let is_enough = || {
            round >= LEAST_RUNS
                && (round == MOST_RUNS
                    || started.elapsed().as_secs_f64() > PATIENCE
                    || (round > LEAST_RUNS && is_steady()))
        };
        if runs.map_or_else(is_enough, |runs| round == runs.get()) {
            break;
        }
    }
    Ok(())
}

/// At least one figure, in order.
pub struct Sample(Vec<f64>);

impl Sample {
    pub fn new(figures: impl Iterator<Item = f64>) -> Self {
        let mut figures: Vec<_> = figures.collect();
        figures.sort_by(f64::total_cmp);
        Self(figures)
    }

    pub fn median(&self) -> f64 {
        self.0[(self.0.len() - 1) / 2].midpoint(self.0[self.0.len() / 2])
    }

    /// Half the distance from the least to the most, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.0[self.0.len() - 1] - self.0[0]) / 2.0 / self.median()
    }

    /// The standard deviation, unless there is only one figure.
    pub fn deviation(&self) -> Option<f64> {
        let count = self.0.len() as f64;
        let mean = self.0.iter().sum::<f64>() / count;
        (count > 1.0).then(|| {
            (self.0.iter().map(|figure| (figure - mean).powi(2)).sum::<f64>() / (count - 1.0))
                .sqrt()
        })
    }
}
