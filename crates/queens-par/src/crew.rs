//! How the threads share units. Each takes the next bundle from one counter, because rayon's own
//! ranges would leave threads idle behind an uneven one. When none is left, a thread takes bands of
//! the units that are still running.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

use queens_core::plan::{Bands, OnProgress, Sixths};
use queens_core::{Plan, Solver, Stopped, Unit};

use crate::progress::Progress;

/// The result of one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Solved {
    /// The solutions that it stands for.
    pub subtotal: Sixths,
    /// Its time, summed over the threads that took part. The units of a bundle share theirs equally.
    pub time: Duration,
}

/// What one thread did without a break: it prepared a batch of a unit, or solved a band of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    /// From 0.
    pub thread: usize,
    /// The place in the queue of the unit, or of the first in its bundle.
    pub unit: usize,
    /// The batch of the unit, and the band of that unless it was being prepared.
    pub step: (usize, Option<usize>),
    /// When it began.
    pub start: Instant,
    /// When it ended.
    pub end: Instant,
}

/// What the threads of one run share.
pub(crate) struct Crew<'a> {
    /// Each with the place of its first unit in the queue.
    bundles: Vec<(usize, &'a [Unit])>,
    progress: &'a Progress,
    next: AtomicUsize,
    offers: Mutex<Offers<'a>>,
    offered: Condvar,
    /// Kept only if someone wants them.
    spans: Option<Mutex<Vec<Span>>>,
}

struct Offers<'a> {
    batches: Vec<Weak<Shared<'a>>>,
    /// The threads that still have units of their own, and so may offer more.
    owners: usize,
}

/// A prepared batch.
struct Shared<'a> {
    bands: Bands<'a>,
    next: AtomicUsize,
    bundle: usize,
    batch: usize,
    /// When it was prepared, and the time of its first band once that is known.
    ready: Instant,
    first_band: OnceLock<Duration>,
    sum: Arc<Mutex<Sum>>,
}

/// What a bundle has so far.
struct Sum {
    subtotals: Vec<Sixths>,
    time: Duration,
    /// The bands and unprepared batches that are still to come.
    lacking: usize,
}

/// One thread of a crew.
struct Hand<'c, 'a> {
    crew: &'c Crew<'a>,
    thread: usize,
    solver: Solver<'a>,
    finished: Sender<(usize, Solved)>,
    spans: Vec<Span>,
}

/// A panic in another thread ends the run by itself.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Crew<'a> {
    pub fn new(
        plan: &Plan,
        units: &'a [Unit],
        progress: &'a Progress,
        threads: usize,
        timed: bool,
    ) -> Self {
        let offers = Mutex::new(Offers { batches: Vec::new(), owners: threads });
        let mut end = 0;
        let placed = |bundle: &'a [Unit]| {
            end += bundle.len();
            (end - bundle.len(), bundle)
        };
        Self {
            bundles: plan.bundles(units).map(placed).collect(),
            progress,
            next: 0.into(),
            offers,
            offered: Condvar::new(),
            spans: timed.then(Mutex::default),
        }
    }

    /// How many units have been begun.
    pub fn begun(&self) -> usize {
        let begun = &self.bundles[..self.next.load(Relaxed).min(self.bundles.len())];
        begun.last().map_or(0, |(first, units)| first + units.len())
    }

    /// What the threads did, if the crew is timed.
    pub fn spans(&self) -> Vec<Span> {
        self.spans.iter().flat_map(|spans| std::mem::take(&mut *locked(spans))).collect()
    }

    /// The whole work of one thread.
    pub fn work(&self, thread: usize, solver: Solver<'a>, finished: Sender<(usize, Solved)>) {
        /// Tells the waiting threads, even in a panic.
        struct Owner<'c, 'a>(&'c Crew<'a>);
        impl Drop for Owner<'_, '_> {
            fn drop(&mut self) {
                let mut offers = locked(&self.0.offers);
                offers.owners -= 1;
                if offers.owners == 0 {
                    self.0.offered.notify_all();
                }
            }
        }
        let (mut hand, owner) =
            (Hand { crew: self, thread, solver, finished, spans: Vec::new() }, Owner(self));
        while let bundle = self.next.fetch_add(1, Relaxed)
            && bundle < self.bundles.len()
            && hand.own(bundle).is_ok()
        {}
        drop(owner);
        while let Some(shared) = self.offer()
            && hand.solve_bands(&shared).is_ok()
        {}
        self.spans.iter().for_each(|spans| locked(spans).append(&mut hand.spans));
    }

    /// The open batch with the longest bands, since those must begin first for all threads to end
    /// together. It waits for one as long as one may come.
    fn offer(&self) -> Option<Arc<Shared<'a>>> {
        let length = |shared: &Arc<Shared>, now: Instant| {
            shared.first_band.get().copied().unwrap_or(now - shared.ready)
        };
        let mut offers = locked(&self.offers);
        loop {
            let (now, open) = (Instant::now(), offers.batches.iter().filter_map(Weak::upgrade));
            match open
                .filter(|shared| shared.next.load(Relaxed) < shared.bands.count())
                .max_by_key(|shared| length(shared, now))
            {
                None if offers.owners > 0 => offers = self.offered.wait(offers).ok()?,
                longest => return longest,
            }
        }
    }
}

