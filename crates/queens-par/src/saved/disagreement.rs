use std::fmt;

use queens_core::plan::Part;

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
