//! The board for the solutions that a turn leaves unchanged.
//!
//! Fold the board along both middle lines, and number its *rings* from the centre. Two opposite queens become
//! one, on a row ring and a column ring. They stand on diagonals whose distances from the centre are the sum
//! and the difference of the two rings' distances. One of those rises and the other falls, and which is which
//! is all that the folding forgets. So each distance may be used twice.
//!
//! Queens that share a distance must take it in opposite directions. They form chains, open or closed, and
//! each chain unfolds in just two ways. So a full folded board stands for 2 to the power of its chains.

use std::array;

use crate::board::{Lines, Size, Square, Turn};
use crate::work::Orientation;

/// A folded board with some queens.
#[derive(Clone, Debug)]
pub(super) struct Folded {
    size: Size,
    turn: Turn,
    /// The usual search takes the innermost row first, and the other the outermost.
    pub orientation: Orientation,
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

impl Folded {
    pub fn new(size: Size, turn: Turn) -> Self {
        let rings = Lines::first(size.get() / 2);
        let queens = Queens {
            rows: rings,
            columns: rings,
            once: 0,
            twice: 0,
            twice_reversed: 0,
            closed_chains: 0,
        };
        let ends = array::from_fn(|end| end as u8);
        Self { size, turn, orientation: Orientation::Usual, queens, ends }
    }

    /// The same with one more queen. For a quarter turn her transposition comes with her.
    pub fn with(&self, queen: Square) -> Self {
        let mut next = self.clone();
        next.queens = next.place_with_twin(self.queens, queen.row.into(), queen.column.into());
        next
    }

    /// The open squares of the row that comes next, if any row is left.
    pub fn choice(&self) -> Option<impl Iterator<Item = Square> + use<>> {
        let row = self.next_row(self.queens)?;
        // A quarter turn takes rings two at a time. A search would need for ever to see that one is left over.
        let is_hopeless = self.turn == Turn::Quarter && self.queens.rows.len() % 2 == 1;
        let columns = if is_hopeless { Lines::NONE } else { self.open(self.queens, row) };
        Some(columns.iter().map(move |column| Square::at(row, column)))
    }

    /// The solutions that unfold from all ways to fill it.
    pub fn count(&self) -> u128 {
        self.clone().search(self.queens)
    }

    fn search(&mut self, queens: Queens) -> u128 {
        let Some(row) = self.next_row(queens) else { return self.unfoldings(queens) };
        let mut solutions = 0;
        for column in self.open(queens, row).iter() {
            let [sum, difference] = self.distances(row, column);
            let ends = [self.ends[sum], self.ends[difference]];
            let next = self.place_with_twin(queens, row, column);
            solutions += match self.next_row(next) {
                Some(row) if self.open(next, row).is_empty() => 0,
                _ => self.search(next),
            };
            self.ends[usize::from(ends[0]) % 64] = sum as u8;
            self.ends[usize::from(ends[1]) % 64] = difference as u8;
        }
        solutions
    }

    fn next_row(&self, queens: Queens) -> Option<usize> {
        match self.orientation {
            Orientation::Usual => queens.rows.iter().next(),
            Orientation::Swapped => queens.rows.0.checked_ilog2().map(|row| row as usize),
        }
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

    #[inline(always)]
    fn place_with_twin(&mut self, queens: Queens, row: usize, column: usize) -> Queens {
        let next = self.place(queens, row, column);
        if self.turn == Turn::Quarter { self.place(next, column, row) } else { next }
    }

    #[inline(always)]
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
}
