//! A layer: the solutions with the same number of queens on the major colour, and the same first row
//! of R1. Its cases are numbered by the ranks of R1 and R2.

use std::cmp::Reverse;
use std::ops::{Index, Not};
use std::sync::Arc;

use super::half::{Half, Parity, Shape};
use super::lattice::Lattice;
use super::moments::Moments;
use super::symmetry::{Rival, Symmetry, WeightFactors};
use crate::board::spread::fit_on_one_colour;
use crate::board::{Lines, Puzzle, Size};
use crate::work::Area;

/// Which of the major colour's two sets of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowSet {
    R1,
    R2,
}

impl Not for RowSet {
    type Output = Self;
    fn not(self) -> Self {
        [Self::R2, Self::R1][self]
    }
}

impl<T> Index<RowSet> for [T; 2] {
    type Output = T;
    fn index(&self, set: RowSet) -> &T {
        &self[set as usize]
    }
}

impl<T> Index<Colour> for [T; 2] {
    type Output = T;
    fn index(&self, colour: Colour) -> &T {
        &self[usize::from(colour != Colour::Major)]
    }
}

/// The colour that is counted, and for the minor one, how far the major one has slid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    Major,
    Minor { slide: usize },
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::Major, Self::Minor { slide: 0 }];
}

/// Which colour is the major one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Major {
    /// On a plain board, either: the [`Symmetry`] decides.
    Fuller,
    /// That of the first square. Its queens are odd in number just if N is.
    Dark,
    /// The other, whose queens are even in number.
    Light,
}

/// A set R1 or R2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows {
    pub rank: usize,
    pub lines: Half,
    /// The share of the ways to put a queen in each row of its parity that use open squares only.
    pub openness: f64,
    /// About its placements on a plain board, over the mean for so many rows.
    pub abundance: f64,
    shape: Shape,
    room: usize,
    moments: Moments,
}

/// A set Ce or Co.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Columns {
    pub lines: Half,
    rival: Rival,
}

impl Columns {
    pub fn factors(self, first: Rows) -> Option<WeightFactors> {
        self.rival.factors(first.shape)
    }

    /// Mirrored within the lines of its parity. Its shape, and so its factors, stay the same.
    pub fn reversed(self, size: Size) -> Self {
        let set = self.lines.set.reversed(self.lines.parity.lines(size));
        Self { lines: Half { set, ..self.lines }, ..self }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub size: Size,
    pub symmetry: Symmetry,
    /// The queens of the major colour.
    pub queens: usize,
    /// The first row of R1; 0 in a puzzle.
    pub offset: usize,
    /// The side of the least square of ranks that holds the layer.
    pub side: usize,
    /// In a count by first row, the columns of that row's queen, if the minor colour has her in
    /// any of them. They have one parity.
    pub first_columns: Lines,
    /// Whether R1 meets the odd columns in the major colour.
    crossed: bool,
    /// By the parity of their rows and of their columns.
    lattices: Arc<[[Lattice; 2]; 2]>,
    /// The sets R1 and R2 that the open squares allow, by rank.
    rows: [Vec<Rows>; 2],
    /// The sets Ce and Co that the open squares allow. Those that a shape of R1 admits come first.
    columns: Arc<[Vec<Columns>; 2]>,
}

impl Layer {
    /// The layers with so many major queens that can hold solutions of the puzzle.
    pub fn all(puzzle: &Puzzle, major: Major, queens: usize) -> Vec<Self> {
        let n = puzzle.size().get();
        let is_dark = queens % 2 == n % 2;
        let (symmetry, crossed) = match major {
            _ if !fit_on_one_colour(queens, n) || !fit_on_one_colour(n - queens, n) => {
                (None, false)
            }
            Major::Fuller => (Symmetry::of(n, queens), !is_dark),
            Major::Dark => (is_dark.then_some(Symmetry::None), false),
            Major::Light => (queens.is_multiple_of(2).then_some(Symmetry::None), true),
        };
        let Some(symmetry) = symmetry else { return Vec::new() };
        let bare = Self::bare(puzzle, symmetry, queens, crossed);
        let is_empty = |layer: &Self| {
            layer.rows.iter().any(Vec::is_empty) || layer.columns.iter().any(Vec::is_empty)
        };
        let layers = symmetry.offsets(puzzle.size()).map(|offset| bare.at(offset));
        layers.take_while(|layer| !is_empty(layer)).collect()
    }

