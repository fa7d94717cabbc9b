//! Reads the numbers that options take.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::ensure;

/// A whole number from 1 to `MAX`.
pub fn at_least_one<const MAX: usize>(text: &str) -> Result<NonZeroUsize, String> {
    let number = text.trim().parse().ok().filter(|number: &NonZeroUsize| number.get() <= MAX);
    number.ok_or_else(|| format!("it must be a whole number from 1 to {MAX}"))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above 0")
}

/// A relative error.
pub fn precision(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|&share| 0.0 < share && share < 1.0);
    share.ok_or("it must be a share above 0 and below 1, like 0.001 for 0.1%")
}

/// Some numbers, as `12,14` or `1..8` or both give them.
#[derive(Clone)]
pub struct Numbers {
    /// Each once, the least first.
    pub all: Vec<usize>,
    pub is_list: bool,
}

pub fn numbers(
    text: &str,
    number: impl Fn(&str) -> anyhow::Result<usize>,
) -> anyhow::Result<Numbers> {
    let mut all = BTreeSet::new();
    for item in text.split(',') {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        let first = number(first)?;
        let last = number(last.strip_prefix('=').unwrap_or(last))?;
        ensure!(first <= last, "the range runs backwards; write {last}..{first}");
        all.extend(first..=last);
    }
    Ok(Numbers { all: all.into_iter().collect(), is_list: text.contains([',', '.']) })
}
