//! Chooses how a board is sampled, and numbers the samples.

use std::fmt;
use std::ops::Range;

use fastrand::Rng;

use super::board::Board;
use super::guide::Guide;
use super::sampler::{Sampler, sampler};
use super::samples::Samples;
use super::tail::Shape;
use crate::kernel::Kernel;

/// The longest tail of each kind of rest, with the width that gives it the least error for its time.
const SHORT_TAIL: Shape = Shape { rows: 15, width: 160 };
const MIDDLING_TAIL: Shape = Shape { rows: 31, width: 512 };
const LONG_TAIL: Shape = Shape { rows: 63, width: 2048 };

/// A plain board up to this size does best with the short tail.
const SHORT_TAIL_SIDE: usize = 100;

/// If the rows of a puzzle's middling tail have fewer open squares than this, too many walks end in vain.
const ENOUGH_SQUARES: f32 = 6.5;

/// A board is searched whole if the rests of each level fit in so many bytes.
const EXACT_BYTES: usize = 4 << 20;

/// How a board is sampled. All threads share one.
#[derive(Debug)]
pub struct Survey {
    guide: Guide,
    /// Walks and tails choose within rows, so those should be the tighter lines.
    is_transposed: bool,
    tail: Shape,
    exact: Option<u64>,
}

impl Survey {
    /// This takes under 0.1 s.
    pub fn new(board: &Board) -> Self {
        let n = board.side();
        let mut open = board.open_squares();
        let transposed: Vec<_> = (0..n * n).map(|at| open[at % n * n + at / n]).collect();
        let is_transposed = log_choices(n, &transposed) < log_choices(n, &open);
        if is_transposed {
            open = transposed;
        }
        let guide = Guide::new(n, &open);
        let longest = match board.puzzle() {
            None if n <= SHORT_TAIL_SIDE => SHORT_TAIL,
            Some(_) if n <= MIDDLING_TAIL.rows => LONG_TAIL,
            Some(_) if guide.open_squares(MIDDLING_TAIL.rows) < ENOUGH_SQUARES => LONG_TAIL,
            // The dearer the walks, the more their tail may cost.
            _ => Shape { width: MIDDLING_TAIL.width.max(2 * n), ..MIDDLING_TAIL },
        };
        let mut tail = Shape { rows: longest.rows.min(n), ..longest };

        let mut exact = board.puzzle().and_then(|puzzle| puzzle.obstacle()).map(|_| 0);
        if exact.is_none() && tail.rows == n {
            let rest_bytes = tail.lanes().pow(2) / 8;
            let whole = Shape { rows: n, width: EXACT_BYTES / rest_bytes };
            exact = sampler(Kernel::best(), &guide, whole).count(&guide);
            tail = if exact.is_some() { whole } else { tail };
        }
        Self { guide, is_transposed, tail, exact }
    }

    /// The same with another tail, so that small boards test all the parts.
    #[cfg(test)]
    pub(super) fn with_tail(self, rows: usize, width: usize) -> Self {
        Self { tail: Shape { rows, width }, exact: None, ..self }
    }

    /// So many samples take a millisecond or two. It depends on the board alone.
    pub fn batch(&self) -> u64 {
        let moves = self.tail.rows * self.tail.width;
        let nanoseconds = 7 * self.guide.n.pow(2) + moves * self.tail.lanes() / 2;
        (2_000_000 / nanoseconds.max(1000)).max(1) as u64
    }

    /// What one thread needs to take samples.
    pub fn walker(&self, kernel: Kernel) -> Walker<'_> {
        Walker { survey: self, sampler: sampler(kernel, &self.guide, self.tail) }
    }
}

/// The logarithm of the ways to choose an open square in each row.
fn log_choices(n: usize, open: &[bool]) -> f64 {
    let squares = |row: &[bool]| row.iter().filter(|&&is_open| is_open).count();
    open.chunks(n.max(1)).map(|row| (squares(row) as f64).ln()).sum()
}

/// Takes samples of a board. Each depends only on the seed and its number, and not on the kernel.
pub struct Walker<'a> {
    survey: &'a Survey,
    sampler: Box<dyn Sampler>,
}

impl Walker<'_> {
    /// Takes the samples with these numbers, unless the count is known exactly.
    pub fn samples(&mut self, seed: u64, numbers: Range<u64>) -> Samples {
        if let Some(solutions) = self.survey.exact {
            return Samples::exact(solutions);
        }
        let mut samples = Samples::default();
        for number in numbers {
            let rng = &mut rng_for(seed, number);
            let log = self.sampler.take(&self.survey.guide, rng);
            samples.add(Samples::one(number, log, rng.f64()));
        }
        samples
    }

    /// A random one of the solutions that some samples of this seed have found, each by its weight. It is
    /// the column of each row's queen, from 0.
    pub fn solution(&mut self, seed: u64, samples: &Samples) -> Option<Vec<usize>> {
        let rng = &mut rng_for(seed, samples.drawn()?);
        self.sampler.take(&self.survey.guide, rng);
        // That number drew the sample, so it would not draw a solution fairly.
        rng.f64();
        let solution = self.sampler.solution(rng)?;
        if !self.survey.is_transposed {
            return Some(solution);
        }
        let mut columns = solution.clone();
        for (column, row) in solution.into_iter().enumerate() {
            columns[row] = column;
        }
        Some(columns)
    }
}

impl fmt::Debug for Walker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Walker").finish_non_exhaustive()
    }
}

/// Both are hashed, so that near seeds and near numbers give streams that have nothing in common.
fn rng_for(seed: u64, number: u64) -> Rng {
    let key = Rng::with_seed(seed).u64(..);
    Rng::with_seed(key ^ number).fork()
}
