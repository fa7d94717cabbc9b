//! One module for each command: its arguments, what it does with them, and its report.

pub mod approximate;
pub mod audit;
pub mod bench;
pub mod check;
pub mod compare;
pub mod count;
pub mod estimate;
pub mod list;
pub mod manual;
pub mod merge;
pub mod slurm;
pub mod solve;
pub mod status;
