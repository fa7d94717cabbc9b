//! Cuts the layers into units, and tells how squares of ranks nest.

use std::sync::Arc;

use super::layers::Checkerboard;
use super::rule::cost;
use super::rule::layer::Layer;
use crate::work::{Helpers, Part, RankSquare, Stopped, Unit, flat_map};

/// A square, and the cost of its bundle.
type Costed = (RankSquare, f64);

impl Checkerboard {
    /// The cost of the whole problem.
    pub fn cost(&self) -> f64 {
        self.costed(self.roots()).map(|(_, cost)| cost).sum()
    }

    /// The units, in an order that keeps the time left steady and lets all threads end together:
    /// every layer advances at the same rate, and gives its dearest units first.
    pub fn units(&self, helpers: &impl Helpers) -> Result<Vec<Unit>, Stopped> {
        let pairs = self.layers.values().map(|layer| layer.pairs()).sum();
        let side = cost::first_side(self.rule, pairs);
        let grid: Vec<_> = self.roots().flat_map(|root| self.grid(root, side)).collect();
        let grid = flat_map(helpers, &grid, |&square| self.costed([square].into_iter()))?;

        let total = grid.iter().map(|&(_, cost)| cost).sum();
        let limit = cost::limit(self.problem.puzzle.size(), total);
        let squares = flat_map(helpers, &grid, |&square| self.cut(square, limit))?;
        drop(grid);

        let layers: Vec<_> = squares.chunk_by(|a, b| a.0.layer == b.0.layer).collect();
        let mut ordered = helpers.map(&layers, |layer| with_starts(layer, limit))?.concat();
        ordered.sort_by(|a, b| a.0.total_cmp(&b.0));
        flat_map(helpers, &ordered, |&(_, (square, cost))| {
            let squares = self.bundle(square);
            let cost = cost / squares.len() as f64;
            squares.into_iter().map(move |square| Unit { part: Part::Ranks(square), cost })
        })
    }

    /// The largest parts of a square that cost no more than `limit`.
    fn cut(&self, (square, cost): Costed, limit: f64) -> Vec<Costed> {
        if cost <= limit || square.side == 1 {
            return vec![(square, cost)];
        }
        self.costed(square.quarters()).flat_map(|quarter| self.cut(quarter, limit)).collect()
    }

    /// About the most bands of a unit. They double with every second row of the board.
    pub fn bands(&self) -> usize {
        1 << (self.problem.puzzle.size().get().saturating_sub(13) / 2)
    }

    /// Whether this is a square of one of the layers.
    pub fn knows(&self, square: RankSquare) -> bool {
        self.layers.get(&square.layer).is_some_and(|layer| {
            square.side.is_power_of_two()
                && square.corner.iter().all(|rank| rank.is_multiple_of(square.side))
                && square.area().iter().all(|ranks| ranks.end <= layer.side)
        })
    }

    pub fn parent(&self, square: RankSquare) -> Option<RankSquare> {
        (usize::from(square.side) < self.layers[&square.layer].side).then(|| square.doubled())
    }

    /// The quarters of a square that hold any case.
    pub fn children(&self, square: RankSquare) -> Vec<Unit> {
        square.quarters().map(|quarter| self.unit(quarter)).filter(|unit| unit.cost > 0.0).collect()
    }

    pub fn unit(&self, square: RankSquare) -> Unit {
        let layer = &self.layers[&square.layer];
        let cost = cost::area(layer, &square.area()) / layer.first_columns.len().max(1) as f64;
        Unit { part: Part::Ranks(square), cost }
    }

    /// Those that hold any case.
    fn costed(&self, squares: impl Iterator<Item = RankSquare>) -> impl Iterator<Item = Costed> {
        squares
            .map(|square| (square, cost::area(&self.layers[&square.layer], &square.area())))
            .filter(|&(_, cost)| cost > 0.0)
    }

    /// The layers as whole squares, and of a bundle only the first.
    fn roots(&self) -> impl Iterator<Item = RankSquare> {
        let root = |(&name, layer): (_, &Arc<Layer>)| RankSquare {
            layer: name,
            corner: [0, 0],
            side: layer.side as u16,
        };
        self.layers.iter().map(root).filter(|&root| self.bundle(root)[0] == root)
    }

    /// The squares of one side that cover a layer.
    fn grid(&self, root: RankSquare, side: usize) -> impl Iterator<Item = RankSquare> {
        let side = root.side.min(side as u16);
        let whole = self.layers[&root.layer].rows(&root.area());
        let [firsts, seconds] =
            whole.map(|sets| (0..=sets[sets.len() - 1].rank as u16).step_by(side.into()));
        let corners =
            firsts.flat_map(move |first| seconds.clone().map(move |second| [first, second]));
        corners.map(move |corner| RankSquare { corner, side, ..root })
    }
}

/// The squares of one layer, the dearest first, each with the share of the count at which it starts.
fn with_starts(squares: &[Costed], limit: f64) -> Vec<(f64, Costed)> {
    let mut squares = squares.to_vec();
    squares.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let whole: f64 = squares.iter().map(|&(_, cost)| cost).sum();
    let mut done = 0.0;
    let with_start = |(square, cost): Costed| {
        // On as many threads as the limit is for, none should start too late to end in time.
        let start = f64::min(done / whole, 1.0 - cost / limit);
        done += cost;
        (start, (square, cost))
    };
    squares.into_iter().map(with_start).collect()
}
