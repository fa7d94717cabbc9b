//! Sets of even or of odd lines, and their shapes.

use std::ops::{Index, Not};

use crate::board::{Lines, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parity {
    Even,
    Odd,
}

impl Parity {
    pub const BOTH: [Self; 2] = [Self::Even, Self::Odd];

    pub fn of(line: usize) -> Self {
        Self::BOTH[line % 2]
    }

    /// How many such lines the board has.
    pub fn lines(self, size: Size) -> usize {
        (size.get() + 1 - self as usize) / 2
    }

    /// The number on the board of the `index`th such line.
    pub fn line(self, index: usize) -> usize {
        2 * index + self as usize
    }

    /// Every set of `count` such lines, by ascending bit mask.
    pub fn sets(self, size: Size, count: usize) -> impl Iterator<Item = Half> {
        // The next mask with as many bits: the lowest run's top bit moves up, and the rest drop to the bottom.
        let next = |&set: &u64| {
            let raised = set + (set & set.wrapping_neg());
            (set > 0).then(|| raised | (set ^ raised) >> (set.trailing_zeros() + 2))
        };
        let end = 1 << self.lines(size);
        std::iter::successors(Some(Lines::first(count).0), next)
            .take_while(move |&set| set < end)
            .map(move |set| Half { parity: self, set: Lines(set) })
    }
}

impl Not for Parity {
    type Output = Self;
    fn not(self) -> Self {
        Self::of(self as usize + 1)
    }
}

impl<T> Index<Parity> for [T; 2] {
    type Output = T;
    fn index(&self, parity: Parity) -> &T {
        &self[parity as usize]
    }
}

/// A set of rows or of columns, all of one parity. Bit `i` stands for line `2i + parity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Half {
    pub parity: Parity,
    pub set: Lines,
}

/// What is the same in a set wherever it lies and whichever way it faces.
///
/// The least shape of a case has the most cases counted with it. Narrow shapes come first, because
/// they have room to slide. Palindromes come last, because a mirror saves nothing on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape {
    pub palindrome: bool,
    /// The lesser of its two [facings](Half::facings).
    mask: Lines,
}

impl Half {
    /// The other lines of its parity.
    pub fn complement(self, size: Size) -> Self {
        Self { set: self.set.complement(self.parity.lines(size)), ..self }
    }

    /// The lines of the board that lie beyond its last one.
    pub fn room(self, size: Size) -> usize {
        size.get()
            - self.set.0.checked_ilog2().map_or(0, |last| self.parity.line(last as usize) + 1)
    }

    /// Moved `distance` lines of the board on. It must have the [room](Self::room).
    pub fn slid(self, distance: usize) -> Self {
        let first = self.parity as usize + distance;
        Self { parity: Parity::of(first), set: Lines(self.set.0 << (first / 2)) }
    }

    /// About how many placements these rows have, over the mean for so many. The further apart two
    /// rows are, the fewer of their squares share a diagonal.
    pub fn abundance(self, size: Size) -> f64 {
        let width = self.parity.lines(size).max(3) as f64;
        let peaceful = |apart: f64| width * (width - 1.0) - 2.0 * (width - apart);
        let mean = peaceful((width + 1.0) / 3.0);
        let distances = self.set.iter().flat_map(|row| {
            self.set.iter().take_while(move |&above| above < row).map(move |above| row - above)
        });
        distances.map(|apart| peaceful(apart as f64) / mean).product()
    }

    /// From bit 0 on, as it faces and reversed.
    pub fn facings(self) -> [Lines; 2] {
        let bits = self.set.0 as u16;
        [bits, bits.reverse_bits()]
            .map(|bits| Lines(bits.unbounded_shr(bits.trailing_zeros()).into()))
    }

    pub fn shape(self) -> Shape {
        let [forward, backward] = self.facings();
        Shape { palindrome: forward == backward, mask: forward.min(backward) }
    }
}
