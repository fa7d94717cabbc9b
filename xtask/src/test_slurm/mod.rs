//! Starts a Slurm of one node in a network namespace of its own, where it meets no other. It needs
//! root, and Debian's `slurmctld`, `slurmd`, `slurm-client`, `munge`, `iproute2` and `procps`.

mod cluster;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use cluster::{start_cluster, wait_for};
use xshell::{Shell, cmd};

/// Q(20), from OEIS A000170.
const TOTAL: &str = "39029188884\n";

#[derive(Args)]
pub struct TestSlurm {
    /// The `queens` to test, once this process is in the namespace
    #[arg(long, hide = true)]
    within_namespace: Option<PathBuf>,
}

impl TestSlurm {
    pub fn run(self, sh: &Shell) -> anyhow::Result<()> {
        let Some(queens) = self.within_namespace else {
            let (queens, xtask) = (crate::release_binary(sh)?, std::env::current_exe()?);
            return Ok(
                cmd!(sh, "unshare --net {xtask} test-slurm --within-namespace {queens}").run()?
            );
        };
        let folder = crate::in_target(sh, "test-slurm");
        sh.remove_path(&folder)?;
        sh.change_dir(sh.create_dir(&folder)?);
        let _daemons = start_cluster(sh)?;
        [count, pick_up, failed_task, partition_limit, time_limit]
            .iter()
            .try_for_each(|test| test(sh, &queens))
            .with_context(|| format!("the logs are in {}", folder.display()))
    }
}

fn count(sh: &Shell, queens: &Path) -> anyhow::Result<()> {
    let run = Path::new("it's a \"run\" of $HOME");
    // An array limit of 5 makes two arrays.
    let submit =
        || cmd!(sh, "{queens} slurm 20 --shards 8 --max-array 5 --dir {run} --submit -- --time=10");
    let total = || {
        wait_for_the_queue(sh)?;
        ensure!(sh.read_file(run.join("total.txt"))? == TOTAL, "the total is wrong");
        Ok(())
    };
    submit().run()?;
    ensure!(submit().ignore_stderr().run().is_err(), "a run that is queued was submitted again");

    let shard = run.join("shards/shard-5-of-8.jsonl");
    wait_for("a record", || Ok(sh.read_file(&shard).is_ok_and(|text| text.lines().count() > 1)))?;
    let us = std::process::id().to_string();
    cmd!(sh, "pkill -KILL --ns {us} --nslist net --full 'queens count .*--shard 5/8'").run()?;
    let task =
        format!("{}_5", sh.read_file(run.join("jobs.txt"))?.lines().next().context("no job")?);
    cmd!(sh, "scontrol requeue {task}").run()?;
    // Slurm would let a requeued task wait for two minutes.
    wait_for("the requeue", || {
        Ok(cmd!(sh, "squeue --noheader --jobs {task} --format %T").quiet().read()? == "PENDING")
    })?;
    cmd!(sh, "scontrol update JobId={task} StartTime=now+3").run()?;
    total()?;
    ensure!(
        sh.read_file(run.join(format!("logs/count-{task}.log")))?.contains("Resuming"),
        "the task began anew"
    );

    sh.remove_path(run.join("shards/shard-7-of-8.jsonl"))?;
    sh.remove_path(run.join("total.txt"))?;
    let logs = sh.read_dir(run.join("logs"))?.len();
    submit().run()?;
    total()?;
    ensure!(
        sh.read_dir(run.join("logs"))?.len() == logs + 2,
        "more ran than one shard and the merge"
    );
    println!(
        "Slurm counted Q(20) with a task killed and requeued, and then redid only a lost shard."
    );
    Ok(())
}

/// A second array is refused, as at `MaxJobCount`. Slurm's own refusal takes minutes of retries, so a
/// script in front of `sbatch` gives it.
fn pick_up(sh: &Shell, queens: &Path) -> anyhow::Result<()> {
    let sbatch = cmd!(sh, "which sbatch").read()?;
    sh.write_file(
        "bin/sbatch",
        format!("#!/bin/sh\ncase $* in *'count.sbatch 5') exit 1 ;; esac\nexec {sbatch} \"$@\"\n"),
    )?;
    cmd!(sh, "chmod +x bin/sbatch").run()?;
    let submit = || {
        cmd!(sh, "{queens} slurm 17 --distinct --shards 8 --max-array 5 --dir picked --submit -- --hold --quiet --partition hidden --cpus-per-task=2")
            .envs([("SQUEUE_STATES", "RUNNING"), ("SLURM_MEM_PER_NODE", "1")])
    };
    let path = format!("{}/bin:{}", sh.current_dir().display(), sh.var("PATH")?);
    ensure!(submit().env("PATH", path).run().is_err(), "the refusal went unnoticed");
    submit().run()?;
    ensure!(submit().ignore_stderr().run().is_err(), "a run that is queued was submitted again");

    let jobs = sh.read_file("picked/jobs.txt")?;
    let [first, second, merge] = jobs.lines().collect::<Vec<_>>()[..] else {
        anyhow::bail!("the jobs are not two arrays and a merge")
    };
    let asked = |job| cmd!(sh, "squeue --all --noheader --jobs {job} --format '%c %m %l'").read();
    let (task, merge) = (asked(first)?, asked(merge)?);
    ensure!(
        task.starts_with("2 7") && task.ends_with("M 4:00") && merge.starts_with("1 "),
        "a task asks for {task}, and the merge for {merge}"
    );
    cmd!(sh, "scontrol release {first},{second}").run()?;
    wait_for_the_queue(sh)?;
    // OEIS A002562.
    ensure!(sh.read_file("picked/total.txt")? == "11977939\n", "the distinct total is wrong");

    cmd!(sh, "{queens} slurm 17 --shards 2 --dir tried --submit -- --test-only").run()?;
    ensure!(!sh.path_exists("tried/jobs.txt"), "a job with no number was noted");
    println!(
        "A refused array was picked up, in a hidden partition and with an inherited memory limit."
    );
    Ok(())
}

