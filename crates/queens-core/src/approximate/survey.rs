//! Puts the parts together: a sample is a crowd of walks, and then the tail of all of them.

use std::fmt;
use std::ops::Range;

use fastrand::Rng;
use fearless_simd::prelude::*;

use super::board::Board;
use super::crowd::Crowd;
use super::guide::Guide;
use super::rest::{Middling, Narrow, Rest, Wide};
use super::samples::Samples;
use super::tail::{Tail, TooWide};
use crate::kernel::{Kernel, Vectorised};
use crate::width::Width;

/// A plain board up to this size does best with the shortest tail.
const SHORT_TAIL_SIDE: usize = 100;

/// If the rows of a puzzle's tail have fewer open squares than this, too many walks end in vain.
const ENOUGH_SQUARES: f32 = 6.5;

/// A board is searched whole if the rests of each level fit in so many bytes.
const EXACT_BYTES: usize = 4 << 20;

/// How a board is sampled. All threads share one.
#[derive(Debug)]
pub struct Survey {
    guide: Guide,
    /// Walks and tails choose within rows, so those should be the tighter lines.
    is_transposed: bool,
    tail_rows: usize,
    /// About the most moves of a level.
    width: usize,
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
        let (tail_rows, width) = match board.puzzle() {
            None if n <= SHORT_TAIL_SIDE => (15, 160),
            Some(_) if n <= 31 || guide.open_squares(31) < ENOUGH_SQUARES => (63, 2048),
            _ => (31, 512.max(2 * n)),
        };
        let mut survey =
            Self { guide, is_transposed, tail_rows: tail_rows.min(n), width, exact: None };
        if board.puzzle().is_some_and(|puzzle| puzzle.obstacle().is_some()) {
            survey.exact = Some(0);
        } else if survey.tail_rows == n {
            survey.width = EXACT_BYTES / (survey.lanes().pow(2) / 8);
            survey.exact = Kernel::best().run(&survey).count(&survey);
            if survey.exact.is_none() {
                survey.width = width;
            }
        }
        survey
    }

    /// The same with another tail, so that small boards test all the parts.
    #[cfg(test)]
    pub(super) fn with_tail(self, tail_rows: usize, width: usize) -> Self {
        Self { tail_rows, width, exact: None, ..self }
    }

    /// Those of the narrowest rest that holds the tail.
    fn lanes(&self) -> usize {
        (self.tail_rows + 1).next_power_of_two().max(16)
    }

    /// So many samples take a millisecond or two. It depends on the board alone.
    pub fn batch(&self) -> u64 {
        let nanoseconds = 7 * self.guide.n.pow(2) + self.tail_rows * self.width * self.lanes() / 2;
        (2_000_000 / nanoseconds.max(1000)).max(1) as u64
    }

    /// What one thread needs to take samples.
    pub fn walker(&self, kernel: Kernel) -> Walker<'_> {
        Walker { survey: self, parts: kernel.run(self) }
    }
}

/// The logarithm of the ways to choose an open square in each row.
fn log_choices(n: usize, open: &[bool]) -> f64 {
    let squares = |row: &[bool]| row.iter().filter(|&&is_open| is_open).count();
    open.chunks(n.max(1)).map(|row| (squares(row) as f64).ln()).sum()
}

impl Vectorised for &Survey {
    type Output = Box<dyn Sample>;

    fn run<S: Width>(self, simd: S) -> Box<dyn Sample> {
        match self.lanes() {
            16 => Parts::<S, Narrow<S>>::boxed(simd, self),
            32 => Parts::<S, Middling<S>>::boxed(simd, self),
            _ => Parts::<S, Wide<S>>::boxed(simd, self),
        }
    }
}

/// Takes samples of a board. Each depends only on the seed and its number, and not on the kernel.
pub struct Walker<'a> {
    survey: &'a Survey,
    parts: Box<dyn Sample>,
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
            let log = self.parts.take(self.survey, rng);
            samples.add(Samples::one(number, log, rng.f64()));
        }
        samples
    }

    /// A random one of the solutions that some samples of this seed have found, each by its weight. It is
    /// the column of each row's queen, from 0.
    pub fn solution(&mut self, seed: u64, samples: &Samples) -> Option<Vec<usize>> {
        let rng = &mut rng_for(seed, samples.drawn()?);
        self.parts.take(self.survey, rng);
        // That number drew the sample, so it would not draw a solution fairly.
        rng.f64();
        let solution = self.parts.solution(rng)?;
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

/// Hides the kernel and the kind of rest.
pub(crate) trait Sample {
    /// The logarithm of a sample's value.
    fn take(&mut self, survey: &Survey, rng: &mut Rng) -> f64;

    /// The solutions of a tail that is the whole board, if no level is too wide.
    fn count(&mut self, survey: &Survey) -> Option<u64>;

    /// One of the solutions of the last sample.
    fn solution(&self, rng: &mut Rng) -> Option<Vec<usize>>;
}

struct Parts<S: Simd, R: Rest<S>> {
    walk_rows: usize,
    crowd: Crowd<S>,
    tail: Tail<S, R>,
}

impl<S: Simd, R: Rest<S> + 'static> Parts<S, R> {
    fn boxed(simd: S, survey: &Survey) -> Box<dyn Sample> {
        let n = survey.guide.n;
        Box::new(Self {
            walk_rows: n - survey.tail_rows,
            crowd: Crowd::new(simd, n),
            tail: Tail::new(simd, &survey.guide, survey.tail_rows, survey.width),
        })
    }
}

impl<S: Simd, R: Rest<S>> Sample for Parts<S, R> {
    fn take(&mut self, survey: &Survey, rng: &mut Rng) -> f64 {
        self.crowd.walk(&survey.guide, self.walk_rows, rng);
        self.tail.search(&self.crowd, TooWide::Thin, rng);
        self.tail.weights().sum::<f64>().ln() + self.crowd.log_unit
    }

    fn count(&mut self, survey: &Survey) -> Option<u64> {
        let unused = &mut Rng::with_seed(0);
        self.crowd.walk(&survey.guide, 0, unused);
        let is_whole = self.tail.search(&self.crowd, TooWide::GiveUp, unused);
        is_whole.then(|| self.tail.weights().count() as u64)
    }

    fn solution(&self, rng: &mut Rng) -> Option<Vec<usize>> {
        let mut mark = rng.f64() * self.tail.weights().sum::<f64>();
        let passes = |weight| {
            mark -= weight;
            mark < 0.0
        };
        let last = self.tail.weights().count().checked_sub(1)?;
        let (walk, last_rows) =
            self.tail.solution(self.tail.weights().position(passes).unwrap_or(last));
        let first_rows = self.crowd.queens[..self.walk_rows].iter().map(|queens| queens[walk]);
        Some(first_rows.chain(last_rows).map(usize::from).collect())
    }
}
