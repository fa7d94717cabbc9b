//! A problem as its layers, and a square of ranks as batches that fit in memory.

use std::collections::BTreeMap;

use super::batch::Batch;
use super::join::Strategy;
use super::model::{memory, time};
use super::rule::layer::Layer;
use crate::board::Square;
use crate::kernel::Kernel;
use crate::work::{LayerName, Orientation, Problem, RankSquare, Rule};

/// A problem, laid out for the checkerboard method.
#[derive(Debug)]
pub(crate) struct Checkerboard {
    pub(super) problem: Problem,
    pub(super) layers: BTreeMap<LayerName, Layer>,
}

impl Checkerboard {
    pub fn new(problem: &Problem, rule: Rule) -> Self {
        // Subtotals by the first row are puzzles of their own, each with one more given queen.
        let first_queens = match problem.first_row_columns() {
            Some(columns) => columns.iter().map(|column| Some(Square::at(0, column))).collect(),
            None => vec![None],
        };
        let mut layers = BTreeMap::new();
        for first_queen in first_queens {
            let mut puzzle = problem.puzzle.clone();
            first_queen.inspect(|&square| puzzle.give(square));
            for layer in Layer::all(&puzzle, rule) {
                let first_column = first_queen.map(|square| square.column);
                let (queens, offset) = (layer.queens as u8, layer.offset as u8);
                layers.insert(LayerName { first_column, queens, offset }, layer);
            }
        }
        Self { problem: problem.clone(), layers }
    }

    /// The batches in which a square is counted.
    pub fn batches(
        &self,
        square: RankSquare,
        kernel: Kernel,
        orientation: Orientation,
    ) -> Vec<Batch<'_>> {
        let layer = &self.layers[&square.layer];
        let strategy = Strategy::new(layer, orientation, kernel.bytes());
        let costed = |part: RankSquare| (part.area(), time::area(layer, &part.area()));
        let areas: Vec<_> = fitting(layer, &strategy, square).into_iter().map(costed).collect();
        let whole: f64 = areas.iter().map(|(_, cost)| cost).sum();
        let images = self.problem.mirror_images(square.layer.first_column);
        let batch =
            |(area, cost)| Batch { layer, area, strategy, kernel, images, share: cost / whole };
        areas.into_iter().filter(|&(_, cost)| cost > 0.0).map(batch).collect()
    }

    /// About the most bytes that one thread needs for these squares, the dearest of each layer first.
    pub fn memory(&self, squares: impl Iterator<Item = RankSquare>) -> f64 {
        /// The cheaper squares of a layer have shorter lists.
        const DEAREST: usize = 256;
        let peak = |square: RankSquare| {
            let layer = &self.layers[&square.layer];
            let strategy = Strategy::new(layer, Orientation::Usual, 32);
            let [whole, least] = [square, RankSquare { side: 1, ..square }]
                .map(|part| memory::area(layer, &strategy, &part.area()));
            whole.min(memory::budget(layer.size)).max(least)
        };
        let mut seen = BTreeMap::new();
        let is_dear = |square: &RankSquare| {
            *seen.entry(square.layer).and_modify(|count| *count += 1).or_insert(0) < DEAREST
        };
        // A thread keeps its largest tables, even through the unit with the longest lists.
        1.2 * squares.filter(is_dear).map(peak).fold(0.0, f64::max)
    }
}

/// The largest parts of a square that keep to the memory budget, as far as any can.
fn fitting(layer: &Layer, strategy: &Strategy, square: RankSquare) -> Vec<RankSquare> {
    if square.side == 1
        || memory::area(layer, strategy, &square.area()) <= memory::budget(layer.size)
    {
        return vec![square];
    }
    square.quarters().flat_map(|quarter| fitting(layer, strategy, quarter)).collect()
}
