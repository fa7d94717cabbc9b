//! For long counts: checkpoints, which are append-only files of subtotals. A [`Counter`](crate::Counter)
//! writes them, whole or in [`Shard`]s. [`Records`] merges them, and an [`Audit`] recomputes them.
//! `docs/checkpoints.md` defines the format.
//!
//! ```
//! use queens_par::saved::{Audit, Records};
//! use queens_par::{Counter, Size, driver::Progress};
//!
//! let folder = tempfile::tempdir()?;
//! for shard in ["1/2", "2/2"] {
//!     let counter = Counter::new(Size::new(15)?).checkpoint(folder.path().join(format!("{}.jsonl", &shard[..1])));
//!     counter.job()?.run_shard(shard.parse()?, |_| {})?;
//! }
//! let (plan, records) = Records::load(&[folder.path().into()])?;
//! assert_eq!(records.total(&plan)?.solutions, 2_279_184);
//! assert!(Audit::default().run(&plan, &records, &Progress::default())?.passed());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod citation;
mod comparison;
mod disagreement;
mod format;
mod history;
mod notice;
mod places;
mod reader;
mod records;
mod saver;
mod shard;
mod status;
mod writer;

pub use audit::{Audit, Difference, Findings};
pub use citation::{Citation, LayerSubtotal};
pub use comparison::Comparison;
pub use disagreement::Disagreement;
pub use format::{Header, Record};
pub use history::History;
pub use notice::Notice;
pub(crate) use places::Places;
pub use places::{checkpoints, header, is_checkpoint, is_report};
pub use records::{Damage, Entry, Records, Source};
pub(crate) use saver::Saver;
pub use shard::{Shard, ShardError};
pub use status::{ShardStatus, State, Status};
