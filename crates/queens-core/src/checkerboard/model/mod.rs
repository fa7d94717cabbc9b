//! About how much time and memory an area takes, and so how it is best counted. Nothing here changes
//! a subtotal.

pub(super) mod memory;
pub(super) mod placements;
pub(super) mod strategy;
