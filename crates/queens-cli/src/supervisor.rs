//! Obeys signals, and runs long work on another thread so that this one can draw.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use queens_par::Extent;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::{Failure, Outcome};
use crate::progress::{Display, Show};

const TICK: Duration = Duration::from_millis(100);

pub struct Supervisor {
    pub show: Show,
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
    cancel: Arc<AtomicBool>,
}

impl Supervisor {
    /// From now on, SIGINT and SIGTERM end the work instead of the process.
    pub fn new(show: Show) -> Outcome<Self> {
        let (signal, cancel) = Default::default();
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

    /// Does some work, and shows its `extent` if that is known. A signal ends the wait at once, and
    /// the work then ends with the process.
    pub fn run<T: Send + 'static>(
        &self,
        label: impl Into<String>,
        work: impl FnOnce() -> T + Send + 'static,
        mut extent: impl FnMut() -> Option<Extent>,
    ) -> Outcome<T> {
        let (mut display, (sender, receiver)) = (Display::new(self.show, label), mpsc::channel());
        std::thread::Builder::new().spawn(move || drop(sender.send(work())))?;
        loop {
            self.check()?;
            match receiver.recv_timeout(TICK) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => display.update(extent(), &[]),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::failed("a thread failed"));
                }
            }
        }
    }
}
