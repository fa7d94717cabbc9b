//! The textbook bitboard search: three masks, one row at a time. It is the oracle for all the rest.

use std::ops::ControlFlow;

use crate::board::{Lines, Size, Solution, Square};

/// What the queens above leave of a row.
#[derive(Clone, Copy, Default)]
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
        let (mut stack, mut found) = (Stack::default(), 0);
        let mut next = Some((self, self.open()));
        while let Some((mut row, mut open)) = next {
            while open != 0 {
                row = row.next(stack.take_first(row, open));
                open = row.open();
            }
            found += u64::from(row.free_columns == 0);
            next = stack.pop();
        }
        found
    }

    /// Shows `visit` each way to fill the rest of `board`, in lexicographic order. This is row
    /// `first` of it, and `allowed` has the open squares of every row.
    pub fn visit(
        self,
        first: usize,
        allowed: &[Lines; Size::MAX],
        board: &mut Solution,
        mut visit: impl FnMut(&Solution) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let open_in = |row: Self, number: usize| row.open() & allowed[number % Size::MAX].0;
        let mut stack = Stack::default();
        let mut next = Some(((self, first as u32), open_in(self, first)));
        while let Some(((mut row, mut number), mut open)) = next {
            while open != 0 {
                let queen = stack.take_first((row, number), open);
                board.columns[number as usize % Size::MAX] = queen.trailing_zeros() as u8;
                (row, number) = (row.next(queen), number + 1);
                open = open_in(row, number as usize);
            }
            if row.free_columns == 0 {
                visit(board)?;
            }
            next = stack.pop();
        }
        ControlFlow::Continue(())
    }
}

/// The rows above that have squares left to try, each with those squares.
#[derive(Default)]
struct Stack<T> {
    entries: [(T, u32); Size::MAX],
    len: usize,
}

impl<T: Copy> Stack<T> {
    /// The first of the open squares. The row is kept if it has more, which takes no branch.
    fn take_first(&mut self, row: T, open: u32) -> u32 {
        let queen = open & open.wrapping_neg();
        self.entries[self.len % Size::MAX] = (row, open ^ queen);
        self.len += usize::from(open != queen);
        queen
    }

    fn pop(&mut self) -> Option<(T, u32)> {
        self.len = self.len.checked_sub(1)?;
        Some(self.entries[self.len % Size::MAX])
    }
}
