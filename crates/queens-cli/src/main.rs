//! The `queens` command. `docs/command-line.md` is its manual.

mod args;
mod checkpoint;
mod commands;
mod draw;
mod failure;
mod human;
mod input;
mod memory;
mod output;
mod progress;
mod supervisor;
mod verdict;

use std::process::ExitCode;

use args::{Cli, Command};
use failure::Outcome;

fn main() -> ExitCode {
    Cli::from_env().and_then(run).map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

fn run(Cli { command, progress }: Cli) -> Outcome {
    match command {
        Command::Count(args) => args.run(progress),
        Command::Compare(args) => args.run(progress),
        Command::Estimate(args) => args.run(progress),
        Command::List(args) => args.run(),
        Command::Solve(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Merge(args) => args.run(),
        Command::Audit(args) => args.run(progress),
        Command::Slurm(args) => args.run(),
        Command::Completions(args) => args.run(),
    }
}
