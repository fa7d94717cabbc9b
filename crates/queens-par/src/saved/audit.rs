//! Recomputes a sample of the records in another way than they were made, has a piece of each recounted by
//! plain backtracking, and holds their total against an approximation.

use std::collections::BTreeSet;
use std::time::Duration;

use queens_core::plan::{Orientation, Sixths};
use queens_core::{Kernel, Plan, Solver, Stopped, Unit};

use super::comparison::Comparison;
use super::format::{Record, part_as_json};
use super::records::{Entry, Records};
use super::shard::Shard;
use crate::approximator::Approximator;
use crate::driver::memory::Shortage;
use crate::driver::pool::Pool;
use crate::driver::{Progress, Runner, Threads};
use crate::error::Error;
use crate::seed::fresh_seed;

/// Even the approximation of the shortest count gets so much time.
const LEAST_TIME: Duration = Duration::from_millis(20);

/// What to audit. The default is 20 records on the current pool, by a seed that nobody can know before.
#[derive(Clone, Copy, Debug)]
pub struct Audit {
    /// How many records to draw. Those that disagree with each other are always added.
    pub sample: usize,
    /// The same seed and records give the same sample.
    pub seed: u64,
    /// The share of the sample to recompute here.
    pub shard: Shard,
    /// The threads to use.
    pub threads: Threads,
}

/// What an audit found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// How many records were recomputed.
    pub audited: usize,
    /// Their share of the cost of all records.
    pub cost_share: f64,
    /// The share of the whole count that the records cover, or none if they cover all of it.
    pub partial: Option<f64>,
    /// The kernels that recomputed them.
    pub kernels: BTreeSet<&'static str>,
    /// The records that came out otherwise.
    pub differences: Vec<Difference>,
    /// The random pieces of those records, one of each, on which plain backtracking agrees with the method.
    pub independent: usize,
    /// The file and the line of the records on whose piece it does not.
    pub contradicted: Vec<String>,
    /// How many lines are no sound records.
    pub damaged: usize,
    /// Why it had fewer threads than were wanted, if it had.
    pub shortage: Option<Shortage>,
    /// The total beside an approximation, if the audit came to that and sampling was precise enough.
    pub comparison: Option<Comparison>,
}

/// A record that the audit contradicts.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The record.
    pub entry: Entry,
    /// What the audit found instead.
    pub recomputed: Sixths,
    /// With which kernel.
    pub kernel: Kernel,
}

impl Default for Audit {
    fn default() -> Self {
        Self { sample: 20, seed: fresh_seed(), shard: Shard::WHOLE, threads: Threads::OfPool }
    }
}

impl Findings {
    /// Whether nothing is wrong.
    pub fn passed(&self) -> bool {
        let is_near = self.comparison.is_none_or(|comparison| comparison.passed());
        self.differences.is_empty() && self.contradicted.is_empty() && self.damaged == 0 && is_near
    }
}

impl Audit {
    /// Does both steps of an audit. The cost in `progress` goes from 0 to 1 in the first.
    pub fn run(
        &self,
        plan: &Plan,
        records: &Records,
        progress: &Progress,
    ) -> Result<Findings, Error> {
        let mut findings = self.recompute(plan, records, progress)?;
        if self.has_total_to_compare(&findings) {
            findings.comparison = self.compare(plan, records, None, &progress.aside())?;
        }
        Ok(findings)
    }

    /// Whether the second step is due: the records have passed, and cover the whole count. Of the shards of an
    /// audit, the first one does it.
    pub fn has_total_to_compare(&self, findings: &Findings) -> bool {
        findings.passed() && findings.partial.is_none() && self.shard.index() == 1
    }

