use std::fmt;
use std::str::FromStr;

/// The side of a board that can be searched: 0 to 32, or to 64 for a puzzle.
///
/// ```
/// use queens_core::Size;
///
/// assert_eq!(Size::new(8)?.get(), 8);
/// assert!(Size::new(33).is_err());
/// # Ok::<(), queens_core::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size(u8);

/// A board too large for the bit masks of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("N = {0} is over the limit of {max}", max = if self.0 > Size::MAX_PUZZLE { "32, and of 64 for a puzzle" } else { "32" })]
pub struct SizeError(pub usize);

impl Size {
    /// The largest side of a plain count, and of any by the checkerboard. A row fits one `u32`, and the diagonals of one colour one `u64`.
    pub const MAX: usize = 32;

    /// The largest side of a puzzle. A row fits one `u64`.
    pub const MAX_PUZZLE: usize = 64;

    /// The size of an `n` by `n` puzzle.
    pub const fn of_puzzle(n: usize) -> Result<Self, SizeError> {
        if n <= Self::MAX_PUZZLE { Ok(Self(n as u8)) } else { Err(SizeError(n)) }
    }

    /// The size of an `n` by `n` board.
    pub const fn new(n: usize) -> Result<Self, SizeError> {
        if n <= Self::MAX { Ok(Self(n as u8)) } else { Err(SizeError(n)) }
    }

    /// The number of rows, of columns and of queens.
    pub const fn get(self) -> usize {
        self.0 as usize
    }
}

/// A text that is no size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseSizeError {
    /// It is no whole number.
    #[error("N must be a whole number from 0 to {}", Size::MAX)]
    NoNumber,
    /// It is too large.
    #[error(transparent)]
    TooLarge(#[from] SizeError),
}

impl FromStr for Size {
    type Err = ParseSizeError;

    fn from_str(text: &str) -> Result<Self, ParseSizeError> {
        Ok(Self::new(text.trim().parse().map_err(|_| ParseSizeError::NoNumber)?)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
