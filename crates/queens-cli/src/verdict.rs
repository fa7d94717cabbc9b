//! A finished count: how it is printed, and how it is checked against what is published.

use queens_core::{Classes, Count, Method, Plan, Published, Turns};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::{self, note};

pub struct Verdict {
    n: usize,
    method: Method,
    /// Nothing is published for a puzzle.
    published: Option<Published>,
    count: Count,
    turns: Option<Turns>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Alone,
    /// One of a range: N, then the count.
    Numbered,
    Json,
}

impl Verdict {
    pub fn new(plan: &Plan, count: Count, turns: Option<Turns>) -> Self {
        let puzzle = &plan.problem().puzzle;
        let published = puzzle.is_plain().then(|| Published::of(puzzle.size()));
        Self { n: puzzle.size().get(), method: plan.method(), published, count, turns }
    }

    /// Prints the result, and then fails if a check does. `fields` join the JSON object, and `how`
    /// the summary on standard error.
    pub fn deliver(&self, layout: Layout, fields: Value, how: &str) -> Outcome {
        let solutions = self.count.solutions;
        let classes = self.turns.map(|turns| turns.classes(solutions));
        let whole_classes = classes.and_then(Result::ok);
        let comparisons = self.comparisons(whole_classes);
        let mismatch = comparisons.iter().find(|(_, ours, theirs)| ours != theirs);
        let matches = (!comparisons.is_empty()).then_some(mismatch.is_none());

        let answer = whole_classes.map_or(solutions, |classes| classes.total());
        match (layout, &self.count.by_first_row) {
            (Layout::Json, _) => output::line(self.json(fields, matches, whole_classes))?,
            // The total must not be taken for the distinct count. The error names it.
            _ if classes.is_some_and(|classes| classes.is_err()) => {}
            (_, Some(subtotals)) => {
                (1..)
                    .zip(subtotals)
                    .try_for_each(|(column, count)| output::line(format!("{column} {count}")))?;
            }
            (Layout::Numbered, None) => output::line(format!("{} {answer}", self.n))?,
            (Layout::Alone, None) => output::line(answer)?,
        }

        let checked = match matches {
            Some(true) => "; matches the published value",
            None if self.published.is_some() => "; no published value to check it against",
            _ => "",
        };
        note!("{}: {solutions} {how}{checked}.", label(self.n, self.published.is_some()));
        if let Some(classes) = classes.transpose()? {
            note!("{solutions} = {}", breakdown(classes));
        }
        match mismatch {
            Some((what, ours, theirs)) => Err(Failure::failed(format!(
                "the count of {what} is {ours}, but the published value is {theirs}\n\
                 `queens audit` on a checkpoint of this count can find a wrong record."
            ))),
            None => Ok(()),
        }
    }

    /// Each figure that has a published value: its name, ours and theirs.
    fn comparisons(&self, classes: Option<Classes>) -> Vec<(&'static str, u128, u128)> {
        let Some(published) = self.published else { return Vec::new() };
        let figures = [
            ("solutions", Some(self.count.solutions), published.solutions),
            ("distinct solutions", classes.map(|classes| classes.total()), published.distinct),
            ("half-turn solutions", self.turns.map(|turns| turns.half), published.half_turn),
            (
                "quarter-turn solutions",
                self.turns.map(|turns| turns.quarter),
                published.quarter_turn,
            ),
        ];
        let mut known: Vec<_> = figures
            .into_iter()
            .filter_map(|(what, ours, theirs)| Some((what, ours?, theirs?)))
            .collect();
        // Turns that agree say nothing about a total that nobody has published.
        known.retain(|(_, ours, theirs)| published.solutions.is_some() || ours != theirs);
        known
    }

    fn json(&self, fields: Value, matches: Option<bool>, classes: Option<Classes>) -> Value {
        let mut object = json!({ "n": self.n, "solutions": self.count.solutions.to_string(), "method": self.method.name() });
        for (name, value) in fields.as_object().into_iter().flatten() {
            object[name] = value.clone();
        }
        object["matches_published"] = json!(matches);
        if let Some(turns) = self.turns {
            object["distinct"] = json!(classes.map(|classes| classes.total().to_string()));
            object["half_turn"] = json!(turns.half.to_string());
            object["quarter_turn"] = json!(turns.quarter.to_string());
        }
        if let Some(subtotals) = &self.count.by_first_row {
            object["by_first_row"] = subtotals.iter().map(u128::to_string).collect();
        }
        object
    }
}

/// What a count is called in messages.
pub fn label(n: usize, plain: bool) -> String {
    if plain { format!("Q({n})") } else { format!("Puzzle of {n}") }
}

/// "11 x 8 + 1 x 4": so many classes of so many solutions.
fn breakdown(classes: Classes) -> String {
    let terms = classes
        .by_size
        .iter()
        .filter(|&&(size, count)| count > 0 || (size == 8 && classes.total() == 0));
    terms.map(|(size, count)| format!("{count} x {size}")).collect::<Vec<_>>().join(" + ")
}
