//! The search for puzzles. It keeps every open square, and so can branch on the row or the column
//! that has the fewest.

use std::ops::ControlFlow;

use crate::board::{Lines, Puzzle, Size, Solution, Square};

/// A board with some queens on it.
#[derive(Clone, Debug)]
pub(super) struct Position {
    /// By row, the squares that may still take a queen. Filled rows have none.
    pub open: [Lines; Size::MAX],
    /// The rows and the columns that still need one.
    pub rows: Lines,
    columns: Lines,
}

/// The open squares of one line, of which a solution uses just one.
#[derive(Clone, Copy, Debug)]
pub(super) enum Choice {
    Row(usize, Lines),
    Column(usize, Lines),
}

impl Choice {
    pub fn len(self) -> usize {
        let (Self::Row(_, open) | Self::Column(_, open)) = self;
        open.len()
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        let (Self::Row(_, open) | Self::Column(_, open)) = self;
        open.iter().map(move |crossing| match self {
            Self::Row(row, _) => Square::at(row, crossing),
            Self::Column(column, _) => Square::at(crossing, column),
        })
    }
}

impl Position {
    pub fn new(puzzle: &Puzzle) -> Self {
        let all = Lines::first(puzzle.size().get());
        Self { open: puzzle.open_squares(), rows: all, columns: all }
    }

    /// With one more queen.
    pub fn with(&self, queen: Square) -> Self {
        let (row, column) = (usize::from(queen.row), Lines::only(queen.column.into()));
        let mut next = Self {
            open: self.open,
            rows: self.rows - Lines::only(row),
            columns: self.columns - column,
        };
        next.open[row] = Lines::NONE;
        for other in next.rows.iter() {
            let apart = other.abs_diff(row);
            next.open[other] =
                next.open[other] - Lines(column.0 | column.0 << apart | column.0 >> apart);
        }
        next
    }

    /// With rows for columns.
    pub fn transposed(&self) -> Self {
        let open = std::array::from_fn(|column| self.open_rows(column));
        Self { open, rows: self.columns, columns: self.rows }
    }

    /// The first row that needs a queen, if one does.
    pub fn first_row(&self) -> Option<Choice> {
        self.rows.iter().next().map(|row| Choice::Row(row, self.open[row]))
    }

    /// The line with the fewest open squares, if any needs a queen. Of equals it is a row before a
    /// column, and then the first. Saved prefixes depend on this rule.
    pub fn tightest(&self) -> Option<Choice> {
        let row = self.rows.iter().min_by_key(|&row| self.open[row].len())?;
        let by_row = Choice::Row(row, self.open[row]);
        if by_row.len() == 0 {
            return Some(by_row);
        }
        // All columns are counted at once: `digits[d]` has bit `d` of each one's count.
        let mut digits = [0u32; 6];
        for row in self.rows.iter() {
            let mut carry = self.open[row].0;
            for digit in &mut digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        let (mut fewest, mut count) = (self.columns, 0);
        for &digit in digits.iter().rev() {
            let without = fewest - Lines(digit);
            count = 2 * count + usize::from(without.is_empty());
            fewest = if without.is_empty() { fewest } else { without };
        }
        let column = fewest.iter().next().filter(|_| count < by_row.len());
        Some(column.map_or(by_row, |column| Choice::Column(column, self.open_rows(column))))
    }

    /// The ways to fill the rest. With up to 20 rows left, 20! fits 64 bits.
    pub fn count(&self) -> u64 {
        self.tightest()
            .map_or(1, |choice| choice.squares().map(|queen| self.with(queen).count()).sum())
    }

    /// Shows `visit` each way to fill the rest of `board`, in no useful order. In between it is
    /// shown `None` now and then, so that it can stop a long search that finds nothing.
    pub fn visit<B>(
        &self,
        board: &mut Solution,
        visit: &mut impl FnMut(Option<&Solution>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(choice) = self.tightest() else { return visit(Some(board)) };
        if self.rows.len() >= 12 {
            visit(None)?;
        }
        choice.squares().try_for_each(|queen| {
            board.columns[usize::from(queen.row)] = queen.column;
            self.with(queen).visit(board, visit)
        })
    }

    fn open_rows(&self, column: usize) -> Lines {
        self.rows.iter().filter(|&row| self.open[row].contains(column)).collect()
    }
}
