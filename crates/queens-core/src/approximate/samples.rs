//! Adds samples up, and says how far their mean can be trusted.

use super::approximation::{Approximation, Magnitude};

/// Fewer samples with a solution say too little about those that have not come yet.
const LEAST_FINDS: u64 = 30;

/// The standard errors that hold 95% of a normal distribution.
const NORMAL_RANGE: f64 = 1.96;

/// Some samples, added up. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Samples {
    count: u64,
    /// Those that found a solution.
    finds: u64,
    /// The logarithm of the largest, and in units of that the sums of their first four powers.
    log_unit: f64,
    powers: [f64; 4],
    exact: Option<u64>,
    /// The winner of a race that each sample enters with a speed by its value: its time, and its number.
    winner: Option<(f64, u64)>,
}

/// There is no range, because too few samples found a solution. The board may still have some.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{finds} of {samples} samples found a solution, and a range takes {LEAST_FINDS}")]
pub struct TooFew {
    /// The samples that were taken.
    pub samples: u64,
    /// Those that found a solution.
    pub finds: u64,
}

impl Samples {
    /// A search that left nothing out.
    pub(super) fn exact(solutions: u64) -> Self {
        let winner = (solutions > 0).then_some((0.0, 0));
        Self { count: 1, exact: Some(solutions), winner, ..Self::default() }
    }

    /// One sample, by the logarithm of its value. `luck` is a random number from 0 to below 1.
    pub(super) fn one(number: u64, log: f64, luck: f64) -> Self {
        if log == f64::NEG_INFINITY {
            return Self { count: 1, ..Self::default() };
        }
        let log_time = (-(1.0 - luck).ln()).ln() - log;
        let winner = Some((log_time, number));
        Self { count: 1, finds: 1, log_unit: log, powers: [1.0; 4], exact: None, winner }
    }

    /// Adds other samples of the same board and seed. The last bits depend on the order.
    pub fn add(&mut self, mut other: Self) {
        if self.exact.is_some() {
            return;
        } else if other.exact.is_some() {
            *self = other;
            return;
        }
        if other.finds > 0 && (self.finds == 0 || other.log_unit > self.log_unit) {
            std::mem::swap(self, &mut other);
        }
        self.count += other.count;
        if other.finds > 0 {
            self.finds += other.finds;
            let scale = (other.log_unit - self.log_unit).exp();
            for (power, (sum, others)) in (1..).zip(self.powers.iter_mut().zip(other.powers)) {
                *sum += others * scale.powi(power);
            }
            if other.winner < self.winner {
                self.winner = other.winner;
            }
        }
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The number of one that is drawn by its value.
    pub(super) fn drawn(&self) -> Option<u64> {
        self.winner.map(|(_, number)| number)
    }

    /// Their mean, with its error.
    pub fn approximation(&self) -> Result<Approximation, TooFew> {
        if let Some(solutions) = self.exact {
            return Ok(Approximation::exactly(solutions));
        } else if self.finds < LEAST_FINDS {
            return Err(TooFew { samples: self.count, finds: self.finds });
        }
        let count = self.count as f64;
        let mean = self.powers[0] / count;
        let [second, third, fourth] =
            [2, 3, 4].map(|power| self.powers[power - 1] / mean.powi(power as i32));

        // These are the sums of powers of the distance from the mean, in means. Each has 1 more, for a sample
        // that is yet to come and finds nothing. So samples that happen to be alike claim no certainty.
        let squares = (second - count).max(0.0) + 1.0;
        let fourths = (fourth - 4.0 * third + 6.0 * second - 3.0 * count).max(0.0) + 1.0;
        let relative_error = (squares / (count * (count - 1.0))).sqrt();

        // This is near 1 if one sample makes most of the error, and near 0 if many share it. Then larger
        // ones are likely still to come, so the range grows, and mostly upwards.
        let doubt = fourths.sqrt() / squares;
        let log = mean.ln() + self.log_unit;
        Ok(Approximation {
            solutions: Magnitude::from_ln(log),
            relative_error,
            low: Magnitude::from_ln(log - relative_error * (NORMAL_RANGE + doubt)),
            high: Magnitude::from_ln(log + relative_error * (NORMAL_RANGE + 4.0 * doubt)),
            samples: self.count,
            exact: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(values: impl IntoIterator<Item = f64>) -> Samples {
        let mut samples = Samples::default();
        values.into_iter().for_each(|value| samples.add(Samples::one(0, value.ln(), 0.5)));
        samples
    }

    #[test]
    fn the_mean_and_the_error_are_those_of_the_textbook_and_one_more_miss() {
        // The distances from the mean of 20 are -1, -0.5 and 1.5 means. Their squares sum to 3.5.
        let found = samples([0.0, 10.0, 50.0].repeat(100)).approximation().unwrap();
        assert!((found.solutions.to_f64() - 20.0).abs() < 1e-9);
        assert!((found.relative_error - (351.0f64 / (300.0 * 299.0)).sqrt()).abs() < 1e-9);
    }

    #[test]
    fn one_large_sample_stretches_the_range_upwards() {
        let found = samples([1.0; 99].into_iter().chain([101.0])).approximation().unwrap();
        let errors = |end: Magnitude| (end.to_f64() / 2.0).ln() / found.relative_error;
        assert!((errors(found.low) + 2.95).abs() < 0.01, "{found:?}");
        assert!((errors(found.high) - 5.92).abs() < 0.01, "{found:?}");
    }

    #[test]
    fn samples_that_are_alike_claim_no_certainty_and_misses_prove_nothing() {
        assert!(samples([7.0; 50]).approximation().unwrap().relative_error > 0.02);
        assert_eq!(samples([0.0; 500]).approximation(), Err(TooFew { samples: 500, finds: 0 }));
    }
}
