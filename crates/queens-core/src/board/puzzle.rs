use std::fmt;

use super::{Lines, Size, Square};

/// A board, perhaps with given queens and blocked squares. A blocked square does not stop an
/// attack.
///
/// ```
/// use queens_core::{Puzzle, Size, Square};
///
/// let mut puzzle = Puzzle::from(Size::new(4)?);
/// puzzle.give(Square { row: 0, column: 1 });
/// puzzle.block(Square { row: 2, column: 3 });
/// assert_eq!(puzzle.to_string(), ".Q..\n....\n...*\n....\n");
/// # Ok::<(), queens_core::SizeError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Puzzle {
    size: Size,
    given: [Lines; Size::MAX_PUZZLE],
    blocked: [Lines; Size::MAX_PUZZLE],
}

impl From<Size> for Puzzle {
    /// The plain board.
    fn from(size: Size) -> Self {
        Self { size, given: [Lines::NONE; _], blocked: [Lines::NONE; _] }
    }
}

impl Puzzle {
    /// The side of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Demands a queen on `square`.
    ///
    /// # Panics
    /// If the square is off the board.
    pub fn give(&mut self, square: Square) {
        Self::mark(&mut self.given, self.size, square);
    }

    /// Forbids a queen on `square`.
    ///
    /// # Panics
    /// If the square is off the board.
    pub fn block(&mut self, square: Square) {
        Self::mark(&mut self.blocked, self.size, square);
    }

    /// The given queens, in reading order.
    pub fn given(&self) -> impl Iterator<Item = Square> {
        squares(self.given)
    }

    /// The blocked squares, in reading order.
    pub fn blocked(&self) -> impl Iterator<Item = Square> {
        squares(self.blocked)
    }

    /// Whether nothing is given and nothing blocked, so that all eight symmetries hold.
    pub fn is_plain(&self) -> bool {
        self.given.iter().chain(&self.blocked).all(|row| row.is_empty())
    }

    /// The first two given queens that attack each other, if any do.
    pub fn clash(&self) -> Option<(Square, Square)> {
        self.given().find_map(|a| Some((a, self.given().find(|&b| a.attacks(b))?)))
    }

    /// By row, the columns that are neither blocked nor attacked by a given queen. A given queen
    /// leaves no other square of its row open, so the searches need to know nothing else.
    pub(crate) fn open_squares(&self) -> [Lines; Size::MAX_PUZZLE] {
        let n = self.size.get();
        let mut open = [Lines::NONE; Size::MAX_PUZZLE];
        for (row, open) in open[..n].iter_mut().enumerate() {
            *open = self.blocked[row].complement(n);
        }
        for queen in self.given() {
            for (row, open) in open[..n].iter_mut().enumerate() {
                *open = if row == queen.row.into() {
                    *open & Lines::only(queen.column.into())
                } else {
                    *open - queen.attacked_in(row)
                };
            }
        }
        open
    }

    fn mark(rows: &mut [Lines], size: Size, square: Square) {
        assert!(usize::from(square.row.max(square.column)) < size.get(), "{square}: off the board");
        let row = &mut rows[usize::from(square.row)];
        *row = *row | Lines::only(square.column.into());
    }
}

fn squares(rows: [Lines; Size::MAX_PUZZLE]) -> impl Iterator<Item = Square> {
    (0..Size::MAX_PUZZLE)
        .flat_map(move |row| rows[row].iter().map(move |column| Square::at(row, column)))
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.size.get() == 0 {
            return writeln!(f, "[]");
        }
        for (given, blocked) in self.given.iter().zip(&self.blocked).take(self.size.get()) {
            for column in 0..self.size.get() {
                f.write_str(match (given.contains(column), blocked.contains(column)) {
                    (true, _) => "Q",
                    (_, true) => "*",
                    _ => ".",
                })?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
