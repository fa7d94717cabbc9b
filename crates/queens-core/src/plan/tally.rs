use super::cover::Cover;
use super::units::Plan;
use crate::work::{Count, Part, Sixths, Unit};

/// Why some subtotals make no total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotWhole {
    /// So many units have no subtotal.
    #[error("the count is not finished: {0} of its units have no subtotal")]
    Missing(usize),
    /// Some work was added twice.
    #[error("some of the work was added twice")]
    Repeated,
    /// They add up to a fraction.
    #[error("the subtotals add up to no whole number of solutions, so one of them is wrong")]
    Fraction,
}

/// A running sum of subtotals. It gives a count only once it holds all the work, each part once.
#[derive(Clone, Debug)]
pub struct Tally<'a> {
    cover: Cover<'a>,
    repeated: bool,
    total: Sixths,
    by_first_row: Vec<Sixths>,
}

impl<'a> Tally<'a> {
    /// Zero.
    pub fn new(plan: &'a Plan) -> Self {
        let by_first_row = vec![Sixths(0); plan.problem().puzzle.size().get()];
        Self { cover: Cover::new(plan), repeated: false, total: Sixths(0), by_first_row }
    }

    /// The plan whose work it adds up.
    pub fn plan(&self) -> &'a Plan {
        self.cover.plan
    }

    /// Adds a part of the plan.
    pub fn add(&mut self, part: &Part, subtotal: Sixths) {
        self.repeated |=
            self.cover.is_within(part) | self.cover.is_above(part) | !self.cover.insert(part);
        self.total = self.total + subtotal;
        if let Some(column) = self.plan().first_column(part) {
            self.by_first_row[usize::from(column)] =
                self.by_first_row[usize::from(column)] + subtotal;
        }
    }

    /// What is left of these units, in their order. A unit that is partly done is cut up.
    pub fn missing<'u>(&self, units: impl IntoIterator<Item = &'u Unit>) -> Vec<Unit> {
        self.cover.missing(units)
    }

    /// The solutions with the first row's queen in this column, once their parts are in.
    ///
    /// # Panics
    /// If the problem is not by first row, or has no such column.
    pub fn column(&self, column: u8) -> Result<u128, NotWhole> {
        let (plan, problem) = (self.plan(), self.plan().problem());
        assert!(problem.by_first_row, "the count is not by first row");
        let searched = problem.searched_for(column);
        let units =
            plan.units().iter().filter(|unit| plan.first_column(&unit.part) == Some(searched));
        let sum = self.by_first_row[usize::from(searched)];
        self.whole(units, sum, problem.mirror_images(Some(searched)))
    }

    /// The answer, once every part is in.
    pub fn count(&self) -> Result<Count, NotWhole> {
        let solutions = self.whole(self.plan().units(), self.total, 1)?;
        let columns =
            || (0..self.by_first_row.len() as u8).map(|column| self.column(column)).collect();
        Ok(Count {
            solutions,
            by_first_row: self.plan().problem().by_first_row.then(columns).transpose()?,
        })
    }

    fn whole<'u>(
        &self,
        units: impl IntoIterator<Item = &'u Unit>,
        Sixths(sum): Sixths,
        images: u128,
    ) -> Result<u128, NotWhole> {
        match self.missing(units).len() {
            _ if self.repeated => Err(NotWhole::Repeated),
            0 if sum.is_multiple_of(6 * images) => Ok(sum / 6 / images),
            0 => Err(NotWhole::Fraction),
            missing => Err(NotWhole::Missing(missing)),
        }
    }
}