    /// All but the rows. The columns are the same at every offset: only a plain board has several.
    fn bare(puzzle: &Puzzle, symmetry: Symmetry, queens: usize, crossed: bool) -> Self {
        let (size, open) = (puzzle.size(), puzzle.open_squares());
        let lattices = Parity::BOTH
            .map(|rows| Parity::BOTH.map(|columns| Lattice::new(size, &open, rows, columns)))
            .into();
        let (rows, columns, first_columns) = Default::default();
        let layer = Self {
            size,
            symmetry,
            queens,
            offset: 0,
            side: 0,
            first_columns,
            crossed,
            lattices,
            rows,
            columns,
        };
        Self { columns: Parity::BOTH.map(|parity| layer.open_columns(parity)).into(), ..layer }
    }

    fn at(&self, offset: usize) -> Self {
        let Self { size, symmetry, queens, .. } = *self;
        let rankings = [
            symmetry.first_rows(size, offset, queens.div_ceil(2)),
            symmetry.second_rows(size, offset, queens / 2),
        ];
        let side = rankings[RowSet::R1].len().max(rankings[RowSet::R2].len()).next_power_of_two();
        let layer = Self { offset, side, ..self.clone() };
        Self {
            rows: [RowSet::R1, RowSet::R2].map(|which| layer.open_rows(which, &rankings[which])),
            ..layer
        }
    }

    fn open_rows(&self, which: RowSet, ranking: &[Half]) -> Vec<Rows> {
        let share = |colour, rows: Half| {
            let parity =
                Parity::BOTH.into_iter().find(|&parity| self.meeting(colour, parity) == which);
            let lattice = &self.lattices[rows.parity][parity.expect("R1 and R2 meet one each")];
            let share = |row: usize| lattice.open[row].len() as f64 / lattice.width.max(1) as f64;
            rows.set.iter().map(share).product::<f64>()
        };
        let rows = ranking.iter().enumerate().map(|(rank, &lines)| {
            let [major, minor] = Colour::BOTH;
            let openness = share(major, lines) * share(minor, lines.complement(self.size));
            Rows {
                rank,
                lines,
                openness,
                abundance: lines.abundance(self.size),
                shape: lines.shape(),
                room: lines.room(self.size),
                moments: Moments::of(lines),
            }
        });
        rows.filter(|rows| rows.openness > 0.0).collect()
    }

    fn open_columns(&self, parity: Parity) -> Vec<Columns> {
        let open = Colour::BOTH.map(|colour| (colour, self.lattice(colour, parity).open_columns()));
        let mut columns: Vec<_> = (parity.sets(self.size, self.queens_on(Colour::Major, parity)))
            .filter_map(|lines| {
                Some(Columns { lines, rival: self.symmetry.columns(self.size, lines)? })
            })
            .filter(|&columns| {
                open.iter()
                    .all(|&(colour, open)| (self.columns_of(colour, columns).set - open).is_empty())
            })
            .collect();
        columns.sort_by_key(|columns| Reverse((columns.rival.least(), columns.rival)));
        columns
    }

    /// Whose parity of rows, that of R1 or of R2, meets columns of this parity in `colour`.
    pub fn meeting(&self, colour: Colour, columns: Parity) -> RowSet {
        if self.crossed ^ (colour != Colour::Major) ^ (columns == Parity::Odd) {
            RowSet::R2
        } else {
            RowSet::R1
        }
    }

