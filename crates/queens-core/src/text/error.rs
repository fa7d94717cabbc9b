/// Why a text is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct TextError {
    /// From 1, unless the fault is in the text as a whole.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

pub type Read<T = ()> = Result<T, TextError>;

/// Refuses the text, with a line and a cause, unless a condition holds.
macro_rules! demand {
    ($condition:expr, $line:expr, $($cause:tt)*) => {
        if !$condition {
            return Err($crate::text::error::refusal($line, format!($($cause)*)));
        }
    };
}
pub(super) use demand;

pub fn refusal(line: impl Into<Option<usize>>, cause: impl ToString) -> TextError {
    TextError { line: line.into(), cause: cause.to_string() }
}

/// Makes room for more items of a board, or refuses the text.
pub fn reserve<T>(items: &mut Vec<T>, more: usize, line: usize) -> Read {
    items.try_reserve(more).map_err(|_| refusal(line, "the board does not fit in memory"))
}
