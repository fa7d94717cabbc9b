use std::fmt;

/// Ranks of R1 and of R2.
pub(crate) type Area = [std::ops::Range<usize>; 2];

/// Which layer of the checkerboard method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerName {
    /// The column of the first row's queen, from 0, in a count by the first row.
    pub first_column: Option<u8>,
    /// The queens of the major colour.
    pub queens: u8,
    /// The row, from 0, on which the row set R1 starts. It is 0 in a puzzle.
    pub offset: u8,
}

/// A square of ranks in one layer. Its side is a power of two and its corner a multiple of that
/// side, so any two squares are nested or disjoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RankSquare {
    /// The layer.
    pub layer: LayerName,
    /// The first ranks of the row sets R1 and R2.
    pub corner: [u16; 2],
    /// How many ranks of each it spans.
    pub side: u16,
}

impl RankSquare {
    pub(crate) fn area(self) -> Area {
        self.corner.map(|first| usize::from(first)..usize::from(first) + usize::from(self.side))
    }

    /// The squares of half its side; none if the side is 1.
    pub(crate) fn quarters(self) -> impl Iterator<Item = Self> {
        let (side, [first, second]) = (self.side / 2, self.corner);
        [[0, 0], [0, side], [side, 0], [side, side]]
            .into_iter()
            .filter(move |_| side > 0)
            .map(move |[a, b]| Self { corner: [first + a, second + b], side, ..self })
    }

    /// The square of twice its side that holds it.
    pub(crate) fn doubled(self) -> Self {
        let side = 2 * self.side;
        Self { corner: self.corner.map(|rank| rank / side * side), side, ..self }
    }
}

impl fmt::Display for RankSquare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { layer: LayerName { first_column, queens, offset }, corner: [a, b], side } = self;
        if let Some(column) = first_column {
            write!(f, "first queen in column {}, ", u16::from(*column) + 1)?;
        }
        write!(f, "layer {queens}/{offset}, ranks ({a}, {b}), side {side}")
    }
}
