/// Why a text is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct TextError {
    /// From 1, unless the fault is in the text as a whole.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

pub(super) type Read<T = ()> = Result<T, TextError>;

/// Refuses the text, with a line and a cause, unless a condition holds.
macro_rules! demand {
    ($condition:expr, $line:expr, $($cause:tt)*) => {
        if !$condition {
            return Err($crate::text::error::TextError::at($line, format!($($cause)*)));
        }
    };
}
pub(super) use demand;

impl TextError {
    pub(super) fn at(line: impl Into<Option<usize>>, cause: impl ToString) -> Self {
        Self { line: line.into(), cause: cause.to_string() }
    }
}
