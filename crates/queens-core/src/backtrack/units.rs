//! Cuts the search into prefixes, in the order in which it would meet them.

use super::cost::estimate;
use super::position::Position;
use super::search::Backtrack;
use crate::board::Square;
use crate::work::{Part, Unit};

/// The cost below which a puzzle's unit is not worth cutting.
const LEAST_COST: f64 = 2e7;

impl Backtrack {
    /// The cost of a whole puzzle.
    pub fn cost(&self) -> f64 {
        estimate(&self.start, 256)
    }

    /// The cost of a prefix. By rows, all of one length are taken to cost the same.
    pub fn cost_of(&self, prefix: &[Square]) -> f64 {
        if self.by_rows { 1.0 } else { estimate(&self.position(prefix), 16) }
    }

    pub fn units(&self) -> Vec<Unit> {
        let mut units = Vec::new();
        if self.by_rows {
            // 2,500 units at N = 20 and 80,000 at N = 24. Deeper still, a plan would grow too large.
            let depth = match self.problem.puzzle.size().get() {
                ..=10 => 1,
                11..=14 => 2,
                15..=20 => 3,
                _ => 4,
            };
            self.cut(
                &[],
                &self.start,
                &|prefix, _| (prefix.len() >= depth).then_some(1.0),
                &mut units,
            );
        } else {
            let limit = (self.cost() / 2048.0).max(LEAST_COST);
            let cheap = |prefix: &[Square], position: &Position| {
                let must_cut = prefix.is_empty() && self.problem.by_first_row;
                Some(estimate(position, 16)).filter(|&cost| cost <= limit && !must_cut)
            };
            self.cut(&[], &self.start, &cheap, &mut units);
        }
        units
    }

    /// Whether the search reaches this prefix.
    pub fn knows(&self, prefix: &[Square]) -> bool {
        let mut position = self.start.clone();
        for (placed, &queen) in prefix.iter().enumerate() {
            let choice = self.choice(&prefix[..placed], &position);
            if !choice.is_some_and(|choice| choice.squares().any(|square| square == queen)) {
                return false;
            }
            position = position.with(queen);
        }
        // The whole search has no first column to put its subtotal under.
        !prefix.is_empty() || self.problem.first_row_columns().is_none()
    }

    pub fn children(&self, prefix: &[Square]) -> Vec<Unit> {
        let mut units = Vec::new();
        let one_longer =
            |longer: &[Square], _: &Position| (longer.len() > prefix.len()).then_some(1.0);
        self.cut(prefix, &self.position(prefix), &one_longer, &mut units);
        units
    }

    /// Lengthens `prefix` until `cost_if_final` gives a cost.
    fn cut(
        &self,
        prefix: &[Square],
        position: &Position,
        cost_if_final: &dyn Fn(&[Square], &Position) -> Option<f64>,
        units: &mut Vec<Unit>,
    ) {
        match (cost_if_final(prefix, position), self.choice(prefix, position)) {
            (None, Some(choice)) => choice.squares().for_each(|queen| {
                self.cut(&[prefix, &[queen]].concat(), &position.with(queen), cost_if_final, units);
            }),
            (cost, _) => {
                units.push(Unit { part: Part::Prefix(prefix.into()), cost: cost.unwrap_or(1.0) })
            }
        }
    }
}
