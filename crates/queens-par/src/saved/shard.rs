use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use queens_core::{Plan, Tally, Unit};
use serde::{Deserialize, Serialize};

/// Share `index` of `of`, from 1. The bundles of units are dealt out like cards, so that every
/// shard gets some of every kind. A share of a rule is the same in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which share.
    pub index: NonZeroUsize,
    /// Of how many.
    pub of: NonZeroUsize,
}

impl Shard {
    /// The most shards of a count.
    pub const MAX: usize = 1_000_000;

    /// All the work.
    pub const WHOLE: Self = Self { index: NonZeroUsize::MIN, of: NonZeroUsize::MIN };

    pub(super) fn is_sound(self) -> bool {
        self.index <= self.of && self.of.get() <= Self::MAX
    }

    /// Its share of some items.
    pub fn deal<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().skip(self.index.get() - 1).step_by(self.of.get())
    }

    /// Its share of a plan.
    pub fn units(self, plan: &Plan) -> impl Iterator<Item = &Unit> {
        self.deal(plan.bundles(plan.units())).flatten()
    }

    /// The numbers of the shards, out of `of`, that have work left.
    pub fn unfinished(of: NonZeroUsize, tally: &Tally) -> Vec<usize> {
        let plan = tally.plan();
        let has_work = |&index: &usize| {
            let shard = NonZeroUsize::new(index).map(|index| Self { index, of });
            shard.is_some_and(|shard| !tally.missing(shard.units(plan)).is_empty())
        };
        (1..=of.get().min(plan.units().len())).filter(has_work).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(index, of)| {
            Some(Self { index: index.parse().ok()?, of: of.parse().ok()? })
        });
        shard
            .filter(|shard| shard.is_sound())
            .ok_or_else(|| format!("a shard is I/K with 1 <= I <= K <= {}, like 3/200", Self::MAX))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}
