//! One line of the result. The table, the JSON and every export are made from these.

use queens_par::timeline::{Split, Timeline};
use serde::Serialize;

use super::trial::{Sample, Trial};
use crate::output::Big;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Serial,
    Parallel,
    Forecast,
}

#[derive(Serialize)]
pub struct Row {
    pub n: usize,
    pub method: &'static str,
    pub mode: Mode,
    pub split: Option<&'static str>,
    pub threads: usize,
    pub solutions: Big,
    pub seconds: f64,
    pub speedup: f64,
    /// Half the range of the times, as a share of their median.
    pub spread: f64,
    /// The standard deviation of the speed-up, from run to run.
    pub speedup_spread: Option<f64>,
    pub efficiency: f64,
    pub startup_share: Option<f64>,
    pub idle_share: Option<f64>,
    /// The time of the units, over their time in the serial loop.
    pub slowdown: Option<f64>,
    pub longest_unit_seconds: Option<f64>,
    pub kernel: &'static str,
    pub runs: usize,
    pub cores: usize,
    #[serde(skip)]
    pub timeline: Option<Timeline>,
}

impl Row {
    pub fn measured(trial: &Trial, serial: &Trial) -> Self {
        let seconds = trial.seconds().median();
        let off_median = |timeline: &&Timeline| (timeline.seconds - seconds).abs().to_bits();
        let timeline =
            trial.runs.iter().filter_map(|run| run.timeline.as_ref()).min_by_key(off_median);
        let ratios = Sample::new(
            serial.runs.iter().zip(&trial.runs).map(|(serial, run)| serial.seconds / run.seconds),
        );
        let row = Self::new(trial, serial, seconds, timeline.cloned());
        Self { speedup_spread: ratios.deviation().filter(|_| row.mode == Mode::Parallel), ..row }
    }

    /// `alone` is a trial on one thread.
    pub fn forecast(alone: &Trial, serial: &Trial, threads: usize) -> Self {
        let runs: Vec<_> = alone.runs.iter().filter_map(|run| run.timeline.clone()).collect();
        let timeline = Timeline::forecast(&runs, threads);
        Self { mode: Mode::Forecast, ..Self::new(alone, serial, timeline.seconds, Some(timeline)) }
    }

    fn new(trial: &Trial, serial: &Trial, seconds: f64, timeline: Option<Timeline>) -> Self {
        let (threads, speedup) =
            (timeline.as_ref().map_or(1, |of| of.threads), serial.seconds().median() / seconds);
        let figure = |figure: &dyn Fn(&Timeline) -> f64| timeline.as_ref().map(figure);
        let alone = Sample::new(serial.runs.iter().map(|run| run.busy)).median();
        Self {
            n: trial.problem.puzzle.size().get(),
            method: trial.method.name(),
            mode: if timeline.is_some() { Mode::Parallel } else { Mode::Serial },
            split: trial
                .parallel
                .map(|(split, _)| if split == Split::FirstRow { "first-row" } else { "units" }),
            threads,
            solutions: Big(trial.runs[0].solutions),
            seconds,
            speedup,
            spread: trial.seconds().spread(),
            speedup_spread: None,
            efficiency: speedup / threads as f64,
            startup_share: figure(&|of| of.start_up() / of.seconds),
            idle_share: figure(&Timeline::idle_share),
            slowdown: figure(&|of| of.busy() / alone),
            longest_unit_seconds: figure(&Timeline::longest_unit),
            kernel: trial.kernel.name(),
            runs: trial.runs.len(),
            cores: queens_par::driver::cores().get(),
            timeline,
        }
    }

    /// What the rows of one curve have in common: "N = 15, backtrack, first-row".
    pub fn series(&self) -> String {
        let split =
            self.split.filter(|_| self.method == "backtrack").map(|split| format!(", {split}"));
        format!("N = {}, {}{}", self.n, self.method, split.unwrap_or_default())
    }

    pub fn has_too_few_cores(&self) -> bool {
        self.mode == Mode::Parallel && self.threads > self.cores
    }
}
