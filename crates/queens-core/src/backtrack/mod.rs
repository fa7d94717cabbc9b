//! Backtracking: one queen after another. The search is cut by the queen of the first row, and then
//! by as many more as the board calls for.

mod listing;
mod position;
mod rows;
mod search;
mod turns;
mod units;

pub use listing::{Solutions, has_more_than, solve};
pub(crate) use search::Backtrack;
pub use turns::{Classes, NotDivisible, Turns};
