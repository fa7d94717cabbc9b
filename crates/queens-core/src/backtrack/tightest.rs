//! The search for puzzles: it branches on the row or the column with the fewest open squares.
//!
//! Each line that needs a queen has a lane, with a bit for each of its open squares and one more
//! for the need itself. So a whole board is a few vectors. A queen is a mask over them, and a bit
//! count of each lane finds the tightest line. Lanes are as narrow as the fullest line allows.

use std::fmt::Debug;
use std::ops::ControlFlow;

use fearless_simd::prelude::*;

use super::position::Position;
use crate::board::{Size, Square};
use crate::kernel::{Kernel, Vectorised};

/// The positions between two reports of progress.
pub(super) const STRIDE: u32 = 1 << 12;

/// What a search shows as it goes.
pub(super) enum Sight<'a> {
    /// Queens that fill the rest of the board.
    Solution(&'a [Square]),
    /// Another share of the search is done.
    Progress(f64),
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(Sight) -> ControlFlow<()>;

/// Shows `visit` each way to fill the rest of a position, in no useful order.
pub(super) fn search(kernel: Kernel, position: &Position, visit: Visit) -> ControlFlow<()> {
    let Some(choice) = position.tightest() else { return visit(Sight::Solution(&[])) };
    let fullest = position.fullest();
    if choice.len() == 0 {
        return visit(Sight::Progress(1.0));
    } else if fullest < 64 {
        return kernel.run(Search { position, fullest, visit });
    }
    // No lane holds 65 bits, but any queen closes a square of every line.
    choice.squares().try_for_each(|queen| {
        search(kernel, &position.with(queen), &mut |sight| match sight {
            Sight::Solution(queens) => visit(Sight::Solution(&[queens, &[queen]].concat())),
            Sight::Progress(share) => visit(Sight::Progress(share / choice.len() as f64)),
        })
    })
}

struct Search<'a, 'v> {
    position: &'a Position,
    fullest: usize,
    visit: Visit<'v>,
}

impl Vectorised for Search<'_, '_> {
    type Output = ControlFlow<()>;

    fn run<S: Simd>(self, simd: S) -> ControlFlow<()> {
        match self.fullest {
            ..16 => Board::<S::u16s>::new(simd, self.position).search(simd, self.visit),
            16..32 => Board::<S::u32s>::new(simd, self.position).search(simd, self.visit),
            _ => Board::<S::u64s>::new(simd, self.position).search(simd, self.visit),
        }
    }
}

/// A position in lanes of one width.
struct Board<V> {
    rows: usize,
    start: Vec<V>,
    /// The open squares, and for each the mask of what a queen there leaves.
    squares: Vec<Square>,
    masks: Vec<V>,
    /// By lane and by bit, the number of a square.
    numbers: Vec<[u16; 64]>,
}

/// A line that is being tried: its lane, all its open squares, and those still to come.
#[derive(Clone, Copy, Default)]
struct Branch {
    lane: usize,
    open: u64,
    untried: u64,
}

impl<V> Board<V> {
    fn new<S: Simd>(simd: S, position: &Position) -> Self
    where
        V: SimdInt<S, Element: TryFrom<u64, Error: Debug> + Into<u64>>,
    {
        // From the middle out, both lines and squares: that finds a first solution far sooner.
        let off_centre = |line: usize| (2 * line + 1).abs_diff(position.n);
        let mut lines: Vec<_> = position
            .rows
            .iter()
            .chain(position.columns.iter().map(|column| Size::MAX_PUZZLE + column))
            .collect();
        lines.sort_by_key(|line| off_centre(line % Size::MAX_PUZZLE));
        let mut lane_of = [0; 2 * Size::MAX_PUZZLE];
        lines.iter().enumerate().for_each(|(lane, &line)| lane_of[line] = lane);
        let mut squares: Vec<_> = position.squares().collect();
        squares.sort_by_cached_key(|at| off_centre(at.row.into()) + off_centre(at.column.into()));

        // What lies on each row, column and diagonal, after what lies on the whole board.
        let (width, n) = (lines.len().div_ceil(V::LEN), position.n);
        let through = |Square { row, column }| {
            let (row, column) = (usize::from(row), usize::from(column));
            [1 + row, 1 + n + column, 1 + 2 * n + row + column, 5 * n + row - column]
        };
        let mut on = vec![V::splat(simd, Default::default()); 6 * n * width];
        let mut set = |line: usize, lane: usize, bit: usize| {
            let bits = &mut on[line * width + lane / V::LEN][lane % V::LEN];
            *bits = ((*bits).into() | 1 << bit).try_into().expect("the lanes are wide enough");
        };
        let (mut numbers, mut bits) = (vec![[0; 64]; lines.len()], vec![0; lines.len()]);
        for (number, &square) in squares.iter().enumerate() {
            let own = [square.row.into(), Size::MAX_PUZZLE + usize::from(square.column)]
                .map(|line: usize| lane_of[line]);
            for (lane, line) in own.into_iter().zip(through(square)) {
                bits[lane] += 1;
                numbers[lane][bits[lane]] = number as u16;
                through(square).into_iter().chain([0]).for_each(|line| set(line, lane, bits[lane]));
                [line, 0].into_iter().for_each(|line| set(line, lane, 0));
            }
        }
        let mut masks = Vec::with_capacity(squares.len() * width);
        simd.vectorize(
            #[inline(always)]
            || {
                for [a, b, c, d] in
                    squares.iter().map(|&square| through(square).map(|line| line * width))
                {
                    for at in 0..width {
                        masks.push(!(on[a + at] | on[b + at] | on[c + at] | on[d + at]));
                    }
                }
            },
        );
        Self { rows: position.rows.len(), start: on[..width].into(), squares, masks, numbers }
    }

    fn search<S: Simd>(&self, simd: S, visit: Visit) -> ControlFlow<()>
    where
        V: SimdInt<S, Element: TryFrom<u64, Error: Debug> + Into<u64>>,
    {
        let element = |value: usize| (value as u64).try_into().expect("it is below 2^16");
        let width = self.start.len();
        // A lane's key is its open squares above its number. A line with its queen wraps to the top.
        let keys: Vec<_> = (0..width)
            .map(|at| {
                V::from_fn(simd, |lane| element(at * V::LEN + lane)) - V::splat(simd, element(256))
            })
            .collect();
        let mut boards = self.start.repeat(self.rows + 2);
        let (mut branches, mut queens) =
            (vec![Branch::default(); self.rows], vec![self.squares[0]; self.rows]);
        let (mut placed, mut mask, mut positions, mut told) = (0, &self.start[..], 0u32, 0.0);
        simd.vectorize(
            #[inline(always)]
            || loop {
                let (before, board) = boards[placed * width..][..2 * width].split_at_mut(width);
                let mut least = !V::splat(simd, Default::default());
                for (((lanes, &before), &mask), &key) in
                    board.iter_mut().zip(&*before).zip(mask).zip(&keys)
                {
                    *lanes = before & mask;
                    least = least.min((lanes.count_ones() << 8) + key);
                }
                let least: u64 = least.reduce_min().into();
                positions = positions.wrapping_add(1);
                if positions.is_multiple_of(STRIDE) {
                    let done = share_done(&branches[..placed]);
                    visit(Sight::Progress(done - std::mem::replace(&mut told, done)))?;
                }
                if least >= 256 && placed < self.rows {
                    let lane = least as usize % 256;
                    let open = board[lane / V::LEN][lane % V::LEN].into() - 1;
                    branches[placed] = Branch { lane, open, untried: open };
                } else {
                    if placed == self.rows {
                        visit(Sight::Solution(&queens))?;
                    }
                    match branches[..placed].iter().rposition(|branch| branch.untried != 0) {
                        Some(last) => placed = last,
                        None => return visit(Sight::Progress(1.0 - told)),
                    }
                }
                let Branch { lane, untried, .. } = &mut branches[placed];
                let number =
                    usize::from(self.numbers[*lane][untried.trailing_zeros() as usize % 64]);
                *untried &= *untried - 1;
                (queens[placed], mask) =
                    (self.squares[number], &self.masks[number * width..][..width]);
                placed += 1;
            },
        )
    }
}

/// The share of a search that lies before its present position, if all squares of a line weigh the same.
fn share_done(branches: &[Branch]) -> f64 {
    branches.iter().rev().fold(0.0, |within, Branch { open, untried, .. }| {
        (f64::from(open.count_ones() - untried.count_ones() - 1) + within)
            / f64::from(open.count_ones())
    })
}
