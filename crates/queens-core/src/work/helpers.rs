use super::on_progress::Stopped;

/// Those who do the pieces of planning, which this crate starts no threads for. Each piece takes
/// milliseconds, and they may stop after any.
pub trait Helpers {
    /// The result of `work` for each item, in their order.
    fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Result<Vec<U>, Stopped>;
}

/// This thread, which nothing stops.
pub(crate) struct Alone;

impl Helpers for Alone {
    fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Result<Vec<U>, Stopped> {
        Ok(items.iter().map(work).collect())
    }
}

/// Runs work that has no help.
pub(crate) fn alone<T>(work: impl FnOnce(&Alone) -> Result<T, Stopped>) -> T {
    work(&Alone).expect("nothing stops it")
}

/// Has the helpers take some light items at a time, and joins what `work` gives for each.
pub(crate) fn flat_map<T: Sync, U: Send, I: IntoIterator<Item = U>>(
    helpers: &impl Helpers,
    items: &[T],
    work: impl Fn(&T) -> I + Sync,
) -> Result<Vec<U>, Stopped> {
    /// Enough pieces for a large machine.
    const PIECES: usize = 512;
    let pieces: Vec<_> = items.chunks(items.len().div_ceil(PIECES).max(8)).collect();
    let results = helpers.map(&pieces, |piece| piece.iter().flat_map(&work).collect::<Vec<_>>())?;
    let mut all = Vec::with_capacity(results.iter().map(Vec::len).sum());
    results.into_iter().for_each(|result| all.extend(result));
    Ok(all)
}
