//! Counts, lists and checks solutions of the N-Queens problem. This crate does no I/O and starts no
//! threads; `queens-par` runs its work on many.
//!
//! ```
//! use queens_core::{Size, count};
//!
//! assert_eq!(count(Size::new(14)?), 365_596);
//! # Ok::<(), queens_core::SizeError>(())
//! ```
//!
//! - To count: a [`Plan`] cuts a [`Problem`] into [`Unit`]s by one [`Method`]. A [`Solver`] gives
//!   each one's subtotal, and a [`Tally`] or a [`Ledger`] adds them up.
//! - To see boards: [`Solutions`] lists them, [`solve`] and [`construct`] find one, and [`check`]
//!   verifies one.
//! - Up to symmetry: [`Turns`].

mod backtrack;
mod board;
mod check;
mod checkerboard;
mod construct;
mod kernel;
mod published;
mod work;

pub use backtrack::{Classes, NotDivisible, Solutions, Turns, solve};
pub use board::{Puzzle, Size, SizeError, Solution, Square};
pub use check::{Fault, Queen, check};
pub use checkerboard::{LayerName, RankSquare};
pub use construct::construct;
pub use kernel::{Kernel, KernelError};
pub use published::Published;
pub use work::{
    Conflict, Count, Ledger, Method, NotWhole, Part, Plan, Problem, Route, Sixths, Solver, Stopped,
    Tally, Unit, UnknownMethod, Watch,
};

/// The solutions of a board or a puzzle, counted on this thread by the best method and kernel.
///
/// # Panics
/// If the subtotals add up to a fraction, which only a fault in this crate or in the hardware could
/// cause. [`Plan::count`] reports that as an error.
pub fn count(problem: impl Into<Problem>) -> u128 {
    let problem = problem.into();
    let method = Method::best_for(&problem);
    Plan::new(problem, method).count(Kernel::best()).expect("the subtotals add up").solutions
}
