//! How far a saved count has come.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use queens_core::{Plan, Unit};
use serde::Serialize;

use super::records::Records;
use super::shard::Shard;
use super::writer::is_abandoned;
use crate::error::Error;

/// A shard has stalled once its file has been silent for so many times its dearest unit, and this long more.
const SILENT_UNITS: f64 = 3.0;
const SILENT_SECONDS: f64 = 60.0;

/// How a count stands.
#[derive(Clone, Debug, Serialize)]
pub struct Status {
    /// Whether the records cover all the work.
    pub complete: bool,
    /// By cost.
    pub share_done: f64,
    /// The time of the records.
    pub core_seconds: f64,
    /// At their pace, once there are any.
    pub core_seconds_left: Option<f64>,
    /// One for each shard, or one in all if the count has none.
    pub shards: Vec<ShardStatus>,
}

/// How a shard stands.
#[derive(Clone, Debug, Serialize)]
pub struct ShardStatus {
    /// From 1.
    pub index: usize,
    /// What it is doing.
    pub state: State,
    /// By cost.
    pub share_done: f64,
}

/// What a shard is doing, as far as its file tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum State {
    /// All its units have records.
    Done,
    /// Its file has changed lately.
    Advancing,
    /// No process writes its file, or that has been silent for longer than a unit explains.
    Stalled,
    /// It has no file.
    NotBegun,
}

impl Records {
    /// How their count stands now.
    pub fn status(&self, plan: &Plan) -> Result<Status, Error> {
        let tally = self.tally(plan)?;
        let shards = self.shards().unwrap_or(NonZeroUsize::MIN);
        let cost =
            |units: &mut dyn Iterator<Item = &Unit>| units.fold(0.0, |sum, unit| sum + unit.cost);
        let share_done =
            |all: f64, left: f64| if left > 0.0 { (1.0 - left / all).max(0.0) } else { 1.0 };
        let all = cost(&mut plan.units().iter());
        let left = cost(&mut tally.missing(plan.units()).iter());
        let pace =
            (!self.entries.is_empty() && left < all).then(|| self.core_seconds() / (all - left));

        let mut silences = HashMap::new();
        for file in &self.files {
            // A file of the whole count with no record only says what the count is.
            let shard = file.header.shard.or((!self.entries.is_empty()).then_some(Shard::WHOLE));
            let changed = file.path.metadata().and_then(|file| file.modified()).ok();
            let changed = changed.filter(|_| !is_abandoned(&file.path));
            let silence = changed.map_or(Duration::MAX, |time| time.elapsed().unwrap_or_default());
            if let Some(shard) = shard.filter(|shard| shard.shards() == shards) {
                silences
                    .entry(shard.index())
                    .and_modify(|least| *least = silence.min(*least))
                    .or_insert(silence);
            }
        }
        let shard = |shard: Shard| {
            let missing = tally.missing(shard.units(plan));
            // Until there is a pace, costs are about nanoseconds.
            let dearest =
                missing.iter().map(|unit| unit.cost).fold(0.0, f64::max) * pace.unwrap_or(1e-9);
            let state = match silences.get(&shard.index()) {
                _ if missing.is_empty() => State::Done,
                None => State::NotBegun,
                Some(silence)
                    if silence.as_secs_f64() > SILENT_UNITS * dearest + SILENT_SECONDS =>
                {
                    State::Stalled
                }
                Some(_) => State::Advancing,
            };
            ShardStatus {
                index: shard.index(),
                state,
                share_done: share_done(cost(&mut shard.units(plan)), cost(&mut missing.iter())),
            }
        };
        Ok(Status {
            complete: left == 0.0,
            share_done: share_done(all, left),
            core_seconds: self.core_seconds(),
            core_seconds_left: pace.map(|pace| pace * left),
            shards: Shard::all(shards).map(shard).collect(),
        })
    }
}
