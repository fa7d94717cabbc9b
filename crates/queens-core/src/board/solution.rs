use std::fmt;

use super::Size;

/// A solution of up to 64 queens. Solutions of one size are ordered by their columns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    pub(crate) columns: [u8; Size::MAX_PUZZLE],
    size: Size,
}

impl Solution {
    /// A board for a search to fill in.
    pub(crate) fn blank(size: Size) -> Self {
        Self { columns: [0; Size::MAX_PUZZLE], size }
    }

    /// The column of each row's queen, from 0.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..self.size.get()]
    }

    /// Whether no rotation or reflection of it comes earlier, so that it stands for its class.
    pub fn is_least_of_class(&self) -> bool {
        let columns = self.columns();
        let last = columns.len().saturating_sub(1) as u8;
        let mut rows = [0; Size::MAX_PUZZLE];
        for (row, &column) in columns.iter().enumerate() {
            rows[usize::from(column)] = row as u8;
        }
        [columns, &rows[..columns.len()]].into_iter().all(|image| {
            let (own, image) = (|| columns.iter().copied(), || image.iter().copied());
            own().le(image())
                && own().le(image().rev())
                && own().le(image().map(|line| last - line))
                && own().le(image().rev().map(|line| last - line))
        })
    }
}

/// As a grid of `Q` and `.`, a row a line.
impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.columns().is_empty() {
            return writeln!(f, "[]");
        }
        self.columns().iter().map(|&queen| usize::from(queen)).try_for_each(|before| {
            writeln!(f, "{}Q{}", ". ".repeat(before), " .".repeat(self.size.get() - 1 - before))
        })
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
