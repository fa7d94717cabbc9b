//! One area of a layer: its probes are built once, and then meet band after band of the sliced cells.

use std::ops::Range;

use cpu_time::ThreadTime;
use fastrand::Rng;

use super::band::{Band, Prepared, Scratch};
use super::cases::Cases;
use super::colour_work::ColourWork;
use super::join::probes::Portion;
use super::model::strategy::Strategy;
use super::rule::cost;
use super::rule::layer::{Colour, Layer};
use crate::kernel::Kernel;
use crate::work::{Area, OnProgress, Sixths, Stopped};

/// An area that holds at least one case.
pub(crate) struct Batch<'a> {
    pub(super) layer: &'a Layer,
    pub(super) area: Area,
    pub(super) portion: Portion,
    /// For an audit, only these probing sets and lanes.
    pub(super) window: Option<[Range<usize>; 2]>,
    pub(super) strategy: Strategy,
    pub(super) kernel: Kernel,
    /// One for each part that it is counted for.
    pub(super) subtotals: Vec<Subtotal>,
    /// Of the cost of those parts.
    pub share: f64,
}

/// What sets the parts of a batch apart.
#[derive(Clone, Copy)]
pub(super) struct Subtotal {
    /// The column of the first row's queen.
    pub first_queen: Option<usize>,
    /// How many solutions one stands for, beyond the weights of the layer.
    pub images: u128,
}

/// A batch with its probes.
pub(crate) struct Bands<'a> {
    batch: Batch<'a>,
    prepared: Prepared<'a>,
}

impl<'a> Batch<'a> {
    pub fn prepare(self, on_progress: OnProgress) -> Result<Bands<'a>, Stopped> {
        let Self { layer, ref area, .. } = self;
        let strategy = self.strategy.within(layer, area);
        let cases = Cases::new(layer, area, self.window.clone(), strategy, self.kernel.bytes());
        let portion = |colour| if layer.is_fuller(colour) { self.portion } else { Portion::WHOLE };
        let major =
            ColourWork::new(&cases, Colour::Major, None, portion(Colour::Major), on_progress)?;
        let mut minors = Vec::new();
        for slide in layer.slides_within(area) {
            for (number, subtotal) in self.subtotals.iter().enumerate() {
                let first_queen = subtotal.first_queen.filter(|_| !layer.first_columns.is_empty());
                let colour = Colour::Minor { slide };
                let minor =
                    ColourWork::new(&cases, colour, first_queen, portion(colour), on_progress)?;
                minors.push((number, minor));
            }
        }
        Ok(Bands { batch: self, prepared: Prepared { cases, major, minors } })
    }

    /// The seconds of its whole parts, from timing all of its preparation, but only one band and
    /// perhaps only some of its pools.
    pub fn rehearse(
        self,
        rng: &mut Rng,
        scratch: &mut Scratch,
        on_progress: OnProgress,
    ) -> Result<f64, Stopped> {
        /// About the nanoseconds of joining that are enough for one sample.
        const ENOUGH: f64 = 5e8;
        let cost = cost::area(self.layer, &self.area) / self.portion.portions as f64;
        let share = self.share;
        let started = ThreadTime::now();
        let bands = &self.prepare(on_progress)?;
        let preparation = started.elapsed().as_secs_f64();

        let stride = (cost / bands.len() as f64 / ENOUGH).ceil() as usize;
        let stride = stride.clamp(1, bands.prepared.fewest_pools());
        let band = rng.usize(..bands.len());
        let remainder = rng.usize(..stride);
        bands.run(band, &|pool| pool % stride == remainder, scratch, on_progress)?;
        let joining = started.elapsed().as_secs_f64() - preparation;
        Ok((preparation + joining * (bands.len() * stride) as f64) / share)
    }
}

impl Bands<'_> {
    pub fn len(&self) -> usize {
        self.prepared.bands()
    }

    /// The subtotals of one band.
    pub fn count(
        &self,
        band: usize,
        scratch: &mut Scratch,
        on_progress: OnProgress,
    ) -> Result<Vec<Sixths>, Stopped> {
        self.run(band, &|_| true, scratch, on_progress)
    }

    fn run(
        &self,
        number: usize,
        wanted: &dyn Fn(usize) -> bool,
        scratch: &mut Scratch,
        on_progress: OnProgress,
    ) -> Result<Vec<Sixths>, Stopped> {
        let Self { batch, prepared } = self;
        let mut sums = vec![Sixths(0); batch.subtotals.len()];
        let on_progress = &mut |share| on_progress(share * batch.share);
        batch.kernel.run(Band {
            prepared,
            number,
            wanted,
            scratch,
            sums: &mut sums,
            on_progress,
        })?;
        Ok(sums
            .iter()
            .zip(&batch.subtotals)
            .map(|(sum, part)| Sixths(sum.0 * part.images))
            .collect())
    }
}
