use super::Square;

/// A turn of the board about its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    /// `half-turn` or `quarter-turn`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "half-turn",
            Self::Quarter => "quarter-turn",
        }
    }

    /// Where it takes a square of a board of side `n`.
    pub(crate) fn image(self, n: usize, Square { row, column }: Square) -> Square {
        let last = n as u8 - 1;
        match self {
            Self::Half => Square { row: last - row, column: last - column },
            Self::Quarter => Square { row: column, column: last - row },
        }
    }
}
