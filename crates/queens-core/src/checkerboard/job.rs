//! The two things that a kernel does with a batch.

use std::time::Instant;

use fastrand::Rng;
use fearless_simd::Simd;

use super::batch::Batch;
use super::layer::{Area, Layer};
use super::strategy::Strategy;
use super::table::Arena;
use crate::kernel::Vectorised;
use crate::work::{Sixths, Stopped, Watch};

/// What a batch is made from.
pub(super) struct Job<'a, 'w> {
    pub layer: &'a Layer,
    pub area: Area,
    pub strategy: Strategy,
    pub arena: &'a mut Arena,
    pub watch: Watch<'w>,
}

/// Counts all of a batch.
pub(super) struct Whole<'a, 'w>(pub Job<'a, 'w>);

impl Vectorised for Whole<'_, '_> {
    type Output = Result<Sixths, Stopped>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Job { layer, area, strategy, arena, watch } = self.0;
        let mut batch = Batch::new(simd, layer, &area, strategy, arena, watch)?;
        (0..batch.bands()).map(|band| batch.count_band(band, |_| true, watch)).sum()
    }
}

/// Times all of a batch's preparation, but only one band and perhaps only some of its row sets.
pub(super) struct Rehearsal<'a, 'w> {
    pub job: Job<'a, 'w>,
    pub cost: f64,
    pub rng: &'a mut Rng,
}

impl Vectorised for Rehearsal<'_, '_> {
    type Output = Result<f64, Stopped>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        /// About the nanoseconds of joining that are enough for one sample.
        const ENOUGH: f64 = 5e8;
        let Job { layer, area, strategy, arena, watch } = self.job;
        let started = Instant::now();
        let mut batch = Batch::new(simd, layer, &area, strategy, arena, watch)?;
        let preparation = started.elapsed().as_secs_f64();

        let (bands, row_sets) = (batch.bands(), layer.rows(&area).map(<[_]>::len));
        let stride = (self.cost / bands as f64 / ENOUGH).ceil() as usize;
        let stride = stride.clamp(1, row_sets[0].min(row_sets[1]));
        let (band, remainder) = (self.rng.usize(..bands), self.rng.usize(..stride));
        batch.count_band(band, |sliced| sliced % stride == remainder, watch)?;
        let joining = started.elapsed().as_secs_f64() - preparation;
        Ok(preparation + joining * (bands * stride) as f64)
    }
}
