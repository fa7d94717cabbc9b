use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use queens_core::Kernel;
use queens_core::approximate::{Approximation, Board, Samples, Survey};

use crate::driver::sampling::{Goal, Sampling};
use crate::driver::{Progress, Threads};
use crate::error::Error;
use crate::seed::fresh_seed;

/// An approximate count on all cores, set up step by step.
///
/// ```
/// use queens_par::{Approximator, Board};
///
/// let found = Approximator::new(Board::plain(40)?).precision(0.01).run()?;
/// println!("{found}, and with 95% from {} to {}", found.low, found.high);
/// assert!(found.relative_error <= 0.01 && (31.0..32.0).contains(&found.solutions.log10()));
///
/// // The same seed and samples give the same answer on any threads.
/// let fixed = Approximator::new(Board::plain(40)?).seed(7).samples(500);
/// assert_eq!(fixed.clone().threads(1).run()?, fixed.threads(3).run()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Approximator {
    board: Board,
    seed: u64,
    precision: Option<f64>,
    time: Option<Duration>,
    samples: Option<u64>,
    threads: Threads,
    cancel: Option<Arc<AtomicBool>>,
}

/// A random solution.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// The column of each row's queen, from 0.
    pub columns: Vec<usize>,
    /// The relative error of the samples that it was drawn from, if they were enough to give one. No set of
    /// solutions has a chance that differs from its fair share by more than about half of this.
    pub relative_error: Option<f64>,
}

impl Approximator {
    /// The precision at which it stops, unless it is given a precision or a number of samples.
    pub const PRECISION: f64 = 0.001;

    /// The time after which it stops, unless it is given a time or a number of samples.
    pub const TIME: Duration = Duration::from_secs(10);

    /// The precision at which it stops if it is [for drawing](Self::for_drawing).
    pub const DRAWING_PRECISION: f64 = 0.1;

    /// On the current rayon pool, with a [fresh seed](fresh_seed).
    pub fn new(board: impl Into<Board>) -> Self {
        Self {
            board: board.into(),
            seed: fresh_seed(),
            precision: None,
            time: None,
            samples: None,
            threads: Threads::OfPool,
            cancel: None,
        }
    }

    /// With limits that suit [`draw`](Self::draw): an error of 10%, or 2,000 samples. They depend on no clock,
    /// so a seed always gives the same solution.
    pub fn for_drawing(board: impl Into<Board>) -> Self {
        Self::new(board).precision(Self::DRAWING_PRECISION).samples(2000)
    }

    /// Takes the samples of this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stops once one standard error is at most this share of the count.
    pub fn precision(self, precision: impl Into<Option<f64>>) -> Self {
        Self { precision: precision.into(), ..self }
    }

    /// Begins no more samples after this time.
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// Stops after so many samples.
    pub fn samples(self, samples: impl Into<Option<u64>>) -> Self {
        Self { samples: samples.into(), ..self }
    }

    /// On a new pool of so many threads, or for 0 on the current one.
    pub fn threads(self, threads: usize) -> Self {
        self.on(Threads::asked(threads))
    }

    /// On these threads.
    pub fn on(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// Stops within a few hundredths of a second after the flag is set, and gives what it has.
    pub fn cancel(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Takes samples until the first of its limits. If too few find a solution, that is [`Error::TooFew`].
    pub fn run(&self) -> Result<Approximation, Error> {
        self.run_with(&Progress::default())
    }

    /// The same for a caller who follows it. The cost in `progress` goes from 0 to 1.
    pub fn run_with(&self, progress: &Progress) -> Result<Approximation, Error> {
        let (_, samples) = self.sample(progress)?;
        Ok(samples.approximation()?)
    }

    /// Takes the same samples, and draws one of the solutions that they find. It gives none only if it has
    /// proved that there is none. If it has merely found none, that is [`Error::TooFew`].
    pub fn draw(&self, progress: &Progress) -> Result<Option<Drawn>, Error> {
        let (survey, samples) = self.sample(progress)?;
        let approximation = samples.approximation();
        let Some(columns) = survey.walker(Kernel::best()).solution(self.seed, &samples) else {
            return Ok(approximation.map(|_| None)?);
        };
        Ok(Some(Drawn {
            columns,
            relative_error: approximation.ok().map(|found| found.relative_error),
        }))
    }

    fn sample(&self, progress: &Progress) -> Result<(Survey, Samples), Error> {
        let has_defaults = self.samples.is_none();
        let goal = Goal {
            started: Instant::now(),
            precision: self.precision.or(has_defaults.then_some(Self::PRECISION)),
            time: self.time.or(has_defaults.then_some(Self::TIME)),
            samples: self.samples.unwrap_or(u64::MAX),
            cancel: self.cancel.as_deref(),
        };
        let survey = Survey::new(&self.board);
        let samples = Sampling::new(&survey, self.seed, goal, progress).run(self.threads)?;
        Ok((survey, samples))
    }
}
