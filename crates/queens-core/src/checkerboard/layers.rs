//! A problem as its layers, and a square of ranks as batches that fit in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::batch::{Batch, Subtotal};
use super::join::probes::Portion;
use super::model::memory::Bytes;
use super::model::strategy::Strategy;
use super::rule::cost;
use super::rule::half::Parity;
use super::rule::layer::{Layer, Major};
use crate::board::{Lines, Puzzle, Square};
use crate::kernel::Kernel;
use crate::work::{
    Area, Helpers, LayerName, Orientation, Problem, RankSquare, Rule, Stopped, flat_map,
};

/// A problem, laid out for the checkerboard method.
#[derive(Debug)]
pub(crate) struct Checkerboard {
    pub(super) problem: Problem,
    pub(super) rule: Rule,
    /// Columns of the first row that can be counted together have one layer between them.
    pub(super) layers: BTreeMap<LayerName, Arc<Layer>>,
}

/// The layers of one puzzle, and the columns of the first row that they serve.
struct Family {
    puzzle: Puzzle,
    major: Major,
    names: Vec<Option<u8>>,
    /// Where the first row's queen stands for those columns, if they are counted together.
    first_queens: Lines,
}

impl Checkerboard {
    pub fn new(problem: &Problem, rule: Rule, helpers: &impl Helpers) -> Result<Self, Stopped> {
        let mut board = Self { problem: problem.clone(), rule, layers: BTreeMap::new() };
        let whole = |major| Family {
            puzzle: problem.puzzle.clone(),
            major,
            names: vec![None],
            first_queens: Lines::NONE,
        };
        let families = match (rule, problem.first_row_columns()) {
            (Rule::LeastShapeSliding, _) => vec![whole(Major::Fuller)],
            (_, None) => vec![whole(Major::Dark)],
            (Rule::OtherColourByMask, Some(columns)) => vec![
                board.bundled(columns, Parity::Even, Major::Light),
                board.bundled(columns, Parity::Odd, Major::Dark),
            ],
            // Each column is a puzzle of its own, with one more given queen.
            (_, Some(columns)) => Vec::from_iter(columns.iter().map(|column| {
                let mut family = Family { names: vec![Some(column as u8)], ..whole(Major::Dark) };
                family.puzzle.give(Square::at(0, column));
                family
            })),
        };
        let n = problem.puzzle.size().get();
        let kinds: Vec<_> = families
            .iter()
            .flat_map(|family| (0..=n).map(move |queens| (family, queens)))
            .collect();
        let layers = helpers
            .map(&kinds, |&(family, queens)| Layer::all(&family.puzzle, family.major, queens))?;
        for ((family, _), layers) in kinds.into_iter().zip(layers) {
            layers.into_iter().for_each(|layer| board.add(family, layer));
        }
        Ok(board)
    }

    /// The family of those of the first row's `columns` whose queen has this parity.
    fn bundled(&self, columns: Lines, parity: Parity, major: Major) -> Family {
        let columns = columns.iter().map(|column| column as u8);
        let columns: Vec<_> =
            columns.filter(|&column| Parity::of(self.first_queen(column)) == parity).collect();
        let first_queens = Lines::from_iter(columns.iter().map(|&column| self.first_queen(column)));
        let mut puzzle = self.problem.puzzle.clone();
        for column in first_queens.complement(puzzle.size().get()).iter() {
            puzzle.block(Square::at(0, column));
        }
        Family { puzzle, major, names: columns.into_iter().map(Some).collect(), first_queens }
    }

    fn add(&mut self, family: &Family, mut layer: Layer) {
        layer.first_columns = family.first_queens;
        let queens = layer.queens as u8;
        let offset = layer.offset as u8;
        let layer = Arc::new(layer);
        for &first_column in &family.names {
            self.layers.insert(LayerName { first_column, queens, offset }, Arc::clone(&layer));
        }
    }

    /// Where the first row's queen stands while her column is counted. On a plain, even board the
    /// mirror takes her to an odd column, so that all columns are counted together.
    pub(super) fn first_queen(&self, column: u8) -> usize {
        let (puzzle, column) = (&self.problem.puzzle, usize::from(column));
        let (n, is_shared) = (puzzle.size().get(), self.rule == Rule::OtherColourByMask);
        if is_shared && puzzle.is_plain() && column % 2 == 0 && n % 2 == 0 {
            n - 1 - column
        } else {
            column
        }
    }

