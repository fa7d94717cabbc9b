//! What a command refuses before the work, and what it must then get through.

use crate::{Home, Ran};

fn with_env(arguments: &str, env: &[(&str, &str)]) -> Ran {
    let home = Home::new();
    let mut command = home.command(arguments);
    command.envs(env.iter().copied());
    Ran::to_end(command)
}

#[test]
fn a_count_that_cannot_fit_is_refused_at_once_and_leaves_no_file() {
    with_env("count 24 -t 16", &[("SLURM_MEM_PER_NODE", "500")]).refuses("or fewer");
    // If 23 were begun, this would take minutes.
    with_env("count 23..27 -t 1", &[("SLURM_MEM_PER_NODE", "250")]).refuses("Free some memory");
    let home = Home::new();
    let mut command = home.command("count 24 --checkpoint saved");
    command.env("SLURM_MEM_PER_NODE", "40");
    Ran::to_end(command).refuses("Free some memory");
    assert!(!home.path("saved").exists());
}

#[test]
fn a_jobs_own_memory_wins_over_an_inherited_limit() {
    let env =
        [("SLURM_MEM_PER_NODE", "99000"), ("SLURM_MEM_PER_CPU", "10"), ("SLURM_CPUS_ON_NODE", "4")];
    with_env("count 18 -t 16", &env).refuses("is available");
    with_env("count 18 --max-threads 16", &env).gives("666090624\n").says("Using ");
}

#[cfg(target_os = "linux")]
#[test]
fn the_threads_that_are_advised_fit_the_address_space() {
    for kibibytes in [120_000, 250_000, 500_000, 900_000] {
        let count = |threads: &str| {
            Home::new().shell(&format!(r#"ulimit -v {kibibytes}; "$0" count 18 -t {threads}"#))
        };
        let refusal = count("16").exits(2).err;
        let advised = refusal.split_once("--threads ").unwrap().1.split(' ').next().unwrap();
        count(advised).gives("666090624\n");
    }
}

#[test]
fn thousands_of_threads_come_to_an_end() {
    Home::new().run("list 8 --limit 1 -t 2000 --format columns").gives("1 5 8 6 3 7 2 4\n");
    Home::new().run("count 15 --method backtrack -t 4096").gives("2279184\n");
}

#[test]
fn a_sheet_that_cannot_hold_the_boards_is_refused() {
    let home = Home::new();
    home.run("list 32 --format svg").refuses("--limit");
    home.run("list 11 --format svg --distinct").exits(0);
    home.pipe("n = 30\nblocks = [[1, 1]]", "list --board - --format svg").refuses("--limit");
}

#[cfg(target_os = "linux")]
#[test]
fn what_would_pass_a_limit_of_the_process_is_refused_and_what_fits_runs() {
    let home = Home::new();
    home.shell(r#"ulimit -v 97000; "$0" count 32"#).refuses("is available");
    home.shell(r#"ulimit -d 29000; "$0" count 22"#).refuses("is available");
    home.shell(r#"ulimit -v 293000; "$0" count 17 -t 2"#).gives("95815104\n");
    home.shell(r#""$0" solve 10000000 >long; ulimit -v 97000; "$0" check long"#)
        .refuses("fit in memory");
}

#[test]
fn an_export_overwrites_neither_the_puzzle_nor_a_checkpoint() {
    let home = Home::new();
    let puzzle = home.sample("boards/reserved-8.txt", "puzzle");
    let saved = home.sample("checkpoint-v1/backtrack-9.jsonl", "saved");
    home.run("compare --board puzzle --export-csv ./puzzle").refuses("it is the puzzle");
    home.run("compare 8 --export-svg saved").refuses("it is a checkpoint");
    home.run("compare 8 --export-svg both --export-csv both").refuses("another export");
    home.write("puzzle.param", "my notes");
    home.run("slurm --board puzzle --shards 1 --dir .").refuses("in the way");
    assert_eq!([home.read("puzzle"), home.read("saved")], [puzzle, saved]);
}

/// The shell's `times` has the CPU time of its children.
#[cfg(unix)]
#[test]
fn core_seconds_are_cpu_time_however_many_threads_share_a_core() {
    let ran = Home::new().shell(r#""$0" count 18 -t 32 --json; times >&2"#).exits(0);
    let seconds =
        |time: &str| time.trim_start_matches("0m").trim_end_matches('s').parse::<f64>().unwrap();
    let cpu: f64 = ran.err.lines().last().unwrap().split(' ').map(seconds).sum();
    let reported = ran.json()[0]["core_seconds"].as_f64().unwrap();
    assert!(0.0 < reported && reported < cpu + 0.03, "{reported} of {cpu}");
}

#[test]
fn rayons_variable_sets_the_threads_unless_an_option_does() {
    for (option, threads) in [("", 5), ("-t 3", 3)] {
        let ran = with_env(&format!("count 14 --json {option}"), &[("RAYON_NUM_THREADS", "5")]);
        assert_eq!(ran.json()[0]["threads"], threads);
    }
}
