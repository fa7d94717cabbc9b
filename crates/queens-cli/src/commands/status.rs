use std::fmt;
use std::path::PathBuf;

use queens_par::saved::{State, Status, checkpoints};
use serde::Serialize;

use crate::failure::Outcome;
use crate::human::{self, counted, duration, percent, ranges};
use crate::output::{self, note};
use crate::saved;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens status
  queens status run26")]
pub struct Args {
    /// Checkpoints of one count, or folders of them [default: each automatic checkpoint]
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Print one JSON object for each count
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip)]
    label: String,
    n: usize,
    method: &'static str,
    records: usize,
    #[serde(flatten)]
    status: Status,
    /// For an automatic checkpoint: where it is, and the command that resumes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resume: Option<String>,
}

impl Args {
    pub fn run(self) -> Outcome {
        if !self.files.is_empty() {
            return Ok(output::report(&Report::of(&self.files, false)?, self.json)?);
        }
        let folder = saved::state_folder().filter(|folder| folder.is_dir());
        let files = folder.map(|folder| checkpoints(&folder)).transpose()?.unwrap_or_default();
        if files.is_empty() {
            note!("No count has saved itself.");
        }
        for file in files {
            // One bad file must not hide the others.
            match Report::of(&[file], true) {
                Ok(report) => output::report(&report, self.json)?,
                Err(failure) => _ = failure.report(),
            }
        }
        Ok(())
    }
}

impl Report {
    fn of(paths: &[PathBuf], is_automatic: bool) -> Outcome<Self> {
        let (plan, records) = saved::load(paths)?;
        let puzzle = &plan.problem().puzzle;
        Ok(Self {
            label: human::label(plan.problem()),
            n: puzzle.size().get(),
            method: plan.method().name(),
            records: records.entries.len(),
            status: records.status(&plan)?,
            file: is_automatic.then(|| paths[0].display().to_string()),
            resume: is_automatic.then(|| saved::count_command(&plan, &paths[0])),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Status { complete, share_done, core_seconds, core_seconds_left, ref shards } =
            self.status;
        writeln!(
            f,
            "{} by {}: {} done, in {}",
            self.label,
            self.method,
            percent(share_done),
            counted(self.records, "record")
        )?;
        let left = core_seconds_left
            .filter(|_| !complete)
            .map(|left| format!(", about {} left", duration(left)));
        writeln!(f, "  core time  {} spent{}", duration(core_seconds), left.unwrap_or_default())?;
        for (state, name) in [
            (State::Done, "done"),
            (State::Advancing, "advancing"),
            (State::Stalled, "stalled"),
            (State::NotBegun, "not begun"),
        ] {
            let numbers: Vec<_> = shards
                .iter()
                .filter(|shard| shard.state == state)
                .map(|shard| shard.index)
                .collect();
            match (numbers.len(), shards.len()) {
                (0, _) => {}
                (_, 1) => writeln!(f, "  state      {name}")?,
                (count, all) => {
                    writeln!(f, "  {name:<9}  {count} of {all} shards: {}", ranges(&numbers))?
                }
            }
        }
        self.file.iter().try_for_each(|file| writeln!(f, "  file       {file}"))?;
        self.resume.iter().try_for_each(|command| writeln!(f, "  resume     {command}"))
    }
}
