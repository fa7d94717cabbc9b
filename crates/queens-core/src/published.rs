use crate::board::Size;

/// The counts that others have published for a plain board, from `data/known-counts.tsv`. They
/// check answers and never supply them.
///
/// ```
/// use queens_core::{Published, Size};
///
/// assert_eq!(Published::of(Size::new(8)?).solutions, Some(92));
/// assert_eq!(Published::of(Size::new(30)?).solutions, None);
/// # Ok::<(), queens_core::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Published {
    /// All solutions.
    pub solutions: Option<u128>,
    /// The solutions up to rotation and reflection.
    pub distinct: Option<u128>,
    /// Those that a half turn leaves unchanged.
    pub half_turn: Option<u128>,
    /// Those that a quarter turn leaves unchanged.
    pub quarter_turn: Option<u128>,
}

impl Published {
    /// What is published for this size.
    pub fn of(size: Size) -> Self {
        let start = format!("{size}\t");
        let row = include_str!("../data/known-counts.tsv")
            .lines()
            .find_map(|row| row.strip_prefix(&start));
        let field = |index| row?.split('\t').nth(index)?.parse().ok();
        Self {
            solutions: field(0),
            distinct: field(1),
            half_turn: field(2),
            quarter_turn: field(3),
        }
    }
}
