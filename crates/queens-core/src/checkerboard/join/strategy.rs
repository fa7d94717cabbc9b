//! Which join a layer takes.

use super::joiner::Join;
use super::table::MAX_LANES;
use crate::checkerboard::rule::half::Parity;
use crate::checkerboard::rule::layer::{Colour, Layer};
use crate::work::Orientation;

/// The cells of a band of the sparse join. Twice as many gain under 3%.
const SPARSE_BAND: usize = 256;

/// With this many queens on the sliced side, so many cells would not stay in the cache.
const LONG_CELLS: usize = 9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Strategy {
    /// The parity of the columns of the sliced side, in both colours.
    pub sliced: Parity,
    /// By colour.
    pub joins: [Join; 2],
    /// How many sliced cells are wanted at a time. The dense join takes a tile.
    /// The sparse join fills its vectors from many.
    pub band: usize,
    /// Into how many groups a band cuts the major colour's sliced row sets. The minor colour then
    /// repacks for each group, so this suits only a layer in which it costs little.
    pub groups: usize,
}

impl Strategy {
    /// For tiles of `lanes` columns.
    pub fn new(layer: &Layer, orientation: Orientation, lanes: usize) -> Self {
        // Symmetry leaves out half of the sets Ce on an odd board. Probes pay for repacking, so it is
        // the sliced side that should be thin.
        let sliced = if orientation == Orientation::Usual { Parity::Even } else { Parity::Odd };
        // With more than 3/5 of the queens, a colour has thousands of pairs for each one that fits.
        // The widest vectors speed up only the dense join, which then keeps its lead up to 5/8, as it does
        // on a small board.
        let (parts, whole) =
            if lanes == MAX_LANES || layer.size.get() <= 16 { (5, 8) } else { (3, 5) };
        let is_crowded =
            |colour: &Colour| whole * layer.queens_of(*colour) > parts * layer.size.get();
        let band = match Colour::BOTH.into_iter().find(is_crowded) {
            None => lanes,
            Some(colour) if layer.queens_on(colour, sliced) < LONG_CELLS => SPARSE_BAND,
            Some(_) => MAX_LANES,
        };
        // On these boards a large machine has more threads than there are units, and needs short bands.
        let is_shared =
            (17..=20).contains(&layer.size.get()) && 5 * layer.queens >= 3 * layer.size.get();
        Self {
            groups: if !is_shared {
                1
            } else if is_crowded(&Colour::Major) {
                4
            } else {
                2
            },
            sliced,
            joins: Colour::BOTH.map(|of| if is_crowded(&of) { Join::Sparse } else { Join::Dense }),
            band,
        }
    }
}
