//! A whole text as one puzzle or one solution.

use std::str::FromStr;

use super::board::{Board, Found, Shape};
use super::csplib;
use super::error::{Read, TextError, demand, refusal};
use super::reader::Reader;
use crate::board::{Puzzle, Size, Solution, Square};

fn only_board(text: &str, is_puzzle: bool) -> Read<(Size, Board)> {
    let mut all = Vec::new();
    let mut reader = Reader::new(|found| all.push(found));
    reader.text.is_puzzle = is_puzzle;
    text.lines().try_for_each(|line| reader.line(line))?;
    reader.end()?;
    let board = match &all[..] {
        [Found::Board(board)] => board.clone(),
        [_, Found::Board(second), ..] => Err(refusal(second.line, "a second board begins here"))?,
        [.., Found::Contradiction(cause)] => Err(refusal(None, cause))?,
        _ => {
            Err(refusal(None, if is_puzzle { "it holds no puzzle" } else { "it holds no board" }))?
        }
    };
    Ok((Size::of_puzzle(board.n).map_err(|error| refusal(board.line, error))?, board))
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Reads a grid, a size and its given queens, or a parameter file of CSPLib.
impl FromStr for Puzzle {
    type Err = TextError;

    fn from_str(text: &str) -> Read<Self> {
        let text = with_line_feeds(text);
        if let Some(code) = csplib::code(&text) {
            return csplib::parse(&code);
        }
        let (size, board) = only_board(&text, true)?;
        // Other programs write 0 or -1 for a row with no queen, and number from 0 or from 1.
        let is_clear = board.shape != Shape::Columns || board.check().is_ok();
        demand!(is_clear, board.line, "this list does not tell the size of a puzzle: write a grid");
        let mut puzzle = Self::from(size);
        for queen in board.queens() {
            let is_on_board = queen.row.max(queen.column) < board.n;
            demand!(is_on_board, board.line, "the queen on {queen} is off the board");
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
        let (size, board) = only_board(&with_line_feeds(text), false)?;
        board.check().map_err(|fault| refusal(board.line, fault))?;
        let mut solution = Self::blank(size);
        board.queens().for_each(|queen| solution.columns[queen.row] = queen.column as u8);
        Ok(solution)
    }
}
