use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use queens_core::plan::{Finding, Lead, solve_by};
use queens_core::{Puzzle, Solution, Stopped};

use super::progress::Progress;
use super::runner::Runner;

impl Runner {
    /// Looks for a solution on all threads, and finds the one that [`queens_core::solve`] does. The
    /// cost in `progress` is the share of the search that is ruled out.
    pub fn find(&self, puzzle: &Puzzle, progress: &Progress) -> Result<Option<Solution>, Stopped> {
        solve_by(puzzle, |leads| self.round(leads, progress))
    }

    /// A solution stops the leads after its own, but not those before: they may have the first one.
    fn round(&self, leads: &[Lead], progress: &Progress) -> Result<Vec<Finding>, Stopped> {
        let next = AtomicUsize::new(0);
        let wanted = AtomicUsize::new(leads.len());
        let mut findings = self.pool.map(leads.len(), progress, |_| {
            let lead = next.fetch_add(1, Relaxed);
            let mut on_progress = |share| {
                progress.advance(share);
                if lead < wanted.load(Relaxed) { progress.check() } else { Err(Stopped) }
            };
            let finding = on_progress(0.0).and_then(|()| leads[lead].follow(&mut on_progress));
            if matches!(finding, Ok(Finding::Found(_))) {
                wanted.fetch_min(lead + 1, Relaxed);
            }
            Ok((lead, finding))
        })?;
        findings.sort_by_key(|&(lead, _)| lead);
        findings.into_iter().take(wanted.into_inner()).map(|(_, finding)| finding).collect()
    }
}
