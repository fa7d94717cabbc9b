//! Counts N-Queens solutions on every core. The search is [`split`] by the first row's queen across
//! rayon tasks, and the results are merged in order. Nothing that this crate returns depends on the
//! number of threads, except times, and it prints nothing.
//!
//! ```
//! use queens_par::{Counter, Size};
//!
//! assert_eq!(queens_par::count(Size::new(12)?), 14_200);
//!
//! let total = Counter::new(Size::new(9)?).by_first_row().threads(4).run()?;
//! assert_eq!(total.solutions, 352);
//! assert_eq!(total.by_first_row.unwrap(), [28, 30, 47, 44, 54, 44, 47, 30, 28]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`Counter`] adds threads, a method, progress, cancelling and a checkpoint.
//! - [`saved`] merges and audits checkpoints.
//! - [`timeline`] shows what each thread did, and what more threads would do.
//! - A [`Runner`] lists and finds solutions, estimates a count, and solves units of your choice.

mod counter;
mod crew;
mod error;
mod estimate;
mod event;
mod forecast;
mod job;
mod list;
pub mod memory;
mod progress;
mod runner;
pub mod saved;
mod solve;
pub mod split;
pub mod timeline;

pub use counter::Counter;
pub use crew::Solved;
pub use error::{Disagreement, Error};
pub use estimate::Estimate;
pub use event::{Event, Extent, Placement};
pub use job::{Job, Run, Total};
pub use progress::Progress;
pub use queens_core::{
    Count, Kernel, Method, Plan, Problem, Puzzle, Size, Solution, Solutions, Square, Stopped, Unit,
    plan,
};
pub use rayon::ThreadPoolBuildError;
pub use runner::{Runner, cores};

/// The solutions of a board or a puzzle, counted on every core by the best method and kernel.
///
/// # Panics
/// Where [`Counter::run`] would give an error, such as when no thread can be started.
pub fn count(problem: impl Into<Problem>) -> u128 {
    Counter::new(problem).run().unwrap_or_else(|error| panic!("{error}")).solutions
}

/// The README's example is compiled and run as a test.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
