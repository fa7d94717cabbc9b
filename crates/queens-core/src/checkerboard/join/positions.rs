//! From the set bits of many masks to a list of their positions, with no branch on any bit.

use crate::width::Width;
use fearless_simd::{prelude::*, u16x8};

/// The bits that are listed at a time.
pub(super) const ROUND: usize = 1024;

/// For each byte, the positions of its set bits, lowest first.
static OF_BYTE: [[u16; 8]; 256] = {
    let mut positions = [[0; 8]; 256];
    let mut byte = 1usize;
    while byte < 256 {
        let (mut bits, mut found) = (byte, 0);
        while bits != 0 {
            positions[byte][found] = bits.trailing_zeros() as u16;
            (bits, found) = (bits & (bits - 1), found + 1);
        }
        byte += 1;
    }
    positions
};

/// A list of positions below [`ROUND`].
pub(super) struct Positions<'a, S: Width> {
    /// Each byte writes eight positions, however many it has.
    list: &'a mut [u16; ROUND + 8],
    len: usize,
    /// The position of the next bit, in every lane.
    next: u16x8<S>,
}

impl<'a, S: Width> Positions<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, room: &'a mut Vec<u16>) -> Self {
        room.resize(ROUND + 8, 0);
        let list = room.first_chunk_mut().expect("there is room");
        Self { list, len: 0, next: u16x8::splat(simd, 0) }
    }

    /// Lists the set bits of the next mask.
    #[inline(always)]
    pub fn push(&mut self, mask: u32) {
        for bits in mask.to_le_bytes() {
            let listed = u16x8::load_array_ref(self.next.simd, &OF_BYTE[usize::from(bits)]);
            (listed + self.next).store_slice(&mut self.list[self.len % ROUND..][..8]);
            self.len += bits.count_ones() as usize;
            self.next += 8;
        }
    }

    #[inline(always)]
    pub fn listed(self) -> impl ExactSizeIterator<Item = usize> {
        self.list[..self.len].iter().map(|&position| usize::from(position) % ROUND)
    }
}