    /// The second step holds the total against an approximation. With a precision, that takes as long as it
    /// needs. Without one it has the usual limits and takes no longer than the count did, so it may end too
    /// coarse to be used. A count of symmetric solutions has no approximation.
    pub fn compare(
        &self,
        plan: &Plan,
        records: &Records,
        precision: Option<f64>,
        progress: &Progress,
    ) -> Result<Option<Comparison>, Error> {
        if plan.problem().turn.is_some() {
            return Ok(None);
        }
        let total = records.total(plan)?.solutions;
        let seconds = records.core_seconds() / self.threads.get().get() as f64;
        let time = Duration::from_secs_f64(
            seconds.clamp(LEAST_TIME.as_secs_f64(), Approximator::TIME.as_secs_f64()),
        );
        let approximator =
            Approximator::new(plan.problem().puzzle.clone()).seed(self.seed).on(self.threads);
        let approximator = match precision {
            Some(precision) => {
                approximator.precision(precision.min(Comparison::COARSEST)).time(Duration::MAX)
            }
            None => approximator.time(time),
        };
        let approximation = approximator.run_with(progress);
        progress.check()?;
        match approximation {
            Ok(approximation) if approximation.relative_error <= Comparison::COARSEST => {
                Ok(Some(Comparison { total, approximation }))
            }
            Ok(_) | Err(Error::TooFew(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The first step recomputes the sample of the records. The cost in `progress` goes from 0 to 1.
    pub fn recompute(
        &self,
        plan: &Plan,
        records: &Records,
        progress: &Progress,
    ) -> Result<Findings, Error> {
        let (threads, shortage) = self.threads.fit(plan, plan.bytes_per_thread())?;
        let (ledger, _, conflicts) = records.reconcile(plan);
        // They are drawn in the order of their parts, so the order of files and lines does not matter.
        let mut numbers: Vec<_> = (0..records.entries.len()).collect();
        numbers.sort_by_key(|&number| {
            (&records.entries[number].record.part, records.entries[number].record.subtotal)
        });
        fastrand::Rng::with_seed(self.seed).shuffle(&mut numbers);
        numbers.truncate(self.sample);
        let disputed = conflicts.into_iter().flat_map(|conflict| conflict.notes);
        let sample: BTreeSet<_> = self.shard.deal(numbers).chain(disputed).collect();
        let sample: Vec<_> = sample.into_iter().map(|number| &records.entries[number]).collect();

        let cost = |entry: &Entry| plan.cost(&entry.record.part);
        let sum = |units: &[Unit]| units.iter().map(|unit| unit.cost).sum::<f64>();
        let sampled: f64 = sample.iter().map(|entry| cost(entry)).sum();
        let missing = ledger.missing(plan.units());
        let mut findings = Findings {
            audited: sample.len(),
            cost_share: if sampled > 0.0 {
                sampled / records.entries.iter().map(cost).sum::<f64>()
            } else {
                0.0
            },
            partial: (!missing.is_empty()).then(|| 1.0 - sum(&missing) / sum(plan.units())),
            damaged: records.damaged.len(),
            shortage,
            ..Findings::default()
        };

        let kernels = Kernel::available();
        let other_kernel = |entry: &Entry| {
            *kernels
                .iter()
                .find(|kernel| kernel.name() != entry.record.kernel)
                .unwrap_or(&kernels[0])
        };
        for &kernel in &kernels {
            let entries: Vec<_> =
                sample.iter().filter(|entry| other_kernel(entry) == kernel).collect();
            let unit = |entry: &&&Entry| Unit {
                part: entry.record.part.clone(),
                cost: cost(entry) / sampled,
            };
            let units: Vec<_> = entries.iter().map(unit).collect();
            if units.is_empty() {
                continue;
            }
            let pool = Pool::new(threads, plan.useful_threads(&units))?;
            let runner = Runner { pool, kernel, orientation: Orientation::Swapped };
            let solved = runner.solve(plan, &units, progress, |_, _| {})?;
            let spot_check = |number: usize| self.spot_check(plan, entries[number], progress);
            let pieces = runner.pool.map(entries.len(), progress, spot_check)?;
            for (entry, piece) in entries.iter().zip(pieces) {
                findings.independent += usize::from(piece == Some(true));
                findings.contradicted.extend((piece == Some(false)).then(|| entry.origin.clone()));
            }
            findings.kernels.insert(kernel.name());
            let differing = entries
                .into_iter()
                .zip(solved)
                .filter(|(entry, solved)| entry.record.subtotal != solved.subtotal);
            findings.differences.extend(differing.map(|(&entry, solved)| Difference {
                entry: entry.clone(),
                recomputed: solved.subtotal,
                kernel,
            }));
        }
        Ok(findings)
    }

    /// Whether a piece of a record agrees, if it has any. The record's own kernel runs, if this CPU has it.
    fn spot_check(
        &self,
        plan: &Plan,
        entry: &Entry,
        progress: &Progress,
    ) -> Result<Option<bool>, Stopped> {
        let Record { part, kernel, .. } = &entry.record;
        let seed = self.seed ^ u64::from(crc32fast::hash(part_as_json(part).as_bytes()));
        let solver = Solver::new(plan, kernel.parse().unwrap_or_else(|_| Kernel::best()));
        Ok(solver
            .spot_check(part, seed, &mut |_| progress.check())?
            .map(|[usual, recounted]| usual == recounted))
    }
}
