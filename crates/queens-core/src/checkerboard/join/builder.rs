//! Builds the streams of a prefix.

use super::stream::{LatticeSquare, MAX_GROUP, Streams, square};
use crate::board::Lines;
use crate::checkerboard::rule::lattice::{Lattice, Partial};

/// The most probes of a group of the sparse join.
pub(super) const MAX_RUN: usize = 4;

/// One of the two joins. Both give the same table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Join {
    /// Counts the bits of each lane. For colours where many pairs fit.
    Dense,
    /// Finds the bits one by one. For colours so crowded that few pairs fit.
    Sparse,
}

/// A row set to probe with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProbingSet {
    /// Which table its counts go to.
    pub number: usize,
    pub rows: Lines,
    /// It is needed only for the first so many cells.
    pub cells: usize,
}

/// What is left of a row set below a prefix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suffix {
    pub set: ProbingSet,
    /// The rows of its upper and its lower pairs. A lone queen is both pairs of her placement.
    pub halves: [Lines; 2],
}

/// Two rows have at most 16 * 15 pairs, so a `u8` numbers them.
const MAX_PAIRS: usize = 256;

/// The ways to put a queen in each of one or two rows.
struct Half {
    rows: Option<Lines>,
    len: usize,
    squares: [[LatticeSquare; 2]; MAX_PAIRS],
    /// Their columns and those of the prefix.
    columns: [u16; MAX_PAIRS],
    /// The bits of their diagonals, and their columns plus 64.
    lines: [[u8; 6]; MAX_PAIRS],
    /// Whether a stream has listed them.
    is_listed: bool,
}

/// The probes of one cell: the 24 orders of four columns at most, and room to copy a whole group.
type Bucket = [[u8; 2]; 32];

/// Builds streams, and keeps its scratch memory from one to the next.
pub(super) struct StreamBuilder<'a> {
    lattice: &'a Lattice,
    join: Join,
    cell_of: &'a [u16],
    halves: [Half; 2],
    /// For each 64 lower pairs, and each diagonal and each column: a bit for every pair that is on it.
    users: Vec<[u64; 128]>,
    /// By cell, and how many probes each holds. A last one takes those of no cell.
    buckets: Vec<Bucket>,
    filled: Vec<u8>,
    /// The groups of each length, and the bytes that they take.
    groups: [Vec<u8>; MAX_GROUP],
    sizes: [usize; MAX_GROUP],
}

impl<'a> StreamBuilder<'a> {
    /// `cell_of` has each column set's cell, or else the number of `cells`.
    pub fn new(lattice: &'a Lattice, join: Join, cell_of: &'a [u16], cells: usize) -> Self {
        let buckets = if join == Join::Dense { cells + 1 } else { 0 };
        let pairs = lattice.width.pow(2);
        // A cell or an upper pair has at most one group that is not of the greatest length.
        let room = |len: usize| match (join, len) {
            (Join::Dense, MAX_GROUP) => (2 + 2 * len) * (24 / len * cells + 1),
            (Join::Dense, _) => (2 + 2 * len) * cells + 2 * MAX_GROUP,
            (Join::Sparse, MAX_RUN) => (1 + len) * (pairs * pairs / len + 1),
            (Join::Sparse, _) => (1 + len) * pairs + MAX_RUN,
        };
        Self {
            lattice,
            join,
            cell_of,
            halves: Default::default(),
            users: Vec::new(),
            buckets: vec![[[0; 2]; _]; buckets],
            filled: vec![0; buckets.next_multiple_of(64)],
            groups: std::array::from_fn(|shorter| vec![0; room(shorter + 1)]),
            sizes: [0; _],
        }
    }

