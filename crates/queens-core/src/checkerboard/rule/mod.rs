//! What is counted: the layers, their cases and the weight of each. Saved subtotals depend on all
//! of it, so a change here is a new [`Rule`](crate::work::Rule).

pub(super) mod cost;
pub(super) mod half;
pub(super) mod lattice;
pub(super) mod layer;
mod moments;
pub(super) mod symmetry;
