/// Some threads need more memory than there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this count needs about {} MB a thread, {} MB for {threads}, and {} MB is available",
    each.div_ceil(1_000_000), (each * *threads as u64).div_ceil(1_000_000), available / 1_000_000
)]
pub struct Shortage {
    /// The threads that were wanted.
    pub threads: usize,
    /// The bytes that each takes of the tightest limit.
    pub each: u64,
    /// The bytes that this limit leaves.
    pub available: u64,
}

impl Shortage {
    /// How many threads would fit.
    pub fn fit(self) -> usize {
        (self.available / self.each) as usize
    }
}
