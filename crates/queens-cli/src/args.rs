//! The command line, and the options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, Parser, Subcommand, ValueEnum};
use queens_core::{Kernel, Method, Problem, Puzzle, Size};

use crate::commands;
use crate::failure::{Failure, Outcome};
use crate::input;
use crate::progress::Show;

/// Counts, lists, draws and checks solutions of the N-Queens problem
#[derive(Parser)]
#[command(name = "queens", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to show progress on standard error
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    pub progress: Show,
}

#[derive(Subcommand)]
pub enum Command {
    /// Count the solutions of a board, a range of boards or a puzzle
    Count(commands::Count),
    /// Time serial against parallel runs
    Compare(commands::Compare),
    /// Estimate the time and the memory of a count
    Estimate(commands::Estimate),
    /// Print the solutions, in lexicographic order
    List(commands::List),
    /// Print one solution, for N up to 100 million
    Solve(commands::Solve),
    /// Verify boards
    Check(commands::Check),
    /// Add up checkpoints
    Merge(commands::Merge),
    /// Recompute a sample of checkpoint records by another route
    Audit(commands::Audit),
    /// Spread a count over a Slurm cluster
    Slurm(commands::Slurm),
    /// Print a completion script for a shell
    Completions(commands::Completions),
}

impl Cli {
    /// Reads the arguments. An error is cut down to its cause and its remedy.
    pub fn from_env() -> Outcome<Self> {
        Self::try_parse().map_err(|error| {
            if !error.use_stderr()
                || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
            {
                error.exit();
            }
            let text = error.render().to_string();
            let mut paragraphs = text
                .split("\n\n")
                .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
            let cause = paragraphs.next().unwrap_or_default();
            let remedy = paragraphs.find(|text| !text.starts_with("Usage:")).unwrap_or_default();
            Failure::refused(
                format!("{}\n{remedy}", cause.trim_start_matches("error: ")).trim_end(),
            )
        })
    }
}

/// N from 0 to 32.
pub fn size(text: &str) -> Result<Size, String> {
    let n = text
        .trim()
        .parse()
        .map_err(|_| format!("N must be a whole number from 0 to {}", Size::MAX))?;
    Size::new(n).map_err(|error| error.to_string())
}

/// A whole number from 1 to `MAX`.
pub fn at_least_one<const MAX: usize>(text: &str) -> Result<NonZeroUsize, String> {
    let number = text.trim().parse().ok().filter(|number: &NonZeroUsize| number.get() <= MAX);
    number.ok_or_else(|| format!("it must be a whole number from 1 to {MAX}"))
}

pub const MAX_THREADS: usize = 4096;

/// The cores that this process may use.
pub fn cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

#[derive(Args, Clone, Copy)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(short = 't', long = "threads", value_name = "T", value_parser = at_least_one::<MAX_THREADS>, allow_negative_numbers = true)]
    pub asked: Option<NonZeroUsize>,
}

impl Threads {
    pub fn get(self) -> NonZeroUsize {
        self.asked.unwrap_or_else(cores)
    }
}

#[derive(Args, Clone, Copy)]
pub struct KernelChoice {
    /// The instruction set for the checkerboard method
    #[arg(long, default_value = "auto", value_parser = kernel())]
    kernel: std::option::Option<Kernel>,
}

fn kernel() -> impl TypedValueParser<Value = Option<Kernel>> {
    let names = PossibleValuesParser::new(["auto"].into_iter().chain(Kernel::NAMES));
    names.try_map(|name| (name != "auto").then(|| name.parse::<Kernel>()).transpose())
}

impl KernelChoice {
    pub fn get(self) -> Kernel {
        self.kernel.unwrap_or_else(Kernel::best)
    }

    pub fn is_named(self) -> bool {
        self.kernel.is_some()
    }

    /// The kernel that a method really runs. Backtracking has only portable code.
    pub fn name_for(self, method: Method) -> &'static str {
        if method == Method::Checkerboard { self.get().name() } else { "portable" }
    }
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum MethodChoice {
    /// Whichever suits the board
    Auto,
    /// Count each colour of the board alone: far faster on large, open boards
    Checkerboard,
    /// Place one queen after another
    Backtrack,
}

impl MethodChoice {
    pub fn named(self) -> Option<Method> {
        match self {
            Self::Auto => None,
            Self::Checkerboard => Some(Method::Checkerboard),
            Self::Backtrack => Some(Method::Backtrack),
        }
    }

    pub fn get(self, problem: &Problem) -> Method {
        self.named().unwrap_or_else(|| Method::best_for(problem))
    }
}

/// A plain board or a puzzle.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Board {
    /// The side of the board, from 0 to 32
    #[arg(value_parser = size, allow_negative_numbers = true)]
    n: Option<Size>,
    /// A puzzle instead: a grid or a CSPLib parameter file, or - for standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

impl Board {
    pub fn puzzle(&self) -> Outcome<Puzzle> {
        match (&self.board, self.n) {
            (Some(path), _) => input::puzzle(path),
            (None, n) => Ok(n.expect("clap requires one of the two").into()),
        }
    }
}
