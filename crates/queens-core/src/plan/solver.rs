use std::fmt;

use fastrand::Rng;

use super::units::{Engine, Plan};
use crate::backtrack::Prefixes;
use crate::board::Square;
use crate::checkerboard::{self, Scratch};
use crate::kernel::Kernel;
use crate::work::{OnProgress, Orientation, Part, Sixths, Stopped, Unit};

/// Solves parts of a plan, one after another. Each thread needs its own.
///
/// ```
/// use queens_core::{Kernel, Method, Plan, Size, Solver, Tally};
///
/// let plan = Plan::new(Size::new(12)?, Method::Checkerboard);
/// let (mut solver, mut tally) = (Solver::new(&plan, Kernel::best()), Tally::new(&plan));
/// for unit in plan.units() {
///     assert!(tally.count().is_err());
///     tally.add(&unit.part, solver.solve(&unit.part, &mut |_share_done| Ok(()))?);
/// }
/// assert_eq!(tally.count()?.solutions, 14_200);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver<'a> {
    plan: &'a Plan,
    kernel: Kernel,
    orientation: Orientation,
    scratch: Scratch,
}

/// As much of a bundle as fits in memory at a time. Most are one batch.
pub struct Batch<'a>(Work<'a, checkerboard::Batch<'a>>);

/// A batch that is prepared. Its bands are independent, so several threads may share them.
pub struct Bands<'a>(Work<'a, Box<checkerboard::Bands<'a>>>);

enum Work<'a, C> {
    Backtrack(&'a dyn Prefixes, Box<[Square]>),
    Checkerboard(C),
}

impl<'a> Solver<'a> {
    /// A solver in the usual orientation.
    pub fn new(plan: &'a Plan, kernel: Kernel) -> Self {
        Self { plan, kernel, orientation: Orientation::Usual, scratch: Scratch::default() }
    }

    /// The same solver in another orientation.
    pub fn by(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// The solutions that a part stands for, its mirror images included.
    ///
    /// # Panics
    /// If the plan does not [know](Plan::knows) the part. So do the other methods.
    pub fn solve(&mut self, part: &Part, on_progress: OnProgress) -> Result<Sixths, Stopped> {
        Ok(self.solve_bundle(&[Unit { part: part.clone(), cost: 1.0 }], on_progress)?[0])
    }

    /// The same for each unit of a [bundle](Plan::bundles). `on_progress` hears shares of them all.
    pub fn solve_bundle(
        &mut self,
        bundle: &[Unit],
        on_progress: OnProgress,
    ) -> Result<Vec<Sixths>, Stopped> {
        let mut subtotals = vec![Sixths(0); bundle.len()];
        for batch in self.batches(bundle) {
            let bands = batch.prepare(on_progress)?;
            for band in 0..bands.count() {
                let more = self.solve_band(&bands, band, on_progress)?;
                subtotals.iter_mut().zip(more).for_each(|(sum, more)| *sum = *sum + more);
            }
        }
        Ok(subtotals)
    }

    /// The batches of a [bundle](Plan::bundles).
    pub fn batches(&self, bundle: &[Unit]) -> Vec<Batch<'a>> {
        for Unit { part, .. } in bundle {
            assert!(self.plan.knows(part), "{part} is no part of this plan");
        }
        assert_eq!(self.plan.bundles(bundle).count(), 1, "these units are not one bundle");
        match (&self.plan.engine, &bundle[0].part) {
            (Engine::Backtrack(search), Part::Prefix(queens)) => {
                vec![Batch(Work::Backtrack(search.as_ref(), queens.clone()))]
            }
            (Engine::Checkerboard(board), Part::Ranks(_)) => {
                let squares: Vec<_> = bundle.iter().filter_map(|unit| unit.part.square()).collect();
                let batches = board.batches(&squares, self.kernel, self.orientation);
                batches.into_iter().map(|batch| Batch(Work::Checkerboard(batch))).collect()
            }
            _ => unreachable!("a plan knows only its own method's parts"),
        }
    }

