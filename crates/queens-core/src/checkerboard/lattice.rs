//! The four lattices of the board, and the placements on one of them.

use std::ops::BitOr;

use super::half::Parity;
use crate::board::{Lines, Size};

/// A set of the diagonals of one colour: N rising ones in the low bits, then the falling ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Diagonals(pub u64);

impl Diagonals {
    pub fn avoid(self, other: Self) -> bool {
        self.0 & other.0 == 0
    }

    /// The bits of the rising and the falling diagonal of one queen.
    pub fn ends(self) -> [u8; 2] {
        [self.0.trailing_zeros() as u8, self.0.ilog2() as u8]
    }
}

impl BitOr for Diagonals {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The most rows or columns that a lattice has.
pub(super) const MAX_LINES: usize = Size::MAX / 2;

/// The squares where rows of one parity meet columns of one parity.
#[derive(Clone, Debug)]
pub(super) struct Lattice {
    size: Size,
    pub width: usize,
    /// By row, the columns that may hold a queen.
    pub open: [Lines; MAX_LINES],
    /// By row, the diagonals of column 0. Each step to the right shifts them up by one.
    leftmost: [Diagonals; MAX_LINES],
}

impl Lattice {
    pub fn new(size: Size, open_squares: &[Lines], rows: Parity, columns: Parity) -> Self {
        let (n, height, width) = (size.get(), rows.lines(size), columns.lines(size));
        let mut lattice =
            Self { size, width, open: Default::default(), leftmost: Default::default() };
        for i in 0..height {
            let (row, column) = (rows.line(i), columns.line(0));
            let is_open = |&j: &usize| open_squares[row].contains(columns.line(j));
            lattice.open[i] = (0..width).filter(is_open).collect();
            let (rising, falling) = ((row + column) / 2, (n - 1 - row + column) / 2);
            lattice.leftmost[i] = Diagonals(1 << rising | 1 << (n + falling));
        }
        lattice
    }

    /// The two diagonals of a square.
    pub fn diagonals(&self, row: usize, column: usize) -> Diagonals {
        Diagonals(self.leftmost[row].0 << column)
    }

    /// The open columns of `row` that lie on none of these diagonals.
    pub fn safe_columns(&self, row: usize, taken: Diagonals) -> Lines {
        let [rising, falling] = self.leftmost[row].ends();
        self.open[row] - Lines((taken.0 >> rising | taken.0 >> falling) as u32)
    }

    /// How far a row is from the middle of the board: 0 there, and near 1 at an edge.
    pub fn off_centre(&self, row: usize) -> f64 {
        let [rising, falling] = self.leftmost[row].ends().map(f64::from);
        let n = self.size.get() as f64;
        2.0 * (rising - (falling - n)).abs() / n
    }

    /// The columns that have an open square.
    pub fn open_columns(&self) -> Lines {
        self.open.iter().fold(Lines::NONE, |all, &row| all | row)
    }

    /// For each of the column sets, the placements with one queen in each of its columns and in each
    /// of `rows`.
    ///
    /// All partial placements grow a row at a time. Each has the same number of columns left to
    /// try, and every try is written whether it is kept or not, so no branch is mispredicted.
    pub fn cells(&self, rows: Lines, sets: impl Iterator<Item = Lines>) -> Vec<Vec<Diagonals>> {
        let (mut partial, mut longer) = (vec![Default::default()], Vec::new());
        let cell = |columns: Lines| {
            partial[0] = (Diagonals::default(), columns);
            let mut len = 1;
            for (placed, row) in rows.iter().enumerate() {
                let room = 1 + len * (columns.len() - placed);
                longer.resize(longer.len().max(room), Default::default());
                let (leftmost, open) = (self.leftmost[row], self.open[row]);
                let (tries, mut kept) = (&mut longer[..room], 0);
                for &(taken, free) in &partial[..len] {
                    for column in free.iter().map(Lines::only) {
                        let queen = Diagonals(leftmost.0 * u64::from(column.0));
                        tries[kept] = (taken | queen, free - column);
                        kept += usize::from(taken.avoid(queen) & !(open & column).is_empty());
                    }
                }
                len = kept;
                std::mem::swap(&mut partial, &mut longer);
            }
            partial[..len].iter().map(|&(taken, _)| taken).collect()
        };
        sets.map(cell).collect()
    }
}
