//! Searches the last rows of all walks of a crowd, a queen at a time, each on its tightest row.
//!
//! All rests with the same number of queens are a *level*, and are taken together in three loops: choose
//! the rests that go on, list their moves, and make those. Hardly a branch depends on a single rest.

use fastrand::Rng;
use fearless_simd::prelude::*;

use super::board::{line_count, lines_through};
use super::crowd::Crowd;
use super::guide::Guide;
use super::lanes::WALKS;
use super::level::{Level, Move};
use super::rest::Rest;

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub rows: usize,
    /// About the most moves of a level.
    pub width: usize,
}

impl Shape {
    /// Those of the narrowest rest that holds its rows.
    pub fn lanes(self) -> usize {
        (self.rows + 1).next_power_of_two().max(16)
    }
}

/// What to do with a level that has too many moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TooWide {
    Thin,
    GiveUp,
}

pub(super) struct Tail<S: Simd, R: Rest<S>> {
    simd: S,
    rows: usize,
    width: usize,
    /// By column: all bits in the rows in which the puzzle leaves it open.
    allowed: Vec<R>,
    /// A rest with no open square.
    closed: R,
    /// By line, the walks in which it is free. The falling diagonals are reversed, to go down the rows.
    free: Vec<R::Row>,
    /// By column, its bit in the walk at hand: from left to right, and from right to left.
    column_bits: [Vec<R::Row>; 2],
    /// By walk and by bit: the column, and its cross.
    columns: Vec<u16>,
    crosses: Vec<R::Row>,
    level: Level<R>,
    next: Level<R>,
}

impl<S: Simd, R: Rest<S>> Tail<S, R> {
    /// A cross has its queen in the middle, and reaches the farthest row on either side.
    const CROSS: usize = 2 * R::LANES;
    const WALK_CROSSES: usize = R::LANES * Self::CROSS;

    pub fn new(simd: S, guide: &Guide, Shape { rows, width }: Shape) -> Self {
        assert!(rows < R::LANES);
        let n = guide.n;
        let zeros = |len| vec![R::Row::default(); len];
        let allowed = |column: usize| {
            let mut lanes = zeros(R::LANES);
            for (lane, row) in lanes.iter_mut().zip(n - rows..n) {
                *lane = R::cut(if guide.chances(row)[column] > 0.0 { u64::MAX } else { 0 });
            }
            R::load(simd, &lanes)
        };
        let mut closed = zeros(R::LANES);
        closed[..rows].fill(R::cut(R::NEEDS_QUEEN));
        let closed = R::load(simd, &closed);
        Self {
            simd,
            rows,
            width,
            allowed: (0..n).map(allowed).collect(),
            closed,
            free: zeros(line_count(n) + R::LANES),
            column_bits: [zeros(n + Self::CROSS), zeros(n + Self::CROSS)],
            columns: vec![0; WALKS * R::LANES],
            crosses: zeros(WALKS * Self::WALK_CROSSES),
            level: Level::new(closed),
            next: Level::new(closed),
        }
    }

    /// Looks for the solutions that complete the walks. It says whether it found them all.
    pub fn search(&mut self, crowd: &Crowd<S>, too_wide: TooWide, rng: &mut Rng) -> bool {
        self.simd.vectorize(
            #[inline(always)]
            || {
                self.begin(crowd);
                let mut is_whole = true;
                for _ in 0..self.rows {
                    is_whole &= self.level.choose(self.simd, self.width, rng);
                    if !is_whole && too_wide == TooWide::GiveUp {
                        break;
                    }
                    self.list_moves();
                    self.make_moves();
                    std::mem::swap(&mut self.level, &mut self.next);
                }
                is_whole
            },
        )
    }

    /// The first level has a rest for each walk that has come this far.
    #[inline(always)]
    fn begin(&mut self, crowd: &Crowd<S>) {
        let n = self.allowed.len();
        for (free, &walks) in self.free.iter_mut().zip(&crowd.free) {
            *free = R::cut(walks.into());
        }
        self.free[3 * n..5 * n].reverse();

        let heaviest = crowd.weights.into_iter().fold(0.0, f64::max);
        self.level.make_room(WALKS);
        self.level.unit = heaviest;
        self.level.len = 0;
        for walk in (0..WALKS).filter(|&walk| crowd.weights[walk] > 0.0) {
            self.find_columns(walk);
            self.draw_crosses(walk);
            let rest = self.first_rest(walk);
            let level = &mut self.level;
            let at = level.len;
            let outlook = rest.outlook(self.simd);
            level.rests[at] = rest;
            level.tightest[at] = outlook.tightest;
            level.scores[at] = outlook.score;
            level.weights[at] = (crowd.weights[walk] / heaviest) as f32;
            level.moves[at] = Move { cross: (walk * Self::WALK_CROSSES) as u32, rest: 0 };
            level.len += 1;
        }
    }

    #[inline(always)]
    fn find_columns(&mut self, walk: usize) {
        let columns = &mut self.columns[walk * R::LANES..][..R::LANES];
        let mut found = 0;
        for (column, &walks) in self.free[..self.allowed.len()].iter().enumerate() {
            columns[found] = column as u16;
            found += (walks.into() >> walk & 1) as usize;
        }
    }

