//! What the walks know of a board before they start. A good guide lowers the error. Any guide gives the
//! right mean, as long as it leaves each open square a chance.

use super::board::{lines_across, lines_through};
use super::scaling::Scaling;

/// No open square has a lower chance, and no line a lower chance to be free.
const LEAST_CHANCE: f32 = 1e-4;

/// No open square is liked less than this share of the best in its row.
const LEAST_LIKING: f32 = 1.0 / 256.0;

/// The first review is when this share of the rows is left, and each further one when that has shrunk by
/// the second. In such a stretch the walks drift apart by about as much.
const FIRST_REVIEW: f32 = 0.5;
const NEXT_REVIEW: f32 = 0.7;

#[derive(Debug)]
pub(super) struct Guide {
    pub n: usize,
    /// By square, the chance that a random solution has a queen there. It is 0 only if the square is closed.
    chances: Vec<f32>,
    /// By line, the chance that it has no queen.
    empty: Vec<f32>,
    /// By square, its chance if its lines are free when its row is reached, as a share of the row's best.
    likings: Vec<f32>,
    /// From the top down.
    pub reviews: Vec<Review>,
}

/// A row before which the walks are compared.
#[derive(Debug)]
pub(super) struct Review {
    pub row: usize,
    /// By square from that row on, its chance if its lines are free so far.
    pub chances: Vec<f32>,
    /// By line, what it adds to the logarithm of a walk's promise if it is free.
    pub gains: Vec<f32>,
}

impl Guide {
    pub fn new(n: usize, open: &[bool]) -> Self {
        let Scaling { mut chances, empty, log_factors } = Scaling::new(n, open);
        for (chance, &is_open) in chances.iter_mut().zip(open) {
            *chance = if is_open { chance.max(LEAST_CHANCE) } else { 0.0 };
        }
        let empty = empty.iter().map(|chance| chance.max(LEAST_CHANCE)).collect();
        let mut guide = Self { n, chances, empty, likings: vec![0.0; n * n], reviews: Vec::new() };

        let mut free = guide.empty.clone();
        for row in (0..n).rev() {
            guide.add_row(&mut free, row);
            let likings: Vec<_> = guide.chances_if_free(&free, row).collect();
            let best = likings.iter().copied().fold(0.0, f32::max);
            for (column, liking) in
                likings.into_iter().enumerate().filter(|&(_, liking)| liking > 0.0)
            {
                guide.likings[row * n + column] = (liking / best).max(LEAST_LIKING);
            }
        }

        let shares = std::iter::successors(Some(FIRST_REVIEW), |share| Some(share * NEXT_REVIEW));
        let rows_left =
            shares.map(|share| (share * n as f32) as usize).take_while(|&rows| rows > 3);
        guide.reviews = rows_left.map(|rows| guide.review(n - rows, &log_factors)).collect();
        guide
    }

    #[inline(always)]
    pub fn chances(&self, row: usize) -> &[f32] {
        &self.chances[row * self.n..][..self.n]
    }

    #[inline(always)]
    pub fn likings(&self, row: usize) -> &[f32] {
        &self.likings[row * self.n..][..self.n]
    }

    /// The open squares to expect in one of the last `rows` rows once the others are filled, as a geometric mean.
    pub fn open_squares(&self, rows: usize) -> f32 {
        let last_rows = self.n - rows..self.n;
        let free = self.free_above(last_rows.start);
        let expected = |row: usize| {
            let open = (0..self.n).filter(|&column| self.chances(row)[column] > 0.0);
            open.map(|column| self.all_free(&free, row, column)).sum::<f32>()
        };
        (last_rows.map(|row| expected(row).ln()).sum::<f32>() / rows as f32).exp()
    }

    fn review(&self, row: usize, log_factors: &[f32]) -> Review {
        let free = self.free_above(row);
        let chances = (row..self.n).flat_map(|row| self.chances_if_free(&free, row)).collect();
        // The last term is for the chance to stay empty. The sums of the rows bring the rest of a line's share.
        let gain =
            |line: usize| free[line].ln() - log_factors[line] + self.empty[line] / free[line];
        Review { row, chances, gains: (0..free.len()).map(gain).collect() }
    }

    /// By line, the chance that it is free above a row: that its queen is in that row or below, or nowhere.
    fn free_above(&self, row: usize) -> Vec<f32> {
        let mut free = self.empty.clone();
        (row..self.n).for_each(|row| self.add_row(&mut free, row));
        free
    }

    fn add_row(&self, free: &mut [f32], row: usize) {
        for lines in lines_across(self.n, row) {
            free[lines]
                .iter_mut()
                .zip(self.chances(row))
                .for_each(|(free, chance)| *free += chance);
        }
    }

    fn chances_if_free(&self, free: &[f32], row: usize) -> impl Iterator<Item = f32> {
        (0..self.n).map(move |column| self.chances(row)[column] / self.all_free(free, row, column))
    }

    fn all_free(&self, free: &[f32], row: usize, column: usize) -> f32 {
        lines_through(self.n, row, column).into_iter().map(|line| free[line]).product()
    }
}
