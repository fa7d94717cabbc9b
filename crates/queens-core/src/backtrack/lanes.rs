//! The search of `rows`, with a board in each lane of a vector.
//!
//! Each row has a stack of boards. A step takes a vector of them and tries the first open square of
//! each. Those with squares left go back, and their children with an open square go on to the next
//! row's stack. No branch depends on a single board, so none is mispredicted.

use fearless_simd::prelude::*;

use super::rows::Row;
use crate::kernel::{Kernel, Vectorised};

/// The most rows that are left to fill.
pub(super) const MAX_ROWS: usize = 13;

/// A stack is worked on once it holds this many boards, so it never holds twice as many.
const BATCH: usize = 256;
const ROOM: usize = 2 * BATCH;

/// The words of a board: those of a [`Row`], and its open squares. To list solutions, two more hold
/// the columns so far, 5 bits each.
pub(super) const TO_COUNT: usize = 4;
pub(super) const TO_LIST: usize = 6;
const COLUMNS_A_WORD: usize = 6;

struct Stack<const WORDS: usize> {
    /// With room for a whole vector at every place.
    words: [[u32; ROOM + 16]; WORDS],
    len: usize,
}

pub(super) struct Lanes<const WORDS: usize> {
    kernel: Kernel,
    /// One for each row that is left.
    stacks: Vec<Stack<WORDS>>,
    /// For each of those rows, the squares that a puzzle allows.
    pub allowed: [u32; MAX_ROWS],
    /// The solutions so far. A caller who takes it after each board keeps it below 2^14 * 13!.
    pub found: u64,
    paths: Vec<u64>,
}

impl<const WORDS: usize> Lanes<WORDS> {
    /// For boards with 2 to [`MAX_ROWS`] rows left.
    pub fn new(kernel: Kernel, rows: usize) -> Self {
        let stacks = (0..rows).map(|_| Stack { words: [[0; _]; WORDS], len: 0 }).collect();
        Self { kernel, stacks, allowed: [!0; MAX_ROWS], found: 0, paths: Vec::new() }
    }

    pub fn rows(&self) -> usize {
        self.stacks.len()
    }

    /// Searches a board. Part of the work may wait in the stacks, for the next one or for the end.
    pub fn add(&mut self, row: Row) {
        let board =
            [row.free_columns, row.rightward, row.leftward, row.open() & self.allowed[0], 0, 0];
        self.stacks[0].words.iter_mut().zip(board).for_each(|(words, word)| words[0] = word);
        self.stacks[0].len = usize::from(board[3] != 0);
        self.kernel.run(Search { lanes: self, emptied: 1 });
    }

    /// Does all the work that waits.
    pub fn end(&mut self) {
        self.kernel.run(Search { emptied: self.rows() - 1, lanes: self });
    }
}

impl Lanes<TO_LIST> {
    /// Shows `visit` the columns of each way to fill the rest of a board, in lexicographic order.
    /// Past the last row they are 0.
    pub fn list(&mut self, row: Row, mut visit: impl FnMut(&[u8; MAX_ROWS])) {
        self.add(row);
        self.end();
        self.paths.sort_unstable();
        let rows = self.rows();
        // The last column is the one that the others leave.
        let all: u32 = (0..32).filter(|column| row.free_columns >> column & 1 == 1).sum();
        for path in self.paths.drain(..) {
            let mut columns: [u8; MAX_ROWS] = std::array::from_fn(|at| {
                (path >> (5 * (2 * COLUMNS_A_WORD - 1).saturating_sub(at)) & 31) as u8
            });
            columns[rows - 1] = (all
                - columns[..rows - 1].iter().map(|&column| u32::from(column)).sum::<u32>())
                as u8;
            columns[rows..].fill(0);
            visit(&columns);
        }
    }
}

struct Search<'a, const WORDS: usize> {
    lanes: &'a mut Lanes<WORDS>,
    /// So many stacks are left empty, and the others with less than a batch.
    emptied: usize,
}

impl<const WORDS: usize> Vectorised for Search<'_, WORDS> {
    type Output = ();

    fn run<S: Simd>(self, simd: S) {
        let Self { lanes: Lanes { stacks, allowed, found, paths, .. }, emptied } = self;
        let (last, mut top, mut row) = (stacks.len() - 1, 0, 0);
        simd.vectorize(
            #[inline(always)]
            || {
                while top < emptied {
                    let [here, next] =
                        stacks.get_disjoint_mut([row, row + 1]).expect("a row is below");
                    if here.len < if row == top { 1 } else { BATCH } {
                        top += usize::from(row == top);
                        row = (row.max(1) - 1).max(top);
                    } else if row + 1 < last {
                        step::<S, WORDS, true>(simd, here, next, row, allowed[row + 1]);
                        row += usize::from(next.len >= BATCH);
                    } else if WORDS == TO_COUNT {
                        step::<S, WORDS, false>(simd, here, next, row, allowed[last]);
                        *found += std::mem::take(&mut next.len) as u64;
                    } else {
                        step::<S, WORDS, true>(simd, here, next, row, allowed[last]);
                        paths.extend((0..std::mem::take(&mut next.len)).map(|at| {
                            u64::from(next.words[WORDS - 2][at]) << (5 * COLUMNS_A_WORD)
                                | u64::from(next.words[WORDS - 1][at])
                        }));
                    }
                }
            },
        );
    }
}

