use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};

use queens_core::{Solution, Solutions};

use super::pool::Pool;
use super::progress::Progress;
use super::runner::Runner;

/// The most pieces, for each thread, that are begun but not yet taken.
const WINDOW: usize = 8;

/// A task leaves its piece once it has found so many solutions, and the caller's thread does the rest.
const AHEAD: usize = 8192;

impl Runner {
    /// Finds the solutions on all threads, and hands them to `take` in order, batch by batch, until
    /// it returns an error. `prepare` is for work that can be done on any thread, like formatting.
    ///
    /// The search keeps only a little ahead of `take`, so memory stays small.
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
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        // Only this call stops it, or a part of the list could pass for all of it.
        let ended = &Progress::new(1, None);
        let next_batch = &|piece: &mut Solutions| {
            let batch = piece.next_batch(&mut |share| {
                progress.advance(share);
                ended.check()
            });
            batch.ok().filter(|batch| !batch.is_empty()).map(|batch| (batch.len(), prepare(batch)))
        };
        // The pieces that no task has begun, in order. Each sends its batches, and then hands itself back.
        let unbegun = &Mutex::new(VecDeque::<(Solutions, Sender<Sent<T>>)>::new());
        let unbegun = || unbegun.lock().expect("nothing panics while it is held");
        let search_next = || {
            let Some((mut piece, sender)) = unbegun().pop_front() else { return };
            let _guard = ended.stop_on_panic();
            let mut found = 0;
            while found < AHEAD
                && ended.check().is_ok()
                && let Some((len, batch)) = next_batch(&mut piece)
            {
                found += len;
                let _ = sender.send(Sent::Batch(batch));
            }
            let _ = sender.send(Sent::Rest(piece));
        };
        self.pool.scope(|scope| {
            let _end = scopeguard::guard(ended, Progress::stop);
            let mut pieces = solutions.pieces();
            let mut window = VecDeque::new();
            // After a panic in a task, the scope passes that on.
            while ended.check().is_ok() {
                for piece in pieces.by_ref().take(WINDOW * self.pool.threads() - window.len()) {
                    let (sender, receiver) = mpsc::channel();
                    unbegun().push_back((piece, sender));
                    window.push_back(receiver);
                    if !matches!(self.pool, Pool::Caller) {
                        scope.spawn(|_| search_next());
                    }
                }
                // A caller that belongs to the pool waits only for a task that is running.
                if self.pool.is_here() && unbegun().len() == window.len() {
                    search_next();
                }
                let Some(first) = window.pop_front() else { break };
                for sent in first {
                    match sent {
                        Sent::Batch(batch) => take(batch)?,
                        Sent::Rest(mut piece) => std::iter::from_fn(|| next_batch(&mut piece))
                            .try_for_each(|(_, batch)| take(batch))?,
                    }
                }
            }
            Ok(())
        })
    }
}

enum Sent<T> {
    Batch(T),
    Rest(Solutions),
}
