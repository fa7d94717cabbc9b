//! What a running command shows: a bar on a terminal, and a plain line now and then in a log.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};

use crate::human;
use crate::output::note;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Show {
    /// On a terminal
    Auto,
    /// In a log too, as a plain line now and then
    Always,
    Never,
}

/// How far some work has come, in any one unit of cost.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Done before this run.
    pub earlier: f64,
    /// Done in this run.
    pub done: f64,
    /// Left to this run when it began.
    pub planned: f64,
}

impl Extent {
    pub fn share(self) -> f64 {
        let whole = self.earlier + self.planned;
        if whole > 0.0 { ((self.earlier + self.done) / whole).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// At the mean pace of this run alone. Units are ordered so that this pace is a fair sample, and
    /// it is steadier than a recent one.
    fn seconds_left(self, spent: f64) -> Option<f64> {
        (self.done > 0.0).then(|| spent * (self.planned - self.done).max(0.0) / self.done)
    }

    /// With the decimals that it takes to see the share move every second or so.
    fn describe(self, spent: f64) -> String {
        let percent_a_second = 100.0 * self.done / (self.earlier + self.planned) / spent;
        let decimals =
            if self.done > 0.0 { (-percent_a_second.log10()).ceil().clamp(1.0, 12.0) } else { 1.0 };
        let left = self
            .seconds_left(spent)
            .map_or("time left unknown".into(), |left| format!("{} left", clock(left)));
        format!("{:.*}%, {} spent, {left}", decimals as usize, 100.0 * self.share(), clock(spent))
    }
}

fn clock(seconds: f64) -> String {
    if seconds < 120.0 { format!("{seconds:.0} s") } else { human::duration(seconds) }
}

/// The display of one piece of work. Dropping it leaves the terminal clean.
pub struct Display {
    label: String,
    started: Instant,
    target: Target,
}

enum Target {
    Bar(ProgressBar),
    Log { next: Duration },
    Nowhere,
}

const BAR_STEPS: u64 = 10_000;

impl Display {
    pub fn new(show: Show, label: impl Into<String>) -> Self {
        let target = match show {
            Show::Auto | Show::Always if stderr().is_terminal() && !console::is_dumb() => {
                let template = "{spinner:.cyan} {prefix:.bold} {wide_bar:.cyan/blue} {msg}";
                let style = ProgressStyle::with_template(template).expect("the template is sound");
                Target::Bar(ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("━╸─")))
            }
            Show::Always => Target::Log { next: Duration::ZERO },
            Show::Auto | Show::Never => Target::Nowhere,
        };
        Self { label: label.into(), started: Instant::now(), target }
    }

    pub fn update(&mut self, extent: Extent) {
        let spent = self.started.elapsed();
        let text = extent.describe(spent.as_secs_f64());
        match &mut self.target {
            Target::Bar(bar) => {
                bar.update(|state| state.set_pos((extent.share() * BAR_STEPS as f64) as u64));
                bar.set_prefix(self.label.clone());
                bar.set_message(text);
                // At the right margin, the terminal's echo of ^C would wrap and strand the bar.
                let _ = console::Term::stderr().write_str("\r");
            }
            Target::Log { next } if spent >= *next => {
                note!("{}: {text}", self.label);
                *next =
                    spent + (spent / 10).clamp(Duration::from_secs(2), Duration::from_secs(600));
            }
            Target::Log { .. } | Target::Nowhere => {}
        }
    }

    /// Writes a message that stays, above the bar.
    pub fn note(&self, message: &str) {
        match &self.target {
            Target::Bar(bar) => bar.suspend(|| note!("{message}")),
            Target::Log { .. } | Target::Nowhere => note!("{message}"),
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Target::Bar(bar) = &self.target {
            bar.finish_and_clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resumed_work_counts_for_the_share_but_not_for_the_pace() {
        let extent = Extent { earlier: 80.0, done: 5.0, planned: 20.0 };
        assert_eq!(extent.describe(10.0), "85.0%, 10 s spent, 30 s left");
    }

    #[test]
    fn a_slow_count_shows_enough_decimals_to_move() {
        let extent = Extent { earlier: 0.0, done: 20.0, planned: 1e7 };
        assert_eq!(extent.describe(10.0), "0.00020%, 10 s spent, 57.9 days left");
    }
}
