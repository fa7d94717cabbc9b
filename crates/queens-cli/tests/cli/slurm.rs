//! The scripts, against stand-ins for `sbatch` and `squeue`. `cargo xtask test-slurm` uses real ones.

use crate::{Home, Ran};

/// Notes its arguments, and runs the job at once.
const SBATCH: &str = r#"#!/bin/sh
printf '<%s>' "$@" >>"$XDG_STATE_HOME/submitted"; echo >>"$XDG_STATE_HOME/submitted"
[ "$(wc -l <"$XDG_STATE_HOME/submitted")" != "$(cat "$XDG_STATE_HOME/refused")" ] || exit 1
[ ! -e "$XDG_STATE_HOME/held" ] || exec echo "7;cluster"
tasks=0
while case $1 in --array=*) tasks=${1#*=} ;; -*) ;; *) false ;; esac; do shift; done
for range in $(echo "$tasks" | tr , ' '); do
  for task in $(seq "${range%-*}" "${range#*-}"); do
    (script=$PWD/$1; shift; cd /; SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_ON_NODE=3 sh "$script" "$@" >&2)
  done
done
echo "7;cluster"
"#;

const FOLDER: &str = "it's a \"run\" $(touch hacked) `x`";

fn cluster() -> Home {
    let home = Home::new();
    home.write("sbatch", SBATCH);
    home.write("squeue", "#!/bin/sh\necho \"$* ${SQUEUE_STATES:-}\" >asked; cat queue\n");
    home.write("queue", "");
    home.write("refused", "0");
    home.shell("chmod +x sbatch squeue").exits(0);
    home
}

fn slurm(home: &Home, arguments: &str) -> Ran {
    let path = format!("{}:{}", home.0.path().display(), std::env::var("PATH").unwrap());
    home.write("submitted", "");
    let mut command = home.command("slurm");
    command
        .env("PATH", path)
        .env("SQUEUE_STATES", "RUNNING")
        .args(["--dir", FOLDER])
        .args(shlex::split(arguments).unwrap());
    Ran::to_end(command)
}

#[test]
fn a_run_is_submitted_and_then_only_what_is_missing() {
    let (home, arguments) =
        (cluster(), "12 --method backtrack --shards 5 --max-array 3 --submit -- '--comment=a b;c'");
    slurm(&home, arguments).gives("").says("3 threads");
    assert_eq!(home.read(&format!("{FOLDER}/total.txt")), "14200\n");
    let submitted = home.read("submitted");
    let expected = [
        "<--array=1-3><count.sbatch><0>",
        "<--array=1-2><count.sbatch><3>",
        "<--dependency=afterany:7:7><merge.sbatch>",
    ];
    assert_eq!(submitted.lines().count(), 3);
    for (line, end) in submitted.lines().zip(expected) {
        assert!(line.starts_with("<--parsable><--comment=a b;c>") && line.ends_with(end), "{line}");
    }

    std::fs::remove_file(home.path(&format!("{FOLDER}/shards/shard-5-of-5.jsonl"))).unwrap();
    slurm(&home, arguments).exits(0).says("1 of 5 shards left").says("14200 from");
    assert!(
        home.read("submitted")
            .starts_with("<--parsable><--comment=a b;c><--array=2><count.sbatch><3>\n")
    );
    assert!(!home.path("hacked").exists());

    slurm(&home, "13 --shards 5").refuses("it is for N = 12");
    home.write("queue", "7\n");
    slurm(&home, arguments).refuses("scancel 7");
}

#[test]
fn a_puzzle_travels_with_its_run_and_nothing_is_submitted_unasked() {
    let home = cluster();
    home.sample("boards/completion-12.param", "puzzle");
    slurm(&home, "--board puzzle --shards 2").exits(0).says("Add --submit");
    assert_eq!(home.read("submitted"), "");
    slurm(&home, "--board puzzle --shards 2 --submit").exits(0);
    assert_eq!(home.read(&format!("{FOLDER}/total.txt")), "252\n");
}

#[test]
fn a_refused_array_is_submitted_by_the_next_run_while_the_first_is_queued() {
    let (home, arguments) = (cluster(), "12 --shards 5 --max-array 3 --submit -- -M east,west");
    home.write("held", "");
    home.write("refused", "2");
    slurm(&home, arguments).exits(1).says("same command again");
    home.write("refused", "0");
    home.write("queue", "CLUSTER: cluster\n7 1\n7 2\n7 3\n");
    slurm(&home, "12 --shards 6").refuses("scancel 7 --clusters=cluster");
    slurm(&home, arguments).exits(0).says("3 of those in the queue");
    let start = "<--parsable><-M><east,west><--clusters=cluster>";
    assert_eq!(
        home.read("submitted"),
        format!(
            "{start}<--array=1-2><count.sbatch><3>\n{start}<--dependency=afterany:7:7><merge.sbatch>\n"
        )
    );
    assert_eq!(
        home.read("asked"),
        "--me --all --array --noheader --format=%F %K --clusters=cluster \n"
    );
}

#[test]
fn a_failed_task_is_submitted_again_while_its_siblings_are_queued() {
    let home = cluster();
    home.write("held", "");
    slurm(&home, "12 --method backtrack --shards 3 --submit").exits(0);
    home.write("queue", "7 1\n7 3\n");
    slurm(&home, "12 --method backtrack --shards 3 --submit")
        .exits(0)
        .says("2 of those in the queue");
    assert!(home.read("submitted").starts_with("<--parsable><--array=2><count.sbatch><0>\n"));
}

/// The stand-ins answer as Slurm 22.05 does.
#[test]
fn a_task_asks_for_no_more_than_its_partition_and_its_qos_allow() {
    let home = cluster();
    home.write(
        "scontrol",
        "#!/bin/sh
        echo PartitionName=all Default=YES QoS=N/A MaxTime=04:00:00
        echo PartitionName=brief Default=NO QoS=short MaxTime=UNLIMITED",
    );
    home.write("sacctmgr", "#!/bin/sh
        case $4 in qos) printf 'normal|\\nshort|01:00:00\\n' ;; *) printf 'lab||\\nclass||00:20:00\\n' ;; esac");
    home.shell("chmod +x scontrol sacctmgr").exits(0);
    for (options, minutes) in
        [("-Alab", 240), ("-A lab --qos=short", 60), ("-Alab -p brief", 60), ("", 20)]
    {
        slurm(&home, &format!("22 --method backtrack --shards 1 -- {options}")).exits(0);
        let script = home.read(&format!("{FOLDER}/count.sbatch"));
        assert!(
            script.contains(&format!("--time={minutes}\n")) && !script.contains("time-min"),
            "{script}"
        );
    }
}

