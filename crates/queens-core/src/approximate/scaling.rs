//! Guesses how often a solution has a queen on each square.

use super::board::{line_count, lines_across};

/// More rounds make the walks no better.
const ROUNDS: usize = 16;

/// The most even chances by which each row and each column has one queen, and each diagonal at most one.
/// Each chance is the product of a factor for its row and one for each of its three lines.
pub(super) struct Scaling {
    /// By square.
    pub chances: Vec<f32>,
    /// By line, the chance that it has no queen.
    pub empty: Vec<f32>,
    /// By line, the logarithm of its factor.
    pub log_factors: Vec<f32>,
}

impl Scaling {
    /// Divides the rows and the three kinds of lines by their sums, in turn.
    pub fn new(n: usize, open: &[bool]) -> Self {
        let mut scaling = Self {
            chances: open.iter().map(|&is_open| f32::from(is_open)).collect(),
            empty: (0..line_count(n)).map(|line| f32::from(line >= n)).collect(),
            log_factors: vec![0.0; line_count(n)],
        };
        for _ in 0..ROUNDS {
            for row in 0..n {
                let chances = &mut scaling.chances[row * n..][..n];
                let scale = scale_for(chances.iter().sum());
                chances.iter_mut().for_each(|chance| *chance *= scale);
            }
            for kind in (0..3).rev() {
                scaling.scale_lines(n, kind);
            }
        }
        scaling
    }

    fn scale_lines(&mut self, n: usize, kind: usize) {
        let across = |row: usize| lines_across(n, row)[kind].clone();
        let mut sums = self.empty.clone();
        for row in 0..n {
            let chances = &self.chances[row * n..][..n];
            sums[across(row)].iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance);
        }
        let scales: Vec<_> = sums.into_iter().map(scale_for).collect();
        for row in 0..n {
            let chances = &mut self.chances[row * n..][..n];
            chances
                .iter_mut()
                .zip(&scales[across(row)])
                .for_each(|(chance, scale)| *chance *= scale);
        }
        for line in [0..n, n..3 * n, 3 * n..5 * n][kind].clone() {
            self.empty[line] *= scales[line];
            self.log_factors[line] += scales[line].ln();
        }
    }
}

/// It stays finite for a line with no open square.
fn scale_for(sum: f32) -> f32 {
    sum.max(1e-20).recip()
}
