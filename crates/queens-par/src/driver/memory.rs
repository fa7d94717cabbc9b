//! Whether work fits in memory, for a program that must know before it begins.

use std::fs::read_to_string;
use std::path::Path;

use queens_core::Problem;
use queens_core::plan::Rule;

use crate::error::Error;
pub use crate::shortage::Shortage;

/// So little fits anywhere that a process can start.
const NEGLIGIBLE: u64 = 32 << 20;

/// The address space that glibc reserves for a thread's heap, and that of the thread's stack.
const ARENA: u64 = 64 << 20;
const STACK: u64 = 4 << 20;

/// Whether so many threads fit, if each needs so many bytes.
pub(crate) fn check(threads: usize, each: u64) -> Result<(), Shortage> {
    let [address_space, data] = limits();
    let free = (threads as u64 * each > NEGLIGIBLE).then(free).flatten();
    let mut limits: Vec<_> =
        [free, data, address_space].into_iter().flatten().map(|room| (each, room)).collect();
    // To align a heap, glibc briefly takes twice its space. A single thread needs none of its own.
    let heap = each.next_multiple_of(ARENA) + STACK;
    let heaps = address_space.filter(|_| threads > 1).map(|room| room.saturating_sub(ARENA));
    limits.extend(heaps.map(|room| (heap, room.max(heap))));
    let shortages =
        limits.into_iter().map(|(each, available)| Shortage { threads, each, available });
    let tightest = shortages.min_by_key(|shortage| shortage.fit());
    tightest.filter(|shortage| shortage.fit() < threads).map_or(Ok(()), Err)
}

/// Whether a plan can be made. Only a limit of the process is likely to be too tight for one.
pub fn check_planning(problem: &Problem, rule: Rule) -> Result<(), Error> {
    rule.holds_for(problem)?;
    let each = rule.bytes_to_plan(problem);
    let room =
        (each > 1 << 20).then(limits).into_iter().flatten().flatten().find(|&room| room < each);
    room.map_or(Ok(()), |available| Err(Shortage { threads: 1, each, available }.into()))
}

/// Whether so many more bytes fit.
pub fn has_room(bytes: u64) -> bool {
    bytes < 1 << 20 || check(1, bytes).is_ok()
}

/// The bytes that `ulimit -v` and `ulimit -d` leave.
pub(crate) fn limits() -> [Option<u64>; 2] {
    #[cfg(not(unix))]
    return [None; 2];
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        let left = |(limit, name)| Some(getrlimit(limit).current?.saturating_sub(own(name)));
        [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].map(left)
    }
}

/// The least of what the machine has free, and what the control groups and the Slurm job leave.
fn free() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    // Slurm sets one of the two. The other may be left over from the job that submitted this one.
    let slurm = |name| std::env::var(name).ok()?.parse::<u64>().ok();
    let cpus = slurm("SLURM_CPUS_ON_NODE").or(slurm("SLURM_CPUS_PER_TASK"));
    let per_cpu =
        slurm("SLURM_MEM_PER_CPU").zip(cpus).map(|(each, cpus)| each.saturating_mul(cpus));
    let job = per_cpu.or(slurm("SLURM_MEM_PER_NODE")).map(|size| size.saturating_mul(1 << 20));
    // Where there is no limit or no figure, these are zero.
    let job = job.filter(|&bytes| bytes > 0).map(|bytes| bytes.saturating_sub(own("VmRSS:")));
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    [machine, job, left_by_groups(Path::new("/sys/fs/cgroup"), &groups)].into_iter().flatten().min()
}

/// The least that a control group of the process, or one above it, leaves beside all its processes.
/// The page cache does not count as taken.
fn left_by_groups(root: &Path, groups: &str) -> Option<u64> {
    let left = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, limit, taken) = match controllers {
            "" => (root.into(), "memory.max", ["anon", "shmem"]),
            "memory" => {
                (root.join("memory"), "memory.limit_in_bytes", ["total_rss", "total_shmem"])
            }
            _ => return None,
        };
        let left = |group: &Path| {
            let folder = mount.join(group);
            let limit: u64 = read_to_string(folder.join(limit)).ok()?.trim().parse().ok()?;
            Some(limit.saturating_sub(
                taken.iter().map(|name| field(&folder.join("memory.stat"), name)).sum(),
            ))
        };
        Path::new(group).ancestors().filter_map(left).min()
    };
    groups.lines().filter_map(left).min()
}

/// The bytes of one kind that this process has.
fn own(name: &str) -> u64 {
    1024 * field(Path::new("/proc/self/status"), name)
}

/// The number after a name in a file of the kernel, or zero.
fn field(file: &Path, name: &str) -> u64 {
    let text = read_to_string(file).unwrap_or_default();
    let value = text.split_whitespace().skip_while(|&word| word != name).nth(1);
    value.and_then(|value| value.parse().ok()).unwrap_or(0)
}

#[test]
fn a_group_above_counts_what_its_other_processes_hold() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(root.path().join("pod/shard")).unwrap();
    for (file, text) in [
        ("pod/memory.max", "1000\n"),
        ("pod/memory.stat", "anon 700\nfile 250\n"),
        ("pod/shard/memory.max", "max\n"),
    ] {
        std::fs::write(root.path().join(file), text).unwrap();
    }
    assert_eq!(left_by_groups(root.path(), "1:cpu:/\n0::/pod/shard\n"), Some(300));
}
