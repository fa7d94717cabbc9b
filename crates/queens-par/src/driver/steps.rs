//! The steps of a unit: each of its batches is prepared, and then solved band by band.
//!
//! A thread takes its own newest task first, and no task waits. So a thread prepares a batch only when
//! all bands of its last one have begun, and no more batches are alive than there are threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use queens_core::plan::{Bands, Batch, OnProgress, Sixths};
use queens_core::{Method, Solver, Stopped, Unit};
use rayon::Scope;

use super::listener::Listener;
use super::progress::Progress;
use super::recorder::{Recorder, Step, cpu_clock};
use crate::event::Solved;

/// The bundles of one placement, each with the place of its first unit in the queue.
pub struct Share<'a> {
    pub bundles: Vec<(usize, &'a [Unit])>,
    pub next: AtomicUsize,
}

impl Share<'_> {
    pub fn len(&self) -> usize {
        self.bundles.len()
    }
}

/// A bundle that has begun.
pub struct Bundle {
    first: usize,
    cost: f64,
    /// For each unit, what it has so far. And the steps that are known to be left.
    sums: Mutex<(Vec<Solved>, usize)>,
}

/// What the tasks of one run share.
pub struct Steps<'a, 'l> {
    pub new_solver: &'a (dyn Fn() -> Solver<'a> + Sync),
    pub method: Method,
    pub progress: &'a Progress,
    pub listener: &'a Listener<'l>,
    pub recorder: Option<&'a Recorder>,
    pub finished: Sender<(usize, Solved)>,
    /// For each thread, its solver between steps.
    pub solvers: Vec<Mutex<Option<Solver<'a>>>>,
}

type Begun<'a> = (Arc<Bundle>, std::iter::Enumerate<std::vec::IntoIter<Batch<'a>>>);

impl<'a> Steps<'a, '_> {
    /// Begins the next bundle of a placement, and says whether it is the last.
    pub fn take(&self, placement: &Share) -> Option<(Begun<'a>, bool)> {
        let _guard = self.progress.stop_on_panic();
        self.progress.check().ok()?;
        let number = placement.next.fetch_add(1, Relaxed);
        let &(first, units) = placement.bundles.get(number)?;
        self.listener.begun.fetch_max(first + units.len(), Relaxed);
        let batches = (self.new_solver)().batches(units);
        let sums = Mutex::new((vec![Solved::default(); units.len()], batches.len() + 1));
        let bundle = Bundle { first, cost: units.iter().map(|unit| unit.cost).sum(), sums };
        self.add(&bundle, &[], Duration::ZERO, 0);
        Some(((bundle.into(), batches.into_iter().enumerate()), number + 1 == placement.len()))
    }

    /// Prepares the next batch of a bundle, and spawns a task for each of its bands.
    pub fn spawn_bands<'s>(&'s self, scope: &Scope<'s>, (bundle, mut batches): Begun<'a>) {
        let Some((number, batch)) = batches.next() else { return };
        if batches.len() > 0 {
            let later = (Arc::clone(&bundle), batches);
            scope.spawn(move |scope| self.spawn_bands(scope, later));
        }
        let Ok(bands) = self.prepare(&bundle, number, batch) else { return };
        let count = bands.count();
        let shared = Arc::new((bundle, bands, AtomicUsize::new(0)));
        for shared in std::iter::repeat_n(shared, count) {
            scope.spawn(move |_| {
                let (bundle, bands, next) = &*shared;
                let _ = self.solve_band(bundle, number, bands, next.fetch_add(1, Relaxed));
            });
        }
    }

    /// The same steps with no tasks, for a run that has only its caller's thread.
    pub fn solve_here(&self, (bundle, mut batches): Begun<'a>) -> Result<(), Stopped> {
        batches.try_for_each(|(number, batch)| {
            let bands = self.prepare(&bundle, number, batch)?;
            (0..bands.count()).try_for_each(|band| self.solve_band(&bundle, number, &bands, band))
        })
    }

    fn prepare(
        &self,
        bundle: &Bundle,
        number: usize,
        batch: Batch<'a>,
    ) -> Result<Bands<'a>, Stopped> {
        let step = Step { batch: number, band: None };
        let (bands, time) = self.step(bundle, step, |_, on_progress| batch.prepare(on_progress))?;
        self.add(bundle, &[], time, bands.count());
        Ok(bands)
    }

    fn solve_band(
        &self,
        bundle: &Bundle,
        batch: usize,
        bands: &Bands,
        band: usize,
    ) -> Result<(), Stopped> {
        let solve = |solver: &mut Solver, on_progress: OnProgress| {
            solver.solve_band(bands, band, on_progress)
        };
        let (subtotals, time) = self.step(bundle, Step { batch, band: Some(band) }, solve)?;
        self.add(bundle, &subtotals, time, 0);
        self.listener.poll();
        Ok(())
    }

    /// Does one step, and takes its CPU time.
    fn step<T>(
        &self,
        bundle: &Bundle,
        step: Step,
        work: impl FnOnce(&mut Solver, OnProgress) -> Result<T, Stopped>,
    ) -> Result<(T, Duration), Stopped> {
        let _guard = self.progress.stop_on_panic();
        self.progress.check()?;
        let thread = rayon::current_thread_index().unwrap_or(0) % self.solvers.len();
        let slot = || self.solvers[thread].lock().expect("nothing panics while it is held");
        let mut solver = slot().take().unwrap_or_else(self.new_solver);
        let is_listening = self.listener.is_here();
        let mut calls = 0u32;
        let mut listening = Duration::ZERO;
        let started = self.recorder.map(|_| (Instant::now(), cpu_clock()));
        // The clock takes a microsecond, and backtracking has nothing to prepare.
        let cpu = (step.band.is_some() || self.method != Method::Backtrack).then(ThreadTime::now);
        let result = work(&mut solver, &mut |share| {
            self.progress.advance(share * bundle.cost);
            calls = calls.wrapping_add(1);
            if is_listening && calls.is_multiple_of(16) {
                listening += self.listener.timed_poll();
            }
            self.progress.check()
        });
        let time = cpu.map_or(Duration::ZERO, |cpu| cpu.elapsed().saturating_sub(listening));
        *slot() = Some(solver);
        if let Some((recorder, started)) = self.recorder.zip(started) {
            recorder.note_step(thread, bundle.first, step, started);
        }
        Ok((result?, time))
    }

    /// Adds a step to its bundle, which now lacks `more` new ones. After the last, it reports the units.
    fn add(&self, bundle: &Bundle, subtotals: &[Sixths], time: Duration, more: usize) {
        let (sums, left) = &mut *bundle.sums.lock().expect("nothing panics while it is held");
        let each = time / sums.len() as u32;
        sums.iter_mut().for_each(|sum| sum.time += each);
        sums.iter_mut().zip(subtotals).for_each(|(sum, &step)| sum.subtotal = sum.subtotal + step);
        *left = *left + more - 1;
        if *left == 0 {
            (bundle.first..).zip(sums.drain(..)).for_each(|unit| _ = self.finished.send(unit));
        }
    }
}
