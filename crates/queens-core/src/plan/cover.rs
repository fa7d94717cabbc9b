use std::collections::HashSet;

use super::units::Plan;
use crate::work::{Part, Unit};

/// A set of parts of any sizes, and what they leave of a plan.
#[derive(Clone, Debug)]
pub(super) struct Cover<'a> {
    pub plan: &'a Plan,
    parts: HashSet<Part>,
    /// The parts that hold a smaller one of the set.
    above: HashSet<Part>,
}

impl<'a> Cover<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, parts: HashSet::new(), above: HashSet::new() }
    }

    /// Adds a part, and says whether it is new.
    pub fn insert(&mut self, part: &Part) -> bool {
        for ancestor in self.ancestors(part) {
            if !self.above.insert(ancestor) {
                break;
            }
        }
        self.parts.insert(part.clone())
    }

    /// Whether a larger part of the set holds this one.
    pub fn is_within(&self, part: &Part) -> bool {
        self.ancestors(part).any(|ancestor| self.parts.contains(&ancestor))
    }

    /// Whether this part holds a smaller one of the set.
    pub fn is_above(&self, part: &Part) -> bool {
        self.above.contains(part)
    }

    /// What is left of these units, in their order. A unit that is partly done is cut up.
    pub fn missing<'u>(&self, units: impl IntoIterator<Item = &'u Unit>) -> Vec<Unit> {
        if self.parts.is_empty() {
            return units.into_iter().cloned().collect();
        }
        let mut missing = Vec::new();
        for unit in units
            .into_iter()
            .filter(|unit| !self.parts.contains(&unit.part) && !self.is_within(&unit.part))
        {
            self.sort(unit.clone(), &mut missing, &mut Vec::new());
        }
        missing
    }

    /// Sorts a unit into its largest parts in the set, and what they leave.
    pub fn sort(&self, unit: Unit, missing: &mut Vec<Unit>, covered: &mut Vec<Part>) {
        if self.parts.contains(&unit.part) {
            covered.push(unit.part);
        } else if self.is_above(&unit.part) {
            let children = self.plan.children(&unit.part);
            let scale = unit.cost / children.iter().map(|child| child.cost).sum::<f64>();
            for child in children {
                self.sort(Unit { cost: child.cost * scale, ..child }, missing, covered);
            }
        } else {
            missing.push(unit);
        }
    }

    fn ancestors(&self, part: &Part) -> impl Iterator<Item = Part> + use<'a> {
        let plan = self.plan;
        std::iter::successors(plan.parent(part), |part| plan.parent(part))
    }
}
