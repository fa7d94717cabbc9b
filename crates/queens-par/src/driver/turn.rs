use queens_core::{Size, Stopped, Turn};

use super::progress::Progress;
use super::runner::Runner;

impl Runner {
    /// Counts the solutions that a turn leaves unchanged, on all threads. The cost in `progress` goes from 0 to 1.
    pub fn count_unchanged(
        &self,
        size: Size,
        turn: Turn,
        progress: &Progress,
    ) -> Result<u128, Stopped> {
        // In a random order, the pieces that are done tell the pace of the rest.
        let mut pieces = turn.pieces(size);
        fastrand::Rng::with_seed(0).shuffle(&mut pieces);
        let counts = self.pool.map(pieces.len(), progress, |piece| {
            let count = pieces[piece].count();
            progress.advance(1.0 / pieces.len() as f64);
            Ok(count)
        })?;
        Ok(counts.into_iter().sum())
    }
}
