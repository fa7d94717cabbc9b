//! The scripts, against stand-ins for `sbatch` and `squeue`. `cargo xtask test-slurm` uses real ones.

use crate::{Home, Ran};

/// Notes its arguments, and runs the job at once.
const SBATCH: &str = r#"#!/bin/sh
printf '<%s>' "$@" >>"$XDG_STATE_HOME/submitted"; echo >>"$XDG_STATE_HOME/submitted"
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
    home.write("squeue", "#!/bin/sh\ncat \"$XDG_STATE_HOME/queue\"\n");
    home.write("queue", "");
    home.shell("chmod +x sbatch squeue").exits(0);
    home
}

fn slurm(home: &Home, arguments: &str) -> Ran {
    let path = format!("{}:{}", home.0.path().display(), std::env::var("PATH").unwrap());
    home.write("submitted", "");
    let mut command = home.command("slurm");
    command
        .env("PATH", path)
        .args(["--dir", FOLDER])
        .args(shlex::split(arguments).unwrap())
        .output()
        .unwrap()
        .into()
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
