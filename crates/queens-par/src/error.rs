use std::fmt;
use std::path::PathBuf;

use queens_core::plan::{NotWhole, Part, Unfit};
use rayon::ThreadPoolBuildError;

use crate::memory::Shortage;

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
        cause: String,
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
        cause: String,
    },
    /// Some records cannot all be right.
    #[error("{}", .0.iter().map(Disagreement::to_string).collect::<Vec<_>>().join("\n"))]
    Disagreement(Vec<Disagreement>),
    /// The subtotals make no total.
    #[error(transparent)]
    NotWhole(#[from] NotWhole),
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
    Threads(#[from] ThreadPoolBuildError),
}

impl Error {
    pub(crate) fn unusable(file: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::Unusable { file: file.into(), cause: cause.to_string() }
    }
}

/// Records that give one part different subtotals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disagreement {
    /// The part.
    pub part: Part,
    /// The file and the line of each record.
    pub origins: Vec<String>,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "records disagree on {}: {}", self.part, self.origins.join(" and "))
    }
}
