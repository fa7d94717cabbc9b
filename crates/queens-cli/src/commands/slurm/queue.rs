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
}

impl Job {
    /// Whether it is an array with shard `index` of `of`.
    pub fn has(&self, index: usize, of: usize) -> bool {
        let holds = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            first.parse().is_ok_and(|first| index >= first)
                && last.parse().is_ok_and(|last| index <= last)
        };
        self.work.strip_suffix(&format!("/{of}")).is_some_and(|ranges| ranges.split(',').any(holds))
    }
}

pub fn queued(folder: &Path) -> anyhow::Result<Vec<Job>> {
    let [numbers, notes] =
        [JOBS, SUBMITTED].map(|name| read_to_string(folder.join(name)).unwrap_or_default());
    let mut jobs = Vec::new();
    for number in numbers.split_whitespace().collect::<BTreeSet<_>>() {
        let noted = jobs.len();
        for note in notes
            .lines()
            .filter_map(|line| line.strip_prefix(number)?.strip_prefix('\t')?.split_once('\t'))
        {
            jobs.push(Job { number: number.into(), cluster: note.0.into(), work: note.1.into() });
        }
        jobs.extend((jobs.len() == noted).then(|| Job {
            number: number.into(),
            cluster: String::new(),
            work: String::new(),
        }));
    }
    let clusters: BTreeSet<_> = jobs.iter().map(|job| job.cluster.clone()).collect();
    let listings = clusters.into_iter().map(|cluster| Ok((cluster.clone(), listing(&cluster)?)));
    let listings: BTreeMap<_, _> = listings
        .collect::<anyhow::Result<_>>()
        .with_context(|| format!("cannot ask squeue whether the jobs in {JOBS} have ended"))?;
    jobs.retain(|job| listings[&job.cluster].lines().any(|line| line.trim() == job.number));
    Ok(jobs)
}

/// All of this user's jobs: in hidden partitions too, and with no filter from the environment.
fn listing(cluster: &str) -> anyhow::Result<String> {
    let mut squeue = Command::new("squeue");
    squeue
        .args(["--me", "--all", "--noheader", "--format=%F"])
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
