use std::iter::Sum;
use std::ops::Add;

/// A subtotal, in sixths of a solution. The checkerboard's symmetry gives some cases the weight
/// 8/3 or 1/2, so only a complete total is sure to be whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sixths(pub u128);

impl Sixths {
    pub(crate) fn of(solutions: u128) -> Self {
        Self(6 * solutions)
    }
}

impl Add for Sixths {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        // Six times 32! is below 2^121, so true subtotals never come near this.
        Self(self.0.saturating_add(other.0))
    }
}

impl Sum for Sixths {
    fn sum<I: Iterator<Item = Self>>(subtotals: I) -> Self {
        subtotals.fold(Self(0), Add::add)
    }
}
