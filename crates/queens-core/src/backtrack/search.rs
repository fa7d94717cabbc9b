//! Counts the solutions that go on from a prefix.

use std::ops::ControlFlow;

use cpu_time::ThreadTime;
use fastrand::Rng;

use super::cost::estimate;
use super::lanes::{Lanes, MAX_ROWS, TO_COUNT};
use super::position::{Choice, Position};
use super::prefixes::Prefixes;
use super::rows::Row;
use super::tightest::{Sight, search};
use crate::board::Square;
use crate::kernel::Kernel;
use crate::recount::recount;
use crate::work::{OnProgress, Orientation, Part, Problem, Rule, Sixths, Stopped, Unit};

/// A problem, laid out for backtracking.
#[derive(Debug)]
pub(crate) struct Backtrack {
    pub(super) problem: Problem,
    /// Whether the rule is to go by rows, and not by the fewest open squares.
    pub(super) by_rows: bool,
    pub(super) start: Position,
}

/// With so few rows left, the plain search is over before the lanes are set up.
const FEW_ROWS: usize = 7;

impl Backtrack {
    pub fn new(problem: &Problem, rule: Rule) -> Self {
        Self {
            problem: problem.clone(),
            by_rows: rule == Rule::LeftHalfByRows,
            start: Position::new(&problem.puzzle),
        }
    }

    /// A prefix with random queens added until it costs no more than `cost`, and how many like it there are.
    fn lengthened(&self, prefix: &[Square], cost: f64, rng: &mut Rng) -> (Vec<Square>, f64) {
        let (mut prefix, mut position, mut siblings) =
            (prefix.to_vec(), self.position(prefix), 1.0);
        while estimate(&position, 64) > cost
            && let Some(choice) = self.choice(&prefix, &position)
            && let Some(queen) = choice.squares().nth(rng.usize(..choice.len().max(1)))
        {
            (position, siblings) = (position.with(queen), siblings * choice.len() as f64);
            prefix.push(queen);
        }
        (prefix, siblings)
    }

    /// Makes something of each prefix that has one more queen.
    pub(super) fn longer<T>(
        &self,
        prefix: &[Square],
        make: impl Fn(Vec<Square>, &Position) -> T,
    ) -> Vec<T> {
        let position = self.position(prefix);
        let queens = self.choice(prefix, &position).into_iter().flat_map(Choice::squares);
        queens.map(|queen| make([prefix, &[queen]].concat(), &position.with(queen))).collect()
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
}

impl Prefixes for Backtrack {
    fn knows(&self, prefix: &[Square]) -> bool {
        let mut position = self.start.clone();
        for (placed, &queen) in prefix.iter().enumerate() {
            let choice = self.choice(&prefix[..placed], &position);
            if !choice.is_some_and(|choice| choice.squares().any(|square| square == queen)) {
                return false;
            }
            position = position.with(queen);
        }
        // The whole search has no first column to put its subtotal under.
        !prefix.is_empty() || self.problem.first_row_columns().is_none()
    }

    fn children(&self, prefix: &[Square]) -> Vec<Unit> {
        if self.choice(prefix, &self.position(prefix)).is_none() {
            return vec![Unit { part: Part::Prefix(prefix.into()), cost: 1.0 }];
        }
        self.longer(prefix, |longer, _| Unit { part: Part::Prefix(longer.into()), cost: 1.0 })
    }

    /// By rows, all prefixes of one length are taken to cost the same.
    fn cost_of(&self, prefix: &[Square]) -> f64 {
        if self.by_rows { 1.0 } else { estimate(&self.position(prefix), 16) }
    }

    fn first_column(&self, prefix: &[Square]) -> Option<u8> {
        prefix
            .first()
            .filter(|_| self.by_rows || self.problem.by_first_row)
            .map(|queen| queen.column)
    }

