use std::fmt;

use super::rank_square::RankSquare;
use crate::board::Square;

/// A part of the work, named by the mathematics and not by its place in a plan. Any two parts of
/// one problem and method are nested or disjoint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// Backtracking: the solutions that go on from these queens, in the order they were placed.
    Prefix(Box<[Square]>),
    /// The checkerboard method: a square of ranks.
    Ranks(RankSquare),
}

impl Part {
    pub(crate) fn square(&self) -> Option<RankSquare> {
        if let Self::Ranks(square) = *self { Some(square) } else { None }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ranks(square) => square.fmt(f),
            Self::Prefix(queens) if queens.is_empty() => f.write_str("the whole search"),
            Self::Prefix(queens) => {
                let squares: Vec<_> = queens.iter().map(Square::to_string).collect();
                write!(f, "queens on {}", squares.join("; "))
            }
        }
    }
}

/// A part that can be solved alone, with its estimated cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    /// Which part.
    pub part: Part,
    /// Its time relative to the other units of its plan. It is more than zero.
    pub cost: f64,
}
