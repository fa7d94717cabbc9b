use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use queens_core::plan::{Estimate, Sampler};
use queens_core::{Plan, Stopped};

use super::progress::Progress;
use super::runner::Runner;

impl Runner {
    /// Times slices of a plan on all threads for about `duration`. `progress` counts them.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use queens_core::{Kernel, Method, Plan, Size};
    /// use queens_par::{Progress, Runner};
    ///
    /// let plan = Plan::new(Size::new(18)?, Method::Checkerboard);
    /// let runner = Runner::new(2.try_into()?, Kernel::best())?;
    /// let estimate = runner.estimate(&plan, Duration::from_millis(50), &Progress::default())?;
    /// assert!(estimate.low < estimate.core_seconds && estimate.core_seconds < estimate.high);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn estimate(
        &self,
        plan: &Plan,
        duration: Duration,
        progress: &Progress,
    ) -> Result<Estimate, Stopped> {
        let sampler = Sampler::new(plan);
        let started = Instant::now();
        let drawn = AtomicU64::new(0);
        let samples = self.pool.map(self.pool.threads(), progress, |_| {
            let mut solver = self.solver(plan);
            // A sample that has begun is always finished, or slow ones would be missed.
            let next = || {
                let draw = drawn.fetch_add(1, Relaxed);
                let is_late = started.elapsed() >= duration;
                sampler.sample(draw, is_late, &mut solver, &mut |_| progress.check()).transpose()
            };
            std::iter::from_fn(next)
                .inspect(|_| progress.advance(1.0))
                .collect::<Result<Vec<_>, _>>()
        })?;
        Ok(Estimate::from_samples(&samples.concat()))
    }
}
