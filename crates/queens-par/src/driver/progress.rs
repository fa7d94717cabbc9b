use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crossbeam_utils::CachePadded;
use queens_core::Stopped;

/// Shared with a run, so that another thread can follow it and stop it.
#[derive(Debug)]
pub struct Progress {
    /// The bits of an `f64` for each thread, so that none writes to another's cache line.
    cost_done: Box<[CachePadded<AtomicU64>]>,
    stopped: Arc<CachePadded<AtomicBool>>,
    cancel: Option<Arc<AtomicBool>>,
}

impl Default for Progress {
    fn default() -> Self {
        Self::new(256, None)
    }
}

impl Progress {
    pub(crate) fn new(threads: usize, cancel: Option<Arc<AtomicBool>>) -> Self {
        let cost_done = (0..threads).map(|_| CachePadded::default()).collect();
        Self { cost_done, stopped: Arc::default(), cancel }
    }

    /// For a further step, which stops with this one but whose cost is not added to it.
    pub(crate) fn aside(&self) -> Self {
        Self { stopped: Arc::clone(&self.stopped), ..Self::new(1, self.cancel.clone()) }
    }

    /// The estimated cost that is done, the finished shares of running units included.
    pub fn cost_done(&self) -> f64 {
        self.cost_done.iter().map(|bits| f64::from_bits(bits.load(Relaxed))).sum()
    }

    /// Makes the run return soon, without its unfinished units.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// All work asks this many times a second. It is the one way in which a run ends early.
    pub(crate) fn check(&self) -> Result<(), Stopped> {
        let is_cancelled = self.cancel.as_ref().is_some_and(|cancel| cancel.load(Relaxed));
        if is_cancelled || self.stopped.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }

    /// Stops the run if this thread panics while it holds the guard.
    pub(crate) fn stop_on_panic(&self) -> impl Sized {
        scopeguard::guard_on_unwind(self, Self::stop)
    }

    pub(crate) fn advance(&self, cost: f64) {
        if cost > 0.0 {
            let thread = rayon::current_thread_index().unwrap_or(0) % self.cost_done.len();
            let add = |bits| Some((f64::from_bits(bits) + cost).to_bits());
            let _ = self.cost_done[thread].fetch_update(Relaxed, Relaxed, add);
        }
    }
}
