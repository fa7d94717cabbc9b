//! Whether a count fits in memory.

use std::num::NonZeroUsize;

use queens_core::Plan;
use sysinfo::System;

use crate::args::Threads;
use crate::failure::{Failure, Outcome};
use crate::human::{bytes, counted};
use crate::output::note;

/// So little fits anywhere that a process can start.
const NEGLIGIBLE: u64 = 64 << 20;

/// The threads to count with. A number that was asked for is refused if it cannot fit, and the
/// default is lowered until it does.
pub fn threads_that_fit(plan: &Plan, each: u64, threads: Threads) -> Outcome<NonZeroUsize> {
    let busy = threads.get().get().min(plan.units().len()) as u64;
    if busy * each <= NEGLIGIBLE {
        return Ok(threads.get());
    }
    let free = available();
    if busy * each <= free {
        return Ok(threads.get());
    }
    let need = format!(
        "this count needs about {} a thread, {} for {}, and {} is available",
        bytes(each),
        bytes(busy * each),
        counted(busy as usize, "thread"),
        bytes(free),
    );
    match NonZeroUsize::new((free / each) as usize) {
        None => {
            Err(Failure::refused(format!("{need}\nFree some memory, or use a larger machine.")))
        }
        Some(fit) if threads.asked.is_some() => {
            Err(Failure::refused(format!("{need}\nUse --threads {fit} or fewer.")))
        }
        Some(fit) => {
            note!("Using {}: {need}.", counted(fit.get(), "thread"));
            Ok(fit)
        }
    }
}

/// The least of what the machine has free, and what a container, a Slurm job and `ulimit -v` allow.
fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    let slurm = |name| std::env::var(name).ok()?.parse::<u64>().ok();
    let job = slurm("SLURM_MEM_PER_NODE")
        .or_else(|| slurm("SLURM_MEM_PER_CPU")?.checked_mul(slurm("SLURM_CPUS_ON_NODE")?));
    let job = job.map(|mebibytes| mebibytes.saturating_mul(1 << 20));
    #[cfg(unix)]
    let address_space = rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(unix))]
    let address_space = None;
    // A system that does not tell reports zero.
    let limits = [Some(system.available_memory()), container, job, address_space];
    limits.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}
