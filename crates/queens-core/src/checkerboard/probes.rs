//! The probing side of a join: placements as a tree of shared prefixes.
//!
//! ```text
//! row 9   . . Q . . .  ┐ prefix: a path in the tree, shared by all row sets with these top rows
//! row 7   . . . . . Q  ┘
//! row 4   Q . . . . .  ┐ upper pair ┐
//! row 3   . . . Q . .  ┘            │ a probe: two pair numbers and a cell, four bytes in all
//! row 1   . Q . . . .  ┐ lower pair │
//! row 0   . . . . Q .  ┘            ┘
//! ```

use super::lattice::{Diagonals, Lattice, MAX_LINES};
use crate::board::Lines;
use crate::work::{Stopped, Watch};

/// A square of a lattice: `row * 16 + column`.
pub(super) type Spot = u8;

/// The placements of several row sets, ready to probe with.
pub(super) struct Probes {
    /// How many queens a placement has, and how many of them are in its prefix.
    pub queens: usize,
    pub depth: usize,
    pub trees: Vec<Tree>,
}

/// The placements of the row sets that have the same prefix rows.
pub(super) struct Tree {
    /// The squares below the prefix, with the bits of their two diagonals.
    pub spots: Vec<(Spot, [u8; 2])>,
    pub root: Node,
}

pub(super) enum Node {
    /// Each way to add a queen to the prefix, by her diagonals.
    Fork(Vec<(Diagonals, Node)>),
    /// A whole prefix, and how each row set goes on from it.
    Leaf(Vec<Stream>),
}

/// The placements of one row set that begin with one prefix.
pub(super) struct Stream {
    /// Which of the row sets.
    pub member: usize,
    /// The upper and the lower pairs. A lone queen is a pair that names her square twice.
    pub pairs: [Box<[[Spot; 2]]>; 2],
    /// In runs that each lie in one cell: first the runs of 1, and last those of [`MAX_RUN`].
    pub probes: Box<[Probe]>,
    /// Where the runs of each length end.
    ends: [u16; MAX_RUN],
}

/// The longest run of probes whose counts reach the table in one addition.
pub(super) const MAX_RUN: usize = 4;

impl Stream {
    pub fn runs<const LEN: usize>(&self) -> &[[Probe; LEN]] {
        let start = if LEN == 1 { 0 } else { self.ends[LEN - 2] };
        self.probes[start.into()..self.ends[LEN - 1].into()].as_chunks().0
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
pub(super) struct Probe {
    pub upper: u8,
    pub lower: u8,
    pub cell: u16,
}

/// A row set, and the first of the cells that it is needed for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// Which table its counts go to.
    pub number: usize,
    pub rows: Lines,
    pub first_cell: usize,
}

impl Probes {
    /// The most queens below the prefix: two pairs.
    pub const MAX_SUFFIX: usize = 4;

    /// The placements of `members`, all of `queens` queens, whose columns are one of `cells`.
    pub fn new(
        lattice: &Lattice,
        mut members: Vec<Member>,
        cells: &[Lines],
        depth: usize,
        watch: Watch,
    ) -> Result<Self, Stopped> {
        let queens = members.first().map_or(0, |member| member.rows.len());
        let suffix = queens.saturating_sub(depth);
        assert!(suffix <= Self::MAX_SUFFIX && (suffix > 0 || queens == 0));
        let mut cell_of = vec![NO_CELL; 1 << lattice.width];
        for (cell, columns) in cells.iter().enumerate() {
            cell_of[columns.0 as usize] = i16::try_from(cell).expect("at most 16 choose 8 cells");
        }

        let mut builder = Builder {
            lattice,
            cell_of,
            found: Vec::new(),
            waiting: vec![Default::default(); cells.len()],
            runs: Default::default(),
            watch,
        };
        let mut trees = Vec::new();
        while let Some(prefix) = best_prefix(lattice, &members, depth) {
            let group = members.extract_if(.., |member| (prefix - member.rows).is_empty());
            let suffixes: Vec<_> =
                group.map(|all| Member { rows: all.rows - prefix, ..all }).collect();
            trees.push(builder.tree(prefix, &suffixes)?);
        }
        Ok(Self { queens, depth, trees })
    }
}

/// The prefix rows that serve their members at the least cost each. A central row leaves fewer
/// survivors than an outer one, and the more members share the rows, the less each pays to repack.
fn best_prefix(lattice: &Lattice, members: &[Member], depth: usize) -> Option<Lines> {
    let cost = |&rows: &Lines| {
        let sharing = members.iter().filter(|member| (rows - member.rows).is_empty()).count();
        let survival: f64 =
            rows.iter().map(|row| 1.0 + 0.3 * lattice.off_centre(row).powi(2)).product();
        survival * (1.0 + 4.0 / sharing as f64)
    };
    let mut candidates: Vec<_> =
        members.iter().flat_map(|member| member.rows.choose(depth)).collect();
    candidates.sort_unstable();
    candidates.dedup();
    candidates
        .into_iter()
        .map(|rows| (cost(&rows), rows))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1)
}

const NO_CELL: i16 = -1;

/// Some queens that do not attack each other.
#[derive(Clone, Copy, Default)]
struct Partial {
    diagonals: Diagonals,
    columns: Lines,
}

struct Builder<'a, 'w> {
    lattice: &'a Lattice,
    /// By column set.
    cell_of: Vec<i16>,
    found: Vec<Probe>,
    /// By cell, the run that is being gathered and its length.
    waiting: Vec<([Probe; MAX_RUN], usize)>,
    /// By length.
    runs: [Vec<Probe>; MAX_RUN],
    watch: Watch<'w>,
}

