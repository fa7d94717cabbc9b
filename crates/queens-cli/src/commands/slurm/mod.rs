mod scripts;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use queens_core::Problem;
use queens_par::Counter;
use queens_par::saved::{Records, Shard};

use crate::args::{Board, MethodChoice, at_least_one};
use crate::failure::{Failure, Outcome};
use crate::human::{bytes, counted, quoted};
use crate::output::note;
use scripts::{JOBS, LOGS, PUZZLE, SHARDS, SUBMIT, Scripts, TOTAL};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: Board,
    /// Into how many tasks to split the count
    #[arg(long, value_name = "K", value_parser = at_least_one::<{ Shard::MAX }>)]
    shards: NonZeroUsize,
    /// The folder for scripts, checkpoints, logs and the total; all nodes must see it
    #[arg(long, value_name = "RUN")]
    dir: PathBuf,
    /// Submit the shards that have work left, and a merge after them
    #[arg(long)]
    submit: bool,
    /// Count for each column of the first row's queen
    #[arg(long)]
    by_first_row: bool,
    /// How to count
    #[arg(long, default_value = "auto")]
    method: MethodChoice,
    /// The highest array index that the cluster allows: its MaxArraySize less 1
    #[arg(long, value_name = "M", default_value = "1000", value_parser = at_least_one::<4_000_000>)]
    max_array: NonZeroUsize,
    /// The most tasks of an array that run at a time
    #[arg(long, value_name = "M", value_parser = at_least_one::<4_000_000>)]
    max_running: Option<NonZeroUsize>,
    /// Options for sbatch, like --time=24:00:00 --cpus-per-task=16
    #[arg(last = true)]
    sbatch_options: Vec<String>,
}

impl Args {
    pub fn run(self) -> Outcome {
        if self
            .sbatch_options
            .iter()
            .any(|option| option.starts_with("--array") || option.starts_with("-a"))
        {
            return Err(Failure::refused(
                "the array is made from --shards\n--max-running limits how many tasks run at a time.",
            ));
        }
        let problem = Problem { puzzle: self.board.puzzle()?, by_first_row: self.by_first_row };
        let plan = Counter::new(problem.clone()).method(self.method.named()).job()?.plan;
        let folder = self
            .make_folder()
            .with_context(|| format!("cannot use {}", self.dir.display()))
            .map_err(Failure::Refused)?;
        refuse_if_queued(&folder)?;

        let records = Records::load_for(&plan, &[folder.join(SHARDS)])?;
        let mut unfinished = Shard::unfinished(self.shards, &records.tally(&plan)?);
        if records.files.is_empty() && unfinished.is_empty() {
            // Even a count with no work needs one header for the merge to read.
            unfinished.push(1);
        }
        let program = std::env::current_exe()?;
        let scripts = Scripts {
            plan: &plan,
            program: as_text(&program)?,
            folder: as_text(&folder)?,
            shards: self.shards,
            unfinished: &unfinished,
            max_array: self.max_array,
            max_running: self.max_running,
            sbatch_options: &self.sbatch_options,
        };
        let puzzle = (!problem.puzzle.is_plain())
            .then(|| (PUZZLE, queens_core::text::to_csplib(&problem.puzzle)));
        for (name, text) in scripts.all().into_iter().chain(puzzle) {
            fs::write(folder.join(name), text)
                .with_context(|| format!("cannot write {name} in {}", folder.display()))?;
        }
        note!(
            "{} of {} left to run. Each CPU needs about {} of memory. The total will be in {}.",
            unfinished.len(),
            counted(self.shards.get(), "shard"),
            bytes(plan.bytes_per_thread()),
            folder.join(TOTAL).display(),
        );
        let submit = folder.join(SUBMIT);
        if !self.submit {
            note!("Add --submit to submit them, or run: sh {}", quoted(as_text(&submit)?));
        } else if !Command::new("sh").arg(submit).status().context("cannot run sh")?.success() {
            return Err(Failure::failed("sbatch failed, for the reason above"));
        }
        Ok(())
    }

    fn make_folder(&self) -> std::io::Result<PathBuf> {
        [SHARDS, LOGS].iter().try_for_each(|name| fs::create_dir_all(self.dir.join(name)))?;
        self.dir.canonicalize()
    }
}

fn as_text(path: &Path) -> Outcome<&str> {
    path.to_str().ok_or_else(|| {
        Failure::refused(format!("a script cannot name {}: the path is not UTF-8", path.display()))
    })
}

/// A second task for a running shard would be refused its checkpoint, and its merge would come early.
fn refuse_if_queued(folder: &Path) -> Outcome {
    let Ok(submitted) = fs::read_to_string(folder.join(JOBS)) else { return Ok(()) };
    let queue = || {
        let listing =
            Command::new("squeue").args(["--me", "--noheader", "--format=%F"]).output()?;
        ensure!(listing.status.success(), "{}", String::from_utf8_lossy(&listing.stderr).trim());
        Ok(String::from_utf8_lossy(&listing.stdout).into_owned())
    };
    let queue = queue()
        .with_context(|| format!("cannot ask squeue whether the jobs in {JOBS} have ended"))?;
    let queued: Vec<_> =
        submitted.lines().filter(|job| queue.lines().any(|queued| queued.trim() == *job)).collect();
    if queued.is_empty() {
        return Ok(());
    }
    Err(Failure::refused(format!(
        "this run still has jobs in the queue\nWait for them, or end them with: scancel {}",
        queued.join(" ")
    )))
}
