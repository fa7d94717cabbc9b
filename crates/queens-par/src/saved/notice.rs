use std::path::PathBuf;

use super::records::Damage;

/// Something about the saved work that a user should know.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// The count takes up saved work.
    Resuming {
        /// The file that holds it.
        file: PathBuf,
        /// The share that is done.
        share: f64,
    },
    /// The work of this automatic file has been copied to the named one.
    CarriedOver(PathBuf),
    /// A line is not counted, and its work is redone.
    Damaged(Damage),
    /// The count has begun to save to this automatic file.
    Saving(PathBuf),
    /// The automatic file cannot be written, for this reason. The count goes on, and tries again.
    NotSaving(String),
    /// This file cannot be locked against a second writer.
    NotLocked(PathBuf),
}