    #[inline(always)]
    fn first_rest(&self, walk: usize) -> R {
        let simd = self.simd;
        let n = self.allowed.len();
        let mut rest = self.closed;
        for (bit, &column) in self.columns[walk * R::LANES..][..self.rows].iter().enumerate() {
            let [_, rising, falling] = lines_through(n, n - self.rows, column.into());
            let rising = R::load(simd, &self.free[rising..]);
            let reversed = 3 * n + (5 * n - 1 - falling);
            let falling = R::load(simd, &self.free[reversed..]);
            let open = rising.and(falling).and(self.allowed[usize::from(column)]);
            for (rows, &walks) in rest.as_mut().iter_mut().zip(open.as_ref()) {
                *rows |= (walks >> walk as u32 & R::splat(simd, 1)) << bit as u32;
            }
        }
        rest
    }

    #[inline(always)]
    fn draw_crosses(&mut self, walk: usize) {
        let n = self.allowed.len();
        let columns =
            self.columns[walk * R::LANES..][..self.rows].iter().map(|&column| usize::from(column));
        let [rightwards, leftwards] = &mut self.column_bits;
        rightwards.fill(R::Row::default());
        leftwards.fill(R::Row::default());
        for (bit, column) in columns.clone().enumerate() {
            rightwards[R::LANES + column] = R::cut(1 << bit);
            leftwards[R::LANES + n - 1 - column] = R::cut(1 << bit);
        }
        let crosses = self.crosses[walk * Self::WALK_CROSSES..].chunks_exact_mut(Self::CROSS);
        for ((bit, column), cross) in columns.enumerate().zip(crosses) {
            let len = R::Vector::LEN;
            let right = rightwards[column..][..Self::CROSS].chunks_exact(len);
            let left = leftwards[n - 1 - column..][..Self::CROSS].chunks_exact(len);
            for (rows, (right, left)) in cross.chunks_exact_mut(len).zip(right.zip(left)) {
                let diagonals = R::Vector::from_slice(self.simd, right)
                    | R::Vector::from_slice(self.simd, left);
                (!(diagonals | R::splat(self.simd, 1 << bit))).store_slice(rows);
            }
            cross[R::LANES] = R::cut(1 << bit);
        }
    }

    /// Lists a move for each open square of each chosen rest's tightest row.
    #[inline(always)]
    fn list_moves(&mut self) {
        let level = &self.level;
        let next = &mut self.next;
        let chosen = &level.chosen[..level.chosen_len];
        let rests = &level.rests[..level.len];
        let made = &level.moves[..level.len];
        let weights = &level.weights[..level.len];
        let tightest = &level.tightest[..level.len];
        let squares = |rest: u32| (tightest[rest as usize] >> 8) as usize - 1;
        next.unit = level.unit;
        next.len = chosen.iter().map(|&rest| squares(rest)).sum();
        next.make_room(next.len);

        let next_moves = &mut next.moves[..];
        let next_weights = &mut next.weights[..];
        let mut at = 0;
        for &rest in chosen {
            let row = tightest[rest as usize] as usize % R::LANES;
            let first_cross =
                made[rest as usize].cross as usize / Self::WALK_CROSSES * Self::WALK_CROSSES;
            let start = (first_cross + R::LANES - row) as u32;
            let mut open = rests[rest as usize].row(row);
            let mut next_move = || {
                let cross = start + open.trailing_zeros() * Self::CROSS as u32;
                open &= open.wrapping_sub(1);
                Move { cross, rest }
            };
            // Moves are written four at a time. Those that are too many are written over.
            let end = at + squares(rest);
            loop {
                next_moves[at..at + 4].fill_with(&mut next_move);
                next_weights[at..at + 4].fill(weights[rest as usize]);
                at += 4;
                if at >= end {
                    break;
                }
            }
            at = end;
        }
    }

    #[inline(always)]
    fn make_moves(&mut self) {
        let simd = self.simd;
        let rests = &self.level.rests[..];
        let crosses = &self.crosses[..];
        let next = &mut self.next;
        let outlooks = next.tightest.iter_mut().zip(&mut next.scores);
        let made = next.rests.iter_mut().zip(outlooks);
        for (&Move { cross, rest }, (made, (tightest, score))) in
            next.moves[..next.len].iter().zip(made)
        {
            let cross = R::load(simd, &crosses[cross as usize..][..R::LANES]);
            let rest = rests[rest as usize].and(cross);
            *made = rest;
            let outlook = rest.outlook(simd);
            *tightest = outlook.tightest;
            *score = outlook.score;
        }
    }

    /// The weights of the solutions that the last search found, in the units of the crowd.
    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.level.weights[..self.level.len]
            .iter()
            .map(|&weight| f64::from(weight) * self.level.unit)
    }

    /// One of those solutions: its walk, and the columns of its last rows.
    pub fn solution(&self, number: usize) -> (usize, impl Iterator<Item = u16>) {
        let walk = self.level.moves[number].cross as usize / Self::WALK_CROSSES;
        let bit = move |row| self.level.rests[number].row(row).trailing_zeros() as usize;
        (walk, (0..self.rows).map(move |row| self.columns[walk * R::LANES + bit(row)]))
    }
}
