//! Splits the search by first-row placement across rayon tasks, and merges the results in order.
//!
//! ```text
//! first row    Q . . . . . . .    . Q . . . . . .    . . Q . . . . .    . . . Q . . . .
//! tasks            column 1           column 2           column 3           column 4
//! units          ▪ ▪ ▪ ▪ ▪ ▪         ▪ ▪ ▪ ▪ ▪          ▪ ▪ ▪ ▪ ▪          ▪ ▪ ▪ ▪ ▪
//! merge               4        +         8        +         16       +         18       + mirrors
//! ```
//!
//! A large machine has far more cores than a board has placements, so each placement spawns tasks for
//! its units, which idle threads steal. A plan that does not begin with the first row is one placement.

use std::collections::BTreeMap;

use queens_core::plan::Sixths;
use queens_core::{Tally, Unit};
use rayon::Scope;

use crate::driver::steps::{Share, Steps};

/// Spawns the task of the first placement. That of the next follows once all its units have begun, so
/// the placements end in about their order.
pub fn spawn_placements<'s>(scope: &Scope<'s>, steps: &'s Steps, placements: &'s [Share]) {
    let Some((placement, later)) = placements.split_first() else { return };
    scope.spawn(move |scope| {
        for _ in 0..rayon::current_num_threads().min(placement.len()) {
            spawn_unit(scope, steps, placement, later);
        }
    });
}

/// Spawns a task that takes the next unit of a placement, with any that are bundled with it. The task
/// first spawns its successor, which its own thread reaches only after this unit's bands.
fn spawn_unit<'s>(scope: &Scope<'s>, steps: &'s Steps, placement: &'s Share, later: &'s [Share]) {
    scope.spawn(move |scope| {
        let Some((bundle, is_last)) = steps.take(placement) else { return };
        if is_last {
            spawn_placements(scope, steps, later);
        } else {
            spawn_unit(scope, steps, placement, later);
        }
        steps.spawn_bands(scope, bundle);
    });
}

/// Takes results as they come, and lets them out in column order.
pub struct Merge<'a> {
    pub tally: Tally<'a>,
    /// By column, the units that have not come yet.
    pub waiting: BTreeMap<Option<u8>, usize>,
    /// The columns that are out.
    merged: u8,
}

impl<'a> Merge<'a> {
    /// `tally` holds the work of earlier runs, and `units` are the work of this one.
    pub fn new(tally: Tally<'a>, units: &[Unit]) -> Self {
        let mut waiting = BTreeMap::new();
        for unit in units {
            *waiting.entry(tally.plan().first_column(&unit.part)).or_default() += 1;
        }
        Self { tally, waiting, merged: 0 }
    }

    pub fn add(&mut self, unit: &Unit, subtotal: Sixths) {
        self.tally.add(&unit.part, subtotal);
        let column = self.tally.plan().first_column(&unit.part);
        self.waiting.entry(column).and_modify(|left| *left -= 1);
    }

    pub fn is_whole(&self) -> bool {
        self.waiting.values().all(|&left| left == 0)
    }

    /// In a count by first row, the next column and its solutions, once its units are done.
    pub fn next_column(&mut self) -> Option<(u8, u128)> {
        let problem = self.tally.plan().problem();
        let column = self.merged;
        let is_wanted = problem.by_first_row && usize::from(column) < problem.puzzle.size().get();
        let left = || self.waiting.get(&Some(problem.searched_for(column))).unwrap_or(&0);
        let solutions = (is_wanted && *left() == 0).then(|| self.tally.column(column).ok())??;
        self.merged += 1;
        Some((column, solutions))
    }
}
