//! Replays measured work on threads that the machine need not have, in the order of the driver's tasks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::timeline::{Block, Timeline};

/// The tasks that a thread has spawned.
#[derive(Clone, Copy, Default)]
struct Spawned<'a> {
    /// The later batches of its unit.
    batches: &'a [Block],
    /// The bands of its batch, and when that is prepared.
    bands: &'a [Block],
    ready: f64,
}

impl Timeline {
    /// What so many threads would do, from some runs of one count on one thread. Each step, the
    /// start-up and the winding up take their median CPU time.
    ///
    /// It leaves out the time to start more threads, and all that makes them slow each other: shared
    /// caches, memory bandwidth and lower clocks.
    ///
    /// # Panics
    /// If there is no run, or the runs are of different counts.
    pub fn forecast(runs: &[Self], threads: usize) -> Self {
        let median = |figure: &dyn Fn(&Self) -> f64| {
            let mut figures: Vec<_> = runs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            // The lower of two, since one interruption of a short step would hold up the whole replay.
            figures[(runs.len() - 1) / 2]
        };
        // A step takes the time until the next, so that the handing over between them is counted.
        let step = |run: &Self, at: usize| {
            run.blocks.get(at + 1).map_or(run.blocks[at].cpu[1], |next| next.cpu[0])
                - run.blocks[at].cpu[0]
        };
        let timed = |(at, block): (usize, &Block)| {
            let during = [0.0, median(&|run| step(run, at))];
            Block { during, cpu: [0.0, median(&|run| run.blocks[at].cpu_seconds())], ..*block }
        };
        let steps: Vec<_> = runs[0].blocks.iter().enumerate().map(timed).collect();
        let saved = |run: &Self| -> f64 {
            let shared = |pieces: &Vec<f64>| {
                let alone: f64 = pieces.iter().sum();
                alone - pieces.iter().copied().fold(alone / threads as f64, f64::max)
            };
            run.planning.iter().map(shared).sum()
        };
        let start_up = median(&|run| {
            run.blocks.first().map_or(run.cpu[1], |first| first.cpu[0]) - run.cpu[0] - saved(run)
        });

        let mut blocks = replay(&steps, start_up, threads);
        blocks.sort_by_key(|block| (block.unit, block.step));
        let winding_up =
            median(&|run| run.blocks.last().map_or(0.0, |last| run.cpu[1] - last.cpu[1]));
        let seconds =
            blocks.iter().map(|block| block.during[1]).fold(start_up, f64::max) + winding_up;
        Self {
            threads,
            seconds,
            blocks,
            units: runs[0].units.clone(),
            planning: Vec::new(),
            cpu: [0.0; 2],
        }
    }
}

/// A thread takes its own bands, its own batches and the next unit, in that order. When there is none
/// it steals from a random thread, as rayon does: a batch if that has one, or else a band.
fn replay(steps: &[Block], start_up: f64, threads: usize) -> Vec<Block> {
    let mut units = steps.chunk_by(|a, b| a.unit == b.unit);
    let mut spawned = vec![Spawned::default(); threads];
    let mut free: BinaryHeap<_> =
        (0..threads).map(|at| Reverse((start_up.to_bits(), at))).collect();
    let mut rng = fastrand::Rng::with_seed(0);
    // The threads that may have tasks, and those that sleep until there are more.
    let mut owners = Vec::new();
    let mut asleep = Vec::new();
    let mut blocks = Vec::new();
    while let Some(Reverse((bits, thread))) = free.pop() {
        let clock = f64::from_bits(bits);
        let has_task = |tasks: &Spawned| {
            !tasks.batches.is_empty() || (!tasks.bands.is_empty() && tasks.ready <= clock)
        };
        if !has_task(&spawned[thread]) {
            spawned[thread].batches = units.next().unwrap_or_default();
        }
        owners.retain(|&owner| owner != thread && has_task(&spawned[owner]));
        let stolen = || rng.choice(&owners).copied();
        let Some(owner) = Some(thread).filter(|_| has_task(&spawned[thread])).or_else(stolen)
        else {
            asleep.push(thread);
            continue;
        };
        let Spawned { batches, bands, .. } = &mut spawned[owner];
        let step = if batches.is_empty() || (owner == thread && !bands.is_empty()) {
            bands.split_off_first().expect("it has a task")
        } else {
            let (step, rest) = std::mem::take(batches).split_first().expect("it has a task");
            let (bands, batches) =
                rest.split_at(rest.partition_point(|band| band.step.batch == step.step.batch));
            spawned[thread] = Spawned { batches, bands, ready: clock + step.seconds() };
            step
        };
        if has_task(&spawned[thread]) {
            owners.push(thread);
        }
        if !owners.is_empty() {
            free.extend(asleep.pop().map(|woken| Reverse((bits, woken))));
        }
        let end = clock + step.seconds();
        blocks.push(Block { thread, during: [clock, end], ..*step });
        free.push(Reverse((end.to_bits(), thread)));
    }
    blocks
}

#[test]
fn idle_threads_take_bands_once_they_are_prepared() {
    use crate::driver::recorder::Step;
    // After a start-up of 1: a unit of four bands, each 2 long after a preparation of 1, and a unit of 3.
    let bands = (0..4).map(|band| (0, Some(band), 2.0));
    let steps =
        [(0, None, 1.0)].into_iter().chain(bands).chain([(1, None, 0.0), (1, Some(0), 3.0)]);
    let block = |(unit, band, end)| Block {
        thread: 0,
        unit,
        during: [0.0, end],
        cpu: [0.0, end],
        step: Step { batch: 0, band },
    };
    let steps: Vec<_> = steps.map(block).collect();
    let end = |threads| {
        replay(&steps, 1.0, threads).iter().map(|block| block.during[1]).fold(0.0, f64::max)
    };
    // By hand. Two threads: the second is free at 4 and takes the third band, and the first the fourth at 6.
    assert_eq!([1, 2, 3, 5, 64].map(end), [13.0, 8.0, 6.0, 4.0, 4.0]);
}
