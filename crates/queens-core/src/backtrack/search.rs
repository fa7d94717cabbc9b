//! Counts the solutions that go on from a prefix.

use std::time::Instant;

use fastrand::Rng;

use super::position::{Choice, Position};
use super::rows::Row;
use crate::board::Square;
use crate::work::{OnProgress, Orientation, Problem, Rule, Sixths, Stopped};

/// A problem, laid out for backtracking.
#[derive(Debug)]
pub(crate) struct Backtrack {
    pub(super) problem: Problem,
    /// Whether the rule is to go by rows, and not by the fewest open squares.
    pub(super) by_rows: bool,
    pub(super) start: Position,
}

/// With so few rows left, a search is over before anyone could want to stop it.
const SHORT_BY_ROWS: usize = 13;
const SHORT_BY_LINES: usize = 10;

impl Backtrack {
    pub fn new(problem: &Problem, rule: Rule) -> Self {
        Self {
            problem: problem.clone(),
            by_rows: rule == Rule::LeftHalfByRows,
            start: Position::new(&problem.puzzle),
        }
    }

    /// The column of the first row's queen, if the search always begins with her.
    pub fn first_column(&self, prefix: &[Square]) -> Option<u8> {
        prefix
            .first()
            .filter(|_| self.by_rows || self.problem.by_first_row)
            .map(|queen| queen.column)
    }

    /// The subtotal of a prefix.
    pub fn count(
        &self,
        prefix: &[Square],
        orientation: Orientation,
        on_progress: OnProgress,
    ) -> Result<Sixths, Stopped> {
        let position = self.position(prefix);
        if let (Some(choice), []) = (self.choice(prefix, &position), prefix) {
            // Only the first queen tells whether a solution stands for its mirror image too.
            let on_progress = &mut |share| on_progress(share / choice.len() as f64);
            return choice
                .squares()
                .map(|queen| self.count(&[queen], orientation, on_progress))
                .sum();
        }
        let found = match orientation {
            Orientation::Usual if self.by_rows => {
                self.by_rows(&mut prefix.to_vec(), &position, 1.0, on_progress)?
            }
            Orientation::Usual => by_lines(&position, 1.0, on_progress)?,
            Orientation::Swapped => by_lines(&position.transposed(), 1.0, on_progress)?,
        };
        Ok(Sixths::of(found * self.problem.mirror_images(self.first_column(prefix))))
    }

    /// The seconds that a prefix would take, from the time of one random, longer prefix.
    pub fn rehearse(
        &self,
        prefix: &[Square],
        rng: &mut Rng,
        on_progress: OnProgress,
    ) -> Result<f64, Stopped> {
        let (mut prefix, mut position, mut siblings) =
            (prefix.to_vec(), self.position(prefix), 1.0);
        while position.rows.len() > SHORT_BY_ROWS + 1 {
            let choice = self.choice(&prefix, &position).expect("rows are left");
            let Some(queen) = pick(choice, rng) else { return Ok(0.0) };
            (position, siblings) = (position.with(queen), siblings * choice.len() as f64);
            prefix.push(queen);
        }
        let started = Instant::now();
        std::hint::black_box(self.count(&prefix, Orientation::Usual, on_progress)?);
        Ok(started.elapsed().as_secs_f64() * siblings)
    }

    pub(super) fn position(&self, prefix: &[Square]) -> Position {
        prefix.iter().fold(self.start.clone(), |position, &queen| position.with(queen))
    }

    /// Where the queen after `prefix` may go, if one is left to place.
    pub(super) fn choice(&self, prefix: &[Square], position: &Position) -> Option<Choice> {
        match prefix {
            _ if position.rows.is_empty() => None,
            [] if self.by_rows || self.problem.by_first_row => {
                Some(Choice::Row(0, self.problem.searched_columns()))
            }
            _ if self.by_rows => position.first_row(),
            _ => position.tightest(),
        }
    }

    fn by_rows(
        &self,
        prefix: &mut Vec<Square>,
        position: &Position,
        share: f64,
        on_progress: OnProgress,
    ) -> Result<u128, Stopped> {
        let Some(choice) = position.first_row().filter(|_| position.rows.len() > SHORT_BY_ROWS)
        else {
            let found = Row::below(self.problem.puzzle.size().get(), prefix).count();
            return on_progress(share).map(|()| found.into());
        };
        branch(choice, share, on_progress, |queen, share, on_progress| {
            prefix.push(queen);
            let found = self.by_rows(prefix, &position.with(queen), share, on_progress);
            prefix.pop();
            found
        })
    }
}

fn by_lines(position: &Position, share: f64, on_progress: OnProgress) -> Result<u128, Stopped> {
    if position.rows.len() <= SHORT_BY_LINES {
        let found = position.count();
        return on_progress(share).map(|()| found.into());
    }
    let choice = position.tightest().expect("rows are left");
    branch(choice, share, on_progress, |queen, share, on_progress| {
        by_lines(&position.with(queen), share, on_progress)
    })
}

/// The sum over the squares of a choice, each taken to be an equal share of the work.
fn branch(
    choice: Choice,
    share: f64,
    on_progress: OnProgress,
    mut below: impl FnMut(Square, f64, OnProgress) -> Result<u128, Stopped>,
) -> Result<u128, Stopped> {
    if choice.len() == 0 {
        on_progress(share)?;
    }
    choice.squares().map(|queen| below(queen, share / choice.len() as f64, on_progress)).sum()
}

pub(super) fn pick(choice: Choice, rng: &mut Rng) -> Option<Square> {
    choice.squares().nth(rng.u32(..choice.len().max(1) as u32) as usize)
}
