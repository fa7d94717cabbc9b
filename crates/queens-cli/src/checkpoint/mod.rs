//! Checkpoints: append-only files of subtotals. `docs/checkpoints.md` defines the format.

mod format;
mod reader;
mod records;
mod saver;
mod shard;
mod writer;

pub use format::{Header, Record};
pub use records::Records;
pub use saver::{Destination, Saver};
pub use shard::Shard;
