//! The three shell scripts of a run. Every word that comes from the user is quoted.

use std::num::NonZeroUsize;

use queens_core::Plan;

use super::options::Options;
use crate::human::{quoted, ranges};
use crate::saved;

/// What the scripts call the files and folders of a run.
pub const PUZZLE: &str = "puzzle.param";
pub const HEADER: &str = "run.jsonl";
pub const SHARDS: &str = "shards";
pub const LOGS: &str = "logs";
pub const JOBS: &str = "jobs.txt";
pub const SUBMITTED: &str = "submitted.tsv";
pub const TOTAL: &str = "total.txt";
pub const SUBMIT: &str = "submit.sh";
const COUNT: &str = "count.sbatch";
const MERGE: &str = "merge.sbatch";

pub struct Scripts<'a> {
    pub plan: &'a Plan,
    pub distinct: bool,
    /// Absolute paths.
    pub program: &'a str,
    pub folder: &'a str,
    pub shards: NonZeroUsize,
    /// The shards to submit, in order.
    pub wanted: &'a [usize],
    /// The jobs that are in the queue already, and their cluster.
    pub queued: (String, &'a str),
    pub max_array: NonZeroUsize,
    pub max_running: Option<NonZeroUsize>,
    pub options: &'a Options,
    /// The options that a task and the merge ask for by themselves.
    pub requests: [Vec<String>; 2],
}

