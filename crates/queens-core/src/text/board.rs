use std::fmt;

use crate::check::{Fault, Queen, check};

/// The most queens in a list of columns.
pub const MAX_QUEENS: usize = 100_000_000;

/// What a [`Reader`](super::Reader) finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// A board, which may or may not be a solution.
    Board(Board),
    /// A size or a count that the boards contradict, in words.
    Contradiction(String),
}

/// How a board is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Square by square.
    Grid,
    /// The column of each row.
    Columns,
    /// The row and the column of each queen.
    Squares,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Grid => "grid",
            Self::Columns => "list of columns",
            Self::Squares => "list of squares",
        })
    }
}

/// Some queens on a board of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// The line on which it begins, from 1.
    pub line: usize,
    /// Its side.
    pub n: usize,
    /// How it was written.
    pub shape: Shape,
    /// A list of columns has these as written, and another shape has `queens`.
    pub(super) columns: Vec<u32>,
    pub(super) queens: Vec<Queen>,
    pub(super) blocked: Vec<Queen>,
}

impl Board {
    pub(super) fn new(line: usize, n: usize, shape: Shape) -> Self {
        Self { line, n, shape, columns: Vec::new(), queens: Vec::new(), blocked: Vec::new() }
    }

    pub(super) fn of_columns(line: usize, columns: Vec<u32>) -> Self {
        let n = columns.len();
        Self { columns, ..Self::new(line, n, Shape::Columns) }
    }

    pub(super) fn of_digits(line: usize, digits: &str) -> Self {
        Self::of_columns(line, digits.bytes().map(|digit| u32::from(digit - b'0')).collect())
    }

    /// Its queens. A list that holds a 0 is numbered from 0.
    pub fn queens(&self) -> impl Iterator<Item = Queen> + Clone {
        let first = u32::from(!self.columns.contains(&0));
        let columns = self.columns.iter().map(move |column| (column - first) as usize);
        let listed = columns.enumerate().map(|(row, column)| Queen { row, column });
        listed.chain(self.queens.iter().copied())
    }

    /// Whether it is a solution.
    pub fn check(&self) -> Result<(), Fault> {
        let is_mixed = || self.columns.contains(&0) && self.columns.contains(&(self.n as u32));
        let fault = |fault| if is_mixed() { Fault::Numbering(self.n) } else { fault };
        check(self.n, self.queens()).map_err(fault)
    }
}
