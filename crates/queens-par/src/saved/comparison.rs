//! Holds the total of a count against an approximation. That shares nothing with the count, not even the rule.

use queens_core::approximate::Approximation;

/// A total beside its approximation.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// What the records add up to.
    pub total: u128,
    /// What sampling found.
    pub approximation: Approximation,
}

impl Comparison {
    /// A total fails if it is more standard errors away than this.
    pub const MOST_DEVIATION: f64 = 5.0;

    /// An approximation with a larger relative error is not used. It rests on too few samples for so rare a
    /// deviation to be ruled out.
    pub const COARSEST: f64 = 0.02;

    /// By how many standard errors the total lies above the approximation, or if negative below.
    pub fn deviation(&self) -> f64 {
        self.approximation.deviation(self.total)
    }

    /// Whether the total is as near as chance allows.
    pub fn passed(&self) -> bool {
        self.deviation().abs() <= Self::MOST_DEVIATION
    }
}
