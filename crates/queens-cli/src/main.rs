//! The `queens` command. `docs/command-line.md` is its manual.

mod args;
mod cli;
mod commands;
mod draw;
mod failure;
mod human;
mod input;
mod machine;
mod output;
mod progress;
mod saved;
mod setup;
mod supervisor;
mod verdict;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::Cli::from_env().run().map_or_else(failure::Failure::report, |()| 0).into()
}
