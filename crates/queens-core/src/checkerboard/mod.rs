//! The checkerboard method.
//!
//! A diagonal has one colour, so the queens on dark squares and those on light ones meet only
//! through rows and columns. If one colour takes the rows R and the columns C,
//!
//! ```text
//! Q(N) = sum over R, C of  major(R, C) * minor(not R, not C)
//! ```
//!
//! Each colour splits once more, into two `lattice`s. For one R, a `join` of the two gives a
//! `table` over all C, and the dot `product` of the two colours' tables is the subtotal of R.
//! `docs/methods.md` tells the whole story.

// `rule` says what is counted, `join` how, and `model` at what cost. `layers` and `units` cut the
// work into batches, and each `band` of a `batch` runs the joins of its `cases`.
mod band;
mod batch;
mod cases;
mod colour_work;
mod fold;
mod join;
mod layers;
mod model;
mod rule;
mod spot_check;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use band::Scratch;
pub(crate) use batch::{Bands, Batch};
pub(crate) use layers::Checkerboard;
