//! Reads boards and puzzles as people and other programs write them.
//!
//! The law: a text is read as its writer meant, or refused with the cause. So every character is
//! accounted for, and what a line is gets decided from its whole board.
//!
//! ```
//! use queens_core::text::{Found, Reader};
//!
//! let mut sizes = Vec::new();
//! let mut reader = Reader::new(|found| {
//!     if let Found::Board(board) = found {
//!         sizes.push(board.n);
//!     }
//! });
//! for line in ["Solution 1", "q = [2, 4, 1, 3];", "Solution 2", "a1 b3 c5 d2 e4"] {
//!     reader.line(line)?;
//! }
//! reader.end()?;
//! assert_eq!(sizes, [4, 5]);
//! # Ok::<(), queens_core::text::TextError>(())
//! ```

// A line is `words` or is cut into `rows`. The `reader` gathers rows into `grids`, lists of columns
// and lists of `squares`, and holds them against the `claims` of titles and footers, and
// against its `doubts`.
mod board;
mod claims;
mod csplib;
mod doubts;
mod error;
mod grids;
mod parse;
mod reader;
mod rows;
mod squares;
mod words;

pub use board::{Board, Found, MAX_QUEENS, Shape};
pub use csplib::write as to_csplib;
pub use error::TextError;
pub use reader::Reader;
