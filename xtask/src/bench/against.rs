//! The yardstick: this tree against any commit, in alternating runs of whole processes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::ensure;
use fastrand::Rng;
use xshell::{Shell, cmd};

/// The arguments of `queens`, or N for the library's `count`. Files are those of [`write_inputs`].
const WORK: &[&str] = &[
    "count 8",
    "count 12 -t1",
    "count 14 -t1",
    "count 16 -t1",
    "count 18 -t1",
    "count 19 -t1",
    "count 20 -t1",
    "count 20",
    "count 18 -t1 --kernel portable",
    "count 18 -t1 --distinct",
    "count 18 -t1 --by-first-row",
    "count 16 -t1 --method backtrack",
    "count 15 -t1 --method backtrack --kernel portable",
    "count --board small.txt",
    "count --board open.txt -t1",
    "count --board half.txt -t1",
    "count --board tight.txt -t1",
    "list 8",
    "list 15 --format columns -t1",
    "list --board tight.txt --format columns -t1",
    "list --board wide.txt --limit 1 -t1",
    "solve --board wide.txt",
    "solve 10000000",
    "check columns.txt",
    "check grids.txt",
    "check long.txt",
    "merge saved.jsonl",
    "audit saved.jsonl --seed 1 -t1",
    "estimate 22 --seconds 0.001 -t1",
    "compare 13 --runs 3",
    "slurm 20 --shards 8 --dir run -- --time=10",
    "library 10",
    "library 17",
];

/// Each side runs at least twice, and then on until this many seconds or runs have passed.
const ENOUGH: f64 = 3.0;
const MOST_RUNS: usize = 25;

const LIBRARY_USER: &str = "fn main() {
    let n = std::env::args().nth(2).unwrap().parse().unwrap();
    println!(\"{}\", queens_core::count(queens_core::Size::new(n).unwrap()));
}";

pub fn run(
    sh: &Shell,
    queens: &Path,
    folder: &Path,
    revision: &str,
    seed: u64,
    only: &str,
) -> anyhow::Result<()> {
    let commit = cmd!(sh, "git rev-parse --verify --short --end-of-options {revision}^0").read()?;
    let (tree, archive) = (sh.create_dir(folder.join(&commit))?, folder.join("tree.tar"));
    cmd!(sh, "git archive --output {archive} {commit}").run()?;
    cmd!(sh, "tar --extract --file {archive} --directory {tree}").run()?;
    let theirs = build(sh, &tree, "queens")?;
    let sides = [
        [theirs, library_user(sh, &tree, &tree.join("user"))?],
        [queens.into(), library_user(sh, &sh.current_dir(), &folder.join("user"))?],
    ];

    sh.change_dir(sh.create_dir(folder.join("inputs"))?);
    write_inputs(sh, &sides[0][0], seed)?;
    println!(
        "| Work | {commit}, seconds | Now | Times as fast | Range | Runs |\n|---|---:|---:|---:|---:|---:|"
    );
    for work in WORK.iter().filter(|work| work.contains(only)) {
        let (started, mut runs) = (Instant::now(), Vec::new());
        while runs.len() < 2 || (runs.len() < MOST_RUNS && started.elapsed().as_secs_f64() < ENOUGH)
        {
            let [old, new] = [0, 1].map(|side| {
                time(sh, &sides[side][usize::from(work.starts_with("library"))], work, side)
            });
            runs.push([old?, new?]);
        }
        if ["count", "list", "merge", "library"].iter().any(|exact| work.starts_with(exact)) {
            ensure!(
                sh.read_binary_file("result-0")? == sh.read_binary_file("result-1")?,
                "`{work}` gives another result"
            );
        }
        let sorted = |figure: fn(&[f64; 2]) -> f64| {
            let mut figures: Vec<_> = runs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            [
                figures[0],
                figures[(runs.len() - 1) / 2].midpoint(figures[runs.len() / 2]),
                figures[runs.len() - 1],
            ]
        };
        let [[_, old, _], [_, new, _], [least, ratio, most]] =
            [sorted(|run| run[0]), sorted(|run| run[1]), sorted(|run| run[0] / run[1])];
        println!(
            "| `{work}` | {old:.4} | {new:.4} | {ratio:.2} | {least:.2} to {most:.2} | {} |",
            runs.len()
        );
    }
    Ok(())
}

fn time(sh: &Shell, program: &Path, work: &str, side: usize) -> anyhow::Result<f64> {
    let (mut command, here) = (Command::new(program), sh.current_dir());
    command.args(work.split(' ')).current_dir(&here).env("XDG_STATE_HOME", here.join("state"));
    command.stdout(File::create(here.join(format!("result-{side}")))?).stderr(Stdio::null());
    sh.remove_path("state")?;
    let started = Instant::now();
    ensure!(command.status()?.success(), "`{work}` fails with {}", program.display());
    Ok(started.elapsed().as_secs_f64())
}

fn build(sh: &Shell, tree: &Path, program: &str) -> anyhow::Result<PathBuf> {
    let _there = sh.push_dir(tree);
    cmd!(sh, "cargo build --release --quiet --target-dir target --bin {program}").run()?;
    Ok(tree.join("target/release").join(program))
}

/// Builds a program that calls the library of a tree, with cargo's default release profile.
fn library_user(sh: &Shell, tree: &Path, folder: &Path) -> anyhow::Result<PathBuf> {
    let library = tree.join("crates/queens-core");
    let manifest = format!(
        "[workspace]\n[package]\nname = \"user\"\nedition = \"2024\"\n[dependencies]\nqueens-core.path = {library:?}\n"
    );
    sh.write_file(folder.join("Cargo.toml"), manifest)?;
    sh.write_file(folder.join("src/main.rs"), LIBRARY_USER)?;
    sh.copy_file(tree.join("Cargo.lock"), folder)?;
    build(sh, folder, "user")
}

fn write_inputs(sh: &Shell, queens: &Path, seed: u64) -> anyhow::Result<()> {
    let mut rng = Rng::with_seed(seed);
    for (name, n, percent_blocked) in
        [("small", 10, 10), ("open", 18, 2), ("half", 20, 45), ("tight", 28, 72), ("wide", 30, 50)]
    {
        let mut row = || {
            (0..n)
                .map(|_| if rng.u32(..100) < percent_blocked { '*' } else { '.' })
                .chain(['\n'])
                .collect::<String>()
        };
        sh.write_file(format!("{name}.txt"), (0..n).map(|_| row()).collect::<String>())?;
    }
    for (name, arguments) in
        [("columns", "list 14 --format columns"), ("grids", "list 12"), ("long", "solve 10000000")]
    {
        let arguments = arguments.split(' ');
        sh.write_file(
            format!("{name}.txt"),
            cmd!(sh, "{queens} {arguments...}").quiet().output()?.stdout,
        )?;
    }
    Ok(cmd!(sh, "{queens} count 18 --checkpoint saved.jsonl")
        .quiet()
        .ignore_stdout()
        .ignore_stderr()
        .run()?)
}
