use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use queens_core::plan::{Lead, Turn, solve_by};
use queens_core::{Puzzle, Solution, Stopped};

use crate::progress::Progress;
use crate::runner::Runner;

impl Runner {
    /// Looks for a solution on all threads, and finds the one that [`queens_core::solve`] does. The
    /// cost in `progress` is the share of the search that is ruled out.
    pub fn find(&self, puzzle: &Puzzle, progress: &Progress) -> Result<Option<Solution>, Stopped> {
        solve_by(puzzle, |leads| self.round(leads, progress))
    }

    /// A solution stops the leads after its own, but not those before: they may have the first one.
    fn round(&self, leads: &[Lead], progress: &Progress) -> Result<Vec<Turn>, Stopped> {
        let (next, wanted) = (AtomicUsize::new(0), AtomicUsize::new(leads.len()));
        let turns = self.pool.broadcast(|thread| {
            let mut turns = Vec::new();
            while let lead = next.fetch_add(1, Relaxed)
                && lead < wanted.load(Relaxed)
            {
                let turn = leads[lead].follow(&mut |share| {
                    progress.advance(thread.index(), share);
                    if lead < wanted.load(Relaxed) { progress.check() } else { Err(Stopped) }
                });
                if matches!(turn, Ok(Turn::Found(_)) | Err(Stopped)) {
                    wanted.fetch_min(lead + 1, Relaxed);
                }
                turns.push((lead, turn));
            }
            turns
        });
        let mut turns = turns.concat();
        turns.sort_by_key(|&(lead, _)| lead);
        turns.into_iter().take(wanted.into_inner()).map(|(_, turn)| turn).collect()
    }
}
