//! The machinery of a count, for those who run it in their own way.
//!
//! A [`Plan`] cuts a problem into [`Unit`]s by one [`Rule`]. A [`Solver`] gives each one's
//! subtotal. A [`Tally`] adds them up, and a [`Ledger`] first reconciles those that come from
//! several runs.

mod choice;
mod cover;
mod ledger;
mod sampler;
mod serial;
mod solver;
mod tally;
mod units;

pub use crate::backtrack::{Finding, Lead, solve_by};
pub use choice::Unfit;
pub use ledger::{Conflict, Ledger};
pub use sampler::{Estimate, Sampler};
pub use solver::{Bands, Batch, Solver};
pub use tally::{NotWhole, Tally};
pub use units::Plan;

pub use crate::work::{
    Helpers, LayerName, OnProgress, Orientation, Part, RankSquare, Rule, Sixths, Stopped, Unit,
    UnknownRule,
};
