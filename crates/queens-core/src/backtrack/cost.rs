//! The cost of a search on the tightest line. A puzzle's units are cut and dealt to shards by it, so
//! it changes only with a new rule.

use fastrand::Rng;

use super::position::{Choice, Position};
use crate::board::Square;

/// The cost of each row of each position: about the nanoseconds of a search without vectors.
const ROW_COST: f64 = 7.0;

/// Knuth's estimate of a search: follow random paths, and take every position on one to stand for
/// all those that could have been chosen instead.
pub(super) fn estimate(start: &Position, paths: u32) -> f64 {
    let (mut rng, mut rows) = (Rng::with_seed(start.rows.0), 0.0);
    for _ in 0..paths {
        let (mut position, mut alike) = (start.clone(), 1.0);
        loop {
            rows += alike * (position.rows.len() + 4) as f64;
            let Some(choice) = position.tightest() else { break };
            let Some(queen) = pick(choice, &mut rng) else { break };
            (position, alike) = (position.with(queen), alike * choice.len() as f64);
        }
    }
    ROW_COST * rows / f64::from(paths)
}

/// A random square of a line.
pub(super) fn pick(choice: Choice, rng: &mut Rng) -> Option<Square> {
    choice.squares().nth(rng.u32(..choice.len().max(1) as u32) as usize)
}
