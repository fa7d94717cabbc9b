//! Takes the samples of an approximation on many threads.
//!
//! Threads take numbered batches, and their sums are added in the order of those numbers. A batch that has
//! begun is always finished, or slow samples would be missed. So the result is that of the first so many
//! samples, whatever the threads.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use queens_core::Kernel;
use queens_core::approximate::{Samples, Survey, Walker};

use super::pool::{Pool, Threads};
use super::progress::Progress;
use crate::error::Error;

/// When to stop.
pub(crate) struct Goal<'a> {
    pub started: Instant,
    pub precision: Option<f64>,
    pub time: Option<Duration>,
    pub samples: u64,
    pub cancel: Option<&'a AtomicBool>,
}

pub(crate) struct Sampling<'a> {
    survey: &'a Survey,
    seed: u64,
    goal: Goal<'a>,
    progress: &'a Progress,
    next_batch: AtomicU64,
    sum: Mutex<Sum>,
}

#[derive(Default)]
struct Sum {
    samples: Samples,
    batches: u64,
    /// Batches that ended before an earlier one.
    waiting: BTreeMap<u64, Samples>,
    is_enough: bool,
    share_told: f64,
}

impl<'a> Sampling<'a> {
    pub fn new(survey: &'a Survey, seed: u64, goal: Goal<'a>, progress: &'a Progress) -> Self {
        Self { survey, seed, goal, progress, next_batch: 0.into(), sum: Mutex::default() }
    }

    pub fn run(self, threads: Threads) -> Result<Samples, Error> {
        // On a small board one batch is enough, and then no thread starts.
        if self.take_batch(&mut self.survey.walker(Kernel::best())) {
            let batches = self.goal.samples.div_ceil(self.survey.batch());
            let pool = Pool::new(threads, batches.try_into().unwrap_or(usize::MAX))?;
            // If `progress` is stopped, the samples so far are still the result.
            _ = pool.map(pool.threads(), self.progress, |_| {
                let mut walker = self.survey.walker(Kernel::best());
                while self.may_go_on() && self.take_batch(&mut walker) {}
                Ok(())
            });
        }
        Ok(self.sum.into_inner().expect("a panic would have come here first").samples)
    }

    fn may_go_on(&self) -> bool {
        let is_late = self.goal.time.is_some_and(|time| self.goal.started.elapsed() >= time);
        let is_cancelled = self.goal.cancel.is_some_and(|cancel| cancel.load(Relaxed));
        !is_late && !is_cancelled && self.progress.check().is_ok()
    }

    /// It says whether more are wanted.
    fn take_batch(&self, walker: &mut Walker) -> bool {
        let batch = self.next_batch.fetch_add(1, Relaxed);
        let first = batch * self.survey.batch();
        let end = (first + self.survey.batch()).min(self.goal.samples);
        let samples = walker.samples(self.seed, first..end);

        let Ok(mut sum) = self.sum.lock() else { return false };
        let sum = &mut *sum;
        sum.waiting.insert(batch, samples);
        while !sum.is_enough
            && let Some(samples) = sum.waiting.remove(&sum.batches)
        {
            sum.samples.add(samples);
            sum.batches += 1;
            sum.is_enough = self.share_reached(&sum.samples) >= 1.0;
        }
        let time_share =
            self.goal.time.map_or(0.0, |time| self.goal.started.elapsed().div_duration_f64(time));
        let share = self.share_reached(&sum.samples).max(time_share).clamp(sum.share_told, 1.0);
        self.progress.advance(share - sum.share_told);
        sum.share_told = share;
        !sum.is_enough && end < self.goal.samples
    }

    /// Of the samples that are wanted, or that the precision will take.
    fn share_reached(&self, samples: &Samples) -> f64 {
        let by_count = samples.count() as f64 / self.goal.samples as f64;
        match samples.approximation() {
            Ok(found) if found.exact.is_some() => 1.0,
            Ok(found) => by_count
                .max((self.goal.precision.unwrap_or(0.0).max(0.0) / found.relative_error).powi(2)),
            Err(_) => by_count,
        }
    }
}
