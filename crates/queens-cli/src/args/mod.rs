//! The options that several commands share.

mod boards;
mod values;

use std::num::NonZeroUsize;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use queens_core::{Kernel, Method};
use queens_par::Error;
use queens_par::driver::{self, Runner};

pub use boards::{Board, Boards, PuzzleChoice, SymmetryChoice, sizes};
use values::numbers;
pub use values::{Numbers, at_least_one, precision, seconds};

pub const MAX_THREADS: usize = 4096;

#[derive(Args, Clone, Copy, Default)]
pub struct Threads {
    /// How many threads to use [default: RAYON_NUM_THREADS, or one for each core]
    #[arg(short = 't', long = "threads", value_name = "T", value_parser = at_least_one::<MAX_THREADS>, allow_negative_numbers = true)]
    pub asked: Option<NonZeroUsize>,
    /// As --threads, but fewer if memory is short
    #[arg(long = "max-threads", value_name = "T", conflicts_with = "asked", value_parser = at_least_one::<MAX_THREADS>)]
    pub most: Option<NonZeroUsize>,
}

impl Threads {
    /// The command starts its own threads, since rayon's global pool panics where they cannot start.
    pub fn wanted(self) -> driver::Threads {
        self.asked.map_or_else(|| driver::Threads::AtMost(self.number()), driver::Threads::Exactly)
    }

    fn number(self) -> NonZeroUsize {
        let by_variable = || std::env::var("RAYON_NUM_THREADS").ok()?.parse().ok();
        self.asked.or(self.most).or_else(by_variable).unwrap_or_else(driver::cores)
    }

    /// For a search that gains nothing from more threads than cores.
    pub fn runner(self) -> Result<Runner, Error> {
        Runner::new(self.number().min(driver::cores()), Kernel::best())
    }
}

#[derive(Args, Clone, Copy)]
pub struct KernelChoice {
    /// The instruction set
    #[arg(long = "kernel", value_name = "KERNEL", default_value = "auto", value_parser = kernel())]
    pub named: std::option::Option<Kernel>,
}

pub fn kernel() -> impl TypedValueParser<Value = Option<Kernel>> {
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

pub fn thread_counts(text: &str) -> anyhow::Result<Numbers> {
    numbers(text, |text| Ok(at_least_one::<MAX_THREADS>(text).map_err(anyhow::Error::msg)?.get()))
}
