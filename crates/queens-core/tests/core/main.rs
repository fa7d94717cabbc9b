//! The public interface, against published counts and against a naive search.

mod approximations;
mod boards;
mod counts;
mod ledger;
mod plans;
mod puzzles;
mod text;

use proptest::test_runner::{Config, RngSeed};
use queens_core::{Published, Size};

/// Property tests take the same cases on every run.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() }
}

fn size(n: usize) -> Size {
    Size::of_puzzle(n).unwrap()
}

fn published(n: usize) -> u128 {
    Published::of(size(n)).solutions.unwrap()
}
