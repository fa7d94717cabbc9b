//! One line of the result. The table, the JSON and every export are made from these.

use queens_par::timeline::{Split, Timeline};
use serde::{Deserialize, Serialize};

use super::sample::Sample;
use super::trial::{BUSY, Timing, Trial, Way};
use crate::human::printable;
use crate::machine::Machine;

/// The spread of a forecast is taken from so many runs at most.
const REPLAYED: usize = 7;

/// A loss of fewer seconds may be only the reading of the clocks, so no other program is blamed for it.
const LEAST_STOLEN: f64 = 0.000_25;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Serial,
    Parallel,
    Forecast,
    Program,
}

/// It is flat, as CSV must be. Earlier releases lack the fields that have a default.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Row {
    pub n: usize,
    /// For another program, its command.
    pub method: String,
    pub mode: Mode,
    pub split: Option<String>,
    pub threads: usize,
    pub solutions: String,
    pub seconds: f64,
    pub speedup: f64,
    /// Half the range of the times, as a share of their median.
    pub spread: f64,
    /// The standard deviation of the speed-up, from run to run.
    pub speedup_spread: Option<f64>,
    pub efficiency: f64,
    pub startup_share: Option<f64>,
    pub idle_share: Option<f64>,
    /// The CPU time of the units, over that in the serial loop.
    pub slowdown: Option<f64>,
    pub longest_unit_seconds: Option<f64>,
    pub kernel: Option<String>,
    pub runs: usize,
    #[serde(default)]
    pub cores: usize,
    pub serial_fraction: Option<f64>,
    pub stolen_share: Option<f64>,
    #[serde(default)]
    pub busy: bool,
    #[serde(default = "unknown")]
    pub cpu: String,
    #[serde(default = "unknown")]
    pub os: String,
    #[serde(default = "unknown")]
    pub release: String,
    #[serde(default = "unknown")]
    pub date: String,
    #[serde(skip)]
    pub timeline: Option<Timeline>,
    /// The file that it was read from, unless it was measured now.
    #[serde(skip)]
    pub file: Option<String>,
}

fn unknown() -> String {
    "unknown".into()
}

impl Row {
    pub fn measured(trial: &Trial, serial: &Trial, machine: &Machine) -> Self {
        let seconds = trial.seconds().median();
        let off_median = |run: &&Timing| (run.seconds - seconds).abs().to_bits();
        let timeline =
            trial.runs.iter().min_by_key(off_median).and_then(|run| run.timeline.clone());
        let ratios =
            serial.runs.iter().zip(&trial.runs).map(|(serial, run)| serial.seconds / run.seconds);
        let lost_share = trial.sample(|run| run.stolen_share).median();
        let stolen_share = if lost_share * seconds < LEAST_STOLEN { 0.0 } else { lost_share };
        let row =
            Self::new(trial, serial, serial.seconds().median(), seconds, timeline).on(machine);
        Self {
            speedup_spread: Sample::new(ratios).deviation().filter(|_| row.mode != Mode::Serial),
            stolen_share: Some(stolen_share).filter(|_| row.mode != Mode::Program),
            busy: stolen_share > BUSY,
            ..row
        }
    }

    /// `alone` is a trial on one thread. All times are CPU times, and none is better than ideal.
    pub fn forecast(alone: &Trial, serial: &Trial, threads: usize, machine: &Machine) -> Self {
        let runs: Vec<_> = alone.runs.iter().filter_map(|run| run.timeline.clone()).collect();
        let timeline = Timeline::forecast(&runs, threads);
        let base = serial.sample(Timing::cpu_seconds).median();
        // Only noise makes the same work cheaper than in the serial loop.
        let slowdown = timeline.busy() / serial.sample(|run| run.busy).median();
        let seconds = (timeline.seconds / slowdown.min(1.0)).max(base / threads as f64);
        let each =
            runs.chunks(1).take(REPLAYED).map(|run| Timeline::forecast(run, threads).seconds);
        let each: Vec<_> = each.collect();
        let ratios =
            serial.runs.iter().zip(&each).map(|(serial, each)| serial.cpu_seconds() / each);
        let row = Self::new(alone, serial, base, seconds, Some(timeline)).on(machine);
        Self {
            mode: Mode::Forecast,
            spread: Sample::new(each.iter().copied()).spread(),
            speedup: row.speedup.min(threads as f64),
            efficiency: row.efficiency.min(1.0),
            slowdown: Some(slowdown.max(1.0)),
            speedup_spread: Sample::new(ratios).deviation(),
            ..row
        }
    }

