use std::sync::Mutex;
use std::sync::mpsc::sync_channel;

use queens_core::{Solution, Solutions};

use crate::progress::Progress;
use crate::runner::Runner;

/// The most pieces, for each thread, that are begun but not yet taken. Each holds at most two batches.
const WINDOW: usize = 8;

impl Runner {
    /// Finds the solutions on all threads, and hands them to `take` in order, batch by batch, until
    /// it returns an error. `prepare` is for work that can be done on any thread, like formatting.
    ///
    /// The threads wait for a slow `take`, so memory stays small.
    ///
    /// ```
    /// use queens_core::{Kernel, Size, Solutions};
    /// use queens_par::Runner;
    ///
    /// let puzzle = Size::new(8)?.into();
    /// let mut all = Vec::new();
    /// let runner = Runner::new(3.try_into()?, Kernel::best())?;
    /// runner.list(Solutions::new(&puzzle), |batch| batch, |batch| {
    ///     all.extend(batch);
    ///     Ok::<(), std::io::Error>(())
    /// })?;
    /// assert!(all.into_iter().eq(Solutions::new(&puzzle)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn list<T: Send, E>(
        &self,
        solutions: Solutions,
        prepare: impl Fn(Vec<Solution>) -> T + Sync,
        take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        self.list_with(&Progress::default(), solutions, prepare, take)
    }

    /// The same, with the share that has been searched as the cost in `progress`.
    pub fn list_with<T: Send, E>(
        &self,
        progress: &Progress,
        solutions: Solutions,
        prepare: impl Fn(Vec<Solution>) -> T + Sync,
        take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        // Each piece has a channel of its own. Those queue up in the order of the pieces.
        let (queue, queued) = sync_channel(WINDOW * self.threads());
        let pieces = Mutex::new(Some((solutions.pieces(), queue)));
        let next_piece = || {
            let mut source = pieces.lock().ok()?;
            let (mut pieces, queue) = source.take()?;
            let (piece, (sender, receiver)) = (pieces.next()?, sync_channel(1));
            queue.send(receiver).ok()?;
            *source = Some((pieces, queue));
            Some((piece, sender))
        };
        // Only this call stops it, or a part of the list could pass for all of it.
        let ended = Progress::default();
        self.pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| {
                let on_progress = &mut |share| {
                    progress.advance(thread.index(), share);
                    ended.check()
                };
                while let Some((mut piece, sender)) = next_piece() {
                    while let Ok(batch) = piece.next_batch(on_progress)
                        && !batch.is_empty()
                        && sender.send(prepare(batch)).is_ok()
                    {}
                }
            });
            let outcome = queued.into_iter().flatten().try_for_each(take);
            ended.stop();
            outcome
        })
    }
}