#[test]
fn a_task_asks_for_no_less_than_the_users_own_least_time() {
    let home = cluster();
    for (least, minutes) in
        [("60", 60), ("59:01", 60), ("2:30:00", 150), ("1-2", 1560), ("1-0:5", 1445)]
    {
        slurm(&home, &format!("12 --shards 2 -- --time-min={least}")).exits(0);
        let script = home.read(&format!("{FOLDER}/count.sbatch"));
        assert!(script.contains(&format!("#SBATCH --time={minutes}\n")), "{script}");
    }
}

#[test]
fn a_task_asks_for_memory_and_time_unless_the_user_did_and_the_merge_for_its_own() {
    let home = cluster();
    let asks = |option| {
        home.read(&format!("{FOLDER}/count.sbatch")).contains(&format!("#SBATCH {option}"))
    };
    slurm(&home, "12 --shards 2").exits(0);
    assert!(asks("--mem-per-cpu=") && asks("--time="));
    assert_eq!(
        home.run(&format!("status --json {}", shlex::try_quote(FOLDER).unwrap())).json()[0]["share_done"],
        0.0
    );

    slurm(&home, "12 --shards 2 --distinct --submit -- -t5 --mem=9G --exclusive --quiet --part=long --gres=a").exits(0);
    assert!(!asks("--mem") && !asks("--time"));
    assert!(
        home.read("submitted")
            .ends_with("\n<--parsable><--part=long><--dependency=afterany:7><merge.sbatch>\n")
    );
    assert_eq!(home.read(&format!("{FOLDER}/total.txt")), "1787\n");
}

#[test]
fn a_task_requeues_itself_when_its_time_is_up_but_not_when_it_is_cancelled() {
    let home = cluster();
    home.write("scontrol", "#!/bin/sh\necho \"$*$SLURM_CLUSTERS\"\n");
    home.shell(r#"chmod +x scontrol; "$0" slurm 22 --shards 2 --dir run -- --time=9"#).exits(0);
    for (signal, asked) in [("USR1", "requeue 7_1\n"), ("TERM", "")] {
        let script = format!(
            r#"rm -f run/shards/*; PATH=$PWD:$PATH SLURM_CLUSTERS=a,b SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=1 sh run/count.sbatch &
            until grep -qs part run/shards/*; do sleep 0.1; done; kill -{signal} $!; wait $!"#
        );
        home.shell(&script).exits(143).prints(asked).says("The finished work is in");
    }
}
