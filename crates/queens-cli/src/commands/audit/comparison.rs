//! How a total stands to its approximation.

use std::fmt;

use queens_par::saved::Comparison;
use serde::{Deserialize, Serialize};

use crate::human::fine_percent;

/// An error of so many standard errors takes a total past the limit more than 97 times in 100.
const SURELY_CAUGHT: f64 = Comparison::MOST_DEVIATION + 2.0;

#[derive(Serialize, Deserialize)]
pub struct ComparisonReport {
    solutions: String,
    relative_error: f64,
    deviation: f64,
    /// The least error of the total that it is all but sure to catch, as a share.
    catches: f64,
    samples: u64,
}

impl ComparisonReport {
    pub fn new(comparison: Comparison) -> Self {
        let approximation = comparison.approximation;
        Self {
            solutions: approximation.to_string(),
            relative_error: approximation.relative_error,
            deviation: comparison.deviation(),
            catches: SURELY_CAUGHT * approximation.relative_error,
            samples: approximation.samples,
        }
    }

    fn is_exact(&self) -> bool {
        self.relative_error == 0.0
    }

    pub fn fault(&self) -> Option<String> {
        let Self { solutions, deviation, .. } = self;
        let side = if *deviation > 0.0 { "above" } else { "below" };
        let fault = if self.is_exact() {
            format!("the total is {side} {solutions}, which a search of its own finds")
        } else {
            let error = fine_percent(self.relative_error);
            format!(
                "the total is {:.1} standard errors {side} its approximation, {solutions} ± {error}",
                deviation.abs()
            )
        };
        let advice =
            "A record outside the sample is wrong, or the rule is. Do not trust the total.";
        (deviation.abs() > Comparison::MOST_DEVIATION).then(|| format!("{fault}\n{advice}"))
    }
}

impl fmt::Display for ComparisonReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_exact() {
            return writeln!(
                f,
                "A search that shares no code with the count finds the same total."
            );
        }
        writeln!(
            f,
            "The total is {:.1} standard errors from its approximation, {} ± {}. That would have caught an error of {}.",
            self.deviation.abs(),
            self.solutions,
            fine_percent(self.relative_error),
            fine_percent(self.catches)
        )
    }
}
