//! The things on a board. Rows and columns are numbered from 0 in code, and from 1 when shown.

mod lines;
mod matching;
mod obstacle;
mod puzzle;
mod size;
mod solution;
pub(crate) mod spread;
mod square;
mod turn;

pub(crate) use lines::Lines;
pub use obstacle::Obstacle;
pub use puzzle::Puzzle;
pub use size::{ParseSizeError, Size, SizeError};
pub use solution::Solution;
pub use square::Square;
pub use turn::Turn;
