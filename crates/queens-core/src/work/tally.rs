use super::{Part, Problem, Sixths};

/// The answer to a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// All solutions.
    pub solutions: u128,
    /// By the column of the first row's queen, if the problem asks for that.
    pub by_first_row: Option<Vec<u128>>,
}

/// The subtotals add up to a fraction, so one of them is wrong or missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the subtotals add up to {} and {}/6 solutions, so one of them is wrong", .0.0 / 6, .0.0 % 6)]
pub struct NotWhole(pub Sixths);

/// A running sum of the subtotals of disjoint parts.
#[derive(Clone, Debug)]
pub struct Tally {
    problem: Problem,
    total: Sixths,
    by_first_row: Vec<Sixths>,
}

impl Tally {
    /// Zero.
    pub fn new(problem: &Problem) -> Self {
        let by_first_row = vec![Sixths(0); problem.puzzle.size().get()];
        Self { problem: problem.clone(), total: Sixths(0), by_first_row }
    }

    /// Adds a part of the problem.
    pub fn add(&mut self, part: &Part, subtotal: Sixths) {
        self.total = self.total + subtotal;
        if let Some(column) = part.first_column() {
            let images = self.problem.mirror_images(Some(column));
            let columns = [usize::from(column), self.by_first_row.len() - 1 - usize::from(column)];
            for column in columns.into_iter().take(images as usize) {
                self.by_first_row[column] = self.by_first_row[column] + Sixths(subtotal.0 / images);
            }
        }
    }

    /// The answer, once every part is in.
    pub fn count(&self) -> Result<Count, NotWhole> {
        let whole = |&sum: &Sixths| {
            if sum.0.is_multiple_of(6) { Ok(sum.0 / 6) } else { Err(NotWhole(sum)) }
        };
        let by_first_row =
            self.problem.by_first_row.then(|| self.by_first_row.iter().map(whole).collect());
        Ok(Count { solutions: whole(&self.total)?, by_first_row: by_first_row.transpose()? })
    }
}