/// Tries one square on each of the top boards of a stack. The children are counted, and kept if `KEEP`.
#[inline(always)]
fn step<S: Simd, const WORDS: usize, const KEEP: bool>(
    simd: S,
    here: &mut Stack<WORDS>,
    next: &mut Stack<WORDS>,
    row: usize,
    allowed: u32,
) {
    let (lanes, zero, end) = (S::u32s::LEN, S::u32s::splat(simd, 0), here.len);
    // The lanes past the end have no free column and no open square.
    for word in [0, 3] {
        zero.store_slice(&mut here.words[word][end % ROOM..][..lanes]);
    }
    let (mut kept, mut children) = (end.saturating_sub(BATCH), next.len);
    let mut at = kept;
    while at < end {
        let mut board = [zero; WORDS];
        for (word, words) in board.iter_mut().zip(&here.words) {
            *word = S::u32s::from_slice(simd, &words[at % ROOM..][..lanes]);
        }
        let (mut child, queen) = (board, board[3] & (zero - board[3]));
        board[3] ^= queen;
        (child[0], child[1], child[2]) =
            (child[0] ^ queen, (child[1] | queen) << 1, (child[2] | queen) >> 1);
        child[3] = child[0] & !(child[1] | child[2]) & allowed;
        if WORDS == TO_LIST {
            // The column of a single bit is its exponent as a float.
            let column = ((queen.cast_signed().to_float::<S::f32s>().to_bits() >> 23) + 1) & 31;
            let placed = column << (5 * (COLUMNS_A_WORD - 1 - row % COLUMNS_A_WORD)) as u32;
            child[WORDS - 2] |= if row < COLUMNS_A_WORD { placed } else { zero };
            child[WORDS - 1] |= if row < COLUMNS_A_WORD { zero } else { placed };
        }
        kept += push::<S, WORDS, true>(here, kept, board);
        children += push::<S, WORDS, KEEP>(next, children, child);
        at += lanes;
    }
    (here.len, next.len) = (kept, children);
}

/// Counts the boards that have an open square, and if `KEEP` writes them from `at` on.
#[inline(always)]
fn push<S: Simd, const WORDS: usize, const KEEP: bool>(
    stack: &mut Stack<WORDS>,
    at: usize,
    board: [S::u32s; WORDS],
) -> usize {
    let (lanes, alive) = (S::u32s::LEN, board[3].simd_ne(0));
    if KEEP && lanes == 4 && !cfg!(target_arch = "aarch64") {
        // With no shuffle to compress by, each board is written, and the next goes over it unless it lives.
        let mut place = at;
        for lane in 0..lanes {
            board
                .iter()
                .zip(&mut stack.words)
                .for_each(|(word, words)| words[place % ROOM] = word[lane]);
            place += usize::from(board[3][lane] != 0);
        }
        return place - at;
    } else if KEEP {
        for (word, words) in board.into_iter().zip(&mut stack.words) {
            word.compress_merge(alive, word).store_slice(&mut words[at % ROOM..][..lanes]);
        }
    }
    alive.to_bitmask().count_ones() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_counts_and_lists_what_the_plain_search_counts() {
        for (n, kernel) in [14, 19, 32]
            .into_iter()
            .flat_map(|n| Kernel::available().into_iter().map(move |kernel| (n, kernel)))
        {
            let first_rows: Vec<_> = crate::construct(n)
                .unwrap()
                .take(n - MAX_ROWS)
                .map(|column| column as u8)
                .collect();
            let row = Row::below(n, first_rows.clone());
            let (mut lanes, mut listed) = (Lanes::<TO_COUNT>::new(kernel, MAX_ROWS), Vec::new());
            lanes.add(row);
            lanes.end();
            Lanes::new(kernel, MAX_ROWS)
                .list(row, |rest| listed.push([&first_rows[..], rest].concat()));
            assert_eq!([lanes.found, listed.len() as u64], [row.count(); 2], "N = {n} on {kernel}");
            let queens = |board: &[u8]| {
                Vec::from_iter(
                    board
                        .iter()
                        .enumerate()
                        .map(|(row, &at)| crate::Queen { row, column: at.into() }),
                )
            };
            assert!(
                listed.is_sorted_by(|a, b| a < b)
                    && listed
                        .iter()
                        .all(|board| crate::check(n, queens(board).into_iter()).is_ok())
            );
        }
    }
}
