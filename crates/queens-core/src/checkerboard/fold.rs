//! Folding: half of the probes are the mirror images of the others, and need not run.
//!
//! If a sliced set X and its image X' have lanes side by side, the probes of one half give
//!
//! ```text
//! count(X, Y) = half(X, Y) + half(X', Y')
//! ```
//!
//! The mirror must keep the parity of the columns. On an even board it therefore stands half a column
//! off the middle, and takes the last column to one left of the board:
//!
//! ```text
//! column    -1  0  1  2  3  4  5  6  7
//! a case     .  X  Y  X  .  .  .  .  Y
//! its image  Y  .  .  .  .  X  Y  X  .
//! ```
//!
//! The probing lattice gets that column too. Only the sets that use it are new, so about three quarters
//! of the probes are left. On an odd board the rule has used the mirror already, to leave out X'. There
//! a fold trades half of the probes for twice the lanes.

use super::rule::lattice::Lattice;
use super::rule::layer::{Columns, Rows};
use crate::board::{Lines, Size};

/// Whether the tables of a batch are folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Flat,
    Folded,
}

/// Which rows of a colour's tables hold which probing sets.
pub(crate) struct TableRows {
    /// By row, its columns in the probing lattice. The rows of the earlier sets come first.
    pub cells: Vec<Lines>,
    /// By probing set, its row and that of its image. Only a folded table needs the second.
    pub of_sets: Vec<[u16; 2]>,
}

impl Fold {
    /// The lanes of some sliced sets. Those that the `last` R1 admits come first in any case.
    pub fn lanes(self, size: Size, sets: &[Columns], last: Rows) -> Vec<Columns> {
        let has_lane =
            |set: &Columns| self == Self::Flat || set.lines.set <= set.reversed(size).lines.set;
        let mut sets: Vec<_> = sets.iter().copied().filter(has_lane).collect();
        let admitted = sets.partition_point(|set| set.factors(last).is_some());
        // Sets that weigh the same stay together.
        let weighs_alike = |a: &Columns, b: &Columns| a.factors(last) == b.factors(last);
        for alike in sets[..admitted].chunk_by_mut(weighs_alike) {
            alike.sort_by_key(|&set| self.is_single(size, set));
        }
        sets.into_iter()
            .flat_map(|set| [set, set.reversed(size)].into_iter().take(self.images()))
            .collect()
    }

    /// The lanes that a sliced set takes.
    pub fn images(self) -> usize {
        1 + usize::from(self == Self::Folded)
    }

    /// About the rows of a table for each probing set, if that has this share of its columns.
    pub fn rows_a_set(self, size: Size, share: f64) -> f64 {
        if self.widens(size) { 1.0 + share } else { 1.0 }
    }

    /// Whether the second of a lane's two is no case of its own.
    pub fn is_single(self, size: Size, lane: Columns) -> bool {
        self == Self::Folded && (size.get() % 2 == 1 || lane.reversed(size).lines == lane.lines)
    }

    fn widens(self, size: Size) -> bool {
        self == Self::Folded && size.get().is_multiple_of(2)
    }

    /// The lattice that the joins take for one of the board.
    pub fn lattice(self, plain: &Lattice) -> Lattice {
        if self.widens(plain.size) { plain.widened() } else { plain.clone() }
    }

    /// The rows for a colour's probing sets, which in a fold are of odd columns.
    pub fn rows(self, size: Size, sets: impl Iterator<Item = Lines>) -> TableRows {
        if self == Self::Flat {
            let cells: Vec<_> = sets.collect();
            return TableRows {
                of_sets: (0..cells.len() as u16).map(|at| [at; 2]).collect(),
                cells,
            };
        }
        let (width, shift, mut cells) = (size.get() / 2, u32::from(self.widens(size)), Vec::new());
        let mut known = vec![None; 1 << width << shift];
        let mut row = |cell: Lines| {
            *known[cell.0 as usize].get_or_insert_with(|| {
                cells.push(cell);
                cells.len() as u16 - 1
            })
        };
        let of_sets = sets.map(|set| [Lines(set.0 << shift), set.reversed(width)].map(&mut row));
        TableRows { of_sets: of_sets.collect(), cells }
    }
}

impl TableRows {
    /// How many rows the first so many probing sets use.
    pub fn used_by(&self, sets: usize) -> usize {
        self.of_sets[..sets].as_flattened().iter().max().map_or(0, |&last| usize::from(last) + 1)
    }
}
