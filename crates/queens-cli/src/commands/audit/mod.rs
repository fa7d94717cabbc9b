mod collect;
mod comparison;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use queens_par::saved::{Audit, Shard};

use crate::args::{Threads, at_least_one, precision};
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::progress::Show;
use crate::supervisor::Supervisor;
use crate::{saved, setup};
use report::Report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens audit q24.jsonl
  queens audit run26 --seed 7 --shard 3/50 --json >run26/3.json
  queens audit run26 --collect")]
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
    /// Hold the total against an approximation with this relative standard error, however long that takes
    /// [default: 0.001, within 10 seconds and the time of the count]
    #[arg(long, value_name = "P", value_parser = precision, allow_negative_numbers = true)]
    precision: Option<f64>,
    /// Recompute nothing, but add up the JSON that the shards of an audit have printed
    #[arg(long, conflicts_with_all = ["sample", "seed", "shard", "precision"])]
    collect: bool,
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

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        if self.collect {
            return collect::run(&self.files, self.json);
        }
        let (plan, records) = saved::load(&self.files)?;
        if records.entries.is_empty() && records.damaged.is_empty() && !plan.units().is_empty() {
            return Err(Failure::Incomplete("there is no sound record to audit".into()));
        }
        let audit = Audit {
            sample: self.sample.get(),
            seed: self.seed.unwrap_or(Audit::default().seed),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            threads: self.threads.wanted(),
        };
        let label = format!("Auditing with seed {}", audit.seed);
        let supervisor = Supervisor::new(show)?;
        let mut findings =
            supervisor.follow(label, |progress| audit.recompute(&plan, &records, progress))??;
        setup::warn_of(findings.shortage);
        if audit.has_total_to_compare(&findings) {
            let compare = |progress: &_| audit.compare(&plan, &records, self.precision, progress);
            findings.comparison = supervisor.follow("Approximating the total", compare)??;
        }
        let report = Report::new(&plan, &records, &audit, findings);
        report.name_differences();
        output::report(&report, self.json)?;
        report.outcome()
    }
}
