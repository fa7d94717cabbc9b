//! The three shell scripts of a run. Every word that comes from the user is quoted.

use std::num::NonZeroUsize;

use queens_core::Plan;

use crate::human::{quoted, ranges};

/// What the scripts call the files and folders of a run.
pub const PUZZLE: &str = "puzzle.param";
pub const SHARDS: &str = "shards";
pub const LOGS: &str = "logs";
pub const JOBS: &str = "jobs.txt";
pub const TOTAL: &str = "total.txt";
pub const SUBMIT: &str = "submit.sh";
const COUNT: &str = "count.sbatch";
const MERGE: &str = "merge.sbatch";

pub struct Scripts<'a> {
    pub plan: &'a Plan,
    /// Absolute paths.
    pub program: &'a str,
    pub folder: &'a str,
    pub shards: NonZeroUsize,
    /// The shards with work left, in order.
    pub unfinished: &'a [usize],
    pub max_array: NonZeroUsize,
    pub max_running: Option<NonZeroUsize>,
    pub sbatch_options: &'a [String],
}

impl Scripts<'_> {
    /// Each script's name and text.
    pub fn all(&self) -> [(&'static str, String); 3] {
        [(COUNT, self.count()), (MERGE, self.merge()), (SUBMIT, self.submit())]
    }

    /// `exec` makes `queens` the batch shell, which is what `--signal=B:` reaches.
    fn count(&self) -> String {
        let problem = self.plan.problem();
        let (n, method, shards) = (problem.puzzle.size(), self.plan.method(), self.shards);
        let board =
            if problem.puzzle.is_plain() { n.to_string() } else { format!("--board {PUZZLE}") };
        let by_first_row = if problem.by_first_row { " --by-first-row" } else { "" };
        let (program, folder) = (quoted(self.program), quoted(self.folder));
        format!(
            r#"#!/bin/sh
#SBATCH --job-name=queens-{n}
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --signal=B:TERM@10
#SBATCH --open-mode=append
#SBATCH --output={LOGS}/count-%A_%a.log
# One shard: the task's number, plus the argument if there is one. A requeued task resumes.
set -eu
cd {folder}
shard=$((SLURM_ARRAY_TASK_ID + ${{1:-0}}))
exec {program} count {board}{by_first_row} --method {method} --progress always \
  --threads "${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}" \
  --shard "$shard/{shards}" --checkpoint "{SHARDS}/shard-$shard-of-{shards}.jsonl"
"#
        )
    }

    fn merge(&self) -> String {
        let (n, program, folder) =
            (self.plan.problem().puzzle.size(), quoted(self.program), quoted(self.folder));
        format!(
            r#"#!/bin/sh
#SBATCH --job-name=queens-{n}-merge
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output={LOGS}/merge-%j.log
# Writes {TOTAL} if the shards cover the work and the total passes its checks.
set -eu
cd {folder}
rm -f {TOTAL}
total=$({program} merge {SHARDS}/*.jsonl)
echo "$total" | tee {TOTAL}
"#
        )
    }

    /// A cluster limits the highest index of an array, not only its size. So the shards go in arrays
    /// of indexes 1 to `max_array`, each with an offset. The merge follows `afterany`, so that it
    /// also runs, and says what is missing, when a task has failed.
    fn submit(&self) -> String {
        let options: String =
            self.sbatch_options.iter().map(|option| format!(" {}", quoted(option))).collect();
        let running = self.max_running.map_or(String::new(), |most| format!("%{most}"));
        let offset = |shard: &usize| (shard - 1) / self.max_array * self.max_array.get();
        let array = |shards: &[usize]| {
            let offset = offset(&shards[0]);
            let indexes = ranges(&shards.iter().map(|shard| shard - offset).collect::<Vec<_>>());
            format!("submit --array={indexes}{running} {COUNT} {offset}\n")
        };
        let arrays: String =
            self.unfinished.chunk_by(|a, b| offset(a) == offset(b)).map(array).collect();
        let (folder, after) = (
            quoted(self.folder),
            if arrays.is_empty() { "" } else { r#" "--dependency=afterany$jobs""# },
        );
        format!(
            r#"#!/bin/sh
# Submits the shards that had work left when this was written, and a merge after them.
set -eu
cd {folder}
jobs=
submit() {{
  job=$(sbatch --parsable{options} "$@")
  job=${{job%%;*}}
  jobs=$jobs:$job
  echo "$job" >>{JOBS}
  echo "Submitted job $job: $*" >&2
}}
{arrays}submit --nodes=1 --ntasks=1 --cpus-per-task=1{after} {MERGE}
"#
        )
    }
}
