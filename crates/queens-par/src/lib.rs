//! Runs the units of `queens-core` on rayon tasks, and merges their results in order. Nothing that
//! it returns depends on the number of threads, except times.
//!
//! ```
//! use queens_core::{Kernel, Method, Plan, Problem, Size};
//! use queens_par::Runner;
//!
//! // One subtotal for each queen of the first row, in column order.
//! let problem = Problem { by_first_row: true, ..Size::new(9)?.into() };
//! let runner = Runner::new(4.try_into()?, Kernel::best())?;
//! let count = runner.count(&Plan::new(problem, Method::Backtrack))?;
//! assert_eq!(count.solutions, 352);
//! assert_eq!(count.by_first_row.unwrap(), [28, 30, 47, 44, 54, 44, 47, 30, 28]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod estimate;
mod in_order;
mod list;
mod progress;
mod runner;

pub use estimate::Estimate;
pub use progress::Progress;
pub use rayon::ThreadPoolBuildError;
pub use runner::{Runner, Solved};
