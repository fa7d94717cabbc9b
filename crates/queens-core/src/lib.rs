//! Counts, lists and checks solutions of the N-Queens problem. This crate does no I/O and starts no
//! threads; `queens-par` runs its work on many.
//!
//! ```
//! use queens_core::{Puzzle, Size, count};
//!
//! assert_eq!(count(Size::new(14)?), 365_596);
//! assert_eq!(count(".Q..\n....\n....\n....".parse::<Puzzle>()?), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - To count: [`count`], [`Turns`] for the count up to symmetry, and [`Problem::unchanged_by`] for the
//!   symmetric solutions alone.
//! - For a board too large to count: [`approximate`].
//! - To see boards: [`Solutions`] lists them, [`solve`] and [`construct`] find one, [`check`]
//!   verifies one, and [`text`] reads them.
//! - To run the work in your own way: [`plan`] cuts it into units.

// Each module imports only those before it: board, width, kernel and check; work; recount; the two methods; plan.
// `approximate` imports only the first four.
pub mod approximate;
mod backtrack;
mod board;
mod check;
mod checkerboard;
mod construct;
mod kernel;
pub mod plan;
mod published;
mod recount;
pub mod text;
mod width;
mod work;

pub use backtrack::{Classes, NotDivisible, Solutions, Turns, has_more_than, solve};
pub use board::{Obstacle, ParseSizeError, Puzzle, Size, SizeError, Solution, Square, Turn};
pub use check::{Fault, Queen, check};
pub use construct::construct;
pub use kernel::{Kernel, KernelError};
#[doc(no_inline)]
pub use plan::{Ledger, Plan, Solver, Stopped, Tally, Unit};
pub use published::Published;
pub use work::{Count, Method, Problem, UnknownMethod};

/// The solutions of a board or a puzzle, counted on this thread by the best method and kernel.
///
/// # Panics
/// For a plain board past [`Size::MAX`]. And if the subtotals add up to a fraction, which only a fault in this crate or in the hardware could
/// cause. [`Plan::count`] reports that as an error.
pub fn count(problem: impl Into<Problem>) -> u128 {
    let problem = problem.into();
    let method = Method::best_for(&problem);
    Plan::new(problem, method).count(Kernel::best()).expect("the subtotals add up").solutions
}
