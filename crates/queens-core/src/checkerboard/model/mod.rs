//! About how much time and memory an area takes. Nothing here changes a subtotal.

pub(super) mod memory;
pub(super) mod time;
