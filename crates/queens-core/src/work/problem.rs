use crate::board::{Lines, Puzzle, Size, Turn};

/// What to count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The board.
    pub puzzle: Puzzle,
    /// Whether to count the solutions for each column of the first row's queen, too.
    pub by_first_row: bool,
    /// Counts only the solutions that this turn leaves unchanged.
    pub turn: Option<Turn>,
}

impl From<Puzzle> for Problem {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, by_first_row: false, turn: None }
    }
}

impl From<Size> for Problem {
    fn from(size: Size) -> Self {
        Puzzle::from(size).into()
    }
}

impl Problem {
    /// The solutions of a plain board that a turn leaves unchanged. The size may be up to 64.
    ///
    /// ```
    /// use queens_core::{Problem, Size, Turn, count};
    ///
    /// assert_eq!(count(Problem::unchanged_by(Turn::Half, Size::new(12)?)), 80);
    /// assert_eq!(count(Problem::unchanged_by(Turn::Quarter, Size::new(12)?)), 8);
    /// # Ok::<(), queens_core::SizeError>(())
    /// ```
    pub fn unchanged_by(turn: Turn, size: Size) -> Self {
        Self { turn: Some(turn), ..size.into() }
    }

    /// The columns of the first row that are searched: on a plain board, only the left half.
    pub(crate) fn searched_columns(&self) -> Lines {
        let n = self.puzzle.size().get();
        if self.puzzle.is_plain() {
            Lines::first(n.div_ceil(2))
        } else {
            self.puzzle.open_squares()[0]
        }
    }

    /// The column that is searched in place of this one: itself, or its mirror image.
    pub fn searched_for(&self, column: u8) -> u8 {
        let mirrored = self.puzzle.size().get() as u8 - 1 - column;
        if self.puzzle.is_plain() { column.min(mirrored) } else { column }
    }

    /// The columns that need a subtotal of their own, if any do.
    pub(crate) fn first_row_columns(&self) -> Option<Lines> {
        (self.by_first_row && self.puzzle.size().get() > 0).then(|| self.searched_columns())
    }

    /// How many solutions one with its first queen in this column stands for.
    pub(crate) fn mirror_images(&self, first_column: Option<u8>) -> u128 {
        let off_centre = |column: u8| 2 * usize::from(column) + 1 != self.puzzle.size().get();
        if first_column.is_some_and(off_centre) && self.puzzle.is_plain() { 2 } else { 1 }
    }
}

/// The answer to a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// All solutions.
    pub solutions: u128,
    /// By the column of the first row's queen, if the problem asks for that.
    pub by_first_row: Option<Vec<u128>>,
}
