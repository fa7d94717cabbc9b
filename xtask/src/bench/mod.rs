mod chart;

use anyhow::Context;
use clap::Args;
use serde::Deserialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use xshell::{Shell, cmd};

/// The method, N and the runs of each comparison. They take about two minutes in all.
const CASES: [(&str, &str, &str); 5] = [
    ("backtrack", "14", "5"),
    ("backtrack", "15", "5"),
    ("checkerboard", "18", "5"),
    ("checkerboard", "19", "3"),
    ("checkerboard", "20", "3"),
];

const PAGE: &str = "docs/benchmarks.md";
const MARKERS: [&str; 2] = ["<!-- xtask bench: begin -->\n", "<!-- xtask bench: end -->"];

#[derive(Args)]
pub struct Bench {
    /// Put the table and the chart into the docs too
    #[arg(long)]
    update_docs: bool,
}

/// A line of `queens compare --json`.
#[derive(Deserialize)]
struct Row {
    n: u32,
    method: String,
    mode: String,
    kernel: String,
    threads: u32,
    seconds: f64,
    spread: f64,
    speedup: f64,
}

impl Row {
    fn label(&self) -> String {
        match (self.mode.as_str(), self.threads) {
            ("serial", _) => "serial".into(),
            (_, 1) => "1 thread".into(),
            (_, threads) => format!("{threads} threads"),
        }
    }
}

impl Bench {
    pub fn run(self, sh: &Shell) -> anyhow::Result<()> {
        cmd!(sh, "cargo bench --locked --package queens-benches").run()?;
        let queens = crate::release_binary(sh)?;
        let mut cases = Vec::new();
        for (method, n, runs) in CASES {
            eprintln!("Comparing N = {n} by {method}");
            let lines =
                cmd!(sh, "{queens} compare {n} --method {method} --runs {runs} --json").read()?;
            cases.push(lines.lines().map(serde_json::from_str).collect::<Result<Vec<Row>, _>>()?);
        }
        let (table, chart) = (table(&cases), chart::draw(&cases));
        print!("\n{table}");

        let folder = crate::in_target(sh, "bench");
        sh.write_file(folder.join("speedup.md"), &table)?;
        sh.write_file(folder.join("speedup.svg"), &chart)?;
        eprintln!("\nThe table and a chart are in {}.", folder.display());
        if self.update_docs {
            let ([begin, end], page) = (MARKERS, sh.read_file(PAGE)?);
            let (before, rest) =
                page.split_once(begin).context("the page has lost its first marker")?;
            let (_, after) = rest.split_once(end).context("the page has lost its second marker")?;
            sh.write_file(PAGE, [before, begin, &table, end, after].concat())?;
            sh.write_file("docs/speedup.svg", chart)?;
        }
        Ok(())
    }
}

fn table(cases: &[Vec<Row>]) -> String {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()))
            .expect("a system");
    let cpu = system.cpus().first().map_or("An unknown CPU", |cpu| cpu.brand().trim());
    let kernel = cases.iter().flatten().last().map_or("no", |row| &row.kernel);
    let mut table = format!(
        "{cpu}, {} cores, {kernel} kernel. Medians of alternating runs, ± half their range.\n\n\
         | Method       |  N | Run         |  Seconds |      | Speed-up |\n\
         |--------------|---:|-------------|---------:|------|---------:|\n",
        system.cpus().len(),
    );
    for row @ Row { method, n, seconds, speedup, .. } in cases.iter().flatten() {
        let (label, spread) = (row.label(), 100.0 * row.spread);
        table += &format!(
            "| {method:<12} | {n:>2} | {label:<11} | {seconds:>8.3} | ±{spread:>2.0}% | {speedup:>8.2} |\n"
        );
    }
    table
}
