//! A problem as its layers, and a square of ranks as batches that fit in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::batch::{Batch, Subtotal};
use super::join::probes::Slice;
use super::model::memory::Bytes;
use super::model::strategy::Strategy;
use super::model::time;
use super::rule::half::Parity;
use super::rule::layer::{Layer, Major};
use crate::board::{Lines, Square};
use crate::kernel::Kernel;
use crate::work::{Area, LayerName, Orientation, Problem, RankSquare, Rule};

/// A problem, laid out for the checkerboard method.
#[derive(Debug)]
pub(crate) struct Checkerboard {
    pub(super) problem: Problem,
    pub(super) rule: Rule,
    /// Columns of the first row that can be counted together have one layer between them.
    pub(super) layers: BTreeMap<LayerName, Arc<Layer>>,
}

impl Checkerboard {
    pub fn new(problem: &Problem, rule: Rule) -> Self {
        let mut board = Self { problem: problem.clone(), rule, layers: BTreeMap::new() };
        let puzzle = &problem.puzzle;
        match (rule, problem.first_row_columns()) {
            (Rule::LeastShapeSliding, _) => board.add(Layer::all(puzzle, Major::Fuller), &[None]),
            (_, None) => board.add(Layer::all(puzzle, Major::Dark), &[None]),
            (Rule::OtherColourByMask, Some(columns)) => {
                board.add_bundled(columns, Parity::Even, Major::Light);
                board.add_bundled(columns, Parity::Odd, Major::Dark);
            }
            // Each column is a puzzle of its own, with one more given queen.
            (_, Some(columns)) => {
                for column in columns.iter() {
                    let mut puzzle = puzzle.clone();
                    puzzle.give(Square::at(0, column));
                    board.add(Layer::all(&puzzle, Major::Dark), &[Some(column as u8)]);
                }
            }
        }
        board
    }

    /// Adds one set of layers for those of the first row's `columns` whose queen has this parity.
    fn add_bundled(&mut self, columns: Lines, parity: Parity, major: Major) {
        let queens =
            columns.iter().map(|column| (Some(column as u8), self.first_queen(column as u8)));
        let (names, queens): (Vec<_>, Vec<_>) =
            queens.filter(|&(_, at)| Parity::of(at) == parity).unzip();
        let (queens, mut puzzle) = (Lines::from_iter(queens), self.problem.puzzle.clone());
        for column in queens.complement(puzzle.size().get()).iter() {
            puzzle.block(Square::at(0, column));
        }
        let mut layers = Layer::all(&puzzle, major);
        layers.iter_mut().for_each(|layer| layer.first_columns = queens);
        self.add(layers, &names);
    }

    fn add(&mut self, layers: Vec<Layer>, first_columns: &[Option<u8>]) {
        for layer in layers.into_iter().map(Arc::new) {
            let (queens, offset) = (layer.queens as u8, layer.offset as u8);
            for &first_column in first_columns {
                self.layers.insert(LayerName { first_column, queens, offset }, Arc::clone(&layer));
            }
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
        let costed = |(area, slices): (Area, usize)| (time::area(layer, &area), area, slices);
        let areas: Vec<_> = fitting(layer, &strategy, squares[0])
            .into_iter()
            .map(costed)
            .filter(|&(cost, ..)| cost > 0.0)
            .collect();
        let whole: f64 = areas.iter().map(|(cost, ..)| cost).sum();
        let batches = |(cost, area, slices): (f64, Area, usize)| {
            (0..slices).map(move |number| {
                let (slice, share) = (Slice { number, of: slices }, cost / whole / slices as f64);
                let subtotals = squares.iter().map(|square| self.subtotal(square.layer)).collect();
                Batch {
                    layer,
                    area: area.clone(),
                    slice,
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
    pub fn memory(&self, squares: impl Iterator<Item = RankSquare>, kernel: Kernel) -> f64 {
        /// The cheaper squares of a layer have shorter lists.
        const DEAREST: usize = 256;
        let needs = |square: RankSquare| {
            let layer = &self.layers[&square.layer];
            let strategy = Strategy::new(layer, Orientation::Usual, kernel.bytes());
            fitting(layer, &strategy, square)
                .into_iter()
                .map(move |(area, slices)| Bytes::of(layer, &strategy, &area).sliced(slices))
        };
        let mut seen = BTreeMap::new();
        let is_dear = |square: &RankSquare| {
            *seen.entry(square.layer).and_modify(|count| *count += 1).or_insert(0) < DEAREST
        };
        Bytes::peak(self.problem.puzzle.size(), squares.filter(is_dear).flat_map(needs))
    }
}

/// The largest parts of a square that keep to the memory budget, each with the slices that it takes.
fn fitting(layer: &Layer, strategy: &Strategy, square: RankSquare) -> Vec<(Area, usize)> {
    let (bytes, most_slices) = (Bytes::of(layer, strategy, &square.area()), layer.size.get() / 2);
    match (1..=most_slices).find(|&slices| bytes.sliced(slices).fit(layer.size)) {
        Some(1) => vec![(square.area(), 1)],
        slices if square.side == 1 => vec![(square.area(), slices.unwrap_or(most_slices.max(1)))],
        _ => square.quarters().flat_map(|quarter| fitting(layer, strategy, quarter)).collect(),
    }
}
