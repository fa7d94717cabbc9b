mod limit;
mod options;
mod queue;
mod scripts;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Context;
use queens_core::plan::Rule;
use queens_core::{Method, Plan, Problem, Puzzle};
use queens_par::driver::memory::check_planning;
use queens_par::saved::{Header, Records, Shard, checkpoints, header};

use super::estimate::Report;
use crate::args::{Board, KernelChoice, MethodChoice, SymmetryChoice, Threads, at_least_one};
use crate::failure::{Failure, Outcome};
use crate::human::{bytes, counted, quoted};
use crate::output::note;
use crate::progress::Show;
use crate::setup::How;
use crate::supervisor::Supervisor;
use options::Options;
use scripts::{HEADER, LOGS, PUZZLE, SHARDS, SUBMIT, Scripts, TOTAL};

/// A task asks for so many times its estimated time, and for the minutes in which Slurm may warn early.
const TIME_MARGIN: f64 = 1.5;
const SPARE_MINUTES: f64 = 3.0;

/// No cluster is asked whether it allows so few minutes.
const ALWAYS_ALLOWED: u64 = 5;

/// The bytes of the program, and of each unit in the plan and in the records.
const PROGRAM_BYTES: u64 = 64 << 20;
const UNIT_BYTES: u64 = 1500;

#[derive(clap::Args)]
#[command(after_help = "Example:
  queens slurm 26 --shards 200 --dir run26 --submit -- -c 16")]
