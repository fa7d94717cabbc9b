//! Which threads do the work.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::Arc;

use queens_core::{Plan, Stopped};
use rayon::prelude::*;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use super::memory::{self, Shortage};
use super::progress::Progress;
use crate::error::Error;

thread_local! {
    /// Whether this thread is in the callback of a count, whose tasks keep the pool busy.
    pub(crate) static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// The cores that this process may use.
pub fn cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// How many threads are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Threads {
    /// Those of the rayon pool that the work is called in, or fewer if memory is short.
    #[default]
    OfPool,
    /// So many new ones, or fewer if memory is short.
    AtMost(NonZeroUsize),
    /// So many new ones, or an error if memory is short.
    Exactly(NonZeroUsize),
}

impl Threads {
    /// So many, or for 0 those of the current pool.
    pub(crate) fn asked(threads: usize) -> Self {
        NonZeroUsize::new(threads).map_or(Self::OfPool, Self::Exactly)
    }

    pub(crate) fn get(self) -> NonZeroUsize {
        match self {
            Self::OfPool => Pool::current().threads().try_into().unwrap_or(NonZeroUsize::MIN),
            Self::AtMost(threads) | Self::Exactly(threads) => threads,
        }
    }

    /// The threads that fit in memory with a plan, and the shortage if those are fewer.
    pub(crate) fn fit(self, plan: &Plan, each: u64) -> Result<(Self, Option<Shortage>), Error> {
        let busy = capped(self.get().get()).min(plan.useful_threads(plan.units()));
        let Err(shortage) = memory::check(busy, each) else { return Ok((self, None)) };
        let fit = NonZeroUsize::new(shortage.fit()).filter(|_| !matches!(self, Self::Exactly(_)));
        Ok((Self::AtMost(fit.ok_or(shortage)?), Some(shortage)))
    }
}

/// At most four for each core, or 64. More would only take turns, and since each idle thread of rayon
/// polls all the others, thousands on a few cores would never come to rest.
fn capped(threads: usize) -> usize {
    if threads > 64 { threads.min(4 * cores().get()).max(64) } else { threads }
}

#[derive(Clone, Debug)]
pub(crate) enum Pool {
    /// The caller's thread alone.
    Caller,
    Current,
    Own(Arc<ThreadPool>),
}

impl Pool {
    /// For work that can keep so many threads busy.
    pub fn new(threads: Threads, useful: usize) -> Result<Self, Error> {
        match threads {
            _ if useful < 2 => Ok(Self::Caller),
            Threads::OfPool => Ok(Self::current()),
            _ if threads.get() == NonZeroUsize::MIN => Ok(Self::Caller),
            _ => Self::own(threads.get().get().min(useful)),
        }
    }

    pub fn current() -> Self {
        if IN_CALLBACK.get() { Self::Caller } else { Self::Current }
    }

    pub fn own(threads: usize) -> Result<Self, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(capped(threads)).build();
        Ok(Self::Own(pool.map_err(|cause| Error::Threads(cause.into()))?.into()))
    }

    pub fn threads(&self) -> usize {
        match self {
            Self::Caller => 1,
            Self::Current => rayon::current_num_threads(),
            Self::Own(pool) => pool.current_num_threads(),
        }
    }

    /// Whether this thread is one of the pool's.
    pub fn is_here(&self) -> bool {
        match self {
            Self::Caller => true,
            Self::Current => rayon::current_thread_index().is_some(),
            Self::Own(pool) => pool.current_thread_index().is_some(),
        }
    }

    pub fn scope<'s, T>(&self, work: impl FnOnce(&Scope<'s>) -> T) -> T {
        if let Self::Own(pool) = self {
            pool.in_place_scope(work)
        } else {
            rayon::in_place_scope(work)
        }
    }

    /// Does `work` for each number below `count`. Uneven pieces are stolen singly.
    pub fn map<T: Send>(
        &self,
        count: usize,
        progress: &Progress,
        work: impl Fn(usize) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let piece = |number| {
            let _guard = progress.stop_on_panic();
            progress.check().and_then(|()| work(number))
        };
        let all = || (0..count).into_par_iter().with_max_len(1).map(piece).collect();
        match self {
            Self::Own(pool) if count > 1 => pool.install(all),
            Self::Current if count > 1 => all(),
            _ => (0..count).map(piece).collect(),
        }
    }
}
