//! Obeys signals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use queens_par::driver::Progress;
use queens_par::event::Extent;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::{Failure, Outcome};
use crate::progress::{Display, Show, extent_of};

pub struct Supervisor {
    pub show: Show,
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
    cancel: Arc<AtomicBool>,
}

impl Supervisor {
    /// From now on, SIGINT and SIGTERM end the work instead of the process.
    pub fn new(show: Show) -> Outcome<Self> {
        let signal = Arc::default();
        let cancel = Arc::default();
        for number in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
            signal_hook::flag::register(number, Arc::clone(&cancel))?;
        }
        // With a handler, a file size limit is an error from `write`, like a full disk.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(Self { show, signal, cancel })
    }

    /// The flag that a signal sets.
    pub fn cancel(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancel)
    }

    /// Fails once a signal has come.
    pub fn check(&self) -> Outcome {
        match self.signal.load(Relaxed) {
            0 => Ok(()),
            signal => Err(Failure::Signal(signal as u8)),
        }
    }

    /// Does work that has nothing to save, and shows its `extent` if that is known. A signal ends the
    /// process at once.
    pub fn run<T>(
        &self,
        label: impl Into<String>,
        work: impl FnOnce() -> T,
        extent: impl Fn() -> Option<Extent> + Send,
    ) -> Outcome<T> {
        self.run_or(&|| {}, label, work, extent)
    }

    /// The same for work whose progress goes from 0 to 1.
    pub fn follow<T>(
        &self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> T,
    ) -> Outcome<T> {
        let progress = &Progress::default();
        self.run(label, || work(progress), || Some(extent_of(progress)))
    }

    /// As [`run`](Self::run), but there is something to `save` before the process ends.
    pub fn run_or<T>(
        &self,
        save: &(dyn Fn() + Sync),
        label: impl Into<String>,
        work: impl FnOnce() -> T,
        extent: impl Fn() -> Option<Extent> + Send,
    ) -> Outcome<T> {
        let look = move |display: &mut Display| match self.check() {
            Ok(()) => display.update(extent(), &[]),
            Err(signal) => {
                display.clear();
                save();
                std::process::exit(signal.report().into());
            }
        };
        let result = Display::new(self.show, label).during(look, |_| work())?;
        self.check().map(|()| result)
    }
}
