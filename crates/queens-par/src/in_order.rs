use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use queens_core::Stopped;
use rayon::ThreadPool;

/// Maps `items` on all threads of the pool, and gives the results in the order of the items.
///
/// Each thread has a state of its own, and takes the next item from a shared counter. Rayon's own
/// splitting hands out ranges, which would leave threads idle behind an uneven one.
pub(crate) fn map<T: Sync, S, R: Send + Sync>(
    pool: &ThreadPool,
    items: &[T],
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &T) -> Result<R, Stopped> + Sync,
) -> Result<Vec<R>, Stopped> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    pool.broadcast(|_| {
        let mut state = state();
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(Ok(result)) = items.get(index).map(|item| work(&mut state, item)) else {
                return;
            };
            results[index].get_or_init(|| result);
        }
    });
    results.into_iter().map(|result| result.into_inner().ok_or(Stopped)).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::{Condvar, Mutex};

    use super::*;

    #[test]
    fn results_keep_their_order_when_tasks_end_in_reverse() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        let (ended, changed) = (Mutex::new(Vec::new()), Condvar::new());
        let work = |(): &mut (), &item: &usize| {
            let later_ones_run = |ended: &mut Vec<usize>| ended.len() < 4 - item;
            changed.wait_while(ended.lock().unwrap(), later_ones_run).unwrap().push(item);
            changed.notify_all();
            Ok(10 * item)
        };
        assert_eq!(map(&pool, &[0, 1, 2, 3, 4], || (), work), Ok(vec![0, 10, 20, 30, 40]));
        assert_eq!(*ended.lock().unwrap(), [4, 3, 2, 1, 0]);
    }
}
