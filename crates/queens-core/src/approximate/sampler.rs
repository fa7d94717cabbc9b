//! Takes one sample: a crowd of walks, and then the tail of all of them.

use fastrand::Rng;
use fearless_simd::prelude::*;

use super::crowd::Crowd;
use super::guide::Guide;
use super::rest::{Middling, Narrow, Rest, Wide};
use super::tail::{Shape, Tail, TooWide};
use crate::kernel::{Kernel, Vectorised};
use crate::width::Width;

/// It hides the kernel and the kind of rest.
pub(super) trait Sampler {
    /// The logarithm of a sample's value.
    fn take(&mut self, guide: &Guide, rng: &mut Rng) -> f64;

    /// One of the solutions of the last sample, drawn by its weight.
    fn solution(&self, rng: &mut Rng) -> Option<Vec<usize>>;

    /// The solutions of a tail that is the whole board, if no level is too wide.
    fn count(&mut self, guide: &Guide) -> Option<u64>;
}

pub(super) fn sampler(kernel: Kernel, guide: &Guide, shape: Shape) -> Box<dyn Sampler> {
    kernel.run(Order { guide, shape })
}

struct Order<'a> {
    guide: &'a Guide,
    shape: Shape,
}

impl Order<'_> {
    fn parts<S: Simd, R: Rest<S> + 'static>(self, simd: S) -> Box<dyn Sampler> {
        Box::new(Parts::<S, R> {
            walk_rows: self.guide.n - self.shape.rows,
            crowd: Crowd::new(simd, self.guide.n),
            tail: Tail::new(simd, self.guide, self.shape),
        })
    }
}

impl Vectorised for Order<'_> {
    type Output = Box<dyn Sampler>;

    fn run<S: Width>(self, simd: S) -> Box<dyn Sampler> {
        match self.shape.lanes() {
            16 => self.parts::<S, Narrow<S>>(simd),
            32 => self.parts::<S, Middling<S>>(simd),
            _ => self.parts::<S, Wide<S>>(simd),
        }
    }
}

struct Parts<S: Simd, R: Rest<S>> {
    walk_rows: usize,
    crowd: Crowd<S>,
    tail: Tail<S, R>,
}

impl<S: Simd, R: Rest<S>> Sampler for Parts<S, R> {
    fn take(&mut self, guide: &Guide, rng: &mut Rng) -> f64 {
        self.crowd.walk(guide, self.walk_rows, rng);
        self.tail.search(&self.crowd, TooWide::Thin, rng);
        self.tail.weights().sum::<f64>().ln() + self.crowd.log_unit
    }

    fn count(&mut self, guide: &Guide) -> Option<u64> {
        let unused = &mut Rng::with_seed(0);
        self.crowd.walk(guide, 0, unused);
        let is_whole = self.tail.search(&self.crowd, TooWide::GiveUp, unused);
        is_whole.then(|| self.tail.weights().count() as u64)
    }

    fn solution(&self, rng: &mut Rng) -> Option<Vec<usize>> {
        let mut mark = rng.f64() * self.tail.weights().sum::<f64>();
        let passes = |weight| {
            mark -= weight;
            mark < 0.0
        };
        let last = self.tail.weights().count().checked_sub(1)?;
        let (walk, last_rows) =
            self.tail.solution(self.tail.weights().position(passes).unwrap_or(last));
        let first_rows = self.crowd.queens[..self.walk_rows].iter().map(|queens| queens[walk]);
        Some(first_rows.chain(last_rows).map(usize::from).collect())
    }
}