    /// Adds a stream for each of `suffixes` that has a way to add a queen to `prefix` in each of its rows.
    pub fn build(&mut self, prefix: Partial, suffixes: &[Suffix], streams: &mut Streams) {
        self.halves.iter_mut().for_each(|half| half.rows = None);
        for &Suffix { set, halves: [upper, lower] } in suffixes {
            if self.halves[1].rows != Some(lower) {
                self.halves[1].list(self.lattice, Partial { is_undecided: false, ..prefix }, lower);
                self.list_users();
            }
            if self.halves[0].rows != Some(upper) {
                self.halves[0].list(self.lattice, prefix, upper);
            }
            self.sizes = [0; _];
            match self.join {
                Join::Dense => self.group_by_cell(set),
                Join::Sparse => self.group_by_upper(set),
            }
            if self.sizes != [0; _] {
                let new_pairs = self.halves.each_mut().map(|half| {
                    if std::mem::replace(&mut half.is_listed, true) {
                        &[]
                    } else {
                        &half.squares[..half.len]
                    }
                });
                let groups = std::array::from_fn(|len| &self.groups[len][..self.sizes[len]]);
                streams.push(set.number, new_pairs, groups);
            }
        }
    }

    fn list_users(&mut self) {
        self.users.clear();
        for lowers in self.halves[1].lines[..self.halves[1].len].chunks(64) {
            let mut users = [0; _];
            for (bit, lines) in lowers.iter().enumerate() {
                lines.iter().for_each(|&line| users[usize::from(line) % 128] |= 1 << bit);
            }
            self.users.push(users);
        }
    }

    /// Deals the probes to the buckets of their cells, and empties those into groups.
    fn group_by_cell(&mut self, set: ProbingSet) {
        let Self { halves, users, cell_of, buckets, filled, groups, sizes, .. } = self;
        let lens = &mut filled[..buckets.len()];
        for upper in 0..halves[0].len {
            for_each_lower(halves, users, upper, |lower, columns| {
                let cell = usize::from(cell_of[columns]);
                buckets[cell][usize::from(lens[cell]) % 32] = [upper as u8, lower];
                lens[cell] = lens[cell].wrapping_add(1);
            });
        }
        lens[set.cells..].fill(0);
        for (first, lens) in (0..).step_by(64).zip(filled.as_chunks_mut::<64>().0) {
            let mut used = nonzero(lens);
            while used != 0 {
                let at = used.trailing_zeros() as usize;
                used &= used - 1;
                let cell = (first + at) as u16;
                let mut left = usize::from(std::mem::take(&mut lens[at % 64]));
                let mut probes = &buckets[first + at][..];
                loop {
                    // It writes a whole group's room, so as not to branch on the length.
                    let len = left.min(MAX_GROUP);
                    let room = &mut groups[len - 1][sizes[len - 1]..][..2 + 2 * MAX_GROUP];
                    room[..2].copy_from_slice(&cell.to_le_bytes());
                    room[2..].copy_from_slice(probes[..MAX_GROUP].as_flattened());
                    sizes[len - 1] += 2 + 2 * len;
                    left -= len;
                    probes = &probes[len..];
                    if left == 0 {
                        break;
                    }
                }
            }
        }
    }

    fn group_by_upper(&mut self, set: ProbingSet) {
        let Self { halves, users, cell_of, groups, sizes, .. } = self;
        let mut lowers = [0; 256 + MAX_RUN];
        for upper in 0..halves[0].len {
            let mut len = 0;
            for_each_lower(halves, users, upper, |lower, columns| {
                lowers[len % 256] = lower;
                len += usize::from(usize::from(cell_of[columns]) < set.cells);
            });
            for first in (0..len).step_by(MAX_RUN) {
                let len = MAX_RUN.min(len - first);
                let room = &mut groups[len - 1][sizes[len - 1]..][..1 + MAX_RUN];
                room[0] = upper as u8;
                room[1..].copy_from_slice(&lowers[first..][..MAX_RUN]);
                sizes[len - 1] += 1 + len;
            }
        }
    }
}

