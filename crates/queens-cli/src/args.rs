//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use queens_core::{Kernel, Method, Puzzle, Size};
use queens_par::{Error, Runner};

use crate::failure::Outcome;
use crate::input;

/// A whole number from 1 to `MAX`.
pub fn at_least_one<const MAX: usize>(text: &str) -> Result<NonZeroUsize, String> {
    let number = text.trim().parse().ok().filter(|number: &NonZeroUsize| number.get() <= MAX);
    number.ok_or_else(|| format!("it must be a whole number from 1 to {MAX}"))
}

pub const MAX_THREADS: usize = 4096;

#[derive(Args, Clone, Copy, Default)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(short = 't', long = "threads", value_name = "T", value_parser = at_least_one::<MAX_THREADS>, allow_negative_numbers = true)]
    pub asked: Option<NonZeroUsize>,
    /// As --threads, but fewer if memory is short
    #[arg(long = "max-threads", value_name = "T", conflicts_with = "asked", value_parser = at_least_one::<MAX_THREADS>)]
    pub most: Option<NonZeroUsize>,
}

impl Threads {
    pub fn get(self) -> NonZeroUsize {
        self.asked.or(self.most).unwrap_or_else(queens_par::cores)
    }

    /// For a search that gains nothing from more threads than cores.
    pub fn runner(self) -> Result<Runner, Error> {
        let cores = queens_par::cores();
        let threads = self.asked.or(self.most).map_or(cores, |threads| threads.min(cores));
        Ok(Runner::new(threads, Kernel::best())?)
    }
}

#[derive(Args, Clone, Copy)]
pub struct KernelChoice {
    /// The instruction set
    #[arg(long = "kernel", value_name = "KERNEL", default_value = "auto", value_parser = kernel())]
    pub named: std::option::Option<Kernel>,
}

fn kernel() -> impl TypedValueParser<Value = Option<Kernel>> {
    let names = PossibleValuesParser::new(["auto"].into_iter().chain(Kernel::NAMES));
    names.try_map(|name| (name != "auto").then(|| name.parse::<Kernel>()).transpose())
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
}

/// A plain board or a puzzle.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Board {
    /// The side of the board, from 0 to 32
    #[arg(allow_negative_numbers = true)]
    n: Option<Size>,
    /// A puzzle instead: a grid or a CSPLib parameter file, or - for standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

impl Board {
    pub fn puzzle(&self) -> Outcome<Puzzle> {
        self.n.map_or_else(
            || input::puzzle(self.board.as_ref().expect("clap requires one of the two")),
            |n| Ok(n.into()),
        )
    }
}

/// A plain board, a range of them, or a puzzle.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Boards {
    /// The side of the board, from 0 to 32, or a range like 4..12 with both ends included
    #[arg(allow_negative_numbers = true)]
    n: Option<Sizes>,
    /// A puzzle instead: a grid or a CSPLib parameter file, or - for standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

impl Boards {
    pub fn is_range(&self) -> bool {
        matches!(self.n, Some(Sizes::Range(..)))
    }

    /// At least one, the smallest first.
    pub fn puzzles(&self) -> Outcome<Vec<Puzzle>> {
        match self.n {
            Some(Sizes::One(size)) => Ok(vec![size.into()]),
            Some(Sizes::Range(first, last)) => {
                (first.get()..=last.get()).map(|n| Ok(Size::new(n)?.into())).collect()
            }
            None => {
                Ok(vec![input::puzzle(self.board.as_ref().expect("clap requires one of the two"))?])
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Sizes {
    One(Size),
    Range(Size, Size),
}

impl FromStr for Sizes {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let Some((first, last)) = text.split_once("..") else {
            return Ok(Self::One(text.parse()?));
        };
        let (first, last): (Size, Size) =
            (first.parse()?, last.strip_prefix('=').unwrap_or(last).parse()?);
        anyhow::ensure!(first <= last, "the range runs backwards; write {last}..{first}");
        Ok(Self::Range(first, last))
    }
}
