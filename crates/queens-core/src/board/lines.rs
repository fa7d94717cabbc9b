use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

/// A set of rows or of columns, one bit each. It iterates in ascending order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lines(pub u64);

impl Lines {
    pub const NONE: Self = Self(0);

    /// Lines `0..count`.
    pub fn first(count: usize) -> Self {
        Self(1u64.unbounded_shl(count as u32).wrapping_sub(1))
    }

    pub fn only(line: usize) -> Self {
        Self(1 << line)
    }

    /// Every set of `size` of these lines, by ascending bit mask.
    pub fn choose(self, size: usize) -> impl Iterator<Item = Self> {
        let next =
            move |set: &Self| (*set != self).then(|| Self(set.0.wrapping_sub(self.0) & self.0));
        std::iter::successors(Some(Self::NONE), next).filter(move |set| set.len() == size)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, line: usize) -> bool {
        self.0 >> line & 1 == 1
    }

    /// The other lines out of `count`.
    pub fn complement(self, count: usize) -> Self {
        Self::first(count) - self
    }

    /// The mirror image among `count` lines.
    pub fn reversed(self, count: usize) -> Self {
        Self(self.0.reverse_bits().unbounded_shr(64 - count as u32))
    }

    /// Without its `count` lowest lines.
    pub fn skipping(mut self, count: usize) -> Self {
        for _ in 0..count {
            self.0 &= self.0.wrapping_sub(1);
        }
        self
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let lowest = (!self.is_empty()).then_some(self.0.trailing_zeros() as usize);
            self = self.skipping(1);
            lowest
        })
    }
}

impl FromIterator<usize> for Lines {
    fn from_iter<I: IntoIterator<Item = usize>>(lines: I) -> Self {
        lines.into_iter().fold(Self::NONE, |set, line| set | Self::only(line))
    }
}

impl BitOr for Lines {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Lines {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Lines {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
