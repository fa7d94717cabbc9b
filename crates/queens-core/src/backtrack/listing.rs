//! The solutions themselves.

use std::ops::ControlFlow;

use super::finding::{find, in_turn};
use super::lanes::{Lanes, MAX_ROWS, TO_LIST};
use super::position::Opening;
use super::rows::Row;
use super::tightest::{Sight, search};
use crate::board::{Puzzle, Solution};
use crate::kernel::Kernel;
use crate::work::{OnProgress, Stopped, unstoppable};

/// The most solutions of a tight puzzle that are sorted at a time. The first batches are smaller, so
/// that the first solution comes soon.
const FIRST_BATCH: usize = 16;
const BATCH: usize = 4096;

/// The strides after which a search with no solution yet is checked for having any.
const PATIENCE: usize = 64;

/// The boards that are searched by rows. A smaller one is over before the lanes are set up, and on a
/// larger one that search meets its dead ends too late.
const BY_ROWS: std::ops::RangeInclusive<usize> = 9..=24;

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
    /// Whether to search on the tightest line, and not by rows.
    tight: bool,
    batch: usize,
    /// What is still to be searched, the next one last: boards with queens in their first rows, each
    /// with its share of the whole.
    pending: Vec<(Opening, f64)>,
    found: std::vec::IntoIter<Solution>,
}

impl Solutions {
    /// All solutions of the puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let (n, opening) = (puzzle.size().get(), Opening::new(puzzle));
        let is_closed = opening.position.tightest().is_some_and(|line| 4 * line.len() < 3 * n);
        let pending = puzzle.obstacle().is_none().then_some((opening, 1.0)).into_iter().collect();
        Self {
            tight: is_closed || !BY_ROWS.contains(&n),
            batch: FIRST_BATCH,
            pending,
            found: Vec::new().into_iter(),
        }
    }

    /// The same solutions in consecutive pieces, for threads to share. No piece spans two queens of
    /// the first row, and on an open board each takes about a millisecond.
    pub fn pieces(mut self) -> impl Iterator<Item = Self> + Send {
        std::iter::from_fn(move || {
            while self.pending.last().is_some_and(|(opening, _)| !self.is_piece(opening)) {
                self.fork();
            }
            let piece = Self {
                pending: self.pending.pop().into_iter().collect(),
                found: std::mem::take(&mut self.found),
                ..self
            };
            (piece.pending.len() + piece.found.len() > 0).then_some(piece)
        })
    }

    /// The next few thousand solutions at most, and none only at the end. Unlike
    /// [`next`](Iterator::next), it can be stopped, and then it loses no solution.
    pub fn next_batch(&mut self, on_progress: OnProgress) -> Result<Vec<Solution>, Stopped> {
        let (mut batch, mut lanes): (Vec<_>, _) = (std::mem::take(&mut self.found).collect(), None);
        while let Some((opening, share)) =
            self.pending.last().filter(|_| batch.len() < if self.tight { 1 } else { BATCH })
        {
            let rows = opening.position.rows.len();
            let is_done = match self.tight {
                true => self.gather(opening, &mut batch, on_progress)?,
                false if rows > MAX_ROWS || !self.is_piece(opening) => false,
                false => {
                    by_rows(
                        opening,
                        lanes.get_or_insert_with(|| Lanes::new(Kernel::best(), rows)),
                        &mut batch,
                    );
                    true
                }
            };
            let share = if is_done { *share } else { 0.0 };
            if is_done {
                self.pending.truncate(self.pending.len() - 1)
            } else {
                self.fork()
            }
            if let Err(stopped) = on_progress(share) {
                self.found = batch.into_iter();
                return Err(stopped);
            }
        }
        self.batch = (4 * self.batch).min(BATCH);
        Ok(batch)
    }

    /// With 12 rows left at N = 15, or 16 at N = 24, a board has a few thousand solutions.
    fn is_piece(&self, opening: &Opening) -> bool {
        let (n, left) = (opening.position.n, opening.position.rows.len());
        left == 0 || (left < n && (self.tight || left <= (n + 10) / 2))
    }

    /// Replaces the next board by those with a queen in one more row.
    fn fork(&mut self) {
        let (opening, share) = self.pending.pop().expect("there is a next board");
        let (first, row) =
            (self.pending.len(), opening.position.first_row().expect("a row is left"));
        self.pending
            .extend(row.squares().map(|queen| (opening.with(queen), share / row.len() as f64)));
        self.pending[first..].reverse();
    }

    /// Fills `batch` with all solutions of a board, in order, unless they are too many. It says whether it has.
    fn gather(
        &self,
        opening: &Opening,
        batch: &mut Vec<Solution>,
        on_progress: OnProgress,
    ) -> Result<bool, Stopped> {
        let (mut strides, mut whole) = (0, Ok(false));
        let ended = search(Kernel::best(), &opening.position, &mut |sight| {
            match sight {
                Sight::Solution(queens) => batch.push(opening.solution(queens)),
                Sight::Progress(_) => strides += 1,
            }
            if let Err(stopped) = on_progress(0.0) {
                whole = Err(stopped);
            } else if strides == PATIENCE && batch.is_empty() {
                whole = find(opening.clone(), |leads| in_turn(leads, &mut |_| on_progress(0.0)))
                    .map(|found| found.is_none());
            } else if batch.len() <= self.batch {
                return ControlFlow::Continue(());
            }
            ControlFlow::Break(())
        });
        batch.truncate(if ended.is_continue() { usize::MAX } else { 0 });
        batch.sort_unstable();
        if ended.is_continue() { Ok(true) } else { whole }
    }
}

/// Adds all solutions of a board to `batch`, in order.
fn by_rows(
    Opening { position, board }: &Opening,
    lanes: &mut Lanes<TO_LIST>,
    batch: &mut Vec<Solution>,
) {
    let (n, placed) = (position.n, position.n - lanes.rows());
    lanes
        .allowed
        .iter_mut()
        .zip(&position.open[placed..n])
        .for_each(|(allowed, open)| *allowed = open.0 as u32);
    lanes.list(Row::below(n, board.columns[..placed].iter().copied()), |columns| {
        batch.push(*board);
        batch.last_mut().expect("it was just added").columns[placed..][..MAX_ROWS]
            .copy_from_slice(columns);
    });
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
