use std::fmt;

/// A number of solutions that may be too large for any float.
///
/// It displays like `2.39e117`, with two decimals unless the format asks for others.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Magnitude {
    log10: f64,
}

impl Magnitude {
    pub(super) fn from_ln(log: f64) -> Self {
        Self { log10: log / std::f64::consts::LN_10 }
    }

    /// Its logarithm to the base 10. For 0 that is minus infinity.
    pub fn log10(self) -> f64 {
        self.log10
    }

    /// It is infinite from about Q(208).
    pub fn to_f64(self) -> f64 {
        10f64.powf(self.log10)
    }
}

impl From<u128> for Magnitude {
    fn from(count: u128) -> Self {
        Self { log10: (count as f64).log10() }
    }
}

impl fmt::Display for Magnitude {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.log10 == f64::NEG_INFINITY {
            return f.write_str("0");
        }
        let decimals = f.precision().unwrap_or(2);
        let exponent = self.log10.floor();
        // Rounding may carry, as from 9.999 to 1.00e1.
        let rounded = format!("{:.decimals$e}", 10f64.powf(self.log10 - exponent));
        let carry = i64::from(rounded.ends_with("e1"));
        write!(f, "{}e{}", &rounded[..rounded.len() - 2], exponent as i64 + carry)
    }
}

/// An approximate count, with its error.
///
/// It displays with the digits that its error supports, like `2.39e117`. Only an exact count displays as a
/// whole number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The mean of the samples.
    pub solutions: Magnitude,
    /// One standard error, as a share of the mean.
    pub relative_error: f64,
    /// The lower end of the 95% range.
    pub low: Magnitude,
    /// Its upper end.
    pub high: Magnitude,
    /// How many samples it rests on.
    pub samples: u64,
    /// The count itself, if the board was so small or so tight that nothing was left to chance.
    pub exact: Option<u64>,
}

impl Approximation {
    pub(super) fn exactly(count: u64) -> Self {
        let solutions = Magnitude::from(u128::from(count));
        let exact = Some(count);
        Self { solutions, relative_error: 0.0, low: solutions, high: solutions, samples: 1, exact }
    }

    /// By how many standard errors a count lies above it, or if negative below. Counts are whole, so an error
    /// is taken to be at least a tenth of a solution.
    pub fn deviation(&self, count: u128) -> f64 {
        let own = self.exact.map_or(self.solutions.to_f64(), |exact| exact as f64);
        if own.is_infinite() {
            return -self.relative_error.recip();
        }
        (count as f64 - own) / (own * self.relative_error).max(0.1)
    }

    /// The decimals that its error supports: the last one is worth at least half a standard error, and at least
    /// one solution.
    pub fn decimals(&self) -> usize {
        let log10 = self.solutions.log10;
        let last = (log10 + (self.relative_error / 2.0).log10()).ceil().max(0.0);
        (log10.floor() - last) as usize
    }

    /// The number that it displays as.
    pub fn rounded(&self) -> Magnitude {
        let last = self.solutions.log10.floor() - self.decimals() as f64;
        Magnitude { log10: 10f64.powf(self.solutions.log10 - last).round().log10() + last }
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact {
            Some(count) => write!(f, "{count}"),
            None => write!(f, "{:.*}", self.decimals(), self.rounded()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_digits_that_the_error_supports_are_shown() {
        let shown = |log10, relative_error| {
            let solutions = Magnitude { log10 };
            Approximation { solutions, relative_error, exact: None, ..Approximation::exactly(1) }
                .to_string()
        };
        assert_eq!(shown(117.0 + 2.3949f64.log10(), 0.001), "2.39e117");
        assert_eq!(shown(117.0 + 2.3949f64.log10(), 0.0004), "2.395e117");
        assert_eq!(shown(44.0 + 2.464f64.log10(), 0.0044), "2.46e44");
        assert_eq!(shown(2158.0 + 1.13f64.log10(), 0.03), "1.1e2158");
        assert_eq!(shown(9.9996e5f64.log10(), 0.001), "1.00e6");
        assert_eq!(shown(9e5f64.log10(), 0.5), "9e5");
        assert_eq!(shown(724.2f64.log10(), 1e-6), "7.24e2");
        assert_eq!(Approximation::exactly(0).to_string(), "0");
    }
}
