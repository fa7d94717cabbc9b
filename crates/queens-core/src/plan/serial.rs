use super::solver::Solver;
use super::tally::{NotWhole, Tally};
use super::units::Plan;
use crate::kernel::Kernel;
use crate::work::{Count, unstoppable};

impl Plan {
    /// Counts on this thread: a plain loop over the units.
    pub fn count(&self, kernel: Kernel) -> Result<Count, NotWhole> {
        let (mut solver, mut tally) = (Solver::new(self, kernel), Tally::new(self));
        for bundle in self.bundles(self.units()) {
            let subtotals = unstoppable(|on_progress| solver.solve_bundle(bundle, on_progress));
            bundle
                .iter()
                .zip(subtotals)
                .for_each(|(unit, subtotal)| tally.add(&unit.part, subtotal));
        }
        tally.count()
    }
}