    /// Whether two squares differ only in the first row's queen, and can be counted together.
    pub fn share_work(&self, a: RankSquare, b: RankSquare) -> bool {
        a.area() == b.area()
            && a != b
            && Arc::ptr_eq(&self.layers[&a.layer], &self.layers[&b.layer])
    }

    /// A square, and all that share its work.
    pub fn bundle(&self, square: RankSquare) -> Vec<RankSquare> {
        let layer = &self.layers[&square.layer];
        if layer.first_columns.is_empty() {
            return vec![square];
        }
        let sharing = self.layers.iter().filter(|(_, other)| Arc::ptr_eq(other, layer));
        sharing.map(|(&layer, _)| RankSquare { layer, ..square }).collect()
    }

    pub(super) fn subtotal(&self, LayerName { first_column, .. }: LayerName) -> Subtotal {
        let first_queen = first_column.map(|column| self.first_queen(column));
        Subtotal { first_queen, images: self.problem.mirror_images(first_column) }
    }

    /// The batches in which some squares that [share their work](Self::share_work) are counted.
    pub fn batches(
        &self,
        squares: &[RankSquare],
        kernel: Kernel,
        orientation: Orientation,
    ) -> Vec<Batch<'_>> {
        let layer = &*self.layers[&squares[0].layer];
        let strategy = Strategy::new(layer, orientation, kernel.bytes());
        let costed = |(area, portions): (Area, usize)| (cost::area(layer, &area), area, portions);
        let areas: Vec<_> = fitting(layer, &strategy, squares[0])
            .into_iter()
            .map(costed)
            .filter(|&(cost, ..)| cost > 0.0)
            .collect();
        let whole: f64 = areas.iter().map(|(cost, ..)| cost).sum();
        let batches = |(cost, area, portions): (f64, Area, usize)| {
            (0..portions).map(move |number| {
                let portion = Portion { number, portions };
                let share = cost / whole / portions as f64;
                let subtotals = squares.iter().map(|square| self.subtotal(square.layer)).collect();
                Batch {
                    layer,
                    area: area.clone(),
                    portion,
                    window: None,
                    strategy,
                    kernel,
                    subtotals,
                    share,
                }
            })
        };
        areas.into_iter().flat_map(batches).collect()
    }

    /// About the most bytes that one thread needs for these squares, the dearest of each layer first.
    pub fn memory(
        &self,
        squares: impl Iterator<Item = RankSquare>,
        kernel: Kernel,
        helpers: &impl Helpers,
    ) -> Result<f64, Stopped> {
        /// The cheaper squares of a layer have shorter lists.
        const DEAREST: usize = 256;
        let needs = |&square: &RankSquare| {
            let layer = &self.layers[&square.layer];
            let strategy = Strategy::new(layer, Orientation::Usual, kernel.bytes());
            fitting(layer, &strategy, square)
                .into_iter()
                .map(move |(area, portions)| Bytes::new(layer, &strategy, &area).portion(portions))
        };
        let mut seen = BTreeMap::new();
        let is_dear = |square: &RankSquare| {
            *seen.entry(square.layer).and_modify(|count| *count += 1).or_insert(0) < DEAREST
        };
        let dearest: Vec<_> = squares.filter(is_dear).collect();
        Ok(Bytes::peak(&flat_map(helpers, &dearest, needs)?))
    }
}

/// The largest parts of a square that keep to the memory budget, each with the portions that it takes.
fn fitting(layer: &Layer, strategy: &Strategy, square: RankSquare) -> Vec<(Area, usize)> {
    let bytes = Bytes::new(layer, strategy, &square.area());
    let most_portions = layer.size.get() / 2;
    match (1..=most_portions).find(|&portions| bytes.portion(portions).fit(layer.size)) {
        Some(1) => vec![(square.area(), 1)],
        portions if square.side == 1 => {
            vec![(square.area(), portions.unwrap_or(most_portions.max(1)))]
        }
        _ => square.quarters().flat_map(|quarter| fitting(layer, strategy, quarter)).collect(),
    }
}
