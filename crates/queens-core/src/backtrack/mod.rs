//! Backtracking: one queen after another. The search is cut by the queen of the first row, and then
//! by as many more as the board calls for.

mod listing;
mod position;
mod rows;
mod turns;
mod units;

use std::time::Instant;

use fastrand::Rng;

use crate::board::Square;
use crate::work::{Problem, Route, Sixths, Stopped, Watch};
pub use listing::{Solutions, solve};
use position::{Choice, Position};
use rows::Row;
pub use turns::{Classes, NotDivisible, Turns};

/// A problem, laid out for backtracking.
#[derive(Debug)]
pub(crate) struct Backtrack {
    problem: Problem,
    plain: bool,
    start: Position,
}

/// With so few rows left, a search is over before anyone could want to stop it.
const SHORT_BY_ROWS: usize = 13;
const SHORT_BY_LINES: usize = 10;

impl Backtrack {
    pub fn new(problem: &Problem) -> Self {
        let puzzle = &problem.puzzle;
        Self { problem: problem.clone(), plain: puzzle.is_plain(), start: Position::new(puzzle) }
    }

    /// The name of what [`choice`](Self::choice) does, as checkpoints state it.
    pub fn rule(&self) -> &'static str {
        if self.plain { "left-half-by-rows" } else { "fewest-open-squares" }
    }

    /// The subtotal of a prefix.
    pub fn count(&self, prefix: &[Square], route: Route, watch: Watch) -> Result<Sixths, Stopped> {
        let position = self.position(prefix);
        if let (Some(choice), []) = (self.choice(prefix, &position), prefix) {
            // Only the first queen tells whether a solution stands for its mirror image too.
            let watch = &mut |share| watch(share / choice.len() as f64);
            return choice.squares().map(|queen| self.count(&[queen], route, watch)).sum();
        }
        let found = match route {
            Route::Usual if self.plain => {
                self.by_rows(&mut prefix.to_vec(), &position, 1.0, watch)?
            }
            Route::Usual => by_lines(&position, 1.0, watch)?,
            Route::Swapped => by_lines(&position.transposed(), 1.0, watch)?,
        };
        Ok(Sixths::of(found * self.problem.mirror_images(prefix.first().map(|queen| queen.column))))
    }

    /// The seconds that a prefix would take, from the time of one random, longer prefix.
    pub fn rehearse(&self, prefix: &[Square], rng: &mut Rng, watch: Watch) -> Result<f64, Stopped> {
        let (mut prefix, mut position, mut siblings) =
            (prefix.to_vec(), self.position(prefix), 1.0);
        while position.rows.len() > SHORT_BY_ROWS + 1 {
            let choice = self.choice(&prefix, &position).expect("rows are left");
            let Some(queen) = pick(choice, rng) else { return Ok(0.0) };
            (position, siblings) = (position.with(queen), siblings * choice.len() as f64);
            prefix.push(queen);
        }
        let started = Instant::now();
        std::hint::black_box(self.count(&prefix, Route::Usual, watch)?);
        Ok(started.elapsed().as_secs_f64() * siblings)
    }

    fn position(&self, prefix: &[Square]) -> Position {
        prefix.iter().fold(self.start.clone(), |position, &queen| position.with(queen))
    }

    /// Where the queen after `prefix` may go, if one is left to place.
    fn choice(&self, prefix: &[Square], position: &Position) -> Option<Choice> {
        match prefix {
            _ if position.rows.is_empty() => None,
            [] if self.plain || self.problem.by_first_row => {
                Some(Choice::Row(0, self.problem.searched_columns()))
            }
            _ if self.plain => position.first_row(),
            _ => position.tightest(),
        }
    }

    fn by_rows(
        &self,
        prefix: &mut Vec<Square>,
        position: &Position,
        share: f64,
        watch: Watch,
    ) -> Result<u128, Stopped> {
        let Some(choice) = position.first_row().filter(|_| position.rows.len() > SHORT_BY_ROWS)
        else {
            let found = Row::below(self.problem.puzzle.size().get(), prefix).count();
            return watch(share).map(|()| found.into());
        };
        branch(choice, share, watch, |queen, share, watch| {
            prefix.push(queen);
            let found = self.by_rows(prefix, &position.with(queen), share, watch);
            prefix.pop();
            found
        })
    }
}

fn by_lines(position: &Position, share: f64, watch: Watch) -> Result<u128, Stopped> {
    if position.rows.len() <= SHORT_BY_LINES {
        let found = position.count();
        return watch(share).map(|()| found.into());
    }
    let choice = position.tightest().expect("rows are left");
    branch(choice, share, watch, |queen, share, watch| {
        by_lines(&position.with(queen), share, watch)
    })
}

/// The sum over the squares of a choice, each taken to be an equal share of the work.
fn branch(
    choice: Choice,
    share: f64,
    watch: Watch,
    mut below: impl FnMut(Square, f64, Watch) -> Result<u128, Stopped>,
) -> Result<u128, Stopped> {
    if choice.len() == 0 {
        watch(share)?;
    }
    choice.squares().map(|queen| below(queen, share / choice.len() as f64, watch)).sum()
}

fn pick(choice: Choice, rng: &mut Rng) -> Option<Square> {
    choice.squares().nth(rng.u32(..choice.len().max(1) as u32) as usize)
}
