//! Notes when each piece of a count ran, for a timeline.

use std::sync::Mutex;
use std::time::Instant;

/// Which step of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub batch: usize,
    /// None while the batch is prepared.
    pub band: Option<usize>,
}

/// A stretch of one thread's work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// From 0.
    pub thread: usize,
    /// The place of its unit in the queue.
    pub unit: usize,
    /// The seconds from the start of the count to its start, and to its end.
    pub during: [f64; 2],
    /// The CPU clock of its thread at those two moments, in seconds.
    pub(crate) cpu: [f64; 2],
    pub(crate) step: Step,
}

impl Block {
    pub(crate) fn cpu_seconds(&self) -> f64 {
        self.cpu[1] - self.cpu[0]
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.during[1] - self.during[0]
    }
}

#[derive(Debug)]
pub struct Recorder {
    pub started: Instant,
    pub blocks: Mutex<Vec<Block>>,
    /// For each round of planning, the seconds of its pieces.
    pub planning: Mutex<Vec<Vec<f64>>>,
}

impl Recorder {
    pub fn note_step(
        &self,
        thread: usize,
        unit: usize,
        step: Step,
        (started, cpu): (Instant, f64),
    ) {
        let cpu = [cpu, cpu_clock()];
        let during =
            [started - self.started, self.started.elapsed()].map(|time| time.as_secs_f64());
        self.blocks.lock().expect("nothing panics while it is held").push(Block {
            thread,
            unit,
            during,
            cpu,
            step,
        });
    }
}

/// The CPU time of this thread, in seconds.
pub fn cpu_clock() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64()
}
