//! Gathers squares into boards: `[row, column]` pairs, `queen(1,5)` facts and chess notation.

use super::board::{Board, MAX_QUEENS, Shape};
use super::error::{Read, demand, refusal, reserve};
use crate::check::Queen;

#[derive(Clone, Copy)]
pub struct Listed {
    pub line: usize,
    /// Row and column, or file and rank.
    pub at: [u32; 2],
    pub is_chess: bool,
}

/// Cuts a run of squares into boards. A board is the whole run, or else each paragraph or each line:
/// the first of these that has no more queens than rows, but for one.
pub fn cut(run: &[Listed], bracketed: bool) -> Read<impl Iterator<Item = &[Listed]>> {
    let cut = move |gap: usize| run.chunk_by(move |a, b| b.line - a.line <= gap);
    let fits = |squares: &[Listed]| squares.len() <= extent(squares) + 1;
    let is_whole = |squares: &[Listed]| squares.len().abs_diff(extent(squares)) <= 1;
    let gap = [2, 1, 0].into_iter().find(|&gap| !bracketed && cut(gap).all(is_whole));
    let gap = if fits(run) { Some(usize::MAX) } else { gap };
    let cause = "it is unclear where each board ends: put its squares in brackets";
    gap.map(cut).ok_or_else(|| refusal(run[0].line, cause))
}

/// The side of the least board that holds them.
fn extent(squares: &[Listed]) -> usize {
    let last = |axis: usize| squares.iter().map(|square| square.at[axis]).max().unwrap_or(0);
    (last(0) + 1 - first(squares, 0)).max(last(1) + 1 - first(squares, 1)) as usize
}

/// Rows, or columns, that include a 0 are numbered from 0.
fn first(squares: &[Listed], axis: usize) -> u32 {
    squares.iter().all(|square| square.at[axis] > 0).into()
}

/// Only a puzzle may have fewer queens than its size.
pub fn board(squares: &[Listed], size: Option<usize>, is_puzzle: bool) -> Read<Board> {
    let Listed { line, is_chess, .. } = squares[0];
    let is_mixed = squares.iter().any(|square| square.is_chess != is_chess);
    demand!(!is_mixed, line, "pairs and chess squares are mixed");
    let n = size.unwrap_or(squares.len()).max(if is_chess { extent(squares) } else { 0 });
    demand!(n <= MAX_QUEENS, line, "the board is over the limit of {MAX_QUEENS} rows");
    // In a solution each axis shows its own numbering. A few given queens share one.
    let mut firsts = [first(squares, 0), first(squares, 1)];
    if squares.len() != n {
        firsts = [firsts[0].min(firsts[1]); 2];
        let holds_n = squares.iter().any(|square| square.at.contains(&(n as u32)));
        let is_clear = !is_puzzle || is_chess || firsts[0] == 0 || holds_n;
        demand!(is_clear, line, "these pairs may count from 0 or from 1: write a grid");
    }
    let mut board = Board::new(line, n, Shape::Squares);
    reserve(&mut board.queens, squares.len(), line)?;
    board.queens.extend(squares.iter().map(|square| {
        let [a, b] = [0, 1].map(|axis| (square.at[axis] - firsts[axis]) as usize);
        // In chess, a1 is the lower left corner.
        if is_chess { Queen { row: n - 1 - b, column: a } } else { Queen { row: a, column: b } }
    }));
    let is_clear = !is_puzzle || size.is_some() || board.check().is_ok();
    demand!(is_clear, line, "this list does not tell the size of its puzzle: write N = 8 above it");
    Ok(board)
}
