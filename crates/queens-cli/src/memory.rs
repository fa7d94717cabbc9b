//! Whether a count fits in memory.

use std::num::NonZeroUsize;

use queens_core::Plan;
use queens_par::Runner;

use crate::args::Threads;
use crate::failure::{Failure, Outcome};
use crate::human::counted;
use crate::output::warning;

/// The threads to count with, when each needs so many bytes.
pub fn threads_that_fit(plan: &Plan, each: u64, threads: Threads) -> Outcome<NonZeroUsize> {
    let busy =
        threads.get().min(Runner::most_threads()).get().min(plan.useful_threads(plan.units()));
    let Err(need) = queens_par::memory::check(busy, each) else { return Ok(threads.get()) };
    match NonZeroUsize::new(need.fit()) {
        None => {
            Err(Failure::refused(format!("{need}\nFree some memory, or use a larger machine.")))
        }
        Some(fit) if threads.asked.is_some() => {
            Err(Failure::refused(format!("{need}\nUse --threads {fit} or fewer.")))
        }
        Some(fit) => {
            warning!("Using {}: {need}.", counted(fit.get(), "thread"));
            Ok(fit)
        }
    }
}
