//! Gathers squares into boards: `[row, column]` pairs, `queen(1,5)` facts and chess notation.

use super::board::{Board, Shape};
use super::error::{Read, TextError, demand};
use crate::check::Queen;

#[derive(Clone, Copy)]
pub(super) struct Listed {
    pub line: usize,
    /// Row and column, or file and rank.
    pub at: [u32; 2],
    pub is_chess: bool,
}

/// The boards in a run of squares. A bracket around the run makes it one board. Else it is the
/// whole, each paragraph or each line: whichever has as many queens as rows.
pub(super) fn boards(run: &[Listed], bracketed: bool, size: Option<usize>) -> Read<Vec<Board>> {
    let Some(first) = run.first() else { return Ok(Vec::new()) };
    if let [Listed { line, at, is_chess: false }] = *run
        && !bracketed
        && size.is_none_or(|n| n == 2)
    {
        return Ok(vec![Board::of_columns(line, at.into())]);
    }
    let is_one_line = run.iter().all(|square| square.line == first.line);
    let cut = |gap: usize| run.chunk_by(move |a, b| b.line - a.line <= gap);
    let is_board = |squares: &[Listed]| squares.len().abs_diff(extent(squares)) <= 1;
    let gap = match [usize::MAX, 2, 1, 0].into_iter().find(|&gap| cut(gap).all(is_board)) {
        _ if bracketed || is_one_line => usize::MAX,
        Some(gap) => gap,
        None if run.len() < extent(run) => usize::MAX,
        None => Err(TextError::at(
            first.line,
            "it is unclear where each board ends: put its squares in brackets",
        ))?,
    };
    cut(gap).map(|squares| board(squares, size)).collect()
}

/// The side of the least board that holds them.
fn extent(squares: &[Listed]) -> usize {
    let last = |axis: usize| squares.iter().map(|square| square.at[axis]).max().unwrap_or(0);
    [0, 1].map(|axis| last(axis) + 1 - first(squares, axis)).into_iter().max().unwrap_or(0) as usize
}

/// Rows, or columns, that include a 0 are numbered from 0.
fn first(squares: &[Listed], axis: usize) -> u32 {
    squares.iter().all(|square| square.at[axis] > 0).into()
}

fn board(squares: &[Listed], size: Option<usize>) -> Read<Board> {
    let Listed { line, is_chess, at: [file, _] } = squares[0];
    demand!(
        squares.iter().all(|square| square.is_chess == is_chess),
        line,
        "pairs and chess squares are mixed"
    );
    demand!(
        !is_chess || squares.len() == 1 || squares.iter().any(|square| square.at[0] != file),
        line,
        "these may be squares of one file, or the names of columns"
    );
    let n = size.unwrap_or(squares.len()).max(if is_chess { extent(squares) } else { 0 });
    demand!(
        n <= super::board::MAX_QUEENS,
        line,
        "the board is over the limit of {} rows",
        super::board::MAX_QUEENS
    );
    let holds = |number: usize| squares.iter().any(|square| square.at.contains(&(number as u32)));
    // In a solution each axis shows its own numbering. A few given queens share one.
    let firsts = [0, 1]
        .map(|axis| if squares.len() == n { first(squares, axis) } else { (!holds(0)).into() });
    let queen = |square: &Listed| {
        let [a, b] = [0, 1].map(|axis| (square.at[axis] - firsts[axis]) as usize);
        // In chess, a1 is the lower left corner.
        if is_chess { Queen { row: n - 1 - b, column: a } } else { Queen { row: a, column: b } }
    };
    let mut board = Board::new(line, n, Shape::Squares, squares.iter().map(queen).collect());
    board.adrift = size.is_none() || !(is_chess || holds(0) || holds(n));
    Ok(board)
}
