//! The public interface, against published counts and against a naive search.

mod boards;
mod counts;
mod ledger;
mod plans;
mod puzzles;

use queens_core::{Published, Size};

fn size(n: usize) -> Size {
    Size::new(n).unwrap()
}

fn published(n: usize) -> u128 {
    Published::of(size(n)).solutions.unwrap()
}
