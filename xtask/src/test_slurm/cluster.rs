//! A Slurm of one node.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::ensure;
use xshell::{Shell, cmd};

/// Ends with the test.
pub struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn start_cluster(sh: &Shell) -> anyhow::Result<Vec<Daemon>> {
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
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=6
EnforcePartLimits=ALL
StateSaveLocation={here}/state
SlurmdSpoolDir={here}/spool
SlurmctldPidFile={here}/slurmctld.pid
SlurmdPidFile={here}/slurmd.pid
SlurmctldLogFile={here}/slurmctld.log
SlurmdLogFile={here}/slurmd.log
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=all Nodes=node Default=YES
PartitionName=hidden Nodes=node Hidden=YES MaxTime=30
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

pub fn wait_for(
    what: &str,
    mut is_there: impl FnMut() -> anyhow::Result<bool>,
) -> anyhow::Result<()> {
    let started = Instant::now();
    while !is_there()? {
        ensure!(started.elapsed() < Duration::from_secs(200), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}
