//! The textbook bitboard search: three masks, one row at a time. It is the oracle for all the rest.

use crate::board::Lines;

/// What the queens above leave of a row.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub free_columns: u32,
    /// The columns in which their diagonals cross this row.
    pub rightward: u32,
    pub leftward: u32,
}

impl Row {
    /// The row below the queens in these columns of the first rows of a board of `n`.
    pub fn below(n: usize, columns: impl IntoIterator<Item = u8>) -> Self {
        let first = Self { free_columns: Lines::first(n).0 as u32, rightward: 0, leftward: 0 };
        columns.into_iter().fold(first, |row, column| row.next(1 << column))
    }

    pub fn open(self) -> u32 {
        self.free_columns & !(self.rightward | self.leftward)
    }

    /// The next row, for each open square of this one.
    pub fn children(self) -> impl Iterator<Item = Self> {
        Lines(self.open().into()).iter().map(move |column| self.next(1 << column))
    }

    fn next(self, queen: u32) -> Self {
        Self {
            free_columns: self.free_columns ^ queen,
            rightward: (self.rightward | queen) << 1,
            leftward: (self.leftward | queen) >> 1,
        }
    }

    /// The ways to fill the rest of a plain board. With up to 20 rows left, 20! fits 64 bits.
    pub fn count(self) -> u64 {
        if self.free_columns == 0 { 1 } else { self.children().map(Self::count).sum() }
    }
}
