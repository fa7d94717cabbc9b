//! Backtracking: one queen after another. The search is cut by the queen of the first row, and then
//! by as many more as the board calls for.
//!
//! Read `rows` first. `lanes` is the same search on vectors, and `tightest` the one for puzzles.
//! `folded` and `symmetric` count the solutions that a turn leaves unchanged.

mod classes;
mod cost;
mod finding;
mod folded;
mod lanes;
mod listing;
mod position;
mod prefixes;
mod rows;
mod search;
mod symmetric;
mod tightest;
mod units;

pub use classes::{Classes, NotDivisible, Turns};
pub use finding::{Finding, Lead, has_more_than, solve, solve_by};
pub use listing::Solutions;
pub(crate) use prefixes::Prefixes;
pub(crate) use search::Backtrack;
pub(crate) use symmetric::Symmetric;
