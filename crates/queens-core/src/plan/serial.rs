use super::solver::Solver;
use super::tally::{NotWhole, Tally};
use super::units::Plan;
use crate::kernel::Kernel;
use crate::work::{Count, Unit, unstoppable};

impl Plan {
    /// Counts on this thread: a plain loop over the units.
    pub fn count(&self, kernel: Kernel) -> Result<Count, NotWhole> {
        let (mut solver, mut tally) = (Solver::new(self, kernel), Tally::new(self));
        for Unit { part, .. } in self.units() {
            tally.add(part, unstoppable(|on_progress| solver.solve(part, on_progress)));
        }
        tally.count()
    }
}
