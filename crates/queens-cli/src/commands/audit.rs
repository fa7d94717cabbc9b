use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use queens_core::Method;
use queens_par::saved::{Audit, Damage, Difference, Shard};
use queens_par::{Extent, Progress};
use serde::Serialize;

use crate::args::{Threads, at_least_one};
use crate::failure::{Failure, Outcome};
use crate::human::{counted, percent};
use crate::output::{self, Big, warning};
use crate::progress::Show;
use crate::supervisor::Supervisor;
use crate::{memory, saved};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens audit q24.jsonl
  queens audit run26 --sample all --seed 7 --shard 3/50")]
pub struct Args {
    /// Checkpoints of one count, or folders of them
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
    /// How many records to recompute, or `all`; records that disagree are always added
    #[arg(long, value_name = "K", default_value = "20", value_parser = sample)]
    sample: NonZeroUsize,
    /// Picks the sample: the same seed and records give the same one [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Recompute only share I of K of the sample
    #[arg(long, value_name = "I/K", requires = "seed")]
    shard: Option<Shard>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn sample(text: &str) -> Result<NonZeroUsize, String> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(NonZeroUsize::MAX);
    }
    at_least_one::<1_000_000_000>(text).map_err(|cause| cause + ", or `all`")
}

#[derive(Serialize)]
struct Report {
    n: usize,
    method: &'static str,
    records: usize,
    audited: usize,
    seed: u64,
    passed: bool,
    differences: Vec<DifferenceReport>,
    damaged: Vec<Damage>,
    /// The pieces on which plain backtracking agreed, and the records of those on which it did not.
    independent: usize,
    independent_differences: Vec<String>,
    complete: bool,
    share_done: f64,
    record_share: f64,
    cost_share: f64,
    /// That the sample holds a bad record, if one in a hundred is bad.
    catch_chance: f64,
    #[serde(skip)]
    way: String,
}

#[derive(Serialize)]
struct DifferenceReport {
    record: String,
    recorded: Big,
    recomputed: Big,
    kernel: &'static str,
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        let (plan, records) = saved::load(&self.files)?;
        if records.entries.is_empty() && records.damaged.is_empty() && !plan.units().is_empty() {
            return Err(Failure::Incomplete("there is no sound record to audit".into()));
        }
        let (n, method, all, damaged) = (
            plan.problem().puzzle.size().get(),
            plan.method(),
            records.entries.len(),
            records.damaged.clone(),
        );
        let audit = Audit {
            sample: self.sample.get(),
            seed: self.seed.unwrap_or(Audit::default().seed),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            threads: memory::threads_that_fit(&plan, plan.bytes_per_thread(), self.threads)?,
        };
        let (label, progress) =
            (format!("Auditing with seed {}", audit.seed), Arc::new(Progress::default()));
        let shared = Arc::clone(&progress);
        let extent = || Some(Extent::new(progress.cost_done(), 1.0));
        let findings = Supervisor::new(show)?.run(
            label,
            move || audit.run(&plan, &records, &shared),
            extent,
        )??;

        let difference = |Difference { entry, recomputed, kernel }: &Difference| {
            let (record, recorded, recomputed) =
                (entry.origin.clone(), entry.record.subtotal.0, recomputed.0);
            warning!(
                "{record}: {} has {recorded} sixths, but the audit finds {recomputed}.",
                entry.record.part
            );
            DifferenceReport {
                record,
                recorded: Big(recorded),
                recomputed: Big(recomputed),
                kernel: kernel.name(),
            }
        };
        let swapped =
            if method == Method::Backtrack { "the board transposed" } else { "sides swapped" };
        let report = Report {
            n,
            method: method.name(),
            records: all,
            audited: findings.audited,
            seed: audit.seed,
            passed: findings.passed(),
            differences: findings.differences.iter().map(difference).collect(),
            damaged,
            independent: findings.independent,
            independent_differences: findings.contradicted,
            complete: findings.partial.is_none(),
            share_done: findings.partial.unwrap_or(1.0),
            record_share: findings.audited as f64 / all.max(1) as f64,
            cost_share: findings.cost_share,
            catch_chance: catch_chance(findings.audited, all),
            way: [swapped].into_iter().chain(findings.kernels).collect::<Vec<_>>().join(", "),
        };
        output::report(&report, self.json)?;
        report.outcome()
    }
}

/// The chance that a sample, drawn without putting back, holds one of the hundredth that is bad.
fn catch_chance(sample: usize, records: usize) -> f64 {
    let good = records - records.div_ceil(100);
    1.0 - (0..sample)
        .map(|drawn| good.saturating_sub(drawn) as f64 / (records - drawn) as f64)
        .product::<f64>()
}

impl Report {
    fn outcome(&self) -> Outcome {
        let faults = [
            (
                self.differences.len(),
                format!(
                    "it differs in {} of {}",
                    self.differences.len(),
                    counted(self.audited, "record")
                ),
            ),
            (
                self.damaged.len(),
                format!("it finds {}", counted(self.damaged.len(), "damaged line")),
            ),
        ];
        if let Some(record) = self.independent_differences.first() {
            return Err(Failure::failed(format!(
                "the audit fails (seed {}): plain backtracking contradicts {} of the work, first that of {record}\n\
                 This program or this machine counts wrongly, so do not trust the total.",
                self.seed,
                counted(self.independent_differences.len(), "piece")
            )));
        }
        let faults: Vec<_> =
            faults.into_iter().filter(|&(count, _)| count > 0).map(|(_, fault)| fault).collect();
        if self.passed {
            return Ok(());
        }
        Err(Failure::failed(format!(
            "the audit fails (seed {}): {}\nDelete those lines, and run the count again to recompute them.",
            self.seed,
            faults.join(", and ")
        )))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.passed {
            return Ok(());
        }
        let Self { audited, seed, way, .. } = self;
        writeln!(
            f,
            "No difference in {audited} of {} (seed {seed}; {way}).",
            counted(self.records, "record")
        )?;
        let [records, cost, chance, done] =
            [self.record_share, self.cost_share, self.catch_chance, self.share_done].map(percent);
        writeln!(
            f,
            "That is {records} of the records and {cost} of their cost. The chance to catch one bad record in a hundred was {chance}."
        )?;
        writeln!(
            f,
            "Plain backtracking agrees on {} of that work.",
            counted(self.independent, "random piece")
        )?;
        if self.complete {
            Ok(())
        } else {
            writeln!(f, "The records cover only part of the count: {done}.")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chance_to_catch_is_that_of_drawing_without_putting_back() {
        // One bad record in 100, and two in 200: 1 - (100 * 99) / (200 * 199).
        for (sample, records, chance) in
            [(20, 100, 0.2), (100, 200, 0.751_256), (7, 7, 1.0), (0, 0, 0.0)]
        {
            assert!((catch_chance(sample, records) - chance).abs() < 1e-6);
        }
    }
}
