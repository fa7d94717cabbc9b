//! Estimates the time of a plan from random slices of it.

use super::solver::Solver;
use super::units::Plan;
use crate::work::{OnProgress, Stopped, Unit};

/// Samples beyond these would not narrow the range.
const MAX_SAMPLES: u64 = 2000;

/// Machines drift by about this share, so no range is narrower.
const DRIFT: f64 = 0.1;

/// The CPU time of a whole plan, summed over its threads.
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

/// Draws units in proportion to their cost. So each sample estimates the whole run, and the mean is
/// right even where the costs are not. Steps of the golden ratio spread the draws evenly over the layers.
#[derive(Debug)]
pub struct Sampler<'a> {
    /// Each with the cost up to its end.
    units: Vec<(&'a Unit, f64)>,
    fewest: u64,
}

impl<'a> Sampler<'a> {
    /// A sampler of all units of a plan.
    pub fn new(plan: &'a Plan) -> Self {
        let mut units: Vec<_> = plan.units().iter().map(|unit| (unit, 0.0)).collect();
        units.sort_by_key(|(unit, _)| &unit.part);
        let mut total = 0.0;
        for (unit, end) in &mut units {
            total += unit.cost;
            *end = total;
        }
        // The largest boards have the most uneven units, and nobody plans for them in a hurry.
        Self { units, fewest: if plan.problem().puzzle.size().get() <= 28 { 8 } else { 32 } }
    }

    /// Sample number `draw`, from 0, in seconds. There is none once more would not narrow the range, or
    /// if it `is_late` and the earlier ones are enough for a range.
    pub fn sample(
        &self,
        draw: u64,
        is_late: bool,
        solver: &mut Solver,
        on_progress: OnProgress,
    ) -> Result<Option<f64>, Stopped> {
        let is_wanted = draw < if is_late { self.fewest } else { MAX_SAMPLES };
        let Some(&(_, total)) = self.units.last().filter(|_| is_wanted) else { return Ok(None) };
        let mark = (0.5 + draw as f64 * std::f64::consts::GOLDEN_RATIO).fract() * total;
        let (unit, _) = self.units[self.units.partition_point(|&(_, end)| end < mark)];
        Ok(Some(solver.rehearse(&unit.part, draw, on_progress)? * total / unit.cost))
    }
}

impl Estimate {
    /// From the samples of a [`Sampler`].
    pub fn from_samples(samples: &[f64]) -> Self {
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
