//! Sixteen walks down the board, side by side.
//!
//! A walk puts a queen on an open square of each row, at random, and divides its weight by the chance of
//! that choice. So each way to fill the rows is reached with the same mean weight.

use std::array;

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u16x16, u32x16};

use super::board::{line_count, lines_through};
use super::guide::{Guide, Review};
use super::lanes::{Product, WALKS, Walks, ones, sum};

/// Rows are read so many squares at a time.
const CHUNK: usize = 16;

/// It keeps a promise above 0.
const TINY: f32 = 1e-10;

/// A column's urgency is 1 over the sum of its load and this.
const LEAST_LOAD: f32 = 0.1;

pub(super) struct Crowd<S: Simd> {
    simd: S,
    /// By line, the walks in which it has no queen. Spare lines let the last chunk run past the end.
    pub free: Vec<Walks>,
    /// By column, how much each walk favours it.
    urgencies: Vec<f32x16<S>>,
    /// By row, the column of each walk's queen.
    pub queens: Vec<[u16; WALKS]>,
    /// A walk that came to a row with no open square has 0.
    pub weights: [f64; WALKS],
    /// The logarithm of the unit of the weights.
    pub log_unit: f64,
    /// By column, for the row at hand: the walks in which the square is open, and some sum.
    open: Vec<Walks>,
    sums: Vec<f32x16<S>>,
}

impl<S: Simd> Crowd<S> {
    pub fn new(simd: S, n: usize) -> Self {
        let zeros = vec![f32x16::splat(simd, 0.0); n];
        Self {
            simd,
            free: vec![0; line_count(n) + CHUNK],
            urgencies: zeros.clone(),
            queens: vec![[0; WALKS]; n],
            weights: [0.0; WALKS],
            log_unit: 0.0,
            open: vec![0; n.next_multiple_of(CHUNK)],
            sums: zeros,
        }
    }

    /// Starts anew, and fills so many rows. With no rows all walks are alike, so one stands for all.
    pub fn walk(&mut self, guide: &Guide, rows: usize, rng: &mut Rng) {
        self.simd.vectorize(
            #[inline(always)]
            || self.fill(guide, rows, rng),
        )
    }

    #[inline(always)]
    fn fill(&mut self, guide: &Guide, rows: usize, rng: &mut Rng) {
        self.free.fill(Walks::MAX);
        self.urgencies.fill(f32x16::splat(self.simd, 1.0));
        self.log_unit = 0.0;
        self.weights = match rows {
            0 => array::from_fn(|walk| f64::from(walk == 0)),
            _ => [1.0 / WALKS as f64; WALKS],
        };
        let mut reviews = guide.reviews.iter().peekable();
        for row in 0..rows {
            if let Some(review) = reviews.next_if(|review| review.row == row) {
                let promises = self.review(guide.n, review);
                self.redraw(row, promises, rng);
            }
            self.step(guide, row, rng);
            let heaviest = self.weights.into_iter().fold(0.0, f64::max);
            if heaviest == 0.0 {
                return;
            } else if heaviest > 1e100 {
                self.weights = self.weights.map(|weight| weight / heaviest);
                self.log_unit += heaviest.ln();
            }
        }
    }

    #[inline(always)]
    fn find_open(&mut self, n: usize, row: usize) {
        let first_lines = lines_through(n, row, 0);
        for (chunk, open) in self.open.chunks_exact_mut(CHUNK).enumerate() {
            let mut walks = u16x16::splat(self.simd, Walks::MAX);
            for first in first_lines {
                walks &=
                    u16x16::from_slice(self.simd, &self.free[first + chunk * CHUNK..][..CHUNK]);
            }
            walks.store_slice(open);
        }
    }

