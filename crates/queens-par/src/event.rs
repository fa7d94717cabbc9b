//! For a progress callback: what a running count tells it.

use std::time::Duration;

use queens_core::Unit;
use queens_core::plan::Sixths;

use crate::saved::Notice;

/// News of a count. It comes on the thread that runs the count, one event at a time.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// How far it has come: at the start, ten times a second, and at the end.
    Progress(Extent, &'a [Placement]),
    /// A unit has ended.
    Unit(&'a Unit, Solved),
    /// In a count by first row: a column, from 0, and its solutions. They come in order, each as soon
    /// as the columns before it are done.
    Column(u8, u128),
    /// Something about the saved work that a user should know.
    Notice(Notice),
}

/// The result of one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Solved {
    /// The solutions that it stands for.
    pub subtotal: Sixths,
    /// Its CPU time, summed over the threads that took part. The units of a bundle share theirs equally.
    pub time: Duration,
}

/// How far some work has come, in any one unit of cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// All that is done.
    pub done: f64,
    /// All the work.
    pub total: f64,
    /// What was done before this run.
    pub earlier: f64,
}

impl Extent {
    /// For work that had no earlier run.
    pub fn new(done: f64, total: f64) -> Self {
        Self { done, total, earlier: 0.0 }
    }

    /// From 0 to 1.
    pub fn share(self) -> f64 {
        if self.total > 0.0 { (self.done / self.total).clamp(0.0, 1.0) } else { 1.0 }
    }
}

/// How far the task of one first-row placement has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// From 0.
    pub column: u8,
    /// Its units that have not ended.
    pub left: usize,
    /// Whether a thread has begun one of its units.
    pub begun: bool,
}
