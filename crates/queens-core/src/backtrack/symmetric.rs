//! Cuts the search of a folded board into prefixes. Saved work depends on `choice`, `images` and `units`.

use cpu_time::ThreadTime;
use fastrand::Rng;

use super::folded::Folded;
use super::prefixes::Prefixes;
use crate::board::{Size, Square, Turn};
use crate::kernel::Kernel;
use crate::recount::recount_unchanged;
use crate::work::{OnProgress, Orientation, Part, Sixths, Stopped, Unit, unstoppable};

/// A prefix with so few queens left to place takes hundredths of a second at most.
const FEW_QUEENS: usize = 9;

/// 2^64 over the golden ratio.
const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// The search for the solutions that a turn leaves unchanged. The queens of its prefixes are folded.
#[derive(Debug)]
pub(crate) struct Symmetric {
    size: Size,
    turn: Turn,
}

impl Symmetric {
    pub fn new(size: Size, turn: Turn) -> Self {
        Self { size, turn }
    }

    /// All its solutions, on this thread.
    pub fn total(&self) -> u128 {
        unstoppable(|on_progress| self.solutions(&[], Orientation::Usual, on_progress))
    }

    /// All prefixes of one length. Neighbours take about the same time, so steps of the golden ratio mix them.
    /// Then the units that are done tell the pace of the rest.
    pub fn units(&self) -> Vec<Unit> {
        let length = match self.queens_left(&[]) {
            ..=9 => 1,
            10..=13 => 3,
            _ => 4,
        };
        let mut prefixes = vec![Vec::new()];
        for _ in 0..length {
            prefixes = prefixes.iter().flat_map(|prefix| self.longer(prefix)).collect();
        }
        let mut numbered: Vec<_> = (0u64..).zip(prefixes).collect();
        numbered.sort_by_key(|(number, _)| number.wrapping_mul(GOLDEN_STEP));
        numbered.into_iter().map(|(_, prefix)| unit(prefix)).collect()
    }

    /// Where the queen after `prefix` may go, if one is left to place.
    ///
    /// For a half turn, the second queen is that of the innermost column. She is no nearer to the centre than
    /// the first, since of two boards that are each other's transposition one stands for both.
    fn choice(&self, prefix: &[Square]) -> Option<Vec<Square>> {
        match (self.turn, prefix) {
            (Turn::Half, [first]) => Some(
                (first.column.into()..self.size.get() / 2).map(|row| Square::at(row, 0)).collect(),
            ),
            _ => Some(self.folded(prefix).choice()?.collect()),
        }
    }

    /// How many boards one with this prefix stands for, once its first two queens have settled that.
    fn images(&self, prefix: &[Square]) -> u128 {
        match (self.turn, prefix) {
            (Turn::Half, [first, second, ..]) if first.column != second.row => 2,
            _ => 1,
        }
    }

    fn folded(&self, prefix: &[Square]) -> Folded {
        prefix.iter().fold(Folded::new(self.size, self.turn), |folded, &queen| folded.with(queen))
    }

    fn queens_left(&self, prefix: &[Square]) -> usize {
        let images = if self.turn == Turn::Quarter { 4 } else { 2 };
        self.size.get() / images - prefix.len()
    }

    fn longer(&self, prefix: &[Square]) -> Vec<Vec<Square>> {
        let with = |queen: Square| [prefix, &[queen]].concat();
        self.choice(prefix)
            .map_or(vec![prefix.into()], |queens| queens.into_iter().map(with).collect())
    }

    fn solutions(
        &self,
        prefix: &[Square],
        orientation: Orientation,
        on_progress: OnProgress,
    ) -> Result<u128, Stopped> {
        let is_quick = prefix.len() >= 2 && self.queens_left(prefix) <= FEW_QUEENS;
        let Some(queens) = self.choice(prefix).filter(|_| !is_quick) else {
            let mut folded = self.folded(prefix);
            folded.orientation = orientation;
            let solutions = self.images(prefix) * folded.count();
            return on_progress(1.0).map(|()| solutions);
        };
        if queens.is_empty() {
            return on_progress(1.0).map(|()| 0);
        }
        let on_progress = &mut |share| on_progress(share / queens.len() as f64);
        queens
            .iter()
            .map(|&queen| self.solutions(&[prefix, &[queen]].concat(), orientation, on_progress))
            .sum()
    }

    /// A prefix with two queens or more, and random ones added until at most so many are left to place. And
    /// how many like it there are.
    fn lengthened(
        &self,
        prefix: &[Square],
        queens_left: usize,
        rng: &mut Rng,
    ) -> (Vec<Square>, f64) {
        let mut prefix = prefix.to_vec();
        let mut siblings = 1.0;
        while (prefix.len() < 2 || self.queens_left(&prefix) > queens_left)
            && let Some(queens) = self.choice(&prefix)
            && let Some(&queen) = rng.choice(&queens)
        {
            siblings *= queens.len() as f64;
            prefix.push(queen);
        }
        (prefix, siblings)
    }
}

fn unit(prefix: Vec<Square>) -> Unit {
    Unit { part: Part::Prefix(prefix.into()), cost: 1.0 }
}

impl Prefixes for Symmetric {
    fn knows(&self, prefix: &[Square]) -> bool {
        let is_open = |placed: usize| {
            self.choice(&prefix[..placed]).is_some_and(|queens| queens.contains(&prefix[placed]))
        };
        (0..prefix.len()).all(is_open)
    }

    fn children(&self, prefix: &[Square]) -> Vec<Unit> {
        self.longer(prefix).into_iter().map(unit).collect()
    }

    fn cost_of(&self, _: &[Square]) -> f64 {
        1.0
    }

    fn first_column(&self, _: &[Square]) -> Option<u8> {
        None
    }

    fn count(
        &self,
        prefix: &[Square],
        _: Kernel,
        orientation: Orientation,
        on_progress: OnProgress,
    ) -> Result<Sixths, Stopped> {
        self.solutions(prefix, orientation, on_progress).map(Sixths::of)
    }

    fn rehearse(
        &self,
        prefix: &[Square],
        _: Kernel,
        rng: &mut Rng,
        on_progress: OnProgress,
    ) -> Result<f64, Stopped> {
        let (prefix, siblings) = self.lengthened(prefix, FEW_QUEENS + 1, rng);
        let started = ThreadTime::now();
        std::hint::black_box(self.solutions(&prefix, Orientation::Usual, on_progress)?);
        Ok(started.elapsed().as_secs_f64() * siblings)
    }

    fn spot_check(
        &self,
        prefix: &[Square],
        _: Kernel,
        rng: &mut Rng,
        on_progress: OnProgress,
    ) -> Result<[Sixths; 2], Stopped> {
        /// The recount meets every unfolding, and so takes far longer.
        const QUEENS_LEFT: usize = 6;
        let (prefix, _) = self.lengthened(prefix, QUEENS_LEFT, rng);
        let searched = self.solutions(&prefix, Orientation::Usual, on_progress)?;
        let recounted = recount_unchanged(self.size, self.turn, &prefix, on_progress)?;
        Ok([searched, recounted * self.images(&prefix)].map(Sixths::of))
    }
}
