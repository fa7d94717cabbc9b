//! The checkerboard method.
//!
//! A diagonal has one colour, so the queens on dark squares and those on light ones meet only
//! through rows and columns. If one colour takes the rows R and the columns C,
//!
//! ```text
//! Q(N) = sum over R, C of  major(R, C) * minor(not R, not C)
//! ```
//!
//! Each colour splits once more, into two `lattice`s. For one R, a `join` of the two gives a
//! `table` over all C, and the dot `product` of the two colours' tables is the subtotal of R.
//! `docs/methods.md` tells the whole story.

mod batch;
mod cases;
mod cells;
mod half;
mod job;
mod join;
mod lattice;
mod layer;
mod moments;
mod probes;
mod product;
mod rank_square;
mod strategy;
mod stream;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod units;

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::board::{Size, Square};
use crate::kernel::Kernel;
use crate::work::{Problem, Route, Sixths, Stopped, Watch};
use job::{Job, Rehearsal, Whole};
use layer::{Area, Layer};
pub use rank_square::{LayerName, RankSquare};
use strategy::Strategy;
use symmetry::Symmetry;
pub(crate) use table::Arena;

/// A problem, laid out for the checkerboard method.
#[derive(Debug)]
pub(crate) struct Checkerboard {
    problem: Problem,
    layers: BTreeMap<LayerName, Layer>,
    rule: &'static str,
}

/// What one thread counts with.
pub(crate) struct Tools<'a> {
    pub kernel: Kernel,
    pub route: Route,
    pub arena: &'a mut Arena,
}

impl Checkerboard {
    pub fn new(problem: &Problem) -> Self {
        // Subtotals by the first row are puzzles of their own, each with one more given queen.
        let first_queens = match problem.first_row_columns() {
            Some(columns) => columns.iter().map(|column| Some(Square::at(0, column))).collect(),
            None => vec![None],
        };
        let (mut layers, mut rule) = (BTreeMap::new(), Symmetry::rule(&problem.puzzle));
        for first_queen in first_queens {
            let mut puzzle = problem.puzzle.clone();
            first_queen.inspect(|&square| puzzle.give(square));
            rule = Symmetry::rule(&puzzle);
            for layer in Layer::all(&puzzle) {
                let first_column = first_queen.map(|square| square.column);
                let (queens, offset) = (layer.queens as u8, layer.offset as u8);
                layers.insert(LayerName { first_column, queens, offset }, layer);
            }
        }
        Self { problem: problem.clone(), layers, rule }
    }

    pub fn rule(&self) -> &'static str {
        self.rule
    }

    /// The subtotal of a square.
    pub fn count(&self, square: RankSquare, tools: Tools, watch: Watch) -> Result<Sixths, Stopped> {
        let (layer, strategy) = self.layer(square, tools.route);
        let batches = self.batches(square, &strategy);
        let strategy = strategy.on(tools.kernel, layer);
        let whole: f64 = batches.iter().map(|(_, cost)| cost).sum();
        let mut subtotal = Sixths(0);
        for (area, cost) in batches {
            let watch = &mut |share| watch(share * cost / whole);
            let job = Job { layer, area, strategy, arena: tools.arena, watch };
            subtotal = subtotal + tools.kernel.run(Whole(job))?;
        }
        Ok(Sixths(subtotal.0 * self.problem.mirror_images(square.layer.first_column)))
    }

    /// The seconds that a square would take, from the time of a random slice of it.
    pub fn rehearse(
        &self,
        square: RankSquare,
        tools: Tools,
        rng: &mut Rng,
        watch: Watch,
    ) -> Result<f64, Stopped> {
        let (layer, strategy) = self.layer(square, tools.route);
        let mut batches = self.batches(square, &strategy);
        let strategy = strategy.on(tools.kernel, layer);
        let whole: f64 = batches.iter().map(|(_, cost)| cost).sum();
        let mut mark = whole * (rng.u32(..) as f64 / u32::MAX as f64);
        while let Some((area, cost)) = batches.pop() {
            mark -= cost;
            if mark <= 0.0 || batches.is_empty() {
                let job = Job { layer, area, strategy, arena: tools.arena, watch };
                return Ok(tools.kernel.run(Rehearsal { job, cost, rng })? * whole / cost);
            }
        }
        Ok(0.0)
    }

    /// About the most bytes that one thread needs for these squares, the dearest of each layer first.
    pub fn memory(&self, squares: impl Iterator<Item = RankSquare>) -> f64 {
        /// The cheaper squares of a layer have shorter lists.
        const DEAREST: usize = 256;
        let peak = |square: RankSquare| {
            let (layer, strategy) = self.layer(square, Route::Usual);
            let [whole, least] = [square, RankSquare { side: 1, ..square }]
                .map(|part| strategy.memory(layer, &part.area()));
            whole.min(budget(layer.size)).max(least)
        };
        let mut seen = BTreeMap::new();
        let is_dear = |square: &RankSquare| {
            *seen.entry(square.layer).and_modify(|count| *count += 1).or_insert(0) < DEAREST
        };
        // A thread keeps its largest tables, even through the unit with the longest lists.
        1.2 * squares.filter(is_dear).map(peak).fold(0.0, f64::max)
    }

    fn layer(&self, square: RankSquare, route: Route) -> (&Layer, Strategy) {
        let layer = &self.layers[&square.layer];
        (layer, Strategy::new(layer, route))
    }

    /// The areas in which a square is counted, with their costs.
    fn batches(&self, square: RankSquare, strategy: &Strategy) -> Vec<(Area, f64)> {
        let layer = &self.layers[&square.layer];
        let costed = |part: RankSquare| (part.area(), strategy.cost(layer, &part.area()));
        self.fitting(square, strategy)
            .into_iter()
            .map(costed)
            .filter(|&(_, cost)| cost > 0.0)
            .collect()
    }

    /// The largest parts of a square that keep to the memory budget, as far as any can.
    fn fitting(&self, square: RankSquare, strategy: &Strategy) -> Vec<RankSquare> {
        let layer = &self.layers[&square.layer];
        if square.side == 1 || strategy.memory(layer, &square.area()) <= budget(layer.size) {
            return vec![square];
        }
        square.quarters().flat_map(|quarter| self.fitting(quarter, strategy)).collect()
    }
}

/// The bytes that a thread should keep to. Larger batches share more work.
fn budget(size: Size) -> f64 {
    match size.get() {
        ..=24 => 200e6,
        25..=28 => 700e6,
        _ => 1600e6,
    }
}