impl Hand<'_, '_> {
    fn own(&mut self, bundle: usize) -> Result<(), Stopped> {
        let (_, units) = self.crew.bundles[bundle];
        let batches = self.solver.batches(units);
        let (subtotals, lacking) = (vec![Sixths(0); units.len()], batches.len());
        let sum = Sum { subtotals, time: Duration::ZERO, lacking };
        self.report(bundle, &sum);
        let sum = Arc::new(Mutex::new(sum));
        for (batch, unprepared) in batches.into_iter().enumerate() {
            let (bands, time) = self
                .timed(bundle, (batch, None), |_, on_progress| unprepared.prepare(on_progress))?;
            let count = bands.count();
            let shared = Arc::new(Shared {
                bands,
                next: 0.into(),
                bundle,
                batch,
                ready: Instant::now(),
                first_band: OnceLock::new(),
                sum: Arc::clone(&sum),
            });
            self.add(&shared, &[], time, count);
            if count > 1 {
                let mut offers = locked(&self.crew.offers);
                offers.batches.retain(|batch| batch.strong_count() > 0);
                offers.batches.push(Arc::downgrade(&shared));
                (1..count).for_each(|_| self.crew.offered.notify_one());
            }
            self.solve_bands(&shared)?;
        }
        Ok(())
    }

    fn solve_bands(&mut self, shared: &Shared) -> Result<(), Stopped> {
        while let band = shared.next.fetch_add(1, Relaxed)
            && band < shared.bands.count()
        {
            let (subtotals, time) =
                self.timed(shared.bundle, (shared.batch, Some(band)), |solver, on_progress| {
                    solver.solve_band(&shared.bands, band, on_progress)
                })?;
            if band == 0 {
                shared.first_band.get_or_init(|| time);
            }
            self.add(shared, &subtotals, time, 0);
        }
        Ok(())
    }

    /// Adds a step to its bundle, which now lacks `more` new ones.
    fn add(&self, shared: &Shared, subtotals: &[Sixths], time: Duration, more: usize) {
        let sum = &mut *locked(&shared.sum);
        sum.subtotals.iter_mut().zip(subtotals).for_each(|(sum, &step)| *sum = *sum + step);
        (sum.time, sum.lacking) = (sum.time + time, sum.lacking + more - 1);
        self.report(shared.bundle, sum);
    }

    /// Reports the units of a bundle, if it is whole.
    fn report(&self, bundle: usize, sum: &Sum) {
        if sum.lacking == 0 {
            let ((first, _), time) =
                (self.crew.bundles[bundle], sum.time / sum.subtotals.len() as u32);
            for (unit, &subtotal) in (first..).zip(&sum.subtotals) {
                let _ = self.finished.send((unit, Solved { subtotal, time }));
            }
        }
    }

    fn timed<T>(
        &mut self,
        bundle: usize,
        step: (usize, Option<usize>),
        work: impl FnOnce(&mut Solver, OnProgress) -> Result<T, Stopped>,
    ) -> Result<(T, Duration), Stopped> {
        let (Crew { bundles, progress, .. }, thread) = (self.crew, self.thread);
        let (unit, units) = bundles[bundle];
        let cost: f64 = units.iter().map(|unit| unit.cost).sum();
        progress.check()?;
        let start = Instant::now();
        let cpu = cpu_time::ThreadTime::now();
        let result = work(&mut self.solver, &mut |share| {
            progress.advance(thread, share * cost);
            progress.check()
        })?;
        let end = Instant::now();
        self.spans.extend(self.crew.spans.as_ref().map(|_| Span {
            thread,
            unit,
            step,
            start,
            end,
        }));
        Ok((result, cpu.elapsed()))
    }
}
