//! Reads boards and puzzles. A line is understood whole, or the text is refused with the cause.
//!
//! ```
//! use queens_core::text::{Found, Reader};
//!
//! let mut found = Vec::new();
//! let mut reader = Reader::new(|thing| found.push(thing));
//! reader.line("Solution 1")?;
//! reader.line("q = [2, 4, 1, 3];")?;
//! reader.end()?;
//! assert!(matches!(&found[..], [Found::Board(board)] if board.n == 4));
//! # Ok::<(), queens_core::text::TextError>(())
//! ```

// Read `grammar` first. The `reader` gathers its pieces into boards.
mod board;
mod claims;
mod csplib;
mod error;
mod grammar;
mod grids;
mod parse;
mod reader;
mod squares;
mod words;

pub use board::{Board, Found, MAX_QUEENS, Shape};
pub use csplib::write as to_csplib;
pub use error::TextError;
pub use reader::Reader;