    /// What one band adds to each unit of its bundle. `on_progress` hears shares of the whole bundle.
    pub fn solve_band(
        &mut self,
        bands: &Bands,
        band: usize,
        on_progress: OnProgress,
    ) -> Result<Vec<Sixths>, Stopped> {
        match &bands.0 {
            Work::Backtrack(search, queens) => {
                Ok(vec![search.count(queens, self.kernel, self.orientation, on_progress)?])
            }
            Work::Checkerboard(bands) => bands.count(band, &mut self.scratch, on_progress),
        }
    }

    /// The subtotal of a small random piece of a part, twice: by the method, and by plain backtracking
    /// that shares no code with it. It takes seconds at most, whatever the board. A part with no
    /// work has no piece.
    pub fn spot_check(
        &self,
        part: &Part,
        seed: u64,
        on_progress: OnProgress,
    ) -> Result<Option<[Sixths; 2]>, Stopped> {
        assert!(self.plan.knows(part), "{part} is no part of this plan");
        let (rng, on_progress) = (&mut Rng::with_seed(seed), &mut |_| on_progress(0.0));
        match (&self.plan.engine, part) {
            (Engine::Backtrack(search), Part::Prefix(queens)) => {
                search.spot_check(queens, self.kernel, rng, on_progress).map(Some)
            }
            (Engine::Checkerboard(board), Part::Ranks(square)) => {
                board.spot_check(*square, self.kernel, rng, on_progress)
            }
            _ => unreachable!("a plan knows only its own method's parts"),
        }
    }

    /// The seconds of CPU time that a part would take within its bundle, from timing a random slice of that.
    /// One answer may be far off, but the mean over many seeds is right.
    pub fn rehearse(
        &mut self,
        part: &Part,
        seed: u64,
        on_progress: OnProgress,
    ) -> Result<f64, Stopped> {
        let bundle = match (&self.plan.engine, part.square().filter(|_| self.plan.knows(part))) {
            (Engine::Checkerboard(board), Some(square)) => {
                board.bundle(square).into_iter().map(|square| board.unit(square)).collect()
            }
            _ => vec![Unit { part: part.clone(), cost: 1.0 }],
        };
        let (rng, mut batches) = (&mut Rng::with_seed(seed), self.batches(&bundle));
        let mut mark = f64::from(rng.u32(..)) / f64::from(u32::MAX);
        while let Some(Batch(work)) = batches.pop() {
            match work {
                Work::Backtrack(search, queens) => {
                    return search.rehearse(&queens, self.kernel, rng, on_progress);
                }
                Work::Checkerboard(batch) if mark <= batch.share || batches.is_empty() => {
                    return Ok(
                        batch.rehearse(rng, &mut self.scratch, on_progress)? / bundle.len() as f64
                    );
                }
                Work::Checkerboard(batch) => mark -= batch.share,
            }
        }
        Ok(0.0)
    }
}

impl<'a> Batch<'a> {
    /// Builds what all its bands share.
    pub fn prepare(self, on_progress: OnProgress) -> Result<Bands<'a>, Stopped> {
        Ok(Bands(match self.0 {
            Work::Backtrack(search, queens) => Work::Backtrack(search, queens),
            Work::Checkerboard(batch) => Work::Checkerboard(batch.prepare(on_progress)?.into()),
        }))
    }
}

impl Bands<'_> {
    /// How many there are: at least one.
    pub fn count(&self) -> usize {
        match &self.0 {
            Work::Backtrack(..) => 1,
            Work::Checkerboard(bands) => bands.len(),
        }
    }
}

impl fmt::Debug for Solver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("kernel", &self.kernel).finish_non_exhaustive()
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}

impl fmt::Debug for Bands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bands").field("count", &self.count()).finish_non_exhaustive()
    }
}