    fn count(
        &self,
        prefix: &[Square],
        kernel: Kernel,
        orientation: Orientation,
        on_progress: OnProgress,
    ) -> Result<Sixths, Stopped> {
        let position = self.position(prefix);
        if let (Some(choice), []) = (self.choice(prefix, &position), prefix) {
            // Only the first queen tells whether a solution stands for its mirror image too.
            let on_progress = &mut |share| on_progress(share / choice.len() as f64);
            return choice
                .squares()
                .map(|queen| self.count(&[queen], kernel, orientation, on_progress))
                .sum();
        }
        let found = match orientation {
            Orientation::Usual if self.by_rows => by_rows(
                Row::below(position.n, prefix.iter().map(|queen| queen.column)),
                kernel,
                on_progress,
            )?,
            Orientation::Usual => by_lines(&position, kernel, on_progress)?,
            Orientation::Swapped => by_lines(&position.transposed(), kernel, on_progress)?,
        };
        Ok(Sixths::of(found * self.problem.mirror_images(self.first_column(prefix))))
    }

    fn rehearse(
        &self,
        prefix: &[Square],
        kernel: Kernel,
        rng: &mut Rng,
        on_progress: OnProgress,
    ) -> Result<f64, Stopped> {
        /// The cost that is enough for one sample.
        const ENOUGH: f64 = 3e8;
        let (prefix, siblings) = self.lengthened(prefix, ENOUGH, rng);
        let started = ThreadTime::now();
        std::hint::black_box(self.count(&prefix, kernel, Orientation::Usual, on_progress)?);
        Ok(started.elapsed().as_secs_f64() * siblings)
    }

    fn spot_check(
        &self,
        prefix: &[Square],
        kernel: Kernel,
        rng: &mut Rng,
        on_progress: OnProgress,
    ) -> Result<[Sixths; 2], Stopped> {
        /// The most cost of a piece. The recount looks only at rows, and so may take far longer.
        const ENOUGH: f64 = 1e7;
        let (prefix, _) = self.lengthened(prefix, ENOUGH, rng);
        let recounted = recount(&self.problem.puzzle, &prefix, !0, |_| true, on_progress)?;
        let images = self.problem.mirror_images(self.first_column(&prefix));
        Ok([
            self.count(&prefix, kernel, Orientation::Usual, on_progress)?,
            Sixths::of(recounted * images),
        ])
    }
}

fn by_rows(row: Row, kernel: Kernel, on_progress: OnProgress) -> Result<u128, Stopped> {
    /// Hands the lanes every board that has as many rows left as they take.
    fn feed(
        row: Row,
        lanes: &mut Lanes<TO_COUNT>,
        share: f64,
        on_progress: OnProgress,
    ) -> Result<u128, Stopped> {
        if row.free_columns.count_ones() as usize > lanes.rows() && row.open() != 0 {
            let share = share / f64::from(row.open().count_ones());
            return row.children().map(|child| feed(child, lanes, share, on_progress)).sum();
        }
        lanes.add(row);
        on_progress(share).map(|()| std::mem::take(&mut lanes.found).into())
    }
    let rows = row.free_columns.count_ones() as usize;
    if rows <= FEW_ROWS {
        return on_progress(1.0).map(|()| row.count().into());
    }
    let mut lanes = Lanes::new(kernel, rows.min(MAX_ROWS));
    let found = feed(row, &mut lanes, 1.0, on_progress)?;
    lanes.end();
    Ok(found + u128::from(lanes.found))
}

fn by_lines(position: &Position, kernel: Kernel, on_progress: OnProgress) -> Result<u128, Stopped> {
    let mut found = 0;
    let ended = search(kernel, position, &mut |sight| match sight {
        Sight::Progress(share) if on_progress(share).is_err() => ControlFlow::Break(()),
        _ => {
            found += u128::from(matches!(sight, Sight::Solution(_)));
            ControlFlow::Continue(())
        }
    });
    ended.continue_value().map(|()| found).ok_or(Stopped)
}
