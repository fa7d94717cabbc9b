//! Cuts the search into prefixes, in the order in which it would meet them.

use super::cost::estimate;
use super::position::Position;
use super::search::Backtrack;
use crate::board::Square;
use crate::work::{Helpers, Part, Stopped, Unit, flat_map};

/// The cost below which a puzzle's unit is not worth cutting.
const LEAST_COST: f64 = 2e7;

/// A prefix, and its cost if it is final.
type Piece = (Vec<Square>, Option<f64>);

impl Backtrack {
    /// The cost of a whole puzzle.
    pub fn cost(&self) -> f64 {
        estimate(&self.start, 256)
    }

    /// Lengthens all prefixes a queen at a time, until each is final.
    pub fn units(&self, helpers: &impl Helpers) -> Result<Vec<Unit>, Stopped> {
        let limit = if self.by_rows { 0.0 } else { (self.cost() / 2048.0).max(LEAST_COST) };
        let mut pieces = vec![self.piece(Vec::new(), &self.start, limit)];
        while pieces.iter().any(|(_, cost)| cost.is_none()) {
            pieces = flat_map(helpers, &pieces, |(prefix, cost)| match cost {
                Some(_) => vec![(prefix.clone(), *cost)],
                None => self.longer(prefix, |prefix, position| self.piece(prefix, position, limit)),
            })?;
        }
        let unit =
            |(prefix, cost): Piece| Some(Unit { part: Part::Prefix(prefix.into()), cost: cost? });
        Ok(pieces.into_iter().filter_map(unit).collect())
    }

    /// A puzzle's prefix is final if it costs no more than `limit`.
    fn piece(&self, prefix: Vec<Square>, position: &Position, limit: f64) -> Piece {
        // 2,500 units at N = 20 and 80,000 at N = 24. Deeper still, a plan would grow too large.
        let depth = match self.problem.puzzle.size().get() {
            ..=10 => 1,
            11..=14 => 2,
            15..=20 => 3,
            _ => 4,
        };
        let cost = if self.by_rows {
            (prefix.len() >= depth).then_some(1.0)
        } else {
            let must_cut = prefix.is_empty() && self.problem.by_first_row;
            Some(estimate(position, 16)).filter(|&cost| cost <= limit && !must_cut)
        };
        let cost = cost.or_else(|| self.choice(&prefix, position).is_none().then_some(1.0));
        (prefix, cost)
    }
}
