use std::fmt;

use super::lines::Lines;

/// A square of a board of up to 64 rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// From 0, top to bottom.
    pub row: u8,
    /// From 0, left to right.
    pub column: u8,
}

impl Square {
    pub(crate) fn at(row: usize, column: usize) -> Self {
        Self { row: row as u8, column: column as u8 }
    }

    /// The columns that a queen here attacks in another row, and perhaps some beyond the board.
    pub(crate) fn attacked_in(self, row: usize) -> Lines {
        let (column, apart) = (1 << self.column, row.abs_diff(self.row.into()));
        Lines(column | column << apart | column >> apart)
    }

    /// Whether queens on two different squares share a row, a column or a diagonal.
    pub fn attacks(self, other: Self) -> bool {
        let (down, across) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        self != other && (down == 0 || across == 0 || down == across)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", u16::from(self.row) + 1, u16::from(self.column) + 1)
    }
}
