//! Splits the search by first-row placement across rayon tasks, and merges the results in order.
//!
//! ```text
//! first row    Q . . . . . . .    . Q . . . . . .    . . Q . . . . .    . . . Q . . . .
//! tasks            column 1           column 2           column 3           column 4
//! units          ▪ ▪ ▪ ▪ ▪ ▪         ▪ ▪ ▪ ▪ ▪          ▪ ▪ ▪ ▪ ▪          ▪ ▪ ▪ ▪ ▪
//! merge               4        +         8        +         16       +         18       + mirrors
//! ```
//!
//! A board has far fewer placements than a large machine has cores, so each task is cut into units,
//! and a free thread takes the next one. A plan that does not begin with the first row is one task,
//! and so is one that counts all its columns together.

use std::collections::BTreeMap;

use queens_core::plan::{NotWhole, Sixths};
use queens_core::{Count, Plan, Tally, Unit};

/// The work with the first row's queen in one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// From 0.
    pub column: Option<u8>,
    /// Its finer units.
    pub units: Vec<Unit>,
}

/// One task for each first-row placement among these units, in column order.
pub fn split(plan: &Plan, units: impl IntoIterator<Item = Unit>) -> Vec<Task> {
    let mut tasks = BTreeMap::<_, Vec<_>>::new();
    for unit in units {
        tasks.entry(plan.task(&unit.part)).or_default().push(unit);
    }
    tasks.into_iter().map(|(column, units)| Task { column, units }).collect()
}

/// The units in the order in which the threads take them: task after task.
pub(crate) fn queue(tasks: &[Task]) -> Vec<Unit> {
    tasks.iter().flat_map(|task| task.units.clone()).collect()
}

/// Takes results as they come, and lets them out in column order. Every total comes from here.
pub(crate) struct Merge<'a> {
    tally: Tally<'a>,
    /// By column, the units that have not come yet.
    pub waiting: BTreeMap<Option<u8>, usize>,
    /// The columns that are out.
    merged: u8,
}

impl<'a> Merge<'a> {
    /// `tally` holds the work of earlier runs, and `tasks` the work of this one.
    pub fn new(tally: Tally<'a>, tasks: &[Task]) -> Self {
        let mut waiting = BTreeMap::new();
        for unit in tasks.iter().flat_map(|task| &task.units) {
            *waiting.entry(tally.plan().first_column(&unit.part)).or_default() += 1;
        }
        Self { tally, waiting, merged: 0 }
    }

    pub fn add(&mut self, unit: &Unit, subtotal: Sixths) {
        self.tally.add(&unit.part, subtotal);
        self.waiting
            .entry(self.tally.plan().first_column(&unit.part))
            .and_modify(|left| *left -= 1);
    }

    /// In a count by first row, the next column and its solutions, once its units are done.
    pub fn next_column(&mut self) -> Option<(u8, u128)> {
        let (problem, column) = (self.tally.plan().problem(), self.merged);
        if !problem.by_first_row || usize::from(column) == problem.puzzle.size().get() {
            return None;
        }
        let is_done =
            self.waiting.get(&Some(problem.searched_for(column))).is_none_or(|&left| left == 0);
        let solutions = is_done.then(|| self.tally.column(column).ok())??;
        self.merged += 1;
        Some((column, solutions))
    }

    /// The whole count, or why there is none.
    pub fn total(&self) -> Result<Count, NotWhole> {
        self.tally.count()
    }
}

#[cfg(test)]
mod tests {
    use queens_core::{Kernel, Method, Problem, Size, Solver};

    use super::*;

    #[test]
    fn a_column_is_out_as_soon_as_those_before_it_are_done() {
        let plan = Plan::new(
            Problem { by_first_row: true, ..Size::new(8).unwrap().into() },
            Method::Backtrack,
        );
        let tasks = split(&plan, plan.units().to_vec());
        let (mut merge, mut solver) =
            (Merge::new(Tally::new(&plan), &tasks), Solver::new(&plan, Kernel::best()));
        // OEIS A059963.
        for (task, out) in [(1, &[][..]), (0, &[4, 8]), (3, &[]), (2, &[16, 18, 18, 16, 8, 4])] {
            assert!(merge.total().is_err());
            for unit in &tasks[task].units {
                merge.add(unit, solver.solve(&unit.part, &mut |_| Ok(())).unwrap());
            }
            let columns: Vec<_> = std::iter::from_fn(|| merge.next_column())
                .map(|(_, solutions)| solutions)
                .collect();
            assert_eq!(columns, out);
        }
        assert_eq!(merge.total().unwrap().solutions, 92);
    }
}