    fn new(
        trial: &Trial,
        serial: &Trial,
        base: f64,
        seconds: f64,
        timeline: Option<Timeline>,
    ) -> Self {
        let threads = timeline.as_ref().map_or(trial.threads.get(), |timeline| timeline.threads);
        let speedup = base / seconds;
        let share = 1.0 / threads as f64;
        let figure = |figure: &dyn Fn(&Timeline) -> f64| timeline.as_ref().map(figure);
        let alone = serial.sample(|run| run.busy).median();
        let name = trial.method.name();
        let (mode, method, split) = match &trial.way {
            Way::Serial => (Mode::Serial, name, None),
            Way::Parallel(Split::FirstRow) => (Mode::Parallel, name, Some("first-row")),
            Way::Parallel(Split::Units) => (Mode::Parallel, name, Some("units")),
            Way::Program(program) => (Mode::Program, &program.text[..], None),
        };
        Self {
            n: trial.problem.puzzle.size().get(),
            method: method.into(),
            mode,
            split: split.map(String::from),
            threads,
            solutions: trial.runs[0].solutions.to_string(),
            seconds,
            speedup,
            spread: trial.seconds().spread(),
            efficiency: speedup * share,
            startup_share: figure(&|timeline| timeline.start_up() / timeline.seconds),
            idle_share: figure(&Timeline::idle_share),
            slowdown: figure(&|timeline| timeline.busy() / alone),
            longest_unit_seconds: figure(&Timeline::longest_unit),
            kernel: (mode != Mode::Program).then(|| trial.kernel.name().into()),
            runs: trial.runs.len(),
            // Karp and Flatt's measure.
            serial_fraction: (threads > 1 && mode != Mode::Program)
                .then(|| (1.0 / speedup - share) / (1.0 - share)),
            timeline,
            ..Self::default()
        }
    }

    fn on(self, machine: &Machine) -> Self {
        let Machine { cpu, cores, os, release, date } = machine.clone();
        Self { cpu, cores, os, release, date, ..self }
    }

    /// "FILE: " for a row of a file, and its machine.
    pub fn origin(&self) -> String {
        let machine = Machine {
            cpu: self.cpu.clone(),
            cores: self.cores,
            os: self.os.clone(),
            release: self.release.clone(),
            date: self.date.clone(),
        };
        match &self.file {
            Some(file) if self.release == unknown() => {
                format!("{file}: it does not say where it is from")
            }
            Some(file) => format!("{file}: {machine}"),
            None => machine.to_string(),
        }
    }

    /// What the rows with one serial loop have in common: "backtrack, avx2".
    pub fn family(&self) -> String {
        let words = [Some(&self.method), self.kernel.as_ref(), self.file.as_ref()];
        printable(&Vec::from_iter(words.into_iter().flatten().map(String::as_str)).join(", "))
    }

    /// What the rows of one curve have in common: "N = 15, backtrack, avx2, first-row".
    pub fn series(&self) -> String {
        let split = self.split.as_ref().filter(|_| self.method == "backtrack");
        let split = split.map(|split| format!(", {split}")).unwrap_or_default();
        format!("N = {}, {}{split}", self.n, self.family())
    }

    pub fn has_too_few_cores(&self) -> bool {
        self.mode != Mode::Forecast && (1..self.threads).contains(&self.cores)
    }
}
