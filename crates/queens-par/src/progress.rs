use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use queens_core::Stopped;

/// Shared with a run, so that another thread can follow it and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    /// The bits of an `f64`.
    cost_done: AtomicU64,
    stopped: AtomicBool,
}

impl Progress {
    /// The estimated cost that is done, the finished shares of running units included.
    pub fn cost_done(&self) -> f64 {
        f64::from_bits(self.cost_done.load(Relaxed))
    }

    /// Makes the run return soon, without its unfinished units.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.stopped.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }

    pub(crate) fn advance(&self, cost: f64) {
        let add = |bits| Some((f64::from_bits(bits) + cost).to_bits());
        self.cost_done.fetch_update(Relaxed, Relaxed, add).expect("`add` never declines");
    }
}
