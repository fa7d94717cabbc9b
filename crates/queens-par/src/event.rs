//! What a running count tells its caller.

use queens_core::Unit;

use crate::crew::Solved;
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
