//! The ways in which a command ends other than with success, and their exit codes.

use std::fmt::Display;
use std::io;

use queens_par::Error;

use crate::output::warning;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The answer is no, a check failed, or the run failed.
    Failed(anyhow::Error),
    /// Bad arguments, or an input that is unreadable or refused.
    Refused(anyhow::Error),
    /// The records are sound but incomplete. The text says what to do.
    Incomplete(String),
    /// Stopped by this signal.
    Signal(u8),
}

impl Failure {
    pub fn failed(message: impl Display) -> Self {
        Self::Failed(anyhow::anyhow!("{message}"))
    }

    pub fn refused(message: impl Display) -> Self {
        Self::Refused(anyhow::anyhow!("{message}"))
    }

    /// Says what happened, and gives the exit code.
    pub fn report(self) -> u8 {
        let (code, message) = match self {
            Self::Failed(error) if is_closed_pipe(&error) => (0, None),
            Self::Failed(error) => (1, Some(format!("{error:#}"))),
            Self::Refused(error) => (2, Some(format!("{error:#}"))),
            Self::Incomplete(advice) => (3, Some(advice)),
            Self::Signal(signal) => {
                // A shell ends its loop only if the command dies by the signal. A container's first process cannot.
                if std::process::id() != 1 {
                    let _ = signal_hook::low_level::emulate_default_handler(signal.into());
                }
                (128 + signal, None)
            }
        };
        if let Some(message) = message {
            warning!("queens: {message}");
        }
        code
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        let with = |remedy: &str| anyhow::anyhow!("{error}\n{remedy}");
        match error.downcast_ref() {
            Some(Error::Unfit(_) | Error::Unusable { .. } | Error::NoCheckpoint) => {
                // Its message has its source already.
                Self::refused(error)
            }
            Some(Error::Memory(shortage)) => Self::Refused(match shortage.fit() {
                0 => with("Free some memory, or use a larger machine."),
                fit => with(&format!("Use --threads {fit} or fewer.")),
            }),
            Some(Error::Unsaved { .. }) => Self::Failed(with(
                "What was saved before is sound. Make room, and run the same command again.",
            )),
            Some(Error::Disagreement(_)) => Self::Failed(with(
                "`queens audit` on these files names the wrong ones; delete those lines.",
            )),
            Some(_) => Self::failed(error),
            None => Self::Failed(error),
        }
    }
}
