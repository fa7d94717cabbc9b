use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use queens_core::Stopped;

/// Shared with a run, so that another thread can follow it and stop it.
#[derive(Debug)]
pub struct Progress {
    /// The bits of an `f64` for each thread, so that none writes to another's cache line.
    cost_done: Box<[Alone<AtomicU64>]>,
    stopped: Alone<AtomicBool>,
}

#[derive(Debug, Default)]
#[repr(align(128))]
struct Alone<T>(T);

impl Default for Progress {
    fn default() -> Self {
        Self { cost_done: (0..256).map(|_| Alone::default()).collect(), stopped: Alone::default() }
    }
}

impl Progress {
    /// The estimated cost that is done, the finished shares of running units included.
    pub fn cost_done(&self) -> f64 {
        self.cost_done.iter().map(|bits| f64::from_bits(bits.0.load(Relaxed))).sum()
    }

    /// Makes the run return soon, without its unfinished units.
    pub fn stop(&self) {
        self.stopped.0.store(true, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.stopped.0.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }

    pub(crate) fn advance(&self, thread: usize, cost: f64) {
        if cost > 0.0 {
            let add = |bits| Some((f64::from_bits(bits) + cost).to_bits());
            let _ =
                self.cost_done[thread % self.cost_done.len()].0.fetch_update(Relaxed, Relaxed, add);
        }
    }
}
