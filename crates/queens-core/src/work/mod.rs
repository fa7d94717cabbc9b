//! What the two methods have in common: a problem is cut into units, and their subtotals add up.

mod ledger;
mod part;
mod plan;
mod problem;
mod sixths;
mod solver;
mod tally;
mod watch;

pub use ledger::{Conflict, Ledger};
pub use part::{Part, Unit};
pub use plan::Plan;
pub use problem::{Method, Problem, UnknownMethod};
pub use sixths::Sixths;
pub use solver::{Route, Solver};
pub use tally::{Count, NotWhole, Tally};
pub(crate) use watch::unwatched;
pub use watch::{Stopped, Watch};
