//! From the arguments to one validated value: a plan, with a kernel and the threads that fit.

use queens_core::Problem;
use queens_core::plan::Rule;
use queens_par::{Counter, Job};

use crate::args::{KernelChoice, MethodChoice, Threads};
use crate::failure::Outcome;
use crate::supervisor::Supervisor;
use crate::{human, memory};

/// How to count.
#[derive(clap::Args, Clone, Copy)]
pub struct How {
    /// How to count
    #[arg(long, default_value = "auto")]
    pub method: MethodChoice,
    /// The rule that a checkpoint names, for a new shard of a count that an earlier release began
    #[arg(long, conflicts_with = "method")]
    pub rule: Option<Rule>,
    #[command(flatten)]
    pub kernel: KernelChoice,
    #[command(flatten)]
    pub threads: Threads,
}

/// A count that can be run.
pub struct Setup {
    pub job: Job,
    pub bytes_per_thread: u64,
    /// What it is called in messages.
    pub label: String,
}

impl How {
    /// Plans a problem, and refuses it if it cannot fit. `saving` says where it saves.
    pub fn setup(
        self,
        problem: Problem,
        saving: impl FnOnce(Counter) -> Counter,
        supervisor: &Supervisor,
    ) -> Outcome<Setup> {
        let label = human::label(&problem.puzzle);
        let counter = Counter::new(problem)
            .method(self.method.named())
            .rule(self.rule)
            .kernel(self.kernel.named);
        let counter = saving(counter.threads(self.threads.get().get()).cancel(supervisor.cancel()));
        let plan = move || counter.job().map(|job| (job.plan.bytes_per_thread(), job));
        let (bytes_per_thread, mut job) =
            supervisor.run(format!("Planning {label}"), plan, || None)??;
        job.threads = memory::threads_that_fit(&job.plan, bytes_per_thread, self.threads)?;
        Ok(Setup { job, bytes_per_thread, label })
    }

    /// The same for problems that grow. The last is planned first, so that none begins if that cannot fit.
    pub fn setups<'a>(
        self,
        mut problems: Vec<Problem>,
        saving: impl Fn(Counter) -> Counter + 'a,
        supervisor: &'a Supervisor,
    ) -> Outcome<impl Iterator<Item = Outcome<Setup>> + 'a> {
        let last =
            problems.pop().map(|problem| self.setup(problem, &saving, supervisor)).transpose()?;
        Ok(problems
            .into_iter()
            .map(move |problem| self.setup(problem, &saving, supervisor))
            .chain(last.map(Ok)))
    }
}
