//! The formats in which boards are printed.

pub mod svg;
pub mod text;

use std::io::{IsTerminal, stdout};

use clap::ValueEnum;
use queens_core::Puzzle;

use crate::failure::{Failure, Outcome};
use text::Style;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Q and . with spaces between; a chequered board on a terminal
    Board,
    /// The classic layout: the queen of row k is shown as k
    Numbered,
    /// The column of each row, one solution a line
    Columns,
    /// The same as a JSON array
    Json,
    /// One picture: a board, or a sheet of boards
    Svg,
}

impl Format {
    /// The largest board that is drawn square by square.
    pub const MAX_DRAWN: usize = 1000;

    /// Refuses a board that the format cannot sensibly draw.
    pub fn admit(self, n: usize) -> Outcome {
        let (name, limit) = match self {
            Self::Board => ("board", Self::MAX_DRAWN),
            Self::Svg => ("svg", Self::MAX_DRAWN),
            Self::Numbered => ("numbered", 99),
            Self::Columns | Self::Json => return Ok(()),
        };
        if n > limit {
            let remedy = "Use --format columns or --format json.";
            return Err(Failure::refused(format!(
                "the {name} format goes up to N = {limit}\n{remedy}"
            )));
        }
        Ok(())
    }

    /// How it is written to standard output, unless it is a picture.
    pub fn text_style(self, n: usize) -> Option<Style> {
        let fits = || stdout().is_terminal() && 3 * n <= console::Term::stdout().size().1.into();
        match self {
            Self::Board if fits() && console::colors_enabled() => Some(Style::Chequered),
            Self::Board => Some(Style::Dotted),
            Self::Numbered => Some(Style::Numbered),
            Self::Columns => Some(Style::Columns),
            Self::Json => Some(Style::Json),
            Self::Svg => None,
        }
    }
}

/// What a picture shows besides the queens: the given and the blocked squares, by row and column.
#[derive(Default)]
pub struct Marks {
    given: Vec<(usize, usize)>,
    blocked: Vec<(usize, usize)>,
}

impl Marks {
    pub fn of(puzzle: &Puzzle) -> Self {
        let place = |square: queens_core::Square| (square.row.into(), square.column.into());
        Self {
            given: puzzle.given().map(place).collect(),
            blocked: puzzle.blocked().map(place).collect(),
        }
    }
}
