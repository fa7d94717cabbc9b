//! For tools such as the `queens` command, which look at a plan before it runs, run only some of its
//! units, or estimate it. A program that just counts needs none of this.

mod estimate;
pub(crate) mod job;
mod list;
mod listener;
pub mod memory;
pub(crate) mod pool;
mod progress;
pub(crate) mod recorder;
mod runner;
pub(crate) mod sampling;
mod solve;
pub(crate) mod steps;

pub use job::Job;
pub use pool::{Threads, cores};
pub use progress::Progress;
pub use runner::Runner;
