use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use queens_core::{Plan, Tally, Unit};
use serde::{Deserialize, Serialize};

/// One of some shares of a count. The bundles of units are dealt out like cards, so that every
/// shard gets some of every kind. A share of a rule is the same in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Shard {
    index: NonZeroUsize,
    #[serde(rename = "of")]
    shards: NonZeroUsize,
}

#[derive(Deserialize)]
struct Unchecked {
    index: usize,
    #[serde(rename = "of")]
    shards: usize,
}

/// Two numbers make no shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shard is I/K with 1 <= I <= K <= {}, like 3/200", Shard::MAX)]
pub struct ShardError;

impl Shard {
    /// The most shards of a count.
    pub const MAX: usize = 1_000_000;

    /// All the work.
    pub const WHOLE: Self = Self { index: NonZeroUsize::MIN, shards: NonZeroUsize::MIN };

    /// Share `index`, from 1, of so many.
    pub fn new(index: usize, shards: usize) -> Result<Self, ShardError> {
        let both = NonZeroUsize::new(index).zip(NonZeroUsize::new(shards));
        let both = both.filter(|_| index <= shards && shards <= Self::MAX);
        both.map(|(index, shards)| Self { index, shards }).ok_or(ShardError)
    }

    /// Each of so many, in order. There are none of more than [`MAX`](Self::MAX).
    pub fn all(shards: NonZeroUsize) -> impl Iterator<Item = Self> {
        (1..).map_while(move |index| Self::new(index, shards.get()).ok())
    }

    /// Which share it is, from 1.
    pub fn index(self) -> usize {
        self.index.get()
    }

    /// How many shares there are.
    pub fn shards(self) -> NonZeroUsize {
        self.shards
    }

    /// Its share of some items.
    pub fn deal<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().skip(self.index() - 1).step_by(self.shards.get())
    }

    /// Its share of a plan.
    pub fn units(self, plan: &Plan) -> impl Iterator<Item = &Unit> {
        self.deal(plan.bundles(plan.units())).flatten()
    }

    /// The numbers of those of so many shards that have work left.
    pub fn unfinished(shards: NonZeroUsize, tally: &Tally) -> Vec<usize> {
        let plan = tally.plan();
        let has_work = |shard: &Self| !tally.missing(shard.units(plan)).is_empty();
        Self::all(shards).take(plan.units().len()).filter(has_work).map(Self::index).collect()
    }
}

impl TryFrom<Unchecked> for Shard {
    type Error = ShardError;

    fn try_from(Unchecked { index, shards }: Unchecked) -> Result<Self, ShardError> {
        Self::new(index, shards)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (index, shards) = text.split_once('/').ok_or(ShardError)?;
        Self::new(index.parse().or(Err(ShardError))?, shards.parse().or(Err(ShardError))?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.shards)
    }
}
