use std::path::PathBuf;

use super::records::Records;

/// How a count or a shard came about.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    /// Whether it took up saved work.
    pub resumed: bool,
    /// The kernel of the last unit, whether that was solved now or saved before.
    pub kernel: String,
    /// The CPU time of all units, the saved ones included.
    pub core_seconds: f64,
    /// The file that holds its records, if one does.
    pub checkpoint: Option<PathBuf>,
}

impl History {
    /// That of the work which earlier runs have saved, when a run takes it up with this kernel.
    pub(super) fn new(earlier: &Records, kernel: &str) -> Self {
        let last = earlier.entries.last();
        Self {
            resumed: last.is_some(),
            kernel: last.map_or(kernel, |last| &last.record.kernel).into(),
            core_seconds: earlier.core_seconds(),
            checkpoint: None,
        }
    }
}
