//! What a running command shows: a bar on a terminal, and a plain line now and then in a log.

use std::io::{self, IsTerminal, stderr};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use console::{Term, style};
use indicatif::{ProgressBar, ProgressStyle};
use queens_par::driver::Progress;
use queens_par::event::{Extent, Placement};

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

/// How far work has come whose cost goes from 0 to 1.
pub fn extent_of(progress: &Progress) -> Extent {
    Extent::new(progress.cost_done(), 1.0)
}

/// With the decimals that it takes to see the share move every second or so. The time left is at the
/// mean pace of this run alone: units are ordered so that this is a fair sample, and it is steadier
/// than a recent pace.
fn describe(extent: Extent, spent: f64) -> String {
    let pace = (extent.done - extent.earlier) / spent;
    let (decimals, left) = if pace > 0.0 {
        let decimals = (-(100.0 * pace / extent.total).log10()).ceil().clamp(1.0, 12.0);
        (decimals as usize, format!("{} left", clock((extent.total - extent.done).max(0.0) / pace)))
    } else {
        (1, "time left unknown".into())
    };
    format!("{:.decimals$}%, {} spent, {left}", 100.0 * extent.share(), clock(spent))
}

fn clock(seconds: f64) -> String {
    if seconds < 120.0 { format!("{seconds:.0} s") } else { human::duration(seconds) }
}

/// One line, however many threads run: a mark for each first-row placement, and how many are in
/// each state.
fn first_row(placements: &[Placement], width: usize) -> String {
    let state =
        |task: &Placement| usize::from(task.left > 0) + usize::from(task.left > 0 && !task.begun);
    let mark = |state: usize| {
        [style("█").green(), style("▒").yellow(), style("·").dim()][state].clone().for_stderr()
    };
    let marks: String = placements.iter().map(|task| mark(state(task)).to_string()).collect();
    let [done, running, waiting] =
        [0, 1, 2].map(|wanted| placements.iter().filter(|task| state(task) == wanted).count());
    let line = format!("  first row {marks} {done} done, {running} running, {waiting} waiting");
    console::truncate_str(&line, width.saturating_sub(3), "").into()
}

/// The display of one piece of work. Dropping it leaves the terminal clean.
pub struct Display {
    label: String,
    started: Instant,
    /// When it next shows anything. Work that is over at once shows nothing.
    next: Duration,
    target: Target,
}

enum Target {
    Bar(ProgressBar),
    Log,
    Nowhere,
}

const BAR_STEPS: u64 = 10_000;

impl Display {
    pub fn new(show: Show, label: impl Into<String>) -> Self {
        let target = match show {
            Show::Auto | Show::Always if stderr().is_terminal() && !console::is_dumb() => {
                Target::Bar(ProgressBar::new(BAR_STEPS))
            }
            Show::Always => Target::Log,
            Show::Auto | Show::Never => Target::Nowhere,
        };
        Self {
            label: label.into(),
            started: Instant::now(),
            next: Duration::from_millis(50),
            target,
        }
    }

    /// Does work on this thread, while another has a `look` ten times a second. The work gets the
    /// display, to write [above](Self::above) it.
    pub fn during<T>(
        self,
        look: impl Fn(&mut Self) + Send,
        work: impl FnOnce(&Mutex<Self>) -> T,
    ) -> io::Result<T> {
        let display = &Mutex::new(self);
        let (working, ended) = mpsc::channel::<()>();
        let (begins, begun) = mpsc::channel();
        let draw = move || {
            _ = begins.send(());
            while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                display.lock().into_iter().for_each(|mut display| look(&mut display));
            }
        };
        std::thread::scope(|scope| {
            let _working = working;
            std::thread::Builder::new().spawn_scoped(scope, draw)?;
            // By now its heap is mapped, so the work sees the same free address space every time.
            _ = begun.recv();
            Ok(work(display))
        })
    }

    /// The same for a search whose progress goes from 0 to 1. It shows nothing for the first second.
    pub fn during_search<T>(
        mut self,
        progress: &Progress,
        work: impl FnOnce(&Mutex<Self>) -> T,
    ) -> io::Result<T> {
        self.next = Duration::from_secs(1);
        match self.target {
            Target::Nowhere => Ok(work(&self.into())),
            _ => self.during(|display| display.update(Some(extent_of(progress)), &[]), work),
        }
    }

    /// Leaves the terminal clean.
    pub fn clear(&self) {
        if let Target::Bar(bar) = &self.target {
            bar.finish_and_clear();
        }
    }

    /// Without an extent it shows only the time spent.
    pub fn update(&mut self, extent: Option<Extent>, placements: &[Placement]) {
        let spent = self.started.elapsed();
        if spent < self.next {
            return;
        }
        let seconds = spent.as_secs_f64();
        let text = extent.map_or_else(
            || format!("{} spent", clock(seconds)),
            |extent| describe(extent, seconds),
        );
        match &self.target {
            Target::Bar(bar) => {
                let wide = if extent.is_some() { "{wide_bar:.cyan/blue} " } else { "" };
                let mut template = format!(
                    "{{spinner:.cyan}} {} {wide}{text}",
                    style(&self.label).bold().for_stderr()
                );
                if !placements.is_empty() {
                    template +=
                        &format!("\n{}", first_row(placements, Term::stderr().size().1.into()));
                }
                bar.set_style(
                    ProgressStyle::with_template(&template)
                        .expect("the template is sound")
                        .progress_chars("━╸─"),
                );
                bar.update(|state| {
                    state.set_pos((extent.map_or(0.0, Extent::share) * BAR_STEPS as f64) as u64)
                });
                // At the right margin, the terminal's echo of ^C would wrap and strand the bar.
                let _ = Term::stderr().write_str("\r");
            }
            Target::Log => {
                note!("{}: {text}", self.label);
                self.next =
                    spent + (spent / 10).clamp(Duration::from_secs(2), Duration::from_secs(600));
            }
            Target::Nowhere => {}
        }
    }

    /// Writes something that stays, above the bar.
    pub fn above<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.target {
            Target::Bar(bar) if self.started.elapsed() >= self.next => bar.suspend(write),
            _ => write(),
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resumed_work_counts_for_the_share_but_not_for_the_pace() {
        let extent = Extent { earlier: 80.0, done: 85.0, total: 100.0 };
        assert_eq!(describe(extent, 10.0), "85.0%, 10 s spent, 30 s left");
    }

    #[test]
    fn a_slow_count_shows_enough_decimals_to_move() {
        assert_eq!(describe(Extent::new(20.0, 1e7), 10.0), "0.00020%, 10 s spent, 57.9 days left");
    }
}
