/// The work was stopped by its [`OnProgress`] before it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped before the work was done")]
pub struct Stopped;

/// Hears, many times a second, what share of a unit has been done since the last call. It stops
/// the work by returning an error.
pub type OnProgress<'a> = &'a mut dyn FnMut(f64) -> Result<(), Stopped>;

/// Runs work that nobody follows, and so nobody stops.
pub(crate) fn unstoppable<T>(work: impl FnOnce(OnProgress) -> Result<T, Stopped>) -> T {
    work(&mut |_| Ok(())).expect("nothing stops it")
}
