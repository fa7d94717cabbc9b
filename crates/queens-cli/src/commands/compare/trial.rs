//! One way to count, timed again and again.

use std::num::NonZeroUsize;
use std::time::Instant;

use cpu_time::ThreadTime;
use queens_core::{Kernel, Method, Plan, Problem};
use queens_par::driver::cores;
use queens_par::event::Extent;
use queens_par::timeline::{Split, Timeline};

use super::program::Program;
use super::sample::Sample;
use crate::failure::Outcome;
use crate::human;
use crate::supervisor::Supervisor;

/// A machine is busy if other programs take more than this share of the time.
pub const BUSY: f64 = 0.05;

/// The seconds after which the machine is warm. A run that takes longer is a fair sample by itself.
const WARM: f64 = 2.0;

/// Unasked, the runs go on until the standard error of every time is this share of it, or until so
/// many seconds or runs have passed.
const LEAST_RUNS: usize = 3;
const STEADY: f64 = 0.01;
const PATIENCE: f64 = 3.0;
const MOST_RUNS: usize = 200;

#[derive(Clone, PartialEq)]
pub enum Way {
    Serial,
    Parallel(Split),
    /// Another program, which is held against the serial loop of the trial's method.
    Program(Program),
}

#[derive(Clone)]
pub struct Trial {
    pub problem: Problem,
    pub method: Method,
    pub kernel: Kernel,
    pub way: Way,
    pub threads: NonZeroUsize,
    pub is_shown: bool,
    pub runs: Vec<Timing>,
}

/// One whole count, with its planning and the start of its threads.
#[derive(Clone, Default)]
pub struct Timing {
    pub solutions: u128,
    pub seconds: f64,
    /// The CPU seconds of its units alone.
    pub busy: f64,
    /// The share of the time that other programs took.
    pub stolen_share: f64,
    pub timeline: Option<Timeline>,
}

impl Trial {
    pub fn serial(problem: &Problem, method: Method, kernel: Kernel) -> Self {
        Self {
            problem: problem.clone(),
            method,
            kernel,
            way: Way::Serial,
            threads: NonZeroUsize::MIN,
            is_shown: true,
            runs: Vec::new(),
        }
    }

    /// Counts once. Another program must print the `expected` count.
    pub fn time(&self, expected: Option<u128>) -> anyhow::Result<Timing> {
        let started = Instant::now();
        let cpu = ThreadTime::now();
        match &self.way {
            Way::Serial => {
                let plan = Plan::new(self.problem.clone(), self.method);
                let planning = cpu.elapsed().as_secs_f64();
                let solutions = plan.count(self.kernel)?.solutions;
                let cpu = cpu.elapsed().as_secs_f64();
                let seconds = started.elapsed().as_secs_f64();
                Ok(Timing {
                    solutions,
                    seconds,
                    busy: cpu - planning,
                    stolen_share: (1.0 - cpu / seconds).max(0.0),
                    timeline: None,
                })
            }
            &Way::Parallel(split) => {
                let (count, timeline) = Timeline::measure(
                    &self.problem,
                    self.method,
                    split,
                    self.kernel,
                    self.threads,
                )?;
                Ok(Timing {
                    solutions: count.solutions,
                    seconds: timeline.seconds,
                    busy: timeline.busy(),
                    stolen_share: timeline.stolen_share(cores().get()),
                    timeline: Some(timeline),
                })
            }
            Way::Program(program) => {
                let solutions = expected.expect("the serial loop runs first");
                program.run(self.problem.puzzle.size(), self.threads, solutions)?;
                Ok(Timing {
                    solutions,
                    seconds: started.elapsed().as_secs_f64(),
                    ..Timing::default()
                })
            }
        }
    }

    pub fn sample(&self, figure: impl Fn(&Timing) -> f64) -> Sample {
        Sample::new(self.runs.iter().map(figure))
    }

    pub fn seconds(&self) -> Sample {
        self.sample(|run| run.seconds)
    }
}

impl Timing {
    /// Its time on one thread, had that had a core to itself.
    pub fn cpu_seconds(&self) -> f64 {
        self.seconds * (1.0 - self.stolen_share)
    }
}

/// The trials take turns, so that a slow spell of the machine falls on all of them.
pub fn time_in_turn(
    trials: &mut [Trial],
    runs: Option<NonZeroUsize>,
    supervisor: &Supervisor,
    save: &(dyn Fn() + Sync),
) -> Outcome {
    let label = format!("Comparing {}", human::label(&trials[0].problem));
    let count = trials.len();
    let mut solutions = None;
    let mut run = |trial: &Trial, done: usize| {
        let planned = runs.map_or(LEAST_RUNS, usize::from) * count;
        let extent =
            Extent { done: done as f64, total: planned.max(done + 1) as f64, earlier: done as f64 };
        let timing =
            supervisor.run_or(save, &label, || trial.time(solutions), || Some(extent))??;
        solutions = Some(timing.solutions);
        Outcome::Ok(timing)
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
                sample.deviation().is_some_and(|deviation| {
                    deviation < STEADY * sample.median() * (round as f64).sqrt()
                })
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