fn failed_task(sh: &Shell, queens: &Path) -> anyhow::Result<()> {
    let submit =
        || cmd!(sh, "{queens} slurm 17 --shards 8 --max-array 5 --dir failed --submit -- --hold");
    submit().run()?;
    let jobs = sh.read_file("failed/jobs.txt")?;
    let second_array = jobs.lines().nth(1).context("no second array")?;
    cmd!(sh, "scancel {second_array}_2").run()?;
    submit().run()?;
    let notes = sh.read_file("failed/submitted.tsv")?;
    ensure!(
        notes.lines().nth(3).is_some_and(|note| note.contains("\t7/8\t")),
        "not just shard 7 was submitted"
    );
    let jobs = sh.read_file("failed/jobs.txt")?;
    let arrays: Vec<_> = [0, 1, 3].into_iter().filter_map(|line| jobs.lines().nth(line)).collect();
    let arrays = arrays.join(",");
    cmd!(sh, "scontrol release {arrays}").run()?;
    wait_for_the_queue(sh)?;
    ensure!(sh.read_file("failed/total.txt")? == "95815104\n", "the total is wrong");
    println!("A failed task was submitted again while its siblings were queued.");
    Ok(())
}

/// The partition refuses more than 30 minutes, and the shard takes longer.
fn partition_limit(sh: &Shell, queens: &Path) -> anyhow::Result<()> {
    for (n, option, limit) in
        [("24", "--partition=hidden", "30:00"), ("17", "--time-min=60", "1:00:00")]
    {
        cmd!(sh, "{queens} slurm {n} --shards 1 --dir limit{n} --submit -- --hold {option}")
            .run()?;
        let jobs = sh.read_file(format!("limit{n}/jobs.txt"))?;
        let jobs: Vec<_> = jobs.lines().collect();
        let array = jobs[0];
        let asked = cmd!(sh, "squeue --all --noheader --jobs {array} --format %l").read()?;
        cmd!(sh, "scancel {jobs...}").run()?;
        ensure!(asked == limit, "with {option}, a task asks for {asked}");
    }
    wait_for_the_queue(sh)?;
    println!("A task kept to its partition's enforced limit, and to the user's least time.");
    Ok(())
}

fn time_limit(sh: &Shell, queens: &Path) -> anyhow::Result<()> {
    // There is room for one thread of the two. The task inherits a list of other clusters.
    cmd!(
        sh,
        "{queens} slurm 24 --shards 1 --dir long --submit -- --time=1 --cpus-per-task=2 --mem=250 --export=ALL,SLURM_CLUSTERS=elsewhere"
    )
    .run()?;
    let jobs = sh.read_file("long/jobs.txt")?;
    let jobs: Vec<_> = jobs.lines().collect();
    let (task, merge) = (format!("{}_1", jobs[0]), jobs[1]);
    let show = |job| cmd!(sh, "scontrol show job {job}").quiet().read();
    wait_for("the task to requeue itself", || {
        Ok(show(&task[..])?.contains("Restarts=1") && show(&task)?.contains("JobState=PENDING"))
    })?;
    ensure!(show(merge)?.contains("JobState=PENDING"), "the merge did not wait");
    cmd!(sh, "scontrol update JobId={task} StartTime=now+6").run()?;
    let log = || sh.read_file(format!("long/logs/count-{task}.log"));
    wait_for("the task to resume", || Ok(log()?.contains("Resuming")))?;
    ensure!(log()?.contains("Using 1 thread"), "the task did not fit its threads to its memory");
    cmd!(sh, "scancel {jobs...}").run()?;
    wait_for_the_queue(sh)?;
    println!("A task at its time limit requeued itself, and stayed cancelled.");
    Ok(())
}

fn wait_for_the_queue(sh: &Shell) -> anyhow::Result<()> {
    wait_for("the queue to empty", || {
        Ok(cmd!(sh, "squeue --all --noheader").quiet().read()?.is_empty())
    })
}
