//! The rests that have the same number of queens, and the choice of those that go on.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::rest::POINTS_TO_DOUBLE;

/// The lists of a level are read so many at a time.
const CHUNK: usize = 16;

/// A chance is a whole number out of this, so that it is drawn exactly.
const SURE: u32 = 1 << 16;

/// No rest promises less than the best one by more than so many points. So no worth becomes 0.
const MOST_POINTS_BEHIND: u32 = 30 * POINTS_TO_DOUBLE;

/// The queen that made a rest.
#[derive(Clone, Copy, Default)]
pub(super) struct Move {
    /// Where her cross starts among the crosses, as it lies on her row.
    pub cross: u32,
    /// Its place in the level before.
    pub rest: u32,
}

/// Each list has an entry for each of the first `len` rests, and some spare ones.
pub(super) struct Level<R> {
    pub len: usize,
    pub rests: Vec<R>,
    pub moves: Vec<Move>,
    /// The two parts of the outlook.
    pub tightest: Vec<u32>,
    pub scores: Vec<u32>,
    /// In units of `unit`.
    pub weights: Vec<f32>,
    pub unit: f64,
    /// The places of the rests that go on.
    pub chosen: Vec<u32>,
    pub chosen_len: usize,
    chances: Vec<u32>,
}

impl<R: Copy> Level<R> {
    pub fn new(blank: R) -> Self {
        Self {
            len: 0,
            rests: vec![blank],
            moves: Vec::new(),
            tightest: Vec::new(),
            scores: Vec::new(),
            weights: Vec::new(),
            unit: 1.0,
            chosen: Vec::new(),
            chosen_len: 0,
            chances: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn make_room(&mut self, len: usize) {
        let room = len + CHUNK;
        if self.moves.len() < room {
            self.rests.resize(room, self.rests[0]);
            self.moves.resize(room, Move::default());
            self.weights.resize(room, 0.0);
            for list in [&mut self.tightest, &mut self.scores, &mut self.chosen, &mut self.chances]
            {
                list.resize(room, 0);
            }
        }
    }

    /// Chooses every rest that has a move, and says so, unless that makes more than `width` moves. Then it
    /// chooses some at random.
    #[inline(always)]
    pub fn choose<S: Simd>(&mut self, simd: S, width: usize, rng: &mut Rng) -> bool {
        // The last chunk is filled up with rests that have no move.
        self.tightest[self.len..][..CHUNK].fill(1 << 8);
        self.weights[self.len..][..CHUNK].fill(0.0);
        self.scores[self.len..][..CHUNK].fill(0);

        let mut moves = u32x16::splat(simd, 0);
        for at in self.chunks() {
            let counts = self.move_counts(simd, at);
            (counts.min(1) * SURE).store_slice(&mut self.chances[at..at + CHUNK]);
            moves += counts;
        }
        let is_whole = moves.reduce_sum() as usize <= width;
        if !is_whole {
            self.lower_chances(simd, width);
        }

        // The chances lie end to end, and a rest goes on if its own passes a multiple of `SURE`.
        let mut reach = rng.u32(..SURE) as usize;
        let chosen = &mut self.chosen[..];
        for (rest, &chance) in self.chances[..self.len].iter().enumerate() {
            chosen[reach / SURE as usize] = rest as u32;
            reach += chance as usize;
        }
        self.chosen_len = reach / SURE as usize;
        is_whole
    }

    /// Gives each rest a chance by its *worth*, which is its weight times its promise, and divides its
    /// weight by that chance.
    #[inline(always)]
    fn lower_chances<S: Simd>(&mut self, simd: S, width: usize) {
        let mut best_scores = u32x16::splat(simd, 0);
        for at in self.chunks() {
            best_scores = best_scores.max(chunk::<S, u32x16<S>>(simd, &self.scores, at));
        }
        let best_score = best_scores.reduce_max();
        let mut total = f32x16::splat(simd, 0.0);
        for at in self.chunks() {
            let weights: f32x16<S> = chunk(simd, &self.weights, at);
            let moves: f32x16<S> = self.move_counts(simd, at).cast_signed().to_float();
            total += weights * self.promises(simd, at, best_score) * moves;
        }

        // A rest with this worth is sure to go on. It becomes the unit, which keeps the weights in range.
        let enough = (total.reduce_sum() / width as f32).max(f32::MIN_POSITIVE);
        self.unit *= f64::from(enough);
        for at in self.chunks() {
            let weights = chunk::<S, f32x16<S>>(simd, &self.weights, at) * enough.recip();
            let worths = weights * self.promises(simd, at, best_score);
            let chances = (worths * SURE as f32).ceil().max(1.0).min(SURE as f32);
            (weights * SURE as f32 / chances).store_slice(&mut self.weights[at..at + CHUNK]);
            let chances = chances.to_int::<i32x16<S>>().cast_unsigned();
            chances
                .min(chunk::<S, u32x16<S>>(simd, &self.chances, at))
                .store_slice(&mut self.chances[at..at + CHUNK]);
        }
    }

    #[inline(always)]
    fn chunks(&self) -> impl Iterator<Item = usize> + use<R> {
        (0..self.len).step_by(CHUNK)
    }

    #[inline(always)]
    fn move_counts<S: Simd>(&self, simd: S, at: usize) -> u32x16<S> {
        (chunk::<S, u32x16<S>>(simd, &self.tightest, at) >> 8) - 1
    }

    /// As shares of the best. Between two powers of two, the bits of a float rise nearly as its logarithm does.
    #[inline(always)]
    fn promises<S: Simd>(&self, simd: S, at: usize, best_score: u32) -> f32x16<S> {
        const POINT: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) / POINTS_TO_DOUBLE;
        let scores: u32x16<S> = chunk(simd, &self.scores, at);
        let behind = (u32x16::splat(simd, best_score) - scores).min(MOST_POINTS_BEHIND);
        f32x16::from_bits(u32x16::splat(simd, 1f32.to_bits()) - behind * POINT)
    }
}

#[inline(always)]
fn chunk<S: Simd, V: SimdBase<S>>(simd: S, list: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &list[at..at + CHUNK])
}
