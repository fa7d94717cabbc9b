//! Approximate counts with an error bar, and random solutions, for plain boards up to N = 1,000 and for any
//! puzzle. No code here is shared with the two counting methods, so each side checks the other.
//!
//! ```
//! use queens_core::Kernel;
//! use queens_core::approximate::{Board, Survey};
//!
//! let survey = Survey::new(&Board::plain(20)?);
//! let mut walker = survey.walker(Kernel::best());
//! let seed = 7;
//! let samples = walker.samples(seed, 0..2000);
//!
//! let found = samples.approximation()?;
//! assert!(found.relative_error < 0.01 && found.deviation(39_029_188_884).abs() < 4.0);
//! assert_eq!(walker.solution(seed, &samples).unwrap().len(), 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `queens-par` takes the samples on all cores, until a precision or a time is reached.

// A `sampler` sends a `crowd` of walks down the board, which the `guide` steers, and then searches their
// `tail`. `docs/methods.md` tells the whole story.
mod approximation;
mod board;
mod crowd;
mod guide;
mod lanes;
mod level;
mod rest;
mod sampler;
mod samples;
mod scaling;
mod survey;
mod tail;
#[cfg(test)]
mod tests;

pub use approximation::{Approximation, Magnitude};
pub use board::{Board, TooLarge};
pub use samples::{Samples, TooFew};
pub use survey::{Survey, Walker};
