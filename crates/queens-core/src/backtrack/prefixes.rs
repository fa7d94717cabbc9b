use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use fastrand::Rng;

use crate::board::Square;
use crate::kernel::Kernel;
use crate::work::{OnProgress, Orientation, Sixths, Stopped, Unit};

/// A search whose parts are prefixes: the queens that it has placed, in their order. A plan holds one, and
/// has only the auto traits that are named here.
pub(crate) trait Prefixes: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Whether the search reaches this prefix.
    fn knows(&self, prefix: &[Square]) -> bool;

    /// The prefixes with one more queen. One that has all its queens is its own child.
    fn children(&self, prefix: &[Square]) -> Vec<Unit>;

    fn cost_of(&self, prefix: &[Square]) -> f64;

    /// The column of the first row's queen, if the search always begins with her.
    fn first_column(&self, prefix: &[Square]) -> Option<u8>;

    /// The subtotal of a prefix.
    fn count(
        &self,
        prefix: &[Square],
        kernel: Kernel,
        orientation: Orientation,
        on_progress: OnProgress,
    ) -> Result<Sixths, Stopped>;

    /// The seconds that a prefix would take, from the time of one random, longer prefix.
    fn rehearse(
        &self,
        prefix: &[Square],
        kernel: Kernel,
        rng: &mut Rng,
        on_progress: OnProgress,
    ) -> Result<f64, Stopped>;

    /// The subtotal of a random, longer prefix: by the search, and by the recount.
    fn spot_check(
        &self,
        prefix: &[Square],
        kernel: Kernel,
        rng: &mut Rng,
        on_progress: OnProgress,
    ) -> Result<[Sixths; 2], Stopped>;
}
