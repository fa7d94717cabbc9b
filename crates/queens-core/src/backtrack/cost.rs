//! The cost of a search on the tightest line. A puzzle's units are cut and dealt to shards by it, so
//! it changes only with a new rule.

use super::position::Position;

/// The cost of each row of each position: about the nanoseconds of a search without vectors.
const ROW_COST: f64 = 7.0;

/// Knuth's estimate of a search: follow random paths, and take every position on one to stand for
/// all those that could have been chosen instead.
pub(super) fn estimate(start: &Position, paths: u32) -> f64 {
    let mut dice = Dice(start.rows.0);
    let mut rows = 0.0;
    for _ in 0..paths {
        let mut position = start.clone();
        let mut alike = 1.0;
        loop {
            rows += alike * (position.rows.len() + 4) as f64;
            let Some(choice) = position.tightest() else { break };
            let Some(queen) = choice.squares().nth(dice.below(choice.len().max(1) as u32)) else {
                break;
            };
            position = position.with(queen);
            alike *= choice.len() as f64;
        }
    }
    ROW_COST * rows / f64::from(paths)
}

/// Wang Yi's generator wyrand, in its version 4.2. It stands here because shards rest on its very
/// numbers, and a library may change those.
struct Dice(u64);

impl Dice {
    /// By Lemire's method: the high half of a product, unless the low half shows a bias.
    fn below(&mut self, bound: u32) -> usize {
        loop {
            self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
            let mixed = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
            let scaled = u64::from((mixed ^ mixed >> 64) as u32) * u64::from(bound);
            if scaled as u32 >= bound || scaled as u32 >= bound.wrapping_neg() % bound {
                return (scaled >> 32) as usize;
            }
        }
    }
}
