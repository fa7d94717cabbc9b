use std::collections::HashMap;

use super::cover::Cover;
use super::tally::Tally;
use super::units::Plan;
use crate::work::{Part, Sixths, Unit};

/// Subtotals from anywhere, in any order, however their parts were cut. It counts repeated work
/// once, and says what is missing. Each subtotal carries a note `N` of where it came from.
///
/// ```
/// use queens_core::{Kernel, Ledger, Method, Plan, Size, Solver};
///
/// let plan = Plan::new(Size::new(8)?, Method::Backtrack);
/// let first = &plan.units()[0].part;
/// let subtotal = Solver::new(&plan, Kernel::best()).solve(first, &mut |_| Ok(()))?;
///
/// let mut ledger = Ledger::new(&plan);
/// ledger.enter(first.clone(), subtotal, "here").unwrap();
/// ledger.enter(first.clone(), subtotal, "there").unwrap();
/// assert_eq!(ledger.missing(plan.units()), plan.units()[1..]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Ledger<'a, N> {
    cover: Cover<'a>,
    entries: HashMap<Part, (Sixths, N)>,
}

/// Subtotals that cannot all be right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict<N> {
    /// The part that they disagree on.
    pub part: Part,
    /// The note of its entry, and then of the repeat or of the smaller parts within it.
    pub notes: Vec<N>,
}

impl<'a, N: Clone> Ledger<'a, N> {
    /// An empty ledger.
    pub fn new(plan: &'a Plan) -> Self {
        Self { cover: Cover::new(plan), entries: HashMap::new() }
    }

    /// Enters a subtotal, unless the same part already has another.
    ///
    /// # Panics
    /// If the plan does not [know](Plan::knows) the part.
    pub fn enter(&mut self, part: Part, subtotal: Sixths, note: N) -> Result<(), Conflict<N>> {
        assert!(self.cover.plan.knows(&part), "{part} is no part of this plan");
        self.cover.insert(&part);
        let (entered, first) = self.entries.entry(part.clone()).or_insert((subtotal, note.clone()));
        if *entered == subtotal {
            Ok(())
        } else {
            Err(Conflict { part, notes: vec![first.clone(), note] })
        }
    }

    /// What is left of these units, in their order. A unit that is partly done is cut up.
    pub fn missing<'u>(&self, units: impl IntoIterator<Item = &'u Unit>) -> Vec<Unit> {
        self.cover.missing(units)
    }

    /// Whether a larger entry holds this part.
    pub fn is_within(&self, part: &Part) -> bool {
        self.cover.is_within(part)
    }

    /// The sum of the entries that lie in no other. Those that hold others must agree with them.
    pub fn tally(&self) -> Result<Tally<'a>, Conflict<N>> {
        let mut tally = Tally::new(self.cover.plan);
        for (part, (subtotal, note)) in &self.entries {
            if self.cover.is_above(part) {
                let (mut missing, mut within) = (Vec::new(), Vec::new());
                for child in self.cover.plan.children(part) {
                    self.cover.sort(child, &mut missing, &mut within);
                }
                let within = || within.iter().map(|part| &self.entries[part]);
                let sum: Sixths = within().map(|entry| entry.0).sum();
                if sum > *subtotal || (sum < *subtotal && missing.is_empty()) {
                    let notes = [note].into_iter().chain(within().map(|entry| &entry.1));
                    return Err(Conflict { part: part.clone(), notes: notes.cloned().collect() });
                }
            }
            if !self.cover.is_within(part) {
                tally.add(part, *subtotal);
            }
        }
        Ok(tally)
    }
}
