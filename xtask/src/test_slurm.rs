//! Starts a Slurm of one node in a network namespace of its own, where it meets no other. It needs
//! root, and Debian's `slurmctld`, `slurmd`, `slurm-client`, `munge`, `iproute2` and `procps`.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;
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
        count(sh, &queens).with_context(|| format!("the logs are in {}", folder.display()))
    }
}

fn count(sh: &Shell, queens: &Path) -> anyhow::Result<()> {
    let run = Path::new("it's a \"run\" of $HOME");
    // An array limit of 5 makes two arrays.
    let submit =
        || cmd!(sh, "{queens} slurm 20 --shards 8 --max-array 5 --dir {run} --submit -- --time=10");
    let total = || {
        wait_for("the queue to empty", || {
            Ok(cmd!(sh, "squeue --noheader").quiet().read()?.is_empty())
        })?;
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

/// Ends with the test.
struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn start_cluster(sh: &Shell) -> anyhow::Result<Vec<Daemon>> {
    // Slurm's address look-up fails unless there is an address besides 127.0.0.1.
    cmd!(sh, "ip link set lo up").run()?;
    cmd!(sh, "ip address add 127.0.0.2/8 dev lo").run()?;
    let (here, host) = (sh.current_dir(), cmd!(sh, "hostname --short").read()?);
    let here = here.display();
    sh.write_file(
        "slurm.conf",
        format!(
            "ClusterName=queens
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={here}/munge.socket,cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=6
StateSaveLocation={here}/state
SlurmdSpoolDir={here}/spool
SlurmctldPidFile={here}/slurmctld.pid
SlurmdPidFile={here}/slurmd.pid
SlurmctldLogFile={here}/slurmctld.log
SlurmdLogFile={here}/slurmd.log
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
"
        ),
    )?;
    sh.set_var("SLURM_CONF", format!("{here}/slurm.conf"));
    cmd!(sh, "mungekey --create --keyfile munge.key").run()?;

    let start = |command: xshell::Cmd| {
        Command::from(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Daemon)
    };
    let files = ["socket", "key", "pid", "seed"].map(|name| {
        format!("--{name}{}={here}/munge.{name}", if name == "socket" { "" } else { "-file" })
    });
    let munge = start(cmd!(sh, "munged --foreground --force {files...}"))?;
    wait_for("munge", || Ok(sh.path_exists("munge.socket")))?;
    let daemons =
        vec![start(cmd!(sh, "slurmctld -D"))?, start(cmd!(sh, "slurmd -D -N node"))?, munge];
    let state = || cmd!(sh, "sinfo --noheader --format %T").quiet().ignore_stderr().read();
    wait_for("the node", || Ok(state().is_ok_and(|state| state == "idle")))?;
    Ok(daemons)
}

fn wait_for(what: &str, mut is_there: impl FnMut() -> anyhow::Result<bool>) -> anyhow::Result<()> {
    let started = Instant::now();
    while !is_there()? {
        ensure!(started.elapsed() < Duration::from_secs(200), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}
