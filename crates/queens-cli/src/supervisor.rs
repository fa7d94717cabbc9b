//! Runs long work on another thread, so that this one can draw, save and obey signals.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::{Failure, Outcome};

const TICK: Duration = Duration::from_millis(100);

pub struct Supervisor {
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
}

/// Work on another thread. If nobody waits for it, it ends with the process.
pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Outcome<Self> {
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || drop(sender.send(work())))?;
        Ok(Self(receiver))
    }
}

impl Supervisor {
    /// From now on, SIGINT and SIGTERM end the next wait instead of the process.
    pub fn new() -> Outcome<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        // With a handler, a file size limit is an error from `write`, like a full disk.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(Self { signal })
    }

    /// Waits for a task, and calls `tick` ten times a second. A signal or an error from `tick` ends
    /// the wait at once.
    pub fn wait<T>(&self, task: Task<T>, mut tick: impl FnMut() -> Outcome) -> Outcome<T> {
        loop {
            if let signal @ 1.. = self.signal.load(Relaxed) {
                return Err(Failure::Signal(signal as u8));
            }
            match task.0.recv_timeout(TICK) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => tick()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::failed("a thread failed"));
                }
            }
        }
    }

    /// Does some work that shows no progress.
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Outcome<T> {
        self.wait(Task::start(work)?, || Ok(()))
    }
}
