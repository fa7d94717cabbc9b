//! From the arguments to one validated value: a plan, with a kernel and the threads that fit.

use queens_core::Problem;
use queens_core::plan::Rule;
use queens_par::Counter;
use queens_par::driver::Job;
use queens_par::driver::memory::Shortage;

use crate::args::{KernelChoice, MethodChoice, Threads};
use crate::failure::Outcome;
use crate::human;
use crate::output::warning;
use crate::supervisor::Supervisor;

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

impl How {
    /// Plans a problem, and refuses it if it cannot fit. `saving` says where it saves.
    pub fn job(
        self,
        problem: Problem,
        saving: impl FnOnce(Counter) -> Counter,
        supervisor: &Supervisor,
    ) -> Outcome<Job> {
        let label = format!("Planning {}", human::label(&problem));
        let counter = Counter::new(problem).method(self.method.named()).rule(self.rule);
        let counter = counter.kernel(self.kernel.named).on(self.threads.wanted());
        let counter = saving(counter.cancel(supervisor.cancel()));
        let job = supervisor.run(label, || counter.job(), || None)??;
        warn_of(job.shortage);
        Ok(job)
    }

    /// The same for problems that grow. The last is planned first, so that none begins if that cannot fit.
    pub fn jobs<'a>(
        self,
        mut problems: Vec<Problem>,
        saving: impl Fn(Counter) -> Counter + 'a,
        supervisor: &'a Supervisor,
    ) -> Outcome<impl Iterator<Item = Outcome<Job>> + 'a> {
        let last =
            problems.pop().map(|problem| self.job(problem, &saving, supervisor)).transpose()?;
        Ok(problems
            .into_iter()
            .map(move |problem| self.job(problem, &saving, supervisor))
            .chain(last.map(Ok)))
    }
}

pub fn warn_of(shortage: Option<Shortage>) {
    if let Some(shortage) = shortage {
        warning!("Using {}: {shortage}.", human::counted(shortage.fit(), "thread"));
    }
}