#[command(override_usage = "queens slurm [OPTIONS] [N] --shards K --dir RUN [-- OPTION...]")]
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
    #[arg(long, conflicts_with = "symmetry")]
    by_first_row: bool,
    /// Count solutions up to rotation and reflection
    #[arg(long, conflicts_with_all = ["board", "given", "blocked", "by_first_row", "symmetry"])]
    distinct: bool,
    #[command(flatten)]
    symmetry: SymmetryChoice,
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
    pub fn run(self, show: Show) -> Outcome {
        let options = Options::new(&self.sbatch_options)?;
        let problem =
            Problem { by_first_row: self.by_first_row, ..self.board.problem(self.symmetry)? };
        // A run that has begun keeps its rule.
        let begun =
            checkpoints(&self.dir.join(SHARDS))?.into_iter().find_map(|file| header(&file).ok()?);
        let method = self.method.named();
        let rule = begun.filter(|begun| begun.problem == problem).map(|begun| begun.rule);
        let rule = rule.filter(|rule| method.is_none_or(|method| method == rule.method()));
        let best =
            || Rule::best_for(&problem, method.unwrap_or_else(|| Method::best_for(&problem)));
        let rule = rule.map_or_else(best, Ok).map_err(Failure::refused)?;
        check_planning(&problem, rule)?;
        let plan = Plan::by_rule(problem.clone(), rule)?;
        let folder = self
            .make_folder()
            .with_context(|| format!("cannot use {}", self.dir.display()))
            .map_err(Failure::Refused)?;

        // The queue is asked first: a task that ends in between then has its records read.
        let queued = queue::queued(&folder, self.max_array.get())?;
        let work = Header::new(&problem, plan.rule(), None);
        let records = Records::load_for(&plan, &[folder.join(SHARDS)])?;
        let mut wanted = Shard::unfinished(self.shards, &records.tally(&plan)?);
        let left = wanted.len();
        wanted.retain(|&index| !queued.iter().any(|job| job.has(index, self.shards.get())));
        let is_ours = |job: &queue::Job| {
            job.work == "merge" || job.work.ends_with(&format!("/{}", self.shards))
        };
        let goes_on = queued.iter().all(is_ours)
            && header(&folder.join(HEADER))?.is_some_and(|run| run.same_work(&work))
            && !(wanted.is_empty() && queued.iter().any(|job| job.work == "merge"));
        if let Some(job) = queued.first().filter(|_| !goes_on) {
            let mut numbers: Vec<_> = queued.iter().map(|job| job.number.clone()).collect();
            numbers.dedup();
            numbers
                .extend((!job.cluster.is_empty()).then(|| format!("--clusters={}", job.cluster)));
            return Err(Failure::refused(format!(
                "this run still has jobs in the queue\nWait for them, or end them with: scancel {}",
                numbers.join(" ")
            )));
        }

        let program = std::env::current_exe()?;
        let scripts = Scripts {
            plan: &plan,
            distinct: self.distinct,
            program: as_text(&program)?,
            folder: as_text(&folder)?,
            shards: self.shards,
            wanted: &wanted,
            queued: (
                queued.iter().map(|job| format!(":{}", job.number)).collect(),
                queued.first().map_or("", |job| &job.cluster),
            ),
            max_array: self.max_array,
            max_running: self.max_running,
            options: &options,
            requests: self.requests(&plan, &options, show)?,
        };
        let puzzle = puzzle_file(&folder, &problem.puzzle)?.map(|text| (PUZZLE, text));
        // Tasks in the queue may be reading the files that say what is counted.
        let what = [(HEADER, work.line())].into_iter().chain(puzzle).filter(|_| queued.is_empty());
        for (name, text) in scripts.all().into_iter().chain(what) {
            fs::write(folder.join(name), text)
                .with_context(|| format!("cannot write {name} in {}", folder.display()))?;
        }
        note!(
            "{left} of {} left to run{}. Each CPU needs about {} of memory. The total will be in {}.",
            counted(self.shards.get(), "shard"),
            if left > wanted.len() {
                format!(", and {} of those in the queue", left - wanted.len())
            } else {
                String::new()
            },
            bytes(plan.bytes_per_thread()),
            folder.join(TOTAL).display(),
        );
        let submit = folder.join(SUBMIT);
        if !self.submit {
            note!("Add --submit to submit them, or run: sh {}", quoted(as_text(&submit)?));
        } else if !Command::new("sh").arg(submit).status().context("cannot run sh")?.success() {
            return Err(Failure::failed(
                "sbatch failed, for the reason above\nRun the same command again to submit the rest.",
            ));
        }
        Ok(())
    }

    /// The time that a task asks for. It requeues itself, so the cluster's limit will do if that is less.
    fn minutes(&self, plan: &Plan, options: &Options, show: Show) -> Outcome<u64> {
        let how = How {
            method: MethodChoice::Auto,
            rule: Some(plan.rule()),
            kernel: KernelChoice { named: None },
            threads: Threads::default(),
        };
        let supervisor = Supervisor::new(show)?;
        let job = how.job(plan.problem().clone(), |counter| counter, &supervisor)?;
        let report = Report::sample(&job, Duration::from_secs(1), Some(self.shards), &supervisor)?;
        let shard = report.shard.expect("it was asked for");
        let seconds =
            shard.shard_core_seconds / options.cpus_per_task() as f64 + shard.unit_core_seconds;
        let wanted = (TIME_MARGIN * seconds / 60.0 + SPARE_MINUTES).ceil() as u64;
        let limit = (wanted > ALWAYS_ALLOWED).then(|| limit::longest_time(options)).flatten();
        // Slurm refuses a time that is below the user's own --time-min.
        let least = options.value("time-min", &[]).and_then(|time| limit::minutes(&time));
        Ok(wanted.min(limit.unwrap_or(wanted)).max(least.unwrap_or(0)))
    }

    /// The memory and the time that a task asks for, unless the user did, and those of the merge.
    fn requests(&self, plan: &Plan, options: &Options, show: Show) -> Outcome<[Vec<String>; 2]> {
        let mebibytes = |bytes: u64| {
            (PROGRAM_BYTES + UNIT_BYTES * plan.units().len() as u64 + bytes).div_ceil(1 << 20)
        };
        let memory = || format!("--mem-per-cpu={}M", mebibytes(plan.bytes_per_thread()));
        let mut task = Vec::from_iter((!options.has_memory()).then(memory));
        if !options.has("time", &["SBATCH_TIMELIMIT"]) {
            task.push(format!("--time={}", self.minutes(plan, options, show)?));
        }
        // The turns take about a second at N = 20, and 7 times as long for every 2 more.
        let turns = if self.distinct {
            7f64.powf(plan.problem().puzzle.size().get() as f64 / 2.0 - 10.0) / 60.0
        } else {
            0.0
        };
        Ok([
            task,
            vec![format!("--mem={}M", mebibytes(0)), format!("--time={}", (5.0 + turns).ceil())],
        ])
    }

    fn make_folder(&self) -> std::io::Result<PathBuf> {
        [SHARDS, LOGS].iter().try_for_each(|name| fs::create_dir_all(self.dir.join(name)))?;
        self.dir.canonicalize()
    }
}

/// The text of the run's puzzle, unless none is needed. A file of that name may be the user's own.
fn puzzle_file(folder: &Path, puzzle: &Puzzle) -> Outcome<Option<String>> {
    let file = folder.join(PUZZLE);
    let text = fs::read_to_string(&file).ok();
    if puzzle.is_plain() || text.is_some_and(|text| text.parse().as_ref() == Ok(puzzle)) {
        return Ok(None);
    }
    if file.exists() && !folder.join(HEADER).exists() {
        return Err(Failure::refused(format!(
            "{} is in the way; use another --dir",
            file.display()
        )));
    }
    Ok(Some(queens_core::text::to_csplib(puzzle)))
}

fn as_text(path: &Path) -> Outcome<&str> {
    path.to_str().ok_or_else(|| {
        Failure::refused(format!("a script cannot name {}: the path is not UTF-8", path.display()))
    })
}
