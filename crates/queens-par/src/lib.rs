//! Counts N-Queens solutions on every core. Backtracking is split by first-row placement across rayon
//! tasks, and the results are merged in order. The faster checkerboard method is not split by the
//! first row, since that would cost it five times as much. It is split by sets of rows, and merged by
//! the same code.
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
//! A [`Counter`] adds a method, [progress](Event), cancelling and a checkpoint to [`count`]. [`list`]
//! and [`solve`] give the boards themselves. An [`Approximator`] samples a board that is too large to
//! count. All run on the rayon pool that they are called in, and print nothing. Nothing that they return
//! depends on the threads, except times and what a time limit allows.

mod approximator;
mod counter;
pub mod driver;
mod error;
pub mod event;
mod forecast;
pub mod saved;
mod seed;
mod shortage;
mod split;
pub mod timeline;

pub use approximator::{Approximator, Drawn};
pub use counter::Counter;
pub use driver::job::Total;
#[doc(hidden)]
pub use driver::{Progress, Runner};
pub use error::Error;
#[doc(inline)]
pub use event::Event;
#[doc(no_inline)]
pub use queens_core::approximate::{Approximation, Board, Magnitude};
#[doc(no_inline)]
pub use queens_core::{
    Count, Kernel, Method, Plan, Problem, Puzzle, Size, Solution, Solutions, Square, Stopped, Turn,
    Unit, plan,
};
pub use seed::fresh_seed;

/// The solutions of a board or a puzzle, counted by the best method and kernel.
///
/// # Panics
/// Where [`Counter::run`] would give an error, such as when the memory is too small.
pub fn count(problem: impl Into<Problem>) -> u128 {
    Counter::new(problem).run().unwrap_or_else(|error| panic!("{error}")).solutions
}

/// An approximate count, to a standard error of 0.1% or as near as 10 seconds allow.
pub fn approximate(board: impl Into<Board>) -> Result<Approximation, Error> {
    Approximator::new(board).run()
}

/// Hands `take` each solution in lexicographic order, until it returns an error.
///
/// ```
/// let mut all = Vec::new();
/// queens_par::list(queens_par::Size::new(8)?, |board| std::io::Result::Ok(all.push(board)))?;
/// assert_eq!((all.len(), all[0].columns()), (92, &[0, 4, 7, 5, 2, 6, 1, 3][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn list<E>(
    puzzle: impl Into<Puzzle>,
    mut take: impl FnMut(Solution) -> Result<(), E>,
) -> Result<(), E> {
    let take_all = |batch: Vec<Solution>| batch.into_iter().try_for_each(&mut take);
    Runner::default().list(Solutions::new(&puzzle.into()), |batch| batch, take_all)
}

/// One solution of a board or a puzzle, if it has any. It is the same on every machine.
pub fn solve(puzzle: impl Into<Puzzle>) -> Option<Solution> {
    Runner::default().find(&puzzle.into(), &Progress::default()).expect("nothing stops it")
}

/// A random solution, as the column of each row's queen. [`Approximator::draw`] has the details.
///
/// ```
/// let board = queens_par::Board::plain(100)?;
/// let columns = queens_par::solve_at_random(board.clone(), 7)?.unwrap();
/// assert_eq!(columns.len(), 100);
/// assert_ne!(Some(columns), queens_par::solve_at_random(board, 8)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_at_random(board: impl Into<Board>, seed: u64) -> Result<Option<Vec<usize>>, Error> {
    let drawn = Approximator::for_drawing(board).seed(seed).draw(&Progress::default())?;
    Ok(drawn.map(|drawn| drawn.columns))
}

/// The README's example is compiled and run as a test.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
