//! A whole text as one puzzle or one solution.

use std::str::FromStr;

use super::board::{Board, Found, Shape};
use super::csplib;
use super::error::{Read, TextError, demand};
use super::grids::Purpose;
use super::reader::Reader;
use crate::board::{Puzzle, Size, Solution, Square};

/// The lines of a text, whether they end in LF, CRLF or CR.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

fn only_board(text: &str, purpose: Purpose, what: &str) -> Read<(Size, Board)> {
    let mut all = Vec::new();
    let mut reader = Reader::with(purpose, |found| all.push(found));
    lines(text).try_for_each(|line| reader.line(line))?;
    reader.end()?;
    let mut only = None;
    for found in all {
        match found {
            Found::Contradiction(cause) => return Err(TextError::at(None, cause)),
            Found::Board(board) => {
                demand!(
                    only.is_none(),
                    board.line,
                    "a second board begins here, but one {what} is wanted"
                );
                only = Some(board);
            }
        }
    }
    let board = only.ok_or_else(|| TextError::at(None, format!("it holds no {what}")))?;
    Ok((Size::of_puzzle(board.n).map_err(|error| TextError::at(board.line, error))?, board))
}

/// Reads a grid, a list of given queens, or a parameter file of CSPLib.
impl FromStr for Puzzle {
    type Err = TextError;

    fn from_str(text: &str) -> Read<Self> {
        let numbered: Vec<_> = (1..).zip(lines(text)).collect();
        if csplib::is_used_in(&numbered) {
            return csplib::parse(&numbered);
        }
        let (size, board) = only_board(text, Purpose::Puzzle, "puzzle")?;
        // Other programs write 0 or -1 for a row with no queen, and number from 0 or from 1.
        demand!(
            board.shape == Shape::Grid
                || board.check().is_ok()
                || (board.shape == Shape::Squares && !board.adrift),
            board.line,
            "this {} does not tell the size and the numbering of its puzzle: write a grid",
            board.shape
        );
        let mut puzzle = Self::from(size);
        for queen in board.queens() {
            demand!(
                queen.row.max(queen.column) < board.n,
                board.line,
                "the queen on {queen} is off the board"
            );
            puzzle.give(Square::at(queen.row, queen.column));
        }
        board.blocked.iter().for_each(|at| puzzle.block(Square::at(at.row, at.column)));
        Ok(puzzle)
    }
}

/// Reads a board in any shape, if it is a solution.
impl FromStr for Solution {
    type Err = TextError;

    fn from_str(text: &str) -> Read<Self> {
        let (size, board) = only_board(text, Purpose::Solutions, "board")?;
        board.check().map_err(|fault| TextError::at(board.line, fault))?;
        let mut solution = Self::blank(size);
        board.queens().for_each(|queen| solution.columns[queen.row] = queen.column as u8);
        Ok(solution)
    }
}
