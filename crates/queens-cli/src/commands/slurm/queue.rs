//! Which jobs of a run are still in Slurm's queue.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::read_to_string;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};

use super::scripts::{JOBS, SUBMITTED};

pub struct Job {
    pub number: String,
    /// Empty for the local one.
    pub cluster: String,
    /// `merge`, or the shards of an array as in `1-3,7/200`. Empty if that was not noted.
    pub work: String,
    /// The shards whose tasks are in the queue, if that is known.
    queued: Option<BTreeSet<usize>>,
}

impl Job {
    /// Whether its task for shard `index` of `shards` is in the queue.
    pub fn has(&self, index: usize, shards: usize) -> bool {
        let holds = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            first.parse().is_ok_and(|first| index >= first)
                && last.parse().is_ok_and(|last| index <= last)
        };
        let ranges = self.work.strip_suffix(&format!("/{shards}"));
        ranges.is_some_and(|ranges| ranges.split(',').any(holds))
            && self.queued.as_ref().is_none_or(|queued| queued.contains(&index))
    }
}

/// The jobs in the queue. An array whose offset was not noted is taken to be cut at `max_array`.
pub fn queued(folder: &Path, max_array: usize) -> anyhow::Result<Vec<Job>> {
    let [numbers, notes] =
        [JOBS, SUBMITTED].map(|name| read_to_string(folder.join(name)).unwrap_or_default());
    let mut notes: Vec<Vec<&str>> = notes.lines().map(|line| line.split('\t').collect()).collect();
    let noted: BTreeSet<_> = notes.iter().map(|note| note[0]).collect();
    let numbers: BTreeSet<_> = numbers.split_whitespace().collect();
    notes.retain(|note| numbers.contains(note[0]));
    notes.extend(numbers.difference(&noted).map(|&number| vec![number]));

    let mut listings = BTreeMap::new();
    let mut jobs = Vec::new();
    for note in notes {
        let [number, cluster, work, offset] = [0, 1, 2, 3].map(|at| *note.get(at).unwrap_or(&""));
        if !listings.contains_key(cluster) {
            let cause = || format!("cannot ask squeue whether the jobs in {JOBS} have ended");
            listings.insert(cluster, listing(cluster).with_context(cause)?);
        }
        let lines = listings[cluster].lines().map(str::split_whitespace);
        let tasks: Vec<_> =
            lines.filter_map(|mut words| (words.next()? == number).then(|| words.next())).collect();
        let first_shard = work.split(['-', ',', '/']).next().and_then(|first| first.parse().ok());
        let by_max_array =
            first_shard.map(|first: usize| first.saturating_sub(1) / max_array * max_array);
        let offset = offset.parse().ok().or(by_max_array);
        let shard = |task: &Option<&str>| Some(offset? + (*task)?.parse::<usize>().ok()?);
        if !tasks.is_empty() {
            let queued = tasks.iter().map(shard).collect();
            jobs.push(Job {
                number: number.into(),
                cluster: cluster.into(),
                work: work.into(),
                queued,
            });
        }
    }
    Ok(jobs)
}

/// A line for each task of this user, with its array and its index: in hidden partitions too, and
/// with no filter from the environment.
fn listing(cluster: &str) -> anyhow::Result<String> {
    let mut squeue = Command::new("squeue");
    squeue
        .args(["--me", "--all", "--array", "--noheader", "--format=%F %K"])
        .args((!cluster.is_empty()).then(|| format!("--clusters={cluster}")));
    for (name, _) in std::env::vars_os().filter(|(name, _)| {
        name.to_string_lossy().starts_with("SQUEUE_") || name == "SLURM_CLUSTERS"
    }) {
        squeue.env_remove(name);
    }
    let listing = squeue.output()?;
    ensure!(listing.status.success(), "{}", String::from_utf8_lossy(&listing.stderr).trim());
    Ok(String::from_utf8_lossy(&listing.stdout).into())
}
