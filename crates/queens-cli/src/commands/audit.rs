use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use queens_core::{Kernel, Method, Plan, Route, Sixths, Unit};
use queens_par::{Progress, Runner};
use serde_json::json;

use crate::args::{Threads, at_least_one};
use crate::checkpoint::Records;
use crate::failure::{Failure, Outcome};
use crate::human::counted;
use crate::output::note;
use crate::progress::{Display, Extent, Show};
use crate::supervisor::{Supervisor, Task};
use crate::{memory, output};

#[derive(Args)]
pub struct Audit {
    /// Checkpoints of one count
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How many records to recompute; records that disagree are always added
    #[arg(long, value_name = "K", default_value = "20", value_parser = at_least_one::<1_000_000_000>)]
    sample: NonZeroUsize,
    /// Picks the sample: the same seed and records give the same one
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Audit {
    pub fn run(self, show: Show) -> Outcome {
        let (plan, records) = Records::load(&self.files)?;
        if records.entries.is_empty() {
            return Err(Failure::Incomplete("there is no sound record to audit".into()));
        }
        let (sample, plan) = (self.sample(&plan, &records), Arc::new(plan));
        let recomputed = self.recompute(&plan, &records, &sample, show)?;

        let mut differences = Vec::new();
        for &(number, kernel, subtotal) in &recomputed {
            let entry = &records.entries[number];
            if subtotal != entry.record.subtotal {
                let (origin, Sixths(recorded), Sixths(found)) =
                    (records.origin(entry), entry.record.subtotal, subtotal);
                note!(
                    "{origin}: {} has {recorded} sixths, but the audit finds {found}.",
                    entry.record.part
                );
                differences.push(json!({
                    "record": origin,
                    "recorded": recorded.to_string(),
                    "recomputed": found.to_string(),
                    "kernel": kernel.name(),
                }));
            }
        }
        let (audited, wrong, all) = (sample.len(), differences.len(), records.entries.len());
        if self.json {
            let (n, method) = (plan.problem().puzzle.size().get(), plan.method().name());
            output::line(json!({
                "n": n, "method": method, "records": all, "audited": audited, "seed": self.seed,
                "passed": wrong == 0, "differences": differences,
            }))?;
        } else if wrong == 0 {
            let kernels: BTreeSet<_> =
                recomputed.iter().map(|(_, kernel, _)| kernel.name()).collect();
            let route = match plan.method() {
                Method::Backtrack => "the board transposed".into(),
                Method::Checkerboard => {
                    format!("sides swapped, {}", Vec::from_iter(kernels).join(" and "))
                }
            };
            output::line(format!(
                "No difference in {audited} of {} (seed {}; {route}).",
                counted(all, "record"),
                self.seed
            ))?;
        }
        if wrong > 0 {
            return Err(Failure::failed(format!(
                "the audit differs in {wrong} of {}\nDelete those lines, and run the count again to recompute them.",
                counted(audited, "record")
            )));
        }
        Ok(())
    }

    /// The numbers of the entries to audit. They are drawn in the order of their parts, so the order
    /// of files and lines does not matter.
    fn sample(&self, plan: &Plan, records: &Records) -> BTreeSet<usize> {
        let mut numbers: Vec<_> = (0..records.entries.len()).collect();
        numbers.sort_by_key(|&number| &records.entries[number].record.part);
        fastrand::Rng::with_seed(self.seed).shuffle(&mut numbers);
        numbers.truncate(self.sample.get());
        let disputed =
            records.entered(plan).1.into_iter().flat_map(|conflict| conflict.notes).flatten();
        numbers.into_iter().chain(disputed).collect()
    }

    /// Each entry's number, the kernel that recomputed it, and what that found.
    fn recompute(
        &self,
        plan: &Arc<Plan>,
        records: &Records,
        sample: &BTreeSet<usize>,
        show: Show,
    ) -> Outcome<Vec<(usize, Kernel, Sixths)>> {
        let (supervisor, kernels) = (Supervisor::new()?, Kernel::available());
        let threads = memory::threads_that_fit(plan, plan.bytes_per_thread(), self.threads)?;
        let record = |number: usize| &records.entries[number].record;
        let other_kernel = |number| {
            *kernels
                .iter()
                .find(|kernel| kernel.name() != record(number).kernel)
                .unwrap_or(&kernels[0])
        };
        let unit = |&number: &usize| Unit {
            part: record(number).part.clone(),
            cost: record(number).seconds.max(1e-6),
        };

        let planned = sample.iter().map(|number| unit(number).cost).sum();
        let (progress, mut display) =
            (Arc::new(Progress::default()), Display::new(show, "Auditing"));
        let mut recomputed = Vec::new();
        for &kernel in &kernels {
            let numbers: Vec<_> =
                sample.iter().copied().filter(|&number| other_kernel(number) == kernel).collect();
            let units: Vec<_> = numbers.iter().map(unit).collect();
            let runner = Runner::new(threads, kernel)?.by(Route::Swapped);
            let (plan, shared) = (Arc::clone(plan), Arc::clone(&progress));
            let task = Task::start(move || runner.solve(&plan, &units, &shared, |_, _| {}))?;
            let solved = supervisor.wait(task, || {
                display.update(Extent { earlier: 0.0, done: progress.cost_done(), planned });
                Ok(())
            })??;
            recomputed.extend(
                numbers
                    .into_iter()
                    .zip(solved)
                    .map(|(number, solved)| (number, kernel, solved.subtotal)),
            );
        }
        Ok(recomputed)
    }
}
