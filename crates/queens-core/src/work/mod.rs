//! What the two methods are made from: a problem, the rules that cut it into parts, and subtotals.

mod helpers;
mod method;
mod on_progress;
mod part;
mod problem;
mod rank_square;
mod sixths;

pub use helpers::Helpers;
pub(crate) use helpers::{alone, flat_map};
pub use method::{Method, Orientation, Rule, UnknownMethod, UnknownRule};
pub(crate) use on_progress::unstoppable;
pub use on_progress::{OnProgress, Stopped};
pub use part::{Part, Unit};
pub use problem::{Count, Problem};
pub(crate) use rank_square::Area;
pub use rank_square::{LayerName, RankSquare};
pub use sixths::Sixths;
