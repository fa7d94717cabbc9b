//! The result of an audit, or of one of its shards.

use std::collections::BTreeSet;
use std::fmt;

use queens_core::{Method, Plan};
use queens_par::saved::{Audit, Damage, Difference, Findings, Records, Shard};
use serde::{Deserialize, Serialize};

use super::comparison::ComparisonReport;
use crate::failure::{Failure, Outcome};
use crate::human::{counted, percent};
use crate::output::warning;

#[derive(Serialize, Deserialize)]
pub struct Report {
    n: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetry: Option<String>,
    method: String,
    records: usize,
    /// Of the subtotals, as `merge` gives it.
    pub sha256: String,
    pub seed: u64,
    /// The records that all shards draw together.
    pub sample: usize,
    pub shard: Option<Shard>,
    audited: usize,
    pub passed: bool,
    differences: BTreeSet<DifferenceReport>,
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
    kernels: BTreeSet<String>,
    approximation: Option<ComparisonReport>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct DifferenceReport {
    record: String,
    recorded: String,
    recomputed: String,
    kernel: String,
}

impl Report {
    pub fn new(plan: &Plan, records: &Records, audit: &Audit, findings: Findings) -> Self {
        let difference = |Difference { entry, recomputed, kernel }: &Difference| DifferenceReport {
            record: entry.origin.clone(),
            recorded: entry.record.subtotal.0.to_string(),
            recomputed: recomputed.0.to_string(),
            kernel: kernel.name().into(),
        };
        let all = records.entries.len();
        Self {
            n: plan.problem().puzzle.size().get(),
            symmetry: plan.problem().turn.map(|turn| turn.name().into()),
            method: plan.method().name().into(),
            records: all,
            sha256: records.citation(plan).sha256,
            seed: audit.seed,
            sample: audit.sample.min(all),
            shard: Some(audit.shard).filter(|&shard| shard != Shard::WHOLE),
            audited: findings.audited,
            passed: findings.passed(),
            differences: findings.differences.iter().map(difference).collect(),
            damaged: records.damaged.clone(),
            independent: findings.independent,
            independent_differences: findings.contradicted,
            complete: findings.partial.is_none(),
            share_done: findings.partial.unwrap_or(1.0),
            record_share: findings.audited as f64 / all.max(1) as f64,
            cost_share: findings.cost_share,
            catch_chance: catch_chance(findings.audited, all),
            kernels: findings.kernels.into_iter().map(String::from).collect(),
            approximation: findings.comparison.map(ComparisonReport::new),
        }
    }

    /// Adds another shard of the same audit. Records that disagree are in every shard.
    pub fn add(&mut self, other: Self) {
        self.audited = (self.audited + other.audited).min(self.records);
        self.passed &= other.passed;
        self.differences.extend(other.differences);
        if self.damaged.is_empty() {
            self.damaged = other.damaged;
        }
        self.independent += other.independent;
        self.independent_differences.extend(other.independent_differences);
        self.record_share = self.audited as f64 / self.records.max(1) as f64;
        self.cost_share = (self.cost_share + other.cost_share).min(1.0);
        self.catch_chance = catch_chance(self.audited, self.records);
        self.kernels.extend(other.kernels);
        self.approximation = self.approximation.take().or(other.approximation);
    }

    pub fn name_differences(&self) {
        for DifferenceReport { record, recorded, recomputed, .. } in &self.differences {
            warning!("{record}: it has {recorded} sixths, but the audit finds {recomputed}.");
        }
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
    pub fn outcome(&self) -> Outcome {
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
        if let Some(fault) = self.approximation.as_ref().and_then(ComparisonReport::fault) {
            return Err(Failure::failed(format!("the audit fails (seed {}): {fault}", self.seed)));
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
        let Self { audited, seed, .. } = self;
        let is_backtrack = self.method == Method::Backtrack.name();
        let swapped = match self.symmetry {
            Some(_) => "the last rows reversed",
            None if is_backtrack => "the board transposed",
            None => "sides swapped",
        };
        let way: String = self.kernels.iter().map(|kernel| format!(", {kernel}")).collect();
        writeln!(
            f,
            "No difference in {audited} of {} (seed {seed}; {swapped}{way}).",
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
        match &self.approximation {
            Some(comparison) => write!(f, "{comparison}")?,
            None if self.symmetry.is_some() => {}
            None if self.complete && self.shard.is_none_or(|shard| shard.index() == 1) => writeln!(
                f,
                "There was no approximation precise enough to check the total. `--precision` gives one the time that it needs."
            )?,
            None => {}
        }
        if let Some(shard) = self.shard {
            writeln!(
                f,
                "This is shard {shard} of the audit. `queens audit --collect` adds up their JSON."
            )?;
        }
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
