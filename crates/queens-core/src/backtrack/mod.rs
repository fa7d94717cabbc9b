//! Backtracking: one queen after another. The search is cut by the queen of the first row, and then
//! by as many more as the board calls for.
//!
//! Read `rows` first. `lanes` is the same search on vectors, and `tightest` the one for puzzles.

mod classes;
mod cost;
mod finding;
mod lanes;
mod listing;
mod position;
mod rows;
mod search;
mod tightest;
mod turn;
mod units;

pub use classes::{Classes, NotDivisible, Turns};
pub use finding::{Finding, Lead, has_more_than, solve, solve_by};
pub use listing::Solutions;
pub(crate) use search::Backtrack;
pub use turn::{Turn, TurnPiece};
