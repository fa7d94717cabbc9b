use std::fmt;
use std::str::FromStr;

use crate::board::Turn;

/// A way to count. The two share no search code, so each checks the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Places one queen after another.
    Backtrack,
    /// Counts each colour of the board alone. Far faster on large, open boards.
    Checkerboard,
}

/// What the parts of a method mean. A part has the same subtotal in every release, wherever the
/// problem and the rule are the same. So a rule is never changed or removed, only joined by another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// The checkerboard on a plain board, with its eight symmetries and with sliding.
    LeastShapeSliding,
    /// The checkerboard by first row. It ranks the rows of the colour that lacks that row's queen,
    /// whose tables then serve all her columns.
    OtherColourByMask,
    /// The checkerboard with no symmetry.
    AllCasesByMask,
    /// Backtracking on a plain board, row by row, from the left half of the first.
    LeftHalfByRows,
    /// Backtracking on the row or the column with the fewest open squares.
    FewestOpenSquares,
    /// Backtracking on a folded board, for the solutions that a half turn leaves unchanged.
    HalfTurnFolded,
    /// The same for a quarter turn.
    QuarterTurnFolded,
}

/// Which way round a part is solved. Both give the same subtotal, so one can audit the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    /// As in a count.
    Usual,
    /// The checkerboard's joins swap their probing and their sliced side. Backtracking takes the
    /// board on its side, and always branches on the line with the fewest open squares. On a folded board it
    /// takes the last rows in the opposite order.
    Swapped,
}

/// No method has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no method is called `{0}`; there are checkerboard and backtrack")]
pub struct UnknownMethod(pub String);

/// No rule has this name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this release has no rule `{0}`; use a newer one")]
pub struct UnknownRule(pub String);

impl Method {
    /// Both methods.
    pub const ALL: [Self; 2] = [Self::Backtrack, Self::Checkerboard];

    /// `backtrack` or `checkerboard`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Backtrack => "backtrack",
            Self::Checkerboard => "checkerboard",
        }
    }
}

impl Rule {
    /// Every rule, those of one method from the fastest to the most general.
    pub const ALL: [Self; 7] = [
        Self::LeastShapeSliding,
        Self::OtherColourByMask,
        Self::AllCasesByMask,
        Self::LeftHalfByRows,
        Self::FewestOpenSquares,
        Self::HalfTurnFolded,
        Self::QuarterTurnFolded,
    ];

    /// The method that follows it.
    pub fn method(self) -> Method {
        match self {
            Self::LeastShapeSliding | Self::OtherColourByMask | Self::AllCasesByMask => {
                Method::Checkerboard
            }
            Self::LeftHalfByRows
            | Self::FewestOpenSquares
            | Self::HalfTurnFolded
            | Self::QuarterTurnFolded => Method::Backtrack,
        }
    }

    /// The turn that leaves all its solutions unchanged, if it counts only such.
    pub fn turn(self) -> Option<Turn> {
        match self {
            Self::HalfTurnFolded => Some(Turn::Half),
            Self::QuarterTurnFolded => Some(Turn::Quarter),
            _ => None,
        }
    }

    /// Its name in checkpoints.
    pub fn name(self) -> &'static str {
        match self {
            Self::LeastShapeSliding => "least-shape-sliding",
            Self::OtherColourByMask => "other-colour-by-mask",
            Self::AllCasesByMask => "all-cases-by-mask",
            Self::LeftHalfByRows => "left-half-by-rows",
            Self::FewestOpenSquares => "fewest-open-squares",
            Self::HalfTurnFolded => "half-turn-folded",
            Self::QuarterTurnFolded => "quarter-turn-folded",
        }
    }
}

impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, UnknownMethod> {
        Self::ALL
            .into_iter()
            .find(|method| method.name() == name)
            .ok_or_else(|| UnknownMethod(name.into()))
    }
}

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        Self::ALL
            .into_iter()
            .find(|rule| rule.name() == name)
            .ok_or_else(|| UnknownRule(name.into()))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
