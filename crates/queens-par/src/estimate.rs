use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use queens_core::{Plan, Stopped, Unit};

use crate::progress::Progress;
use crate::runner::Runner;

/// The fewest samples that give a range, however long they take. The largest boards have the most
/// uneven units, and nobody plans for them in a hurry.
fn min_samples(plan: &Plan) -> u64 {
    if plan.problem().puzzle.size().get() <= 28 { 8 } else { 32 }
}

/// Samples beyond these would not narrow the range.
const MAX_SAMPLES: u64 = 2000;

/// Machines drift by about this share, so no range is narrower.
const DRIFT: f64 = 0.1;

/// The time of a whole plan, summed over its threads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The likeliest time.
    pub core_seconds: f64,
    /// About two standard errors less.
    pub low: f64,
    /// About two standard errors more.
    pub high: f64,
    /// How many slices of the work were timed.
    pub samples: usize,
}

impl Runner {
    /// Times slices of a plan on all threads for about `duration`. `progress` counts them.
    ///
    /// Units are drawn in proportion to their estimated cost, so each sample estimates the whole
    /// run, and the mean is right even where the costs are not. Steps of the golden ratio spread
    /// the draws evenly over the layers.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use queens_core::{Kernel, Method, Plan, Size};
    /// use queens_par::{Progress, Runner};
    ///
    /// let plan = Plan::new(Size::new(18)?, Method::Checkerboard);
    /// let runner = Runner::new(2.try_into()?, Kernel::best())?;
    /// let estimate = runner.estimate(&plan, Duration::from_millis(50), &Progress::default())?;
    /// assert!(estimate.low < estimate.core_seconds && estimate.core_seconds < estimate.high);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn estimate(
        &self,
        plan: &Plan,
        duration: Duration,
        progress: &Progress,
    ) -> Result<Estimate, Stopped> {
        let mut units: Vec<&Unit> = plan.units().iter().collect();
        units.sort_by_key(|unit| &unit.part);
        let mut total = 0.0;
        let ends: Vec<f64> = units
            .iter()
            .map(|unit| {
                total += unit.cost;
                total
            })
            .collect();

        let (started, drawn) = (Instant::now(), AtomicU64::new(0));
        let samples = self.pool.broadcast(|thread| {
            let (mut solver, mut samples) = (self.solver(plan), Vec::new());
            loop {
                // A sample that has begun is always finished, or slow ones would be missed.
                let draw = drawn.fetch_add(1, Relaxed);
                if draw >= MAX_SAMPLES
                    || (draw >= min_samples(plan) && started.elapsed() >= duration)
                {
                    return Ok(samples);
                }
                let mark = (0.5 + draw as f64 * std::f64::consts::GOLDEN_RATIO).fract() * total;
                let Some(unit) = units.get(ends.partition_point(|&end| end < mark)) else {
                    return Ok(samples);
                };
                let seconds = solver.rehearse(&unit.part, draw, &mut |_| progress.check())?;
                samples.push(seconds * total / unit.cost);
                progress.advance(thread.index(), 1.0);
            }
        });
        Ok(Estimate::from_samples(&samples.into_iter().collect::<Result<Vec<_>, _>>()?.concat()))
    }
}

impl Estimate {
    fn from_samples(samples: &[f64]) -> Self {
        let count = (samples.len() as f64).max(1.0);
        let mean = samples.iter().sum::<f64>() / count;
        let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
        let error = (squares / count / (count - 1.0).max(1.0)).sqrt();
        // A factor, not a difference, so that the low end stays above zero.
        let factor = 1.0 + (2.0 * error / mean).max(DRIFT);
        Self { core_seconds: mean, low: mean / factor, high: mean * factor, samples: samples.len() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_is_two_standard_errors_but_never_under_the_drift() {
        let wide = Estimate::from_samples(&[6.0, 10.0]);
        assert_eq!((wide.core_seconds, wide.high), (8.0, 12.0));
        let narrow = Estimate::from_samples(&[10.0, 10.0]);
        assert_eq!((narrow.core_seconds, narrow.high), (10.0, 11.0));
    }
}