impl Builder<'_, '_> {
    fn tree(&mut self, prefix: Lines, suffixes: &[Member]) -> Result<Tree, Stopped> {
        let lattice = self.lattice;
        let rows = suffixes.iter().fold(Lines::NONE, |all, member| all | member.rows);
        let spots = (rows.iter())
            .flat_map(|row| lattice.open[row].iter().map(move |column| (row, column)))
            .map(|(row, column)| (spot(row, column), lattice.diagonals(row, column).ends()))
            .collect();
        // The best filters go first.
        let mut order: Vec<_> = prefix.iter().collect();
        order.sort_by(|&a, &b| lattice.off_centre(a).total_cmp(&lattice.off_centre(b)));
        Ok(Tree { spots, root: self.node(&order, Partial::default(), suffixes)? })
    }

    fn node(
        &mut self,
        rows: &[usize],
        prefix: Partial,
        suffixes: &[Member],
    ) -> Result<Node, Stopped> {
        let Some((&row, rows)) = rows.split_first() else {
            let stream = |&member| self.stream(prefix, member);
            return Ok(Node::Leaf(suffixes.iter().filter_map(stream).collect()));
        };
        (self.watch)(0.0)?;
        let mut branches = Vec::new();
        for (column, longer) in extensions(self.lattice, prefix, row) {
            match self.node(rows, longer, suffixes)? {
                Node::Fork(none) if none.is_empty() => {}
                Node::Leaf(none) if none.is_empty() => {}
                node => branches.push((self.lattice.diagonals(row, column), node)),
            }
        }
        Ok(Node::Fork(branches))
    }

    fn stream(&mut self, prefix: Partial, suffix: Member) -> Option<Stream> {
        let upper_rows = suffix.rows.skipping(suffix.rows.len() / 2);
        let (upper_pairs, uppers) = self.pairs(prefix, upper_rows);
        let (mut lower_pairs, lowers) = self.pairs(prefix, suffix.rows - upper_rows);

        self.found.resize(self.found.len().max(uppers.len() * lowers.len()), Probe::default());
        let mut kept = 0;
        for (upper, above) in uppers.iter().enumerate() {
            let diagonals = Diagonals(above.diagonals.0 ^ prefix.diagonals.0);
            let columns = above.columns - prefix.columns;
            for (lower, below) in lowers.iter().enumerate() {
                // Two queens in one column make a set too small to have a cell.
                let cell = self.cell_of[(columns | below.columns).0 as usize];
                let wanted = cell >= suffix.first_cell as i16;
                self.found[kept] =
                    Probe { upper: upper as u8, lower: lower as u8, cell: cell as u16 };
                kept += usize::from(wanted & diagonals.avoid(below.diagonals));
            }
        }
        if suffix.rows.len() == 1 {
            // A lone queen is both halves of her placement.
            lower_pairs.clone_from(&upper_pairs);
            self.found[..kept].iter_mut().for_each(|probe| probe.lower = probe.upper);
        }
        let (probes, ends) = self.in_runs(kept);
        (kept > 0).then(|| Stream {
            member: suffix.number,
            pairs: [upper_pairs.into(), lower_pairs.into()],
            probes,
            ends,
        })
    }

    /// The first `count` probes found, as runs sorted by length.
    fn in_runs(&mut self, count: usize) -> (Box<[Probe]>, [u16; MAX_RUN]) {
        self.runs.iter_mut().for_each(Vec::clear);
        for &probe in &self.found[..count] {
            let (run, len) = &mut self.waiting[usize::from(probe.cell)];
            run[*len] = probe;
            *len = (*len + 1) % MAX_RUN;
            if *len == 0 {
                self.runs[MAX_RUN - 1].extend_from_slice(run);
            }
        }
        for probe in &self.found[..count] {
            let (run, len) = &mut self.waiting[usize::from(probe.cell)];
            if *len > 0 {
                self.runs[*len - 1].extend_from_slice(&run[..*len]);
                *len = 0;
            }
        }
        let mut end = 0;
        let ends = self.runs.each_ref().map(|runs| {
            end += runs.len();
            u16::try_from(end).expect("at most 240 * 240 probes")
        });
        (self.runs.concat().into(), ends)
    }

    /// The ways to add a queen in each of up to two rows: at most 16 * 15, so a `u8` numbers them.
    fn pairs(&self, prefix: Partial, rows: Lines) -> (Vec<[Spot; 2]>, Vec<Partial>) {
        let mut rows = rows.iter();
        let Some(first) = rows.next() else { return (Vec::new(), vec![prefix]) };
        let second = rows.next();
        let (mut pairs, mut placements) = (Vec::with_capacity(128), Vec::with_capacity(128));
        for (a, one) in extensions(self.lattice, prefix, first) {
            let Some(second) = second else {
                pairs.push([spot(first, a); 2]);
                placements.push(one);
                continue;
            };
            for (b, two) in extensions(self.lattice, one, second) {
                pairs.push([spot(first, a), spot(second, b)]);
                placements.push(two);
            }
        }
        (pairs, placements)
    }
}

fn extensions(
    lattice: &Lattice,
    of: Partial,
    row: usize,
) -> impl Iterator<Item = (usize, Partial)> {
    (lattice.safe_columns(row, of.diagonals) - of.columns).iter().map(move |column| {
        let diagonals = of.diagonals | lattice.diagonals(row, column);
        (column, Partial { diagonals, columns: of.columns | Lines::only(column) })
    })
}

fn spot(row: usize, column: usize) -> Spot {
    (row * MAX_LINES + column) as Spot
}
