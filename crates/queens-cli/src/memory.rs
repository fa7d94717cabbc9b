//! Whether a count fits in memory.

use std::num::NonZeroUsize;

use queens_core::Plan;
use queens_par::Runner;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::args::Threads;
use crate::failure::{Failure, Outcome};
use crate::human::{bytes, counted};
use crate::output::warning;

/// So little fits anywhere that a process can start.
const NEGLIGIBLE: u64 = 32 << 20;

/// The address space that glibc reserves for a thread's heap, which grows by as much again. To
/// align one, it briefly takes twice that.
const ARENA: u64 = 64 << 20;

/// The threads to count with, when each needs so many bytes. A number that was asked for is refused
/// if it cannot fit, and the default is lowered until it does.
pub fn threads_that_fit(plan: &Plan, each: u64, threads: Threads) -> Outcome<NonZeroUsize> {
    let busy = threads.get().get().min(plan.useful_threads(plan.units())) as u64;
    let busy = if busy > 64 { busy.min(Runner::most_threads().get() as u64) } else { busy };
    let address_space = address_space();
    if busy * each <= NEGLIGIBLE && address_space.is_none() {
        return Ok(threads.get());
    }
    let (free, mapped) = measure();
    let mut limits = vec![(free / each, each, free, "")];
    if let Some(limit) = address_space {
        // Where there is no room for its arena, a thread shares another's. So one fits without.
        let (room, reserved) =
            (limit.saturating_sub(mapped), each.next_multiple_of(ARENA) + ARENA / 16);
        let fit = (room.saturating_sub(2 * ARENA) / reserved).max((room >= each).into());
        limits.push((fit, if fit > 0 { reserved } else { each }, room, " of address space"));
    }
    let Some((fit, each, free, of)) = limits.into_iter().min().filter(|&(fit, ..)| fit < busy)
    else {
        return Ok(threads.get());
    };
    let need = format!(
        "this count needs about {}{of} a thread, {} for {}, and {} is available",
        bytes(each),
        bytes(busy * each),
        counted(busy as usize, "thread"),
        bytes(free),
    );
    match NonZeroUsize::new(fit as usize) {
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

/// What `ulimit -v` allows.
fn address_space() -> Option<u64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(unix))]
    None
}

/// The least of what the machine has free and what this process's control groups and Slurm job
/// leave it, and the address space that it has mapped.
fn measure() -> (u64, u64) {
    let Ok(mut system) = System::new() else { return (u64::MAX, 0) };
    let us = sysinfo::Pid::from_u32(std::process::id());
    system.refresh_memory();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[us]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    let process = system.process(us);
    // A group's `free_memory` would count the page cache as taken.
    let groups = [system.cgroup_limits(), process.and_then(|process| process.cgroup_limits())];
    let [container, group] = groups.map(|limits| limits.map(|limits| limits.total_memory));
    // Slurm sets one of the two. The other may be left over from the job that submitted this one.
    let slurm = |name| std::env::var(name).ok()?.parse::<u64>().ok();
    let per_cpu = || {
        slurm("SLURM_MEM_PER_CPU")?
            .checked_mul(slurm("SLURM_CPUS_ON_NODE").or(slurm("SLURM_CPUS_PER_TASK"))?)
    };
    let job = per_cpu()
        .or_else(|| slurm("SLURM_MEM_PER_NODE"))
        .map(|mebibytes| mebibytes.saturating_mul(1 << 20));
    let (resident, mapped) =
        process.map_or((0, 0), |process| (process.memory(), process.virtual_memory()));
    // A system that does not tell reports zero.
    let allowed = [container, group, job]
        .into_iter()
        .flatten()
        .filter(|&bytes| bytes > 0)
        .map(|bytes| bytes.saturating_sub(resident));
    (
        allowed
            .chain(Some(system.available_memory()).filter(|&bytes| bytes > 0))
            .min()
            .unwrap_or(u64::MAX),
        mapped,
    )
}
