//! The textbook bitboard search: three masks, one row at a time. It is the oracle for all the rest.

use std::ops::ControlFlow;

use crate::board::{Lines, Solution, Square};

/// What the queens above leave of a row.
#[derive(Clone, Copy)]
pub(super) struct Row {
    free_columns: u32,
    /// The columns in which their diagonals cross this row.
    rightward: u32,
    leftward: u32,
}

impl Row {
    /// The row below these queens, who stand in the first rows of a board of `n`, in order.
    pub fn below(n: usize, queens: &[Square]) -> Self {
        let first = Self { free_columns: Lines::first(n).0, rightward: 0, leftward: 0 };
        queens.iter().fold(first, |row, queen| row.next(1 << queen.column))
    }

    fn open(self) -> u32 {
        self.free_columns & !(self.rightward | self.leftward)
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
        if self.free_columns == 0 {
            1
        } else {
            count(self.free_columns, self.rightward, self.leftward, self.open())
        }
    }

    /// Shows `visit` each way to fill the rest of `board`, in lexicographic order. `allowed` has
    /// the open squares of the rows that are left.
    pub fn visit(
        self,
        allowed: &[Lines],
        board: &mut Solution,
        visit: &mut impl FnMut(&Solution) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some((here, below)) = allowed.split_first() else { return visit(board) };
        let row = board.columns().len() - allowed.len();
        for column in (*here & Lines(self.open())).iter() {
            let next = self.next(1 << column);
            if next.open() != 0 || below.is_empty() {
                board.columns[row] = column as u8;
                next.visit(below, board, visit)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// The masks travel as arguments, and so in registers. A row with no open square costs no call.
fn count(free_columns: u32, rightward: u32, leftward: u32, mut open: u32) -> u64 {
    let mut found = 0;
    while open != 0 {
        let queen = open & open.wrapping_neg();
        open ^= queen;
        let next = Row { free_columns, rightward, leftward }.next(queen);
        if next.open() != 0 {
            found += count(next.free_columns, next.rightward, next.leftward, next.open());
        }
        found += u64::from(next.free_columns == 0);
    }
    found
}