/// A bit for each byte that is not zero. They are all below 128.
fn nonzero(bytes: &[u8; 64]) -> u64 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // The product gathers the top bits of eight bytes in its top byte.
    let eight = |&bytes| {
        ((u64::from_le_bytes(bytes) + 127 * ONES) & (128 * ONES))
            .wrapping_mul(0x0002_0408_1020_4081)
            >> 56
    };
    bytes.as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 8 | eight(bytes))
}

/// Calls `found` with each lower pair that goes with an upper one, and with the columns of them all.
#[inline(always)]
fn for_each_lower(
    [uppers, lowers]: &[Half; 2],
    users: &[[u64; 128]],
    upper: usize,
    mut found: impl FnMut(u8, usize),
) {
    let is_lone = uppers.rows == lowers.rows;
    let above = uppers.columns[upper];
    for ((first, columns), users) in
        (0..).step_by(64).zip(lowers.columns[..lowers.len].chunks(64)).zip(users)
    {
        let lines = uppers.lines[upper].iter();
        let clashing = lines.fold(0, |all, &line| all | users[usize::from(line) % 128]);
        let mut fitting =
            if is_lone { 1 << upper } else { !clashing & (u64::MAX >> (64 - columns.len())) };
        while fitting != 0 {
            let bit = fitting.trailing_zeros() as usize;
            found((first + bit) as u8, usize::from(above | columns[bit]));
            fitting &= fitting - 1;
        }
    }
}

impl Half {
    fn list(&mut self, lattice: &Lattice, prefix: Partial, rows: Lines) {
        self.rows = Some(rows);
        self.is_listed = false;
        self.len = 0;
        let Some(first) = rows.iter().next() else { return };
        let second = rows.iter().last().unwrap_or(first);
        let [[a, b], [c, d]] = [first, second].map(|row| lattice.diagonals(row, 0).ends());
        let mut add = |one: usize, two: usize, placed: Partial| {
            let at = self.len % MAX_PAIRS;
            self.squares[at] = [square(first, one), square(second, two)];
            self.columns[at] = placed.columns.0 as u16;
            let [one, two] = [one as u8, two as u8];
            self.lines[at] = [a + one, b + one, c + two, d + two, 64 + one, 64 + two];
            self.len += 1;
        };
        for (one, placed) in lattice.extensions(prefix, first) {
            if first == second {
                add(one, one, placed);
            } else {
                lattice.extensions(placed, second).for_each(|(two, placed)| add(one, two, placed));
            }
        }
    }
}

impl Default for Half {
    fn default() -> Self {
        Self {
            rows: None,
            len: 0,
            squares: [[0; 2]; _],
            columns: [0; _],
            lines: [[0; 6]; _],
            is_listed: false,
        }
    }
}

/// Orders the row sets below some prefix rows, and halves what is left of each, so that most have one
/// half of the set before them. The masks of that half are then built only once.
pub(super) fn suffixes(mut sets: Vec<ProbingSet>, prefix: Lines) -> Vec<Suffix> {
    let mut suffixes = Vec::<Suffix>::new();
    while !sets.is_empty() {
        let last = suffixes.last().map(|last| last.halves).filter(|[upper, lower]| upper != lower);
        let sharing = |(place, set): (usize, &ProbingSet)| {
            let rows = set.rows - prefix;
            let [upper, lower] = last?;
            let keeps_upper = (upper - rows).is_empty().then_some([upper, rows - upper]);
            Some((
                place,
                (lower - rows).is_empty().then_some([rows - lower, lower]).or(keeps_upper)?,
            ))
        };
        let (place, halves) = sets.iter().enumerate().find_map(sharing).unwrap_or_else(|| {
            let rows = sets[0].rows - prefix;
            let upper = rows.skipping(rows.len() / 2);
            (0, [upper, if rows.len() == 1 { upper } else { rows - upper }])
        });
        suffixes.push(Suffix { set: sets.remove(place), halves });
    }
    suffixes
}
