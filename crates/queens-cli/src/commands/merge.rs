use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use queens_core::{Tally, Turns, Unit};
use queens_par::saved::{Citation, Records, Shard};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::human::{counted, duration, figures, quoted, ranges};
use crate::output::{self, Big};
use crate::saved;
use crate::verdict::{Layout, Verdict};

/// More missing shards than this get one command with a blank to fill in.
const MAX_COMMANDS: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens merge shard-1.jsonl shard-2.jsonl
  queens merge run26 --json")]
pub struct Args {
    /// Checkpoints of one count, or folders of them, in any order
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Count solutions up to rotation and reflection
    #[arg(long)]
    distinct: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Where a total comes from.
#[derive(Serialize)]
struct Complete {
    complete: bool,
    records: usize,
    core_seconds: f64,
    #[serde(flatten)]
    citation: Citation,
    #[serde(skip)]
    files: usize,
}

impl fmt::Display for Complete {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (records, files) = (counted(self.records, "record"), counted(self.files, "file"));
        write!(f, "from {records} in {files}, {} of core time", duration(self.core_seconds))
    }
}

/// What is missing. Its text says how to run that.
#[derive(Serialize)]
struct Incomplete {
    n: usize,
    solutions: Option<Big>,
    method: &'static str,
    complete: bool,
    missing_units: usize,
    missing_share: f64,
    shards: Option<NonZeroUsize>,
    missing_shards: Vec<usize>,
    #[serde(skip)]
    commands: Vec<String>,
}

impl Args {
    pub fn run(self) -> Outcome {
        let (plan, records) = saved::load(&self.files)?;
        let problem = plan.problem();
        if self.distinct
            && (problem.by_first_row || problem.turn.is_some() || !problem.puzzle.is_plain())
        {
            return Err(Failure::refused(
                "--distinct needs the count of all solutions of a plain board, and not by first row",
            ));
        }
        if let Some(report) = Incomplete::of(&records.tally(&plan)?, &records) {
            if self.json {
                output::report(&report, true)?;
            }
            return Err(Failure::Incomplete(report.to_string()));
        }
        let (count, turns) =
            (records.total(&plan)?, self.distinct.then(|| Turns::count(problem.puzzle.size())));
        let report = Complete {
            complete: true,
            records: records.entries.len(),
            core_seconds: records.core_seconds(),
            citation: records.citation(&plan),
            files: records.files.len(),
        };
        Verdict::new(
            &plan,
            count,
            turns,
            report,
            if self.json { Layout::Json } else { Layout::Alone },
        )
        .deliver()
    }
}

impl Incomplete {
    fn of(tally: &Tally, records: &Records) -> Option<Self> {
        let plan = tally.plan();
        let missing = Some(tally.missing(plan.units())).filter(|missing| !missing.is_empty())?;
        let first = &records
            .files
            .iter()
            .find(|file| file.header.shard.is_some())
            .unwrap_or(&records.files[0])
            .path;
        let (shards, count) = (records.shards(), saved::count_command(plan, first));
        let missing_shards = shards.map_or(Vec::new(), |shards| Shard::unfinished(shards, tally));

        let path = |path: &Path| quoted(&path.to_string_lossy());
        let command = |index: &str, shards: NonZeroUsize| {
            let shard = format!("{index}/{shards}");
            let own = records
                .files
                .iter()
                .find(|file| file.header.shard.is_some_and(|own| own.to_string() == shard));
            let file = own.map_or_else(
                || first.with_file_name(format!("shard-{index}-of-{shards}.jsonl")),
                |own| own.path.clone(),
            );
            format!("{count} --shard {shard} --checkpoint {}", path(&file))
        };
        let commands = match shards {
            None => vec![format!("{count} --checkpoint {}", path(first))],
            Some(shards) if missing_shards.len() > MAX_COMMANDS => vec![command("I", shards)],
            Some(shards) => {
                missing_shards.iter().map(|index| command(&index.to_string(), shards)).collect()
            }
        };
        let cost = |units: &[Unit]| units.iter().map(|unit| unit.cost).sum::<f64>();
        Some(Self {
            n: plan.problem().puzzle.size().get(),
            solutions: None,
            method: plan.method().name(),
            complete: false,
            missing_units: missing.len(),
            missing_share: cost(&missing) / cost(plan.units()),
            shards,
            missing_shards,
            commands,
        })
    }
}

impl fmt::Display for Incomplete {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}% of the work is missing ({})",
            figures(100.0 * self.missing_share),
            counted(self.missing_units, "unit")
        )?;
        let noun = if self.missing_shards.len() == 1 { "shard" } else { "shards" };
        match self.shards {
            None => write!(f, ". Finish it with:")?,
            Some(shards) => write!(
                f,
                ", in {noun} {} of {shards}. Run, and then merge again:",
                ranges(&self.missing_shards)
            )?,
        }
        self.commands.iter().try_for_each(|command| write!(f, "\n  {command}"))
    }
}
