//! The longest time that a cluster lets a task run.
//!
//! `--time-min` cannot stand in for this. A partition's enforced limit and that of a QOS ignore it,
//! and a task that backfill has shortened stays short when it is requeued.

use std::process::Command;

use super::options::Options;

/// In minutes, the least limit of the task's partitions, its QOS and the user's associations. What
/// cannot be asked, such as a database that the cluster does not have, sets none.
pub fn longest_time(options: &Options) -> Option<u64> {
    let partitions = partitions(options);
    let mut limits: Vec<_> = partitions.iter().filter_map(|line| field(line, "MaxTime=")).collect();
    let mut qos: Vec<_> = partitions.iter().filter_map(|line| field(line, "QoS=")).collect();

    let named_qos = options.value("qos", &["SBATCH_QOS"]);
    qos.extend(named_qos.as_deref());
    let account = options.value("account", &["SBATCH_ACCOUNT"]);
    let user = format!("user={}", ask("id", &["-un"]).trim());
    let associations = accounting(&["assoc", &user, "format=account,defaultqos,maxwall"]);
    for line in associations.lines() {
        if let [name, default_qos, limit] = line.split('|').collect::<Vec<_>>()[..]
            && account.as_ref().is_none_or(|account| account == name)
        {
            limits.push(limit);
            let default_qos = if default_qos.is_empty() { "normal" } else { default_qos };
            qos.extend(named_qos.is_none().then_some(default_qos));
        }
    }

    let all_qos = accounting(&["qos", "format=name,maxwall"]);
    let all_qos = all_qos.lines().filter_map(|line| line.split_once('|'));
    limits.extend(all_qos.filter(|(name, _)| qos.contains(name)).map(|(_, limit)| limit));
    limits.into_iter().filter_map(minutes).filter(|&limit| limit > 0).min()
}

/// Reads a time of Slurm, which is M, M:S, H:M:S, D-H, D-H:M or D-H:M:S.
pub fn minutes(time: &str) -> Option<u64> {
    let units: &[u64] = match (time.contains('-'), time.matches(':').count()) {
        (true, _) => &[86_400, 3600, 60, 1],
        (false, 2) => &[3600, 60, 1],
        (false, _) => &[60, 1],
    };
    let seconds =
        |(number, unit): (&str, &u64)| Some(u64::from(number.parse::<u32>().ok()?) * unit);
    Some(time.split(['-', ':']).zip(units).map(seconds).sum::<Option<u64>>()?.div_ceil(60))
}

/// A line about each partition that the task may run in.
fn partitions(options: &Options) -> Vec<String> {
    let named = options.value("partition", &["SBATCH_PARTITION"]);
    let is_wanted = |line: &&str| match &named {
        Some(names) => names.split(',').any(|name| field(line, "PartitionName=") == Some(name)),
        None => field(line, "Default=") == Some("YES"),
    };
    let clusters = options.value("clusters", &["SBATCH_CLUSTERS", "SLURM_CLUSTERS"]);
    let mut lines = Vec::new();
    for cluster in clusters.unwrap_or_default().split(',') {
        let place =
            if cluster.is_empty() { "--local".into() } else { format!("--clusters={cluster}") };
        let shown = ask("scontrol", &[&place, "--all", "--oneliner", "show", "partition"]);
        lines.extend(shown.lines().filter(is_wanted).map(String::from));
    }
    lines
}

fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split_whitespace().find_map(|word| word.strip_prefix(name))
}

fn accounting(what: &[&str]) -> String {
    ask("sacctmgr", &[&["--noheader", "--parsable2", "show"], what].concat())
}

fn ask(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).env_remove("SLURM_CLUSTERS").output();
    output.map_or(String::new(), |output| String::from_utf8_lossy(&output.stdout).into())
}
