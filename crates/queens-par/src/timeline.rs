//! For those who study how a count scales: what each thread did, and when.
//!
//! ```
//! use queens_par::timeline::{Split, Timeline};
//! use queens_par::{Kernel, Method, Size};
//!
//! let problem = Size::new(12)?.into();
//! let (count, alone) = Timeline::measure(&problem, Method::Backtrack, Split::FirstRow, Kernel::best(), 1.try_into()?)?;
//! assert_eq!(count.solutions, 14_200);
//! // Six placements keep only six threads busy.
//! assert!(Timeline::forecast(&[alone], 64).blocks.iter().all(|block| block.thread < 6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Instant;

use queens_core::plan::Part;
use queens_core::{Count, Kernel, Method, Problem, Square, Unit};

use crate::counter::Counter;
pub use crate::driver::recorder::Block;
use crate::driver::recorder::{Recorder, cpu_clock};
use crate::error::Error;

/// How finely a search is cut for the threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// One task for each first-row placement. Only backtracking can be cut so.
    FirstRow,
    /// The units that a count takes.
    Units,
}

/// What kind of work a unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// The task of the first row's queen in this column, from 0.
    Column(u8),
    /// A layer of the checkerboard, by the queens of its major colour.
    Layer(u8),
    /// A search that does not begin with the first row.
    Search,
}

/// One whole count, measured or forecast.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    /// The threads that it was given.
    pub threads: usize,
    /// Its time, planning included.
    pub seconds: f64,
    /// By unit, and then in the order of its steps.
    pub blocks: Vec<Block>,
    /// For each unit of the queue, its kind.
    pub units: Vec<Kind>,
    /// For each round of planning that threads can share, the seconds of its pieces.
    pub(crate) planning: Vec<Vec<f64>>,
    /// The CPU clock of the caller at its start and its end.
    pub(crate) cpu: [f64; 2],
}

impl Timeline {
    /// Plans a count, starts its threads, and runs it, all as a [`Counter`] does.
    pub fn measure(
        problem: &Problem,
        method: Method,
        split: Split,
        kernel: Kernel,
        threads: NonZeroUsize,
    ) -> Result<(Count, Self), Error> {
        let recorder = Recorder {
            started: Instant::now(),
            blocks: Vec::new().into(),
            planning: Vec::new().into(),
        };
        let cpu_at_start = cpu_clock();
        // Left to itself, a puzzle is searched from its tightest line.
        let by_first_row =
            problem.by_first_row || (split == Split::FirstRow && !problem.puzzle.is_plain());
        let counter = Counter::new(Problem { by_first_row, ..problem.clone() });
        let counter = counter.method(method).kernel(kernel).threads(threads.get());
        let job = counter.recorded_job(Some(&recorder))?;
        let plan = &job.plan;
        let whole =
            |column| Unit { part: Part::Prefix([Square { row: 0, column }].into()), cost: 1.0 };
        let mut queue: Vec<_> = plan.first_columns().map(whole).collect();
        if split == Split::Units || method != Method::Backtrack || queue.is_empty() {
            queue = plan.units().to_vec();
        }
        let count = job.solve(&queue, None, Some(&recorder), |_| {})?.0.count()?;
        let seconds = recorder.started.elapsed().as_secs_f64();
        let cpu = [cpu_at_start, cpu_clock()];

        let kind = |unit: &Unit| match (plan.task(&unit.part), &unit.part) {
            (Some(column), _) => Kind::Column(column),
            (None, Part::Ranks(square)) => Kind::Layer(square.layer.queens),
            (None, Part::Prefix(_)) => Kind::Search,
        };
        queue.sort_by_key(|unit| plan.task(&unit.part));
        let units = queue.iter().map(kind).collect();
        let mut blocks = recorder.blocks.into_inner().unwrap_or_default();
        blocks.sort_by_key(|block| (block.unit, block.step));
        let planning = recorder.planning.into_inner().unwrap_or_default();
        Ok((count, Self { threads: threads.get(), seconds, blocks, units, planning, cpu }))
    }

    /// The seconds before any thread has work: planning, and starting the threads.
    pub fn start_up(&self) -> f64 {
        self.blocks.iter().map(|block| block.during[0]).fold(self.seconds, f64::min)
    }

    /// The CPU seconds of work, summed over the threads.
    pub fn busy(&self) -> f64 {
        self.blocks.iter().map(Block::cpu_seconds).sum()
    }

    /// The share of all threads' time in which they had no work, after the start-up.
    pub fn idle_share(&self) -> f64 {
        let working = self.blocks.iter().map(Block::seconds).sum::<f64>() / self.threads as f64;
        ((self.seconds - self.start_up() - working) / self.seconds).max(0.0)
    }

    /// The share of the time in which a thread had work and one of so many cores, but another program ran.
    pub fn stolen_share(&self, cores: usize) -> f64 {
        let mut changes: Vec<_> = self
            .blocks
            .iter()
            .flat_map(|block| block.during.into_iter().zip([1.0, -1.0]))
            .collect();
        changes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let cores = cores.min(self.threads) as f64;
        let mut working = 0.0;
        let mut due = 0.0;
        for [(from, change), (to, _)] in changes.array_windows() {
            working += change;
            due += (to - from) * cores.min(working);
        }
        ((due - self.busy()) / cores / self.seconds).max(0.0)
    }

    /// The CPU seconds of the longest unit.
    pub fn longest_unit(&self) -> f64 {
        let units = self.blocks.chunk_by(|a, b| a.unit == b.unit);
        units.map(|unit| unit.iter().map(Block::cpu_seconds).sum()).fold(0.0, f64::max)
    }

    /// When each first-row column is merged: once it and all before it are done.
    pub fn merges(&self) -> Vec<(u8, f64)> {
        let mut merges = BTreeMap::new();
        let mut latest = 0.0;
        for block in &self.blocks {
            if let Kind::Column(column) = self.units[block.unit] {
                latest = block.during[1].max(latest);
                merges.insert(column, latest);
            }
        }
        merges.into_iter().collect()
    }
}
