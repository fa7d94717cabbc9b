use std::path::{Path, PathBuf};

use clap::Args;
use queens_core::{Ledger, Method, Plan, Unit};
use serde_json::json;

use crate::checkpoint::{Records, Shard};
use crate::failure::{Failure, Outcome};
use crate::human::{counted, duration, figures, quoted, ranges};
use crate::output;
use crate::verdict::{Layout, Verdict};

/// More missing shards than this get one command with a blank to fill in.
const MAX_COMMANDS: usize = 10;

#[derive(Args)]
pub struct Merge {
    /// Checkpoints of one count, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn run(self) -> Outcome {
        let (plan, records) = Records::load(&self.files)?;
        let ledger = records.ledger(&plan)?;
        let missing = ledger.missing(plan.units());
        if !missing.is_empty() {
            return self.incomplete(&plan, &records, &ledger, &missing);
        }
        let count =
            ledger.tally().map_err(|conflict| records.disagreement(&[conflict]))?.count()?;
        let (entries, core_seconds) = (records.entries.len(), records.core_seconds());
        let fields = json!({ "complete": true, "records": entries, "core_seconds": core_seconds });
        let how = format!(
            "from {} in {}, {} of core time",
            counted(entries, "record"),
            counted(records.files.len(), "file"),
            duration(core_seconds)
        );
        Verdict::new(&plan, count, None).deliver(
            if self.json { Layout::Json } else { Layout::Alone },
            fields,
            &how,
        )
    }

    fn incomplete(
        &self,
        plan: &Plan,
        records: &Records,
        ledger: &Ledger<Option<usize>>,
        missing: &[Unit],
    ) -> Outcome {
        let cost = |units: &[Unit]| units.iter().map(|unit| unit.cost).sum::<f64>();
        let share = cost(missing) / cost(plan.units());
        // Of all the ways in which the work was split, the finest repeats the least.
        let of = records.files.iter().filter_map(|(_, header)| Some(header.shard?.of)).max();
        let shards = of.map_or(Vec::new(), |of| Shard::unfinished(of, plan, ledger));
        if self.json {
            output::line(json!({
                "n": plan.problem().puzzle.size().get(),
                "solutions": null,
                "method": plan.method().name(),
                "complete": false,
                "missing_units": missing.len(),
                "missing_share": share,
                "shards": of,
                "missing_shards": shards,
            }))?;
        }

        let count = count_command(plan);
        let path = |path: &Path| quoted(&path.to_string_lossy());
        let remedy = match of {
            None => {
                format!(". Finish it with:\n  {count} --checkpoint {}", path(&records.files[0].0))
            }
            Some(of) => {
                let command = |index: &str| {
                    let shard = format!("{index}/{of}");
                    let is_its_own =
                        |header: Option<Shard>| header.is_some_and(|own| own.to_string() == shard);
                    let own = records.files.iter().find(|(_, header)| is_its_own(header.shard));
                    let new = || {
                        records.files[0].0.with_file_name(format!("shard-{index}-of-{of}.jsonl"))
                    };
                    format!(
                        "\n  {count} --shard {shard} --checkpoint {}",
                        path(&own.map_or_else(new, |own| own.0.clone()))
                    )
                };
                let commands = match shards.len() {
                    ..=MAX_COMMANDS => {
                        shards.iter().map(|index| command(&index.to_string())).collect()
                    }
                    _ => command("I"),
                };
                let noun = if shards.len() == 1 { "shard" } else { "shards" };
                format!(
                    ", in {noun} {} of {of}. Run, and then merge again:{commands}",
                    ranges(&shards)
                )
            }
        };
        Err(Failure::Incomplete(format!(
            "{}% of the work is missing ({}){remedy}",
            figures(100.0 * share),
            counted(missing.len(), "unit")
        )))
    }
}

fn count_command(plan: &Plan) -> String {
    let problem = plan.problem();
    let board = if problem.puzzle.is_plain() {
        problem.puzzle.size().to_string()
    } else {
        "--board PUZZLE".into()
    };
    let by_first_row = if problem.by_first_row { " --by-first-row" } else { "" };
    let method = if plan.method() == Method::best_for(problem) {
        String::new()
    } else {
        format!(" --method {}", plan.method())
    };
    format!("queens count {board}{by_first_row}{method}")
}
