//! Cuts the layers into units, and tells how squares of ranks nest.

use std::sync::Arc;

use super::layers::Checkerboard;
use super::model::time;
use super::rule::layer::Layer;
use crate::board::Size;
use crate::work::{Part, RankSquare, Rule, Unit};

/// The side that is counted fastest. Larger squares share more repacking, but probe more cells
/// that only their first R1 admits: 32 gains nothing.
const BEST_SIDE: usize = 16;

/// The most squares that a plan starts from, so that it stays small on the largest boards.
const MAX_SQUARES: usize = 1 << 20;

/// The cost above which a unit is cut, although its quarters together take longer than it does.
fn cost_limit(size: Size, total: f64) -> f64 {
    /// In about nanoseconds.
    const LEAST: f64 = 2e7;
    /// At N = 28 the costs are about twice the true times.
    const TEN_MINUTES: f64 = 1e12;
    // A share each for 64 threads at N = 20, and for 1024 at N = 24.
    let share = total / f64::from(1u32 << size.get().saturating_sub(14));
    // A crash loses the units in flight. From N = 29 on, a small plan matters more.
    let at_risk = TEN_MINUTES.max(total / f64::from(1 << 17));
    share.min(at_risk).max(LEAST)
}

impl Checkerboard {
    /// About the nanoseconds that the whole problem takes.
    pub fn cost(&self) -> f64 {
        self.costed(self.roots()).map(|(_, cost)| cost).sum()
    }

    /// The units, in an order that keeps the time left steady and lets all threads end together:
    /// every layer advances at the same rate, and gives its dearest units first.
    pub fn units(&self) -> Vec<Unit> {
        let pairs: usize = self.layers.values().map(|layer| layer.pairs()).sum();
        // By this rule every other R1 has no case, since it holds the first row.
        let best = BEST_SIDE << usize::from(self.rule == Rule::OtherColourByMask);
        let side = (pairs / MAX_SQUARES).isqrt().next_power_of_two().max(best);
        let layers: Vec<_> = self.roots().map(|root| self.grid(root, side)).collect();

        let total: f64 = layers.iter().flatten().map(|&(_, cost)| cost).sum();
        let limit = cost_limit(self.problem.puzzle.size(), total);

        let mut ordered = Vec::new();
        for mut uncut in layers {
            let mut squares = Vec::new();
            while let Some((square, cost)) = uncut.pop() {
                if cost > limit && square.side > 1 {
                    uncut.extend(self.costed(square.quarters()));
                } else {
                    squares.push((square, cost));
                }
            }
            squares.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            let (whole, mut done) = (squares.iter().map(|&(_, cost)| cost).sum::<f64>(), 0.0);
            for (square, cost) in squares {
                // On as many threads as the limit is for, none should start too late to end in time.
                ordered.push(((done / whole).min(1.0 - cost / limit), square, cost));
                done += cost;
            }
        }
        ordered.sort_by(|a, b| a.0.total_cmp(&b.0));
        let bundle = |(_, square, cost)| {
            let squares = self.bundle(square);
            let cost = cost / squares.len() as f64;
            squares.into_iter().map(move |square| Unit { part: Part::Ranks(square), cost })
        };
        ordered.into_iter().flat_map(bundle).collect()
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
        let cost = time::area(layer, &square.area()) / layer.first_columns.len().max(1) as f64;
        Unit { part: Part::Ranks(square), cost }
    }

    /// Each square with the cost of its bundle.
    fn costed(
        &self,
        squares: impl Iterator<Item = RankSquare>,
    ) -> impl Iterator<Item = (RankSquare, f64)> {
        squares
            .map(|square| (square, time::area(&self.layers[&square.layer], &square.area())))
            .filter(|&(_, cost)| cost > 0.0)
    }

    /// The layers as whole squares, and of a bundle only the first.
    fn roots(&self) -> impl Iterator<Item = RankSquare> {
        let root = |(&layer, of): (_, &Arc<Layer>)| RankSquare {
            layer,
            corner: [0, 0],
            side: of.side as u16,
        };
        self.layers.iter().map(root).filter(|&root| self.bundle(root)[0] == root)
    }

    /// The squares of one side that hold a layer's cases.
    fn grid(&self, root: RankSquare, side: usize) -> Vec<(RankSquare, f64)> {
        let side = root.side.min(side as u16);
        let whole = self.layers[&root.layer].rows(&root.area());
        let [firsts, seconds] =
            whole.map(|sets| (0..=sets[sets.len() - 1].rank as u16).step_by(side.into()));
        let corners = firsts.flat_map(|first| seconds.clone().map(move |second| [first, second]));
        self.costed(corners.map(|corner| RankSquare { corner, side, ..root })).collect()
    }
}
