//! Gathers rows into grids. Only a whole grid tells a row of free squares from a ruled line, and an
//! empty cell from a margin.

use std::ops::Range;

use super::board::{Board, Shape};
use super::error::{Read, demand};
use super::grammar::{BLOCKED, Cell, DOT, EMPTY, QUEEN};
use crate::check::Queen;

pub struct Row {
    pub line: usize,
    cells: Vec<Cell>,
    /// The cells that are taken for squares, and those from the first to the last that is not empty.
    kept: Range<usize>,
    pub used: Range<usize>,
    /// The mark of its free squares, unless they are empty.
    pub free: Option<Cell>,
    /// Whether it can be neither a ruled line nor a spreadsheet's empty one.
    pub is_sure: bool,
    has_bars: bool,
    has_spaces: bool,
    is_indented: bool,
}

/// The cells from the first to the last that is not empty.
pub fn used(cells: &[Cell]) -> Range<usize> {
    let end = cells.iter().rposition(|&cell| cell != EMPTY).map_or(0, |last| last + 1);
    cells[..end].iter().take_while(|&&cell| cell == EMPTY).count()..end
}

fn is_free(cell: Cell) -> bool {
    cell == 0 || (cell >= EMPTY && cell != QUEEN && cell != BLOCKED)
}

impl Row {
    pub fn new(line: usize, cells: Vec<Cell>, text: &str) -> Self {
        let free = cells.iter().copied().find(|&cell| cell != EMPTY && is_free(cell));
        let is_sure = cells.iter().any(|&cell| cell == DOT || cell == 0 || !is_free(cell));
        let has_bars = text.trim_ascii_start().starts_with('|');
        let has_spaces = cells.len() < 4 && text.contains(' ');
        let is_indented = text.starts_with(' ');
        let [kept, used] = [0..cells.len(), used(&cells)];
        Self { line, cells, kept, used, free, is_sure, has_bars, has_spaces, is_indented }
    }
}

/// The grids that some rows make.
pub fn grids(mut rows: Vec<Row>, is_puzzle: bool) -> Read<Vec<Board>> {
    if rows.iter().all(|row| !row.is_sure) && (!is_puzzle || rows.len() < 2) {
        return Ok(Vec::new());
    }
    trim(&mut rows, is_puzzle);
    let Some((first, n)) = rows.first().map(|row| (row.line, row.kept.len())) else {
        return Ok(Vec::new());
    };
    for (line, width) in rows.iter().map(|row| (row.line, row.kept.len())) {
        demand!(width == n, line, "this row has {width} squares, but line {first} has {n}");
    }
    let extra = rows.get(n).filter(|_| is_puzzle).map(|row| row.line);
    demand!(extra.is_none(), extra, "a grid of {n} columns must have {n} rows, and no more");
    rows.chunks(n).map(|grid| board(grid, n, is_puzzle)).collect()
}

/// Takes away ruled lines, borders and margins.
fn trim(rows: &mut Vec<Row>, is_puzzle: bool) {
    let is_square = |rows: &[Row]| rows.iter().all(|row| row.kept.len() == rows.len());
    // Strokes are squares only where they are as wide as the rows, and those have no other free mark.
    let sure = || rows.iter().filter(|row| row.is_sure);
    let width = sure().next().map(|row| row.used.len());
    let free = sure().find_map(|row| row.free);
    let is_like_rows = |row: &Row| {
        width.is_none_or(|width| width == row.used.len()) && free.or(row.free) == row.free
    };
    rows.retain(|row| row.is_sure || row.free.is_none() || is_like_rows(row));

    let is_bordered = |row: &Row| row.has_bars && matches!(row.cells[..], [EMPTY, _, .., EMPTY]);
    if rows.iter().any(|row| row.free.is_some()) {
        rows.retain(|row| !row.used.is_empty());
        rows.iter_mut().for_each(|row| row.kept = row.used.clone());
    } else if rows.iter().all(is_bordered) && !(is_puzzle && is_square(rows) && rows[0].is_indented)
    {
        rows.iter_mut().for_each(|row| row.kept = 1..row.cells.len() - 1);
    }
    if !is_puzzle && !is_square(rows) {
        rows.retain(|row| row.is_sure);
        let all = rows
            .iter()
            .map(|row| row.used.clone())
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let all = all
            .filter(|all| all.len() > 3 && rows.len().is_multiple_of(all.len()) && free.is_none());
        rows.iter_mut().for_each(|row| row.kept = all.clone().unwrap_or(row.kept.clone()));
    }
}

fn board(rows: &[Row], n: usize, is_puzzle: bool) -> Read<Board> {
    let line = rows[0].line;
    demand!(rows.len() == n, line, "this grid has {n} columns, but ends after row {}", rows.len());
    let mut board = Board::new(line, n, Shape::Grid);
    for (row, Row { line, cells, kept, .. }) in rows.iter().enumerate() {
        let squares = cells.iter().skip(kept.start).enumerate();
        for (column, &cell) in squares.filter(|&(_, &cell)| !is_free(cell)) {
            // The classic listing shows the queen of row k as k.
            let is_mark = cell >= EMPTY || cell == 1 || (cell as usize == row + 1 && !is_puzzle);
            demand!(is_mark, *line, "{cell} is no square: in a grid, 0 is free and 1 is a queen");
            let marked = if cell == BLOCKED { &mut board.blocked } else { &mut board.queens };
            marked.push(Queen { row, column });
        }
    }
    let queens = board.queens.len();
    let is_spaced = queens + board.blocked.len() == n * n && rows[0].has_spaces;
    demand!(!is_spaced, line, "spaces cannot stand for free squares: write . for each");
    if !is_puzzle {
        let has_margin = rows[0].used.is_empty() || rows[n - 1].used.is_empty();
        demand!(!has_margin, line, "an empty row at the edge may be squares or a margin");
        demand!(queens > 0 || board.blocked.is_empty(), line, "* is a blocked square: write Q");
        demand!(n < 4 || queens < 2 * n, line, "{queens} queens in {n} rows may be several boards");
    }
    Ok(board)
}
