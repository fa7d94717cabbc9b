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
//! `docs/methods.md` tells the whole story. From a unit to the innermost work, the loops are:
//!
//! ```text
//! batch      as much of a unit as fits in memory; it builds the probes        batch
//!  band      a stripe of the lanes for a chunk of the row sets; one task      band
//!   pool     some sliced row sets, first of the major colour, then the minor  band, colour_work
//!    tree    the probing row sets with the same prefix rows                   join/joiner
//!     leaf   a whole prefix; its survivors are filtered on the way down       join/joiner
//!      pass  some levels of the survivors, repacked into bits                 join/dense or sparse
//!       stream   the probes of one row set, and the masks of its pairs        join/leaf
//!        group   up to eight probes that share a cell, or an upper pair         join/dense or sparse
//!         probe, level   one AND
//! ```

// `rule` says what is counted, `join` how, and `model` in what memory. `layers` and `units` cut the work.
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
