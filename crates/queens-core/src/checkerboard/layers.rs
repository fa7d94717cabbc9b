//! A problem as its layers, and a square of ranks as batches that fit in memory.

use std::collections::BTreeMap;

use super::batch::Batch;
use super::cases::Portion;
use super::model::memory::Bytes;
use super::model::strategy::Strategy;
use super::model::time;
use super::rule::layer::Layer;
use crate::board::Square;
use crate::kernel::Kernel;
use crate::work::{Area, LayerName, Orientation, Problem, RankSquare, Rule};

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
        let costed = |(area, slices): (Area, usize)| (time::area(layer, &area), area, slices);
        let areas: Vec<_> = fitting(layer, &strategy, square)
            .into_iter()
            .map(costed)
            .filter(|&(cost, ..)| cost > 0.0)
            .collect();
        let whole: f64 = areas.iter().map(|(cost, ..)| cost).sum();
        let images = self.problem.mirror_images(square.layer.first_column);
        let batches = |(cost, area, slices): (f64, Area, usize)| {
            (0..slices).map(move |slice| {
                let (portion, share) =
                    (Portion { slice, slices, ..Portion::WHOLE }, cost / whole / slices as f64);
                Batch { layer, area: area.clone(), portion, strategy, kernel, images, share }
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
        Bytes::peak(squares.filter(is_dear).flat_map(needs))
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
