//! The solutions themselves.

use std::ops::ControlFlow;

use super::position::Position;
use super::rows::Row;
use crate::board::{Puzzle, Size, Solution, Square};
use crate::work::{OnProgress, Stopped, unstoppable};

/// The most solutions that are held at a time.
const BATCH: usize = 4096;

/// The solutions of a puzzle, in lexicographic order of their columns. They are found as they are
/// asked for, in little memory.
///
/// ```
/// use queens_core::{Size, Solutions};
///
/// let mut solutions = Solutions::new(&Size::new(8)?.into());
/// assert_eq!(solutions.next().unwrap().columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
/// assert_eq!(solutions.count(), 91);
///
/// let distinct = Solutions::new(&Size::new(8)?.into()).filter(|board| board.is_least_of_class());
/// assert_eq!(distinct.count(), 12);
/// # Ok::<(), queens_core::SizeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solutions {
    size: Size,
    /// Whether some line is so closed that a search by rows would meet it too late.
    tight: bool,
    /// What is still to be searched, the next one last.
    pending: Vec<Branch>,
    found: std::vec::IntoIter<Solution>,
}

/// The solutions with these queens in the first rows.
#[derive(Clone, Debug)]
struct Branch {
    queens: Vec<Square>,
    position: Position,
}

impl Solutions {
    /// All solutions of the puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let (size, position) = (puzzle.size(), Position::new(puzzle));
        let tight = position.tightest().is_some_and(|line| 4 * line.len() < 3 * size.get());
        let pending = vec![Branch { queens: Vec::new(), position }];
        Self { size, tight, pending, found: Vec::new().into_iter() }
    }

    /// The same solutions in consecutive pieces, for threads to share. No piece spans two queens of
    /// the first row, and on an open board each takes milliseconds.
    pub fn pieces(mut self) -> impl Iterator<Item = Self> + Send {
        std::iter::from_fn(move || {
            loop {
                let branch = self.pending.pop();
                if branch.as_ref().is_some_and(|branch| !self.is_piece(branch)) {
                    self.fork(branch?);
                    continue;
                }
                let piece = Self {
                    pending: branch.into_iter().collect(),
                    found: std::mem::take(&mut self.found),
                    ..self
                };
                return (piece.pending.len() + piece.found.len() > 0).then_some(piece);
            }
        })
    }

    /// The next few thousand solutions at most, and none only at the end. Unlike
    /// [`next`](Iterator::next), it can be stopped, and then it loses no solution.
    pub fn next_batch(&mut self, on_progress: OnProgress) -> Result<Vec<Solution>, Stopped> {
        let mut batch: Vec<_> = std::mem::take(&mut self.found).collect();
        while let Some(branch) = self.pending.last().filter(|_| batch.is_empty()) {
            on_progress(0.0)?;
            let all = if self.is_piece(branch) { self.gather(branch, on_progress)? } else { None };
            let branch = self.pending.pop().expect("it was just there");
            match all {
                Some(all) => batch = all,
                None => self.fork(branch),
            }
        }
        Ok(batch)
    }

    /// With 12 rows left at N = 15, or 16 at N = 32, a branch has about a thousand solutions.
    fn is_piece(&self, branch: &Branch) -> bool {
        let (n, placed) = (self.size.get(), branch.queens.len());
        placed == n || (placed > 0 && (self.tight || n - placed <= (34 + n) / 4))
    }

    fn fork(&mut self, Branch { queens, position }: Branch) {
        let first = self.pending.len();
        for queen in position.first_row().into_iter().flat_map(|row| row.squares()) {
            let position = position.with(queen);
            if position.tightest().is_none_or(|line| line.len() > 0) {
                self.pending.push(Branch { queens: [&queens[..], &[queen]].concat(), position });
            }
        }
        self.pending[first..].reverse();
    }

    /// All solutions of a branch, in order, unless they are too many for a batch.
    fn gather(
        &self,
        branch: &Branch,
        on_progress: OnProgress,
    ) -> Result<Option<Vec<Solution>>, Stopped> {
        let (mut board, mut all, mut stopped) = (Solution::blank(self.size), Vec::new(), Ok(()));
        for queen in &branch.queens {
            board.columns[usize::from(queen.row)] = queen.column;
        }
        let mut keep = |solution: Option<&Solution>| {
            match solution {
                Some(&solution) => all.push(solution),
                None => stopped = on_progress(0.0),
            }
            if stopped.is_ok() && all.len() <= BATCH {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let ended = if self.tight {
            let ended = branch.position.visit(&mut board, &mut keep);
            all.sort_unstable();
            ended
        } else {
            let (Branch { queens, position }, n) = (branch, self.size.get());
            Row::below(n, queens)
                .visit(queens.len(), &position.open, &mut board, |found| keep(Some(found)))
        };
        stopped.map(|()| ended.is_continue().then_some(all))
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        if self.found.len() == 0 {
            self.found = unstoppable(|on_progress| self.next_batch(on_progress)).into_iter();
        }
        self.found.next()
    }
}

/// Any one solution of a puzzle, if it has one.
///
/// ```
/// use queens_core::{Puzzle, Size, Square, solve};
///
/// let mut puzzle = Puzzle::from(Size::new(4)?);
/// puzzle.give(Square { row: 0, column: 1 });
/// assert_eq!(solve(&puzzle).unwrap().columns(), [1, 3, 0, 2]);
/// # Ok::<(), queens_core::SizeError>(())
/// ```
pub fn solve(puzzle: &Puzzle) -> Option<Solution> {
    let mut first = |found: Option<&Solution>| {
        found.map_or(ControlFlow::Continue(()), |&it| ControlFlow::Break(it))
    };
    Position::new(puzzle).visit(&mut Solution::blank(puzzle.size()), &mut first).break_value()
}

/// Whether a puzzle has more solutions than `count`. It looks for no more than that takes.
pub fn has_more_than(count: usize, puzzle: &Puzzle) -> bool {
    let mut seen = 0;
    let mut tally = |found: Option<&Solution>| {
        seen += usize::from(found.is_some());
        if seen > count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    Position::new(puzzle).visit(&mut Solution::blank(puzzle.size()), &mut tally).is_break()
}
