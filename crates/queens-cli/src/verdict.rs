//! A finished count: how it is reported, and how it is checked against what is published.

use std::fmt;

use queens_core::{Classes, Count, NotDivisible, Plan, Published, Turn, Turns};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::human;
use crate::output::{self, Big, note};

/// The report of a total. `How` tells how it came about.
#[derive(Serialize)]
pub struct Verdict<How> {
    n: usize,
    solutions: Big,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetry: Option<&'static str>,
    method: &'static str,
    #[serde(flatten)]
    how: How,
    /// Null where nothing is published.
    pub matches_published: Option<bool>,
    #[serde(flatten)]
    symmetric: Option<Symmetric>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_first_row: Option<Vec<Big>>,
    #[serde(skip)]
    words: Words,
}

#[derive(Serialize)]
struct Symmetric {
    distinct: Option<Big>,
    half_turn: Big,
    quarter_turn: Big,
}

/// What only the text needs.
struct Words {
    layout: Layout,
    label: String,
    is_plain: bool,
    classes: Option<Result<Classes, NotDivisible>>,
    /// A figure that is not the published one: its name, ours and theirs.
    mismatch: Option<(&'static str, u128, u128)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Alone,
    /// One of a range: N, then the count.
    Numbered,
    /// The columns have been printed as they came.
    Streamed,
    Json,
}

impl<How: Serialize + fmt::Display> Verdict<How> {
    pub fn new(plan: &Plan, count: Count, turns: Option<Turns>, how: How, layout: Layout) -> Self {
        let (puzzle, solutions) = (&plan.problem().puzzle, count.solutions);
        let classes = turns.map(|turns| turns.classes(solutions));
        let distinct = classes.and_then(Result::ok).map(|classes| classes.total());
        let published = puzzle.is_plain().then(|| Published::of(puzzle.size()));
        let turn = plan.problem().turn;
        let published_total = published.and_then(|published| match turn {
            None => published.solutions,
            Some(Turn::Half) => published.half_turn,
            Some(Turn::Quarter) => published.quarter_turn,
        });
        let mut figures = published.into_iter().flat_map(|published| {
            [
                ("solutions", Some(solutions), published_total),
                ("distinct solutions", distinct, published.distinct),
                ("half-turn solutions", turns.map(|turns| turns.half), published.half_turn),
                (
                    "quarter-turn solutions",
                    turns.map(|turns| turns.quarter),
                    published.quarter_turn,
                ),
            ]
        });
        let mismatch = figures.find_map(|(what, ours, theirs)| {
            Some((what, ours?, theirs?)).filter(|_| ours != theirs)
        });
        // Turns that agree say nothing about a total that nobody has published.
        let is_known = mismatch.is_some() || published_total.is_some();
        Self {
            n: puzzle.size().get(),
            solutions: Big(solutions),
            symmetry: turn.map(Turn::name),
            method: plan.method().name(),
            how,
            matches_published: is_known.then_some(mismatch.is_none()),
            symmetric: turns.map(|turns| Symmetric {
                distinct: distinct.map(Big),
                half_turn: Big(turns.half),
                quarter_turn: Big(turns.quarter),
            }),
            by_first_row: count.by_first_row.map(|columns| columns.into_iter().map(Big).collect()),
            words: Words {
                layout,
                label: human::label(plan.problem()),
                is_plain: puzzle.is_plain(),
                classes,
                mismatch,
            },
        }
    }

    /// Prints the result, and then fails if a check does.
    pub fn deliver(&self) -> Outcome {
        let (Big(solutions), Words { layout, label, is_plain, classes, mismatch }) =
            (self.solutions, &self.words);
        output::report(self, *layout == Layout::Json)?;
        let checked = match self.matches_published {
            Some(true) => "; matches the published value",
            None if *is_plain => "; no published value to check it against",
            _ => "",
        };
        note!("{label}: {solutions} {}{checked}.", self.how);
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
}

impl<How> fmt::Display for Verdict<How> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The total must not be taken for a distinct count that has failed. The error names it.
        let Some(Big(answer)) =
            self.symmetric.as_ref().map_or(Some(self.solutions), |symmetric| symmetric.distinct)
        else {
            return Ok(());
        };
        match (self.words.layout, &self.by_first_row) {
            (Layout::Streamed, _) => Ok(()),
            (_, Some(columns)) => (0..)
                .zip(columns)
                .try_for_each(|(column, count)| writeln!(f, "{}", column_line(column, count.0))),
            (Layout::Numbered, None) => writeln!(f, "{} {answer}", self.n),
            (_, None) => writeln!(f, "{answer}"),
        }
    }
}

/// A line of a count by first row.
pub fn column_line(column: u8, solutions: u128) -> String {
    format!("{} {solutions}", column + 1)
}

/// "11 x 8 + 1 x 4": so many classes of so many solutions.
fn breakdown(classes: Classes) -> String {
    let terms = classes
        .by_size
        .iter()
        .filter(|&&(size, count)| count > 0 || (size == 8 && classes.total() == 0));
    terms.map(|(size, count)| format!("{count} x {size}")).collect::<Vec<_>>().join(" + ")
}
