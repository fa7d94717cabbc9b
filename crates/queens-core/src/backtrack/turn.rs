//! Counts the solutions that a turn of the board leaves unchanged.
//!
//! Fold the board along both middle lines, and number its *rings* from the centre. Two opposite queens become
//! one, on a row ring `a` and a column ring `b`. They stand on diagonals whose distances from the centre are
//! the sum and the difference of the two. One of those rises and the other falls, and which is which is all
//! that the folding forgets. So each distance may be used twice.
//!
//! Queens that share a distance must take it in opposite directions. They form chains, open or closed, and
//! each chain unfolds in just two ways. So the search is on the folded board, and what it finds stands for
//! 2 to the power of its chains.

use std::array;

use crate::board::{Lines, Size};

/// So many pieces keep a large machine busy to the end.
const ENOUGH_PIECES: usize = 8192;

/// A smaller board is counted in less time than it takes to cut it up.
const LEAST_RINGS_TO_CUT: usize = 10;

/// A turn of the board about its centre.
///
/// ```
/// use queens_core::{Size, Turn};
///
/// assert_eq!(Turn::Half.count(Size::new(12)?), 80);
/// assert_eq!(Turn::Quarter.count(Size::new(12)?), 8);
/// # Ok::<(), queens_core::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    /// The solutions that it leaves unchanged, counted on this thread. The size may be up to 64.
    pub fn count(self, size: Size) -> u128 {
        self.first_pieces(size).iter().map(TurnPiece::count).sum()
    }

    /// The same search in pieces, whose counts add up to it.
    pub fn pieces(self, size: Size) -> Vec<TurnPiece> {
        let mut pieces = self.first_pieces(size);
        let is_worth_cutting =
            |piece: &TurnPiece| piece.queens.rows.len() + 2 >= LEAST_RINGS_TO_CUT;
        while pieces.len() < ENOUGH_PIECES && pieces.first().is_some_and(is_worth_cutting) {
            pieces = pieces.iter().flat_map(TurnPiece::cut).collect();
        }
        pieces
    }

    /// The pieces with queens on the innermost row ring and column ring. Of two pieces that are each other's
    /// transposition, one stands for both.
    fn first_pieces(self, size: Size) -> Vec<TurnPiece> {
        let rings = size.get() / 2;
        let queens = Queens {
            rows: Lines::first(rings),
            columns: Lines::first(rings),
            once: 0,
            twice: 0,
            twice_reversed: 0,
            closed_chains: 0,
        };
        let empty = TurnPiece {
            turn: self,
            size,
            weight: 1,
            queens,
            ends: array::from_fn(|end| end as u8),
        };
        if rings == 0 {
            return vec![empty];
        } else if self == Self::Quarter && rings % 2 == 1 {
            // Its queens come in fours.
            return Vec::new();
        }
        let mut pieces = Vec::new();
        for column in 1..rings {
            let last_row = if self == Self::Half { rings - 1 } else { column };
            for row in column..=last_row {
                let weight = if row == column { 1 } else { 2 };
                pieces.push(TurnPiece { weight, ..empty.with(0, column).with(row, 0) });
            }
        }
        pieces
    }
}

/// A piece of the search for the solutions that a [`Turn`] leaves unchanged.
#[derive(Clone, Debug)]
pub struct TurnPiece {
    turn: Turn,
    size: Size,
    weight: u8,
    queens: Queens,
    /// By the distance at one end of an open chain, that at its other end. An unused distance has itself.
    ends: [u8; 64],
}

#[derive(Clone, Copy, Debug)]
struct Queens {
    /// The rings that have none yet.
    rows: Lines,
    columns: Lines,
    /// The distances that are used at least once, and those that are used twice.
    once: u64,
    twice: u64,
    twice_reversed: u64,
    closed_chains: u32,
}

impl TurnPiece {
    /// Its solutions.
    pub fn count(&self) -> u128 {
        u128::from(self.weight) * self.clone().search(self.queens)
    }

    fn search(&mut self, queens: Queens) -> u128 {
        let Some(row) = queens.rows.iter().next() else { return self.unfoldings(queens) };
        let mut solutions = 0;
        for column in self.open(queens, row).iter() {
            let [sum, difference] = self.distances(row, column);
            let ends = [self.ends[sum], self.ends[difference]];
            let next = self.place(queens, row, column);
            let next =
                if self.turn == Turn::Quarter { self.place(next, column, row) } else { next };
            solutions += match next.rows.iter().next() {
                Some(row) if self.open(next, row).is_empty() => 0,
                _ => self.search(next),
            };
            self.ends[usize::from(ends[0]) % 64] = sum as u8;
            self.ends[usize::from(ends[1]) % 64] = difference as u8;
        }
        solutions
    }

    /// An open chain has one distance more than it has queens, and a closed one as many.
    fn unfoldings(&self, queens: Queens) -> u128 {
        let open_chains = queens.once.count_ones() - self.size.get() as u32 / 2;
        1 << (open_chains + queens.closed_chains)
    }

    /// A queen on a main diagonal would attack her opposite.
    fn open(&self, queens: Queens, row: usize) -> Lines {
        let by_sum = queens.twice >> self.distances(row, 0)[0];
        let by_difference = queens.twice << row | queens.twice_reversed >> (63 - row);
        queens.columns - Lines(by_sum | by_difference) - Lines::only(row)
    }

    /// Ring 0 is half a square from the centre of an even board, and a whole one on an odd board.
    fn distances(&self, row: usize, column: usize) -> [usize; 2] {
        [(row + column + 1 + self.size.get() % 2) % 64, row.abs_diff(column) % 64]
    }

    fn place(&mut self, queens: Queens, row: usize, column: usize) -> Queens {
        let [sum, difference] = self.distances(row, column);
        let ends = [self.ends[sum], self.ends[difference]];
        self.ends[usize::from(ends[0]) % 64] = ends[1];
        self.ends[usize::from(ends[1]) % 64] = ends[0];
        let used = 1 << sum | 1 << difference;
        let twice = queens.twice | queens.once & used;
        Queens {
            rows: queens.rows - Lines::only(row),
            columns: queens.columns - Lines::only(column),
            once: queens.once | used,
            twice,
            twice_reversed: twice.reverse_bits(),
            closed_chains: queens.closed_chains + u32::from(usize::from(ends[0]) == difference),
        }
    }

    fn with(&self, row: usize, column: usize) -> Self {
        let mut piece = self.clone();
        piece.queens = piece.place(self.queens, row, column);
        piece
    }

    /// A piece for each queen on the next row.
    fn cut(&self) -> impl Iterator<Item = Self> {
        let row = self.queens.rows.iter().next().expect("only a piece with rows is cut");
        self.open(self.queens, row).iter().map(move |column| match self.turn {
            Turn::Half => self.with(row, column),
            Turn::Quarter => self.with(row, column).with(column, row),
        })
    }
}
