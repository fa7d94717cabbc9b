//! A board that keeps every open square, and so knows the row or the column that has the fewest.

use crate::board::{Lines, Puzzle, Size, Solution, Square};

/// A board with some queens on it.
#[derive(Clone, Debug)]
pub(super) struct Position {
    pub n: usize,
    /// By row, the squares that may still take a queen. Filled rows have none.
    pub open: [Lines; Size::MAX_PUZZLE],
    /// The rows and the columns that still need one.
    pub rows: Lines,
    pub columns: Lines,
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
        Self { n: puzzle.size().get(), open: puzzle.open_squares(), rows: all, columns: all }
    }

    /// With one more queen.
    pub fn with(&self, queen: Square) -> Self {
        let (row, column) = (usize::from(queen.row), Lines::only(queen.column.into()));
        let mut next = Self {
            n: self.n,
            open: self.open,
            rows: self.rows - Lines::only(row),
            columns: self.columns - column,
        };
        next.open[row] = Lines::NONE;
        for other in next.rows.iter() {
            next.open[other] = next.open[other] - queen.attacked_in(other);
        }
        next
    }

    /// With rows for columns.
    pub fn transposed(&self) -> Self {
        let open = std::array::from_fn(|column| self.open_rows(column));
        Self { n: self.n, open, rows: self.columns, columns: self.rows }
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
        let (fewest, count) = self.columns_by_count(|columns, digit| columns - digit);
        let column = fewest.iter().next().filter(|_| count < by_row.len());
        Some(column.map_or(by_row, |column| Choice::Column(column, self.open_rows(column))))
    }

    /// The most open squares that a line has.
    pub fn fullest(&self) -> usize {
        let (_, lacking) = self.columns_by_count(|columns, digit| columns & digit);
        self.rows
            .iter()
            .map(|row| self.open[row].len())
            .fold((1 << DIGITS) - 1 - lacking, usize::max)
    }

    /// All open squares.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.rows.iter().flat_map(|row| Choice::Row(row, self.open[row]).squares())
    }

    /// Counts the open squares of all columns at once, a binary digit to a word. From the highest
    /// digit down it then keeps the columns that `prefer` gives, and notes a 1 where it gives none.
    fn columns_by_count(&self, prefer: impl Fn(Lines, Lines) -> Lines) -> (Lines, usize) {
        let mut digits = [0; DIGITS];
        for row in self.rows.iter() {
            let mut carry = self.open[row].0;
            for digit in &mut digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        digits.iter().rev().fold((self.columns, 0), |(columns, noted), &digit| {
            match prefer(columns, Lines(digit)) {
                Lines::NONE => (columns, 2 * noted + 1),
                preferred => (preferred, 2 * noted),
            }
        })
    }

    fn open_rows(&self, column: usize) -> Lines {
        self.rows.iter().filter(|&row| self.open[row].contains(column)).collect()
    }
}

/// The binary digits of a count up to 64.
const DIGITS: usize = 7;

/// A position, and the queens that led to it.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    pub position: Position,
    pub board: Solution,
}

impl Opening {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self { position: Position::new(puzzle), board: Solution::blank(puzzle.size()) }
    }

    pub fn with(&self, queen: Square) -> Self {
        Self { position: self.position.with(queen), board: self.solution(&[queen]) }
    }

    /// Its board with these queens too.
    pub fn solution(&self, queens: &[Square]) -> Solution {
        let mut board = self.board;
        queens.iter().for_each(|queen| board.columns[usize::from(queen.row)] = queen.column);
        board
    }
}