    /// Each walk takes an open square of the row, in proportion to its liking times its column's urgency.
    #[inline(always)]
    fn step(&mut self, guide: &Guide, row: usize, rng: &mut Rng) {
        let simd = self.simd;
        self.find_open(guide.n, row);
        let squares = self.open.iter().zip(&self.urgencies).zip(guide.likings(row));
        let mut total = f32x16::splat(simd, 0.0);
        for (sum, ((&open, &urgency), &liking)) in self.sums.iter_mut().zip(squares) {
            total += ones(simd, open) * liking * urgency;
            *sum = total;
        }

        // The square is the first whose sum passes a mark. That is below the total even after rounding.
        let marks = total * f32x16::from_fn(simd, |_| (rng.u32(..) >> 8) as f32 / (1 << 24) as f32);
        let sums = &self.sums[..];
        let mut columns = u32x16::splat(simd, sums.len() as u32);
        for &sum in sums {
            let is_past = (marks - sum).to_bits() >> 31;
            columns -= is_past;
        }

        let queens = &mut self.queens[row];
        let mut shares = [1.0; WALKS];
        for (walk, column) in columns.to_array().into_iter().enumerate() {
            let column = column as usize;
            if let Some(sum) = sums.get(column) {
                let before = sums.get(column.wrapping_sub(1)).map_or(0.0, |sum| sum[walk]);
                shares[walk] = sum[walk] - before;
                queens[walk] = column as u16;
            }
        }
        let free = &mut self.free[..];
        for (walk, &column) in queens.iter().enumerate() {
            for line in lines_through(guide.n, row, column.into()) {
                free[line] &= !(1 << walk);
            }
        }
        let factors = total / f32x16::simd_from(simd, shares);
        for (weight, factor) in self.weights.iter_mut().zip(factors.to_array()) {
            *weight *= f64::from(factor);
        }
    }

    /// Does one more round of the guide's scaling, on the rows and the columns that each walk has left.
    ///
    /// The *load* of a column is the queens that the rows would put on it. A column with a low load becomes
    /// urgent. The product of all that the round divides by is a walk's *promise*: a guess at its
    /// completions, up to a factor that all walks share. This gives its logarithm.
    #[inline(always)]
    fn review(&mut self, n: usize, review: &Review) -> [f64; WALKS] {
        let simd = self.simd;
        let mut product = Product::new(simd);
        self.sums.fill(f32x16::splat(simd, 0.0));
        for (row, chances) in (review.row..).zip(review.chances.chunks_exact(n)) {
            self.find_open(n, row);
            let total = sum(simd, &self.open, chances) + TINY;
            product.multiply(total);
            let scale = total.recip();
            for ((load, &open), &chance) in self.sums.iter_mut().zip(&self.open).zip(chances) {
                *load += ones(simd, open) * chance * scale;
            }
        }
        for ((urgency, &load), &free) in self.urgencies.iter_mut().zip(&self.sums).zip(&self.free) {
            product.multiply(load + ones(simd, !free) + TINY);
            *urgency = (load + LEAST_LOAD).recip();
        }
        let gains = sum(simd, &self.free, &review.gains).to_array();
        array::from_fn(|walk| f64::from(gains[walk]) + product.ln(walk))
    }

    /// Draws the crowd anew from its walks, by their *worth*, which is weight times promise. The mean weight
    /// that goes on from each walk stays the same.
    #[inline(always)]
    fn redraw(&mut self, row: usize, promises: [f64; WALKS], rng: &mut Rng) {
        let logs: [f64; WALKS] = array::from_fn(|walk| self.weights[walk].ln() + promises[walk]);
        let best =
            (0..WALKS).max_by(|&a, &b| logs[a].total_cmp(&logs[b])).expect("there are walks");
        let worths = logs.map(|log| (log - logs[best]).exp());
        let mean = worths.iter().sum::<f64>() / WALKS as f64;

        // The worths lie end to end, and a walk is drawn once for each multiple of the mean that its own passes.
        let mut reach = rng.f64();
        let mut copies = [0; WALKS];
        let mut drawn = 0;
        for (copies, worth) in copies.iter_mut().zip(worths) {
            reach += worth / mean;
            *copies = (reach as usize).min(WALKS) - drawn;
            drawn += *copies;
        }

        // A walk that is drawn stays in its lane, and its further copies take the lanes of the others.
        self.log_unit += logs[best] - promises[best];
        self.weights = [0.0; WALKS];
        let mut vacant = (0..WALKS).filter(|&walk| copies[walk] == 0);
        for source in (0..WALKS).filter(|&walk| copies[walk] > 0) {
            self.weights[source] = mean * (promises[best] - promises[source]).exp();
            for walk in vacant.by_ref().take(copies[source] - 1) {
                self.copy(source, walk, row);
            }
        }
    }

    #[inline(always)]
    fn copy(&mut self, source: usize, walk: usize, rows: usize) {
        self.weights[walk] = self.weights[source];
        for free in &mut self.free {
            *free = *free & !(1 << walk) | (*free >> source & 1) << walk;
        }
        for urgencies in &mut self.urgencies {
            urgencies[walk] = urgencies[source];
        }
        for queens in &mut self.queens[..rows] {
            queens[walk] = queens[source];
        }
    }
}
