//! The options that say which board is meant.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use queens_core::{ParseSizeError, Problem, Puzzle, Size, Square, Turn, approximate};

use super::values::{Numbers, at_least_one, numbers};
use crate::failure::{Failure, Outcome};
use crate::input;

#[derive(Args, Clone, Copy, Default)]
pub struct SymmetryChoice {
    /// Count only the solutions that this turn leaves unchanged, for N up to 64
    #[arg(long, value_name = "TURN", value_parser = turn(), conflicts_with_all = ["board", "given", "blocked"])]
    symmetry: Option<Turn>,
}

fn turn() -> impl TypedValueParser<Value = Turn> {
    let names = PossibleValuesParser::new([Turn::Half, Turn::Quarter].map(Turn::name));
    names.map(|name| if name == Turn::Half.name() { Turn::Half } else { Turn::Quarter })
}

/// A puzzle: a file, or squares that go with N.
#[derive(Args)]
pub struct PuzzleChoice {
    /// A puzzle instead of N: a grid or a CSPLib parameter file, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["given", "blocked"])]
    pub board: Option<PathBuf>,
    /// A given queen, from 1,1 at the top left; repeat it for more
    #[arg(long, value_name = "ROW,COLUMN", value_parser = square)]
    given: Vec<Square>,
    /// A blocked square; repeat it for more
    #[arg(long, value_name = "ROW,COLUMN", value_parser = square)]
    blocked: Vec<Square>,
}

fn square(text: &str) -> Result<Square, String> {
    let line = |text| at_least_one::<{ Size::MAX_PUZZLE }>(text).ok().map(|at| at.get() as u8 - 1);
    let square = |(row, column)| Some(Square { row: line(row)?, column: line(column)? });
    let cause = "a square is ROW,COLUMN with numbers from 1 to N, like 2,5";
    text.split_once(',').and_then(square).ok_or(cause.into())
}

impl PuzzleChoice {
    pub fn has_squares(&self) -> bool {
        !self.given.is_empty() || !self.blocked.is_empty()
    }

    /// Whether N alone says what the board is.
    pub fn is_plain(&self) -> bool {
        self.board.is_none() && !self.has_squares()
    }

    /// What to count.
    pub fn problem(&self, n: Option<usize>, choice: SymmetryChoice) -> Outcome<Problem> {
        match (n, choice.symmetry) {
            (Some(n), Some(turn)) => {
                let limit =
                    format!("N = {n} is over the limit of {} for --symmetry", Size::MAX_PUZZLE);
                let size = Size::of_puzzle(n).map_err(|_| Failure::refused(limit))?;
                Ok(Problem::unchanged_by(turn, size))
            }
            (Some(n), None) if n > Size::MAX && self.is_plain() => Err(Failure::refused(format!(
                "N = {n} is over the limit of {} for an exact count\n\
                 `queens approximate {n}` gives an approximate one in seconds.",
                Size::MAX
            ))),
            _ => Ok(self.puzzle(n)?.into()),
        }
    }

    /// As [`puzzle`](Self::puzzle), but a plain board may be as large as sampling allows.
    pub fn for_sampling(&self, n: Option<usize>) -> Outcome<approximate::Board> {
        match n {
            Some(n) if self.is_plain() => approximate::Board::plain(n).map_err(Failure::refused),
            _ => Ok(self.puzzle(n)?.into()),
        }
    }

    /// The puzzle of the file, or else the board of side `n` with the squares.
    pub fn puzzle(&self, n: Option<usize>) -> Outcome<Puzzle> {
        if let Some(file) = &self.board {
            if n.is_some() {
                return Err(Failure::refused(
                    "N cannot be used with --board, whose file gives the size",
                ));
            }
            return input::puzzle(file);
        }
        let n = n.ok_or_else(|| Failure::refused("--given and --blocked need N"))?;
        if !self.has_squares() {
            return Ok(Size::new(n).map_err(Failure::refused)?.into());
        }
        let mut puzzle = Puzzle::from(Size::of_puzzle(n).map_err(Failure::refused)?);
        let is_off_board = |square: &&Square| usize::from(square.row.max(square.column)) >= n;
        if let Some(square) = self.given.iter().chain(&self.blocked).find(is_off_board) {
            return Err(Failure::refused(format!("{square} is off the board of N = {n}")));
        }
        self.given.iter().for_each(|&square| puzzle.give(square));
        self.blocked.iter().for_each(|&square| puzzle.block(square));
        input::explain(&puzzle);
        Ok(puzzle)
    }
}

/// The side of a puzzle. That of a plain board is held to its lower limit later.
pub fn side(text: &str) -> Result<usize, ParseSizeError> {
    let n = text.trim().parse().map_err(|_| ParseSizeError::NoNumber)?;
    Ok(Size::of_puzzle(n)?.get())
}

/// A plain board or a puzzle.
#[derive(Args)]
pub struct Board {
    /// The side of the board, from 0 to 32, or to 64 for a puzzle
    #[arg(allow_negative_numbers = true, required_unless_present = "board", value_parser = side)]
    n: Option<usize>,
    #[command(flatten)]
    pub choice: PuzzleChoice,
}

impl Board {
    pub fn puzzle(&self) -> Outcome<Puzzle> {
        self.choice.puzzle(self.n)
    }

    pub fn problem(&self, symmetry: SymmetryChoice) -> Outcome<Problem> {
        self.choice.problem(self.n, symmetry)
    }
}

/// A plain board or a puzzle, or a range of them.
#[derive(Args)]
pub struct Boards {
    /// The side of the board, from 0 to 32, or several, like 12,14 or 4..12 with both ends
    #[arg(allow_negative_numbers = true, required_unless_present = "board", value_parser = sizes)]
    n: Option<Numbers>,
    #[command(flatten)]
    pub choice: PuzzleChoice,
}

impl Boards {
    pub fn is_range(&self) -> bool {
        self.n.as_ref().is_some_and(|sizes| sizes.is_list)
    }

    /// At least one, the smallest first. A puzzle from a file has none of its own.
    pub fn sides(&self) -> Vec<Option<usize>> {
        self.n.as_ref().map_or(vec![None], |sizes| sizes.all.iter().copied().map(Some).collect())
    }

    pub fn problems(&self, symmetry: SymmetryChoice) -> Outcome<Vec<Problem>> {
        self.sides().into_iter().map(|n| self.choice.problem(n, symmetry)).collect()
    }
}

/// Each command holds them to its own limit later.
pub fn sizes(text: &str) -> anyhow::Result<Numbers> {
    let limits = format!(
        "{} for a count, {} for a puzzle and {} for `queens approximate`",
        Size::MAX,
        Size::MAX_PUZZLE,
        approximate::Board::MAX
    );
    numbers(text, |text| {
        let n = text
            .trim()
            .parse()
            .map_err(|_| anyhow!("N must be a whole number from 0 to {limits}"))?;
        ensure!(n <= approximate::Board::MAX, "N = {n} is over the limit of {limits}");
        Ok(n)
    })
}