impl Scripts<'_> {
    /// Each script's name and text.
    pub fn all(&self) -> [(&'static str, String); 3] {
        let [count, merge] = self.requests.each_ref().map(|options| {
            options.iter().map(|option| format!("#SBATCH {option}\n")).collect::<String>()
        });
        [(COUNT, self.count(&count)), (MERGE, self.merge(&merge)), (SUBMIT, self.submit())]
    }

    /// Slurm does not requeue a job at its time limit, so the task does. The warning is SIGUSR1,
    /// because `scancel` sends SIGTERM and must not be taken for it. The task is named in full,
    /// because the last one of an array has the number of the whole array.
    fn count(&self, requests: &str) -> String {
        let problem = self.plan.problem();
        let (n, rule, shards) = (problem.puzzle.size(), self.plan.rule(), self.shards);
        let board =
            if problem.puzzle.is_plain() { n.to_string() } else { format!("--board {PUZZLE}") };
        let options = saved::problem_options(problem);
        let (program, folder) = (quoted(self.program), quoted(self.folder));
        format!(
            r#"#!/bin/sh
#SBATCH --job-name=queens-{n}
#SBATCH --nodes=1
#SBATCH --ntasks=1
{requests}#SBATCH --requeue
#SBATCH --signal=B:USR1@10
#SBATCH --open-mode=append
#SBATCH --output={LOGS}/count-%A_%a.log
# One shard: the task's number, plus the argument if there is one. A requeued task resumes.
set -u
cd {folder} || exit
# With this, scontrol would ask the first of its clusters, and not the one that the task runs on.
unset SLURM_CLUSTERS
shard=$((SLURM_ARRAY_TASK_ID + ${{1:-0}}))
file={SHARDS}/shard-$shard-of-{shards}.jsonl
records() {{ cat "$file" 2>/dev/null | grep -c '"part"'; }}
before=$(records) told=
trap 'told=time' USR1
trap 'told=${{told:-stop}}' TERM INT
{program} count {board}{options} --rule {rule} --progress always \
  --max-threads "${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}" \
  --shard "$shard/{shards}" --checkpoint "$file" &
[ -n "$told" ] || wait $!
code=$?
[ -n "$told" ] || exit $code
kill -TERM $! 2>/dev/null
wait $!
code=$?
if [ $code -ne 0 ] && [ "$told" = time ]; then
  if [ "$(records)" -gt "$before" ]; then
    echo "The time is up. Requeueing." >&2
    scontrol requeue "${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID"
  else
    echo "The time is up, and no unit has ended in it. Ask for a longer --time." >&2
  fi
fi
exit $code
"#
        )
    }

    fn merge(&self, requests: &str) -> String {
        let (n, program, folder) =
            (self.plan.problem().puzzle.size(), quoted(self.program), quoted(self.folder));
        let distinct = if self.distinct { " --distinct" } else { "" };
        format!(
            r#"#!/bin/sh
#SBATCH --job-name=queens-{n}-merge
#SBATCH --nodes=1
#SBATCH --ntasks=1
{requests}#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output={LOGS}/merge-%j.log
# Writes {TOTAL} if the shards cover the work and the total passes its checks.
set -eu
cd {folder}
rm -f {TOTAL}
total=$({program} merge{distinct} {SHARDS} {HEADER})
echo "$total" | tee {TOTAL}
"#
        )
    }

    /// A cluster limits the highest index of an array, not only its size. So the shards go in arrays
    /// of indexes 1 to `max_array`, each with an offset. The merge follows `afterany`, so that it
    /// also runs, and says what is missing, when a task has failed.
    fn submit(&self) -> String {
        let words = |words: &mut dyn Iterator<Item = &String>| {
            words.map(|word| format!(" {}", quoted(word))).collect::<String>()
        };
        let (for_count, for_merge) =
            (words(&mut self.options.for_count()), words(&mut self.options.for_merge()));
        // Of several clusters, all jobs must go to one, or the merge could not wait for them.
        let is_remote = self.options.has("clusters", &["SBATCH_CLUSTERS", "SLURM_CLUSTERS"]);
        let pinned = if is_remote { r#" ${cluster:+"--clusters=$cluster"}"# } else { "" };
        let running = self.max_running.map_or(String::new(), |most| format!("%{most}"));
        let offset = |shard: &usize| (shard - 1) / self.max_array * self.max_array.get();
        let array = |shards: &[usize]| {
            let offset = offset(&shards[0]);
            let indexes = ranges(&shards.iter().map(|shard| shard - offset).collect::<Vec<_>>());
            format!(
                "submit {}/{} {offset}{for_count}{pinned} --array={indexes}{running} {COUNT} {offset}\n",
                ranges(shards),
                self.shards
            )
        };
        let arrays: String =
            self.wanted.chunk_by(|a, b| offset(a) == offset(b)).map(array).collect();
        let (folder, jobs, cluster) =
            (quoted(self.folder), quoted(&self.queued.0), quoted(self.queued.1));
        let no_number = if self.options.has("test-only", &[]) {
            "return 0"
        } else {
            r#"{ echo "sbatch gave no job number" >&2; exit 1; }"#
        };
        format!(
            r#"#!/bin/sh
# Submits the shards that had work left when this was written, and a merge after them.
set -eu
cd {folder}
# If this runs within a job, that job's resources must not pass for those of the new ones.
unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU SLURM_CPUS_PER_TASK SBATCH_ARRAY_INX
jobs={jobs} cluster={cluster}
submit() {{
  work=$1 offset=$2
  shift 2
  job=$(sbatch --parsable "$@")
  [ -n "$job" ] || {no_number}
  case $job in *\;*) cluster=${{job#*;}} job=${{job%%;*}} ;; esac
  jobs=$jobs:$job
  printf '%s\t%s\t%s\t%s\n' "$job" "$cluster" "$work" "$offset" >>{SUBMITTED}
  echo "$job" >>{JOBS}
  echo "Submitted job $job: $*" >&2
}}
{arrays}unset SBATCH_MEM_PER_NODE SBATCH_MEM_PER_CPU SBATCH_MEM_PER_GPU SBATCH_TIMELIMIT SBATCH_EXCLUSIVE \
  SBATCH_GRES SBATCH_GPUS SBATCH_GPUS_PER_NODE SBATCH_GPUS_PER_TASK SBATCH_CPUS_PER_GPU
submit merge 0{for_merge}{pinned} ${{jobs:+"--dependency=afterany$jobs"}} {MERGE}
"#
        )
    }
}