    /// The lattice of this colour on columns of this parity.
    pub fn lattice(&self, colour: Colour, columns: Parity) -> &Lattice {
        let slide = if let Colour::Minor { slide } = colour { slide } else { 0 };
        &self.lattices[Parity::of(self.offset + slide + self.meeting(colour, columns) as usize)]
            [columns]
    }

    pub fn queens_of(&self, colour: Colour) -> usize {
        [self.queens, self.size.get() - self.queens][colour]
    }

    /// Whether no colour has more queens than this one, and of two such, whether it is the major.
    pub fn is_fuller(&self, colour: Colour) -> bool {
        (2 * self.queens >= self.size.get()) == (colour == Colour::Major)
    }

    /// The queens of this colour on columns of this parity.
    pub fn queens_on(&self, colour: Colour, columns: Parity) -> usize {
        let major = (self.queens + 1 - self.meeting(Colour::Major, columns) as usize) / 2;
        if colour == Colour::Major { major } else { columns.lines(self.size) - major }
    }

    /// The rows that `colour` takes when the major colour, before it slides, takes `rows`.
    pub fn rows_of(&self, colour: Colour, rows: Rows) -> Half {
        match colour {
            Colour::Major => rows.lines,
            Colour::Minor { slide } => rows.lines.slid(slide).complement(self.size),
        }
    }

    /// The columns that `colour` takes when the major colour takes `columns`.
    pub fn columns_of(&self, colour: Colour, columns: Columns) -> Half {
        if colour == Colour::Major { columns.lines } else { columns.lines.complement(self.size) }
    }

    /// How many pairs of row sets it has, counted or not.
    pub fn pairs(&self) -> usize {
        self.rows.iter().map(Vec::len).product()
    }

    /// The sets R1 and R2 of an area.
    pub fn rows(&self, area: &Area) -> [&[Rows]; 2] {
        [RowSet::R1, RowSet::R2].map(|which| {
            let from = |rank| self.rows[which].partition_point(|rows| rows.rank < rank);
            &self.rows[which][from(area[which].start)..from(area[which].end)]
        })
    }

    /// The column sets of one parity that are counted with this R1.
    pub fn columns(&self, parity: Parity, first: Rows) -> &[Columns] {
        let all = &self.columns[parity];
        &all[..all.partition_point(|columns| columns.rival.admits(first.shape))]
    }

    /// How many column sets of one parity there are for any R1.
    pub fn most_columns(&self, parity: Parity) -> usize {
        self.columns[parity].len()
    }

    /// Every slide that some pair of an area has the room for.
    pub fn slides_within(&self, area: &Area) -> impl Iterator<Item = usize> + use<> {
        let [first, second] = self.rows(area).map(|sets| sets.iter().map(|rows| rows.room).max());
        self.symmetry.slides(first.min(second).unwrap_or(0))
    }

    /// The slides at which R1 and R2 are counted, each with the factors of the rows there.
    pub fn slides(
        &self,
        [first, second]: [Rows; 2],
    ) -> impl Iterator<Item = (usize, WeightFactors)> {
        let Self { size, symmetry, .. } = *self;
        let fit = || (first.moments + second.moments).fit_on_one_colour(size.get());
        let unslid = symmetry.second_rival(second.shape).factors(first.shape).filter(|_| fit());
        let unslid = unslid.map(|second| second.and(symmetry.first_factors(first.shape)));
        symmetry
            .slides(first.room.min(second.room))
            .take_while(move |_| unslid.is_some())
            .filter_map(move |slide| {
                let left =
                    |rows: Rows| symmetry.slid_rival(size, rows.lines, slide).factors(first.shape);
                Some((slide, unslid?.and(left(first)?).and(left(second)?)))
            })
    }
}

#[cfg(test)]
impl Layer {
    /// Makes every lattice put the squares of one row on the diagonals of the next.
    pub fn plant_fault(&mut self) {
        Arc::make_mut(&mut self.lattices)
            .iter_mut()
            .flatten()
            .for_each(|lattice| lattice.leftmost[3] = lattice.leftmost[4]);
    }
}
