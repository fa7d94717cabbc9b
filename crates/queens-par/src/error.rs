use std::path::PathBuf;

use queens_core::Stopped;
use queens_core::approximate::TooFew;
use queens_core::plan::{NotWhole, Unfit};

use crate::saved::Disagreement;
use crate::shortage::Shortage;

/// What went wrong underneath, such as an [`std::io::Error`].
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why there is no total.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The problem cannot be counted in the way that was asked for.
    #[error(transparent)]
    Unfit(#[from] Unfit),
    /// A file is no checkpoint of this count, or cannot be opened. It is left untouched.
    #[error("cannot use {}: {cause}", file.display())]
    Unusable {
        /// The file.
        file: PathBuf,
        /// What is wrong with it.
        #[source]
        cause: Cause,
    },
    /// None of the files has a header.
    #[error("none of the files is a checkpoint")]
    NoCheckpoint,
    /// Writing the checkpoint failed. What was saved before is sound.
    #[error("cannot write {}: {cause}", file.display())]
    Unsaved {
        /// The file.
        file: PathBuf,
        /// What the system said.
        #[source]
        cause: Cause,
    },
    /// Some records cannot all be right.
    #[error("{}", .0.iter().map(Disagreement::to_string).collect::<Vec<_>>().join("\n"))]
    Disagreement(Vec<Disagreement>),
    /// The subtotals make no total.
    #[error(transparent)]
    NotWhole(#[from] NotWhole),
    /// Too few samples of an approximation found a solution.
    #[error(transparent)]
    TooFew(#[from] TooFew),
    /// The count was cancelled.
    #[error("the count was cancelled")]
    Cancelled {
        /// The file that holds the finished work, if one does.
        saved: Option<PathBuf>,
    },
    /// The work does not fit in memory.
    #[error(transparent)]
    Memory(#[from] Shortage),
    /// The system gave no threads.
    #[error("cannot start the threads: {0}")]
    Threads(#[source] Cause),
}

impl Error {
    pub(crate) fn unusable(file: impl Into<PathBuf>, cause: impl Into<Cause>) -> Self {
        Self::Unusable { file: file.into(), cause: cause.into() }
    }
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::Cancelled { saved: None }
    }
}
