//! The commands, and the options that all of them take.

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::args::sizes;
use crate::commands::{
    approximate, audit, bench, check, compare, count, estimate, list, manual, merge, slurm, solve,
    status,
};
use crate::failure::Outcome;
use crate::output;
use crate::progress::Show;

/// Counts, lists, draws and checks solutions of the N-Queens problem
#[derive(Parser)]
#[command(
    name = "queens",
    version,
    after_help = "Examples:
  queens count 16                 Count the solutions for N = 16
  queens approximate 100          Approximate a count that is out of reach
  queens list 8                   Show the 92 boards of the eight-queens puzzle
  queens compare 16               Time serial against parallel runs
  queens solve 30 | queens check  Build one solution, and verify it"
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to show progress on standard error
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    progress: Show,
    /// Print only the result, warnings and errors
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Count the solutions of a board, a range of boards or a puzzle
    Count(count::Args),
    /// Approximate a count by sampling, with an error bar, for N up to 1000
    Approximate(approximate::Args),
    /// Time serial against parallel runs
    Compare(compare::Args),
    /// Score this machine, on one core and on all
    Bench(bench::Args),
    /// Estimate the time and the memory of a count
    Estimate(estimate::Args),
    /// Print the solutions, in lexicographic order
    List(list::Args),
    /// Print one solution, for N up to 100 million
    Solve(solve::Args),
    /// Verify boards
    Check(check::Args),
    /// Show how far a saved count has come
    Status(status::Args),
    /// Add up checkpoints
    Merge(merge::Args),
    /// Recompute a sample of checkpoint records in another way
    Audit(audit::Args),
    /// Spread a count over a Slurm cluster
    Slurm(slurm::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the manual page, as in: queens man | man -l -
    Man,
}

impl Cli {
    /// Reads the arguments. A size where the command should be gets a tip.
    pub fn from_env() -> Self {
        Self::try_parse().unwrap_or_else(|mut error| {
            if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
                && sizes(word).is_ok()
            {
                let tip = format!("type `queens count {word}` to count the solutions, or `queens list N` to see them");
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error.exit()
        })
    }

    pub fn run(self) -> Outcome {
        output::set_quiet(self.quiet);
        output::set_colours();
        let show = if self.quiet { Show::Never } else { self.progress };
        match self.command {
            Command::Count(args) => args.run(show),
            Command::Approximate(args) => args.run(show),
            Command::Compare(args) => args.run(show),
            Command::Bench(args) => args.run(show),
            Command::Estimate(args) => args.run(show),
            Command::List(args) => args.run(show),
            Command::Solve(args) => args.run(show),
            Command::Check(args) => args.run(),
            Command::Status(args) => args.run(),
            Command::Merge(args) => args.run(),
            Command::Audit(args) => args.run(show),
            Command::Slurm(args) => args.run(show),
            Command::Completions { shell } => manual::completions(Self::command(), shell),
            Command::Man => manual::page(Self::command()),
        }
    }
}
