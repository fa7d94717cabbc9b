//! Which cases of a plain board are counted, and for how many solutions each one stands.
//!
//! A case gives the major colour its rows (R1, R2) and its columns (Ce, Co). Two kinds of symmetry
//! save work:
//!
//! - The board's eight. R1 faces forward, which settles the mirror in the rows. Ce settles the mirror
//!   in the columns. R1 has the least shape among the sets that could take its place, which settles
//!   the rest.
//! - Sliding. Queens that move down together still do not attack each other, so the major colour is
//!   counted once, as high up as it goes, for every place that it can slide to. Only the minor
//!   colour, which takes the rows left over, is counted for each place.

use super::half::{Half, Parity, Shape};
use crate::board::Size;

#[cfg(test)]
thread_local! {
    /// Plants a wrong weight, for the test that an approximation catches it.
    pub(crate) static FORGETS_TIES: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    /// A puzzle. Every case is counted once, where it lies.
    None,
    /// Odd N. Mirrors keep parities. R1 is the even rows, and only Ce could take its place.
    Odd,
    /// Even N. A mirror swaps parities, so R1 may be said to meet Ce. R2, Ce and Co could all take
    /// its place.
    Even,
    /// Even N, with N/2 queens on each colour. As `Even`, and the major colour is the one with the
    /// least shape. If both have it, each counts half.
    Balanced,
}

/// What some sets of a case bring to its weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WeightFactors {
    /// Sets that could take the place of R1 and have its shape.
    ties: u8,
    /// Whether the minor colour has that shape too, in a balanced layer.
    shared: bool,
    /// The mirror images that are left out, the case itself included.
    mirrors: u8,
}

impl WeightFactors {
    pub fn and(self, other: Self) -> Self {
        Self {
            ties: self.ties + other.ties,
            shared: self.shared || other.shared,
            mirrors: self.mirrors * other.mirrors,
        }
    }
}

/// A set that could take the place of R1: the shapes by which it competes, where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rival {
    major: Option<Shape>,
    minor: Option<Shape>,
    mirrors: u8,
}

impl Rival {
    /// Whether the case is counted when R1 has this shape. It then is with every lesser shape too.
    pub fn admits(self, first: Shape) -> bool {
        self.least().is_none_or(|least| least >= first)
    }

    pub fn least(self) -> Option<Shape> {
        self.major.into_iter().chain(self.minor).min()
    }

    pub fn factors(self, first: Shape) -> Option<WeightFactors> {
        self.admits(first).then_some(WeightFactors {
            ties: (self.major == Some(first)).into(),
            shared: self.minor == Some(first),
            mirrors: self.mirrors,
        })
    }
}

impl Symmetry {
    /// The symmetry of the layer of a plain board whose major colour has this many queens, if there
    /// is such a layer.
    pub fn of(n: usize, queens: usize) -> Option<Self> {
        match n % 2 {
            _ if 2 * queens < n => None,
            1 => Some(Self::Odd),
            _ if queens % 2 == 1 => None,
            _ => Some(if 2 * queens == n { Self::Balanced } else { Self::Even }),
        }
    }

    /// The rows on which R1 can start when the major colour cannot slide up. Unless that is row 0,
    /// R2 is in the way.
    pub fn offsets(self, size: Size) -> impl Iterator<Item = usize> {
        (0..size.get().max(1)).filter(move |&offset| match self {
            _ if offset == 0 => true,
            Self::None => false,
            Self::Odd => offset % 2 == 0,
            Self::Even | Self::Balanced => offset % 2 == 1,
        })
    }

    /// The sets R1 that start on row `offset`, in rank order, which is the order of their shapes.
    pub fn first_rows(self, size: Size, offset: usize, count: usize) -> Vec<Half> {
        let sets = Parity::of(offset).sets(size, count);
        let wanted = |rows: &Half| {
            let [forward, backward] = rows.facings();
            rows.set.iter().next() == Some(offset / 2) && forward <= backward
        };
        if self == Self::None {
            return sets.collect();
        }
        let mut sets: Vec<_> = sets.filter(wanted).collect();
        sets.sort_by_cached_key(|rows| rows.shape());
        sets
    }

    /// The sets R2 that go with them, in rank order.
    pub fn second_rows(self, size: Size, offset: usize, count: usize) -> Vec<Half> {
        let sets = (!Parity::of(offset)).sets(size, count);
        sets.filter(|rows| offset == 0 || rows.set.contains(0)).collect()
    }

    /// The distances by which rows with this much room slide. On an odd board an odd distance
    /// leaves the minor colour more rows than columns.
    pub fn slides(self, room: usize) -> impl Iterator<Item = usize> + Clone {
        let room = if self == Self::None { 0 } else { room };
        (0..=room).step_by(if self == Self::Odd { 2 } else { 1 })
    }

    /// A column set as a rival, or nothing if its mirror image is counted instead.
    pub fn columns(self, size: Size, columns: Half) -> Option<Rival> {
        let (even, shape) = (columns.parity == Parity::Even, Some(columns.shape()));
        let mirrored = columns.set.reversed(columns.parity.lines(size));
        let (major, mirrors) = match self {
            Self::Odd if even && mirrored < columns.set => return None,
            Self::Odd if even => (shape, if mirrored == columns.set { 1 } else { 2 }),
            Self::None | Self::Odd => (None, 1),
            Self::Even | Self::Balanced => (shape, if even { 2 } else { 1 }),
        };
        let minor = (self == Self::Balanced).then(|| columns.complement(size).shape());
        Some(Rival { major, minor, mirrors })
    }

    /// R2 as a rival, wherever it slides.
    pub fn second_rival(self, shape: Shape) -> Rival {
        let major = matches!(self, Self::Even | Self::Balanced).then_some(shape);
        Rival { major, minor: None, mirrors: 1 }
    }

    /// The rows that R1 or R2 leaves to the minor colour after a slide, as a rival.
    pub fn slid_rival(self, size: Size, rows: Half, distance: usize) -> Rival {
        let minor = (self == Self::Balanced).then(|| rows.slid(distance).complement(size).shape());
        Rival { major: None, minor, mirrors: 1 }
    }

    /// The factors of R1 itself.
    pub fn first_factors(self, shape: Shape) -> WeightFactors {
        WeightFactors { ties: 1, shared: false, mirrors: if shape.palindrome { 1 } else { 2 } }
    }

    /// Six times the solutions that one solution of a case stands for, given the factors of all
    /// its sets. With no ties and no palindromes, that is 8 solutions.
    pub fn weight(self, WeightFactors { ties, shared, mirrors }: WeightFactors) -> u32 {
        #[cfg(test)]
        let ties = if FORGETS_TIES.get() { 1 } else { ties };
        match self {
            Self::None => 6,
            _ => 12 * u32::from(mirrors) / (u32::from(ties) << u32::from(shared)),
        }
    }
}
