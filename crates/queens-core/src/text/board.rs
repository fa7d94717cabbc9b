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
    /// A list of columns keeps only these, and the number of its first column.
    columns: (Vec<u32>, u32),
    queens: Vec<Queen>,
    pub(super) blocked: Vec<Queen>,
    /// Whether its numbers could as well begin at 0 as at 1.
    pub(super) adrift: bool,
}

impl Board {
    pub(super) fn new(line: usize, n: usize, shape: Shape, queens: Vec<Queen>) -> Self {
        let (columns, blocked, adrift) = Default::default();
        Self { line, n, shape, columns, queens, blocked, adrift }
    }

    /// A list that holds a 0 is numbered from 0.
    pub(super) fn of_columns(line: usize, columns: Vec<u32>) -> Self {
        let (n, first) = (columns.len(), u32::from(!columns.contains(&0)));
        Self { columns: (columns, first), ..Self::new(line, n, Shape::Columns, Vec::new()) }
    }

    /// The numbers of a list of columns, as written.
    pub(super) fn columns(&self) -> &[u32] {
        &self.columns.0
    }

    /// Its queens.
    pub fn queens(&self) -> impl Iterator<Item = Queen> + Clone {
        let (columns, first) = &self.columns;
        let queen =
            move |(row, column): (usize, &u32)| Queen { row, column: (column - first) as usize };
        columns.iter().enumerate().map(queen).chain(self.queens.iter().copied())
    }

    /// Whether it is a solution.
    pub fn check(&self) -> Result<(), Fault> {
        let (columns, first) = &self.columns;
        if *first == 0 && columns.contains(&(self.n as u32)) {
            return Err(Fault::Numbering(self.n));
        }
        check(self.n, self.queens())
    }
}
