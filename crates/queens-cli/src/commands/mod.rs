//! One file for each command: its arguments, and what it does with them.

mod audit;
mod check;
mod compare;
mod completions;
mod count;
mod estimate;
mod list;
mod merge;
mod slurm;
mod solve;

pub use audit::Audit;
pub use check::Check;
pub use compare::Compare;
pub use completions::Completions;
pub use count::Count;
pub use estimate::Estimate;
pub use list::List;
pub use merge::Merge;
pub use slurm::Slurm;
pub use solve::Solve;
