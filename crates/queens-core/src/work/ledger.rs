use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::{Part, Plan, Sixths, Tally, Unit};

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
    plan: &'a Plan,
    entries: HashMap<Part, (Sixths, N)>,
    /// The parts that hold a smaller entered one.
    above: HashSet<Part>,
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
        Self { plan, entries: HashMap::new(), above: HashSet::new() }
    }

    /// Enters a subtotal, unless the same part already has another.
    ///
    /// # Panics
    /// If the plan does not [know](Plan::knows) the part.
    pub fn enter(&mut self, part: Part, subtotal: Sixths, note: N) -> Result<(), Conflict<N>> {
        assert!(self.plan.knows(&part), "{part} is no part of this plan");
        for ancestor in ancestors(self.plan, &part) {
            if !self.above.insert(ancestor) {
                break;
            }
        }
        match self.entries.entry(part) {
            Entry::Vacant(place) => drop(place.insert((subtotal, note))),
            Entry::Occupied(same) if same.get().0 == subtotal => {}
            Entry::Occupied(other) => {
                return Err(Conflict {
                    part: other.key().clone(),
                    notes: vec![other.get().1.clone(), note],
                });
            }
        }
        Ok(())
    }

    /// What is left of these units, in their order. A unit that is partly done is cut up.
    pub fn missing<'u>(&self, units: impl IntoIterator<Item = &'u Unit>) -> Vec<Unit> {
        let mut missing = Vec::new();
        for unit in units.into_iter().filter(|unit| !self.lies_in_entry(&unit.part)) {
            self.search(unit.clone(), &mut missing, &mut Vec::new());
        }
        missing
    }

    /// The sum of the entries that lie in no other. Those that hold others must agree with them.
    pub fn tally(&self) -> Result<Tally, Conflict<N>> {
        let mut tally = Tally::new(self.plan.problem());
        for (part, (subtotal, note)) in &self.entries {
            if self.above.contains(part) {
                let (mut missing, mut within) = (Vec::new(), Vec::new());
                for child in self.plan.children(part) {
                    self.search(child, &mut missing, &mut within);
                }
                let sum: Sixths = within.iter().map(|entry| entry.0).sum();
                if sum > *subtotal || (sum < *subtotal && missing.is_empty()) {
                    let notes = [note].into_iter().chain(within.iter().map(|entry| &entry.1));
                    return Err(Conflict { part: part.clone(), notes: notes.cloned().collect() });
                }
            }
            if !self.lies_in_entry(part) {
                tally.add(part, *subtotal);
            }
        }
        Ok(tally)
    }

    fn lies_in_entry(&self, part: &Part) -> bool {
        ancestors(self.plan, part).any(|ancestor| self.entries.contains_key(&ancestor))
    }

    /// Sorts a unit into its largest entered parts and what they leave.
    fn search<'s>(
        &'s self,
        unit: Unit,
        missing: &mut Vec<Unit>,
        entered: &mut Vec<&'s (Sixths, N)>,
    ) {
        if let Some(entry) = self.entries.get(&unit.part) {
            entered.push(entry);
        } else if self.above.contains(&unit.part) {
            let children = self.plan.children(&unit.part);
            let scale = unit.cost / children.iter().map(|child| child.cost).sum::<f64>();
            for child in children {
                self.search(Unit { cost: child.cost * scale, ..child }, missing, entered);
            }
        } else {
            missing.push(unit);
        }
    }
}

fn ancestors<'a>(plan: &'a Plan, part: &Part) -> impl Iterator<Item = Part> + use<'a> {
    std::iter::successors(plan.parent(part), |part| plan.parent(part))
}
