//! Gathers rows into grids. Only a whole grid tells a row of free squares from a ruled line, and an
//! empty cell from padding.

use super::board::{Board, Shape};
use super::error::{Read, demand};
use super::rows::{Cell, Row};
use crate::check::Queen;

/// What a text is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Many boards, in which every row should have a queen.
    Solutions,
    /// One board, in which a row may well be empty.
    Puzzle,
}

/// The rows since the last whole grid.
pub(super) struct Grids {
    pub purpose: Purpose,
    rows: Vec<Row>,
    /// How many of them are surely rows.
    sure: usize,
}

/// Whether this may be a ruled line, or a spreadsheet's empty one.
pub(super) fn is_filler(row: &Row) -> bool {
    row.cells.iter().all(|cell| [Cell::EMPTY, Cell::DASH, Cell::UNDERSCORE].contains(cell))
}

/// Whether free squares are written out in it, so that empty cells around it are padding.
fn is_explicit(row: &Row) -> bool {
    !is_filler(row) && row.cells.iter().any(|&cell| cell != Cell::EMPTY && is_free(cell))
}

fn is_free(cell: Cell) -> bool {
    [Cell(0), Cell::DOT, Cell::DASH, Cell::UNDERSCORE, Cell::EMPTY].contains(&cell)
}

/// The cells within the padding.
pub(super) fn unpadded(cells: &[Cell]) -> std::ops::Range<usize> {
    let end = cells.iter().rposition(|&cell| cell != Cell::EMPTY).map_or(0, |last| last + 1);
    cells[..end].iter().take_while(|&&cell| cell == Cell::EMPTY).count()..end
}

fn is_square(rows: &[Row]) -> bool {
    rows.iter().all(|row| row.cells.len() == rows.len())
}

impl Grids {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, rows: Vec::new(), sure: 0 }
    }

    /// Whether a grid has begun.
    pub fn is_open(&self) -> bool {
        self.sure > 0
    }

    /// Takes a row, and gives the grid that it surely ends.
    pub fn push(&mut self, row: Row) -> Read<Vec<Board>> {
        self.sure += usize::from(!is_filler(&row));
        let ends = is_explicit(&row) && unpadded(&row.cells).len() == self.sure;
        self.rows.push(row);
        if ends && self.purpose == Purpose::Solutions { self.end() } else { Ok(Vec::new()) }
    }

    /// At an empty line. It ends a grid only if that is whole, since some files have one after every row.
    pub fn pause(&mut self) -> Read<Vec<Board>> {
        let is_whole = self.is_open() && is_square(&self.rows) && !is_filler(&self.rows[0]);
        let has_dots = || self.rows.iter().any(|row| row.cells.contains(&Cell::DOT));
        if is_whole && self.purpose == Purpose::Solutions && !has_dots() {
            self.end()
        } else {
            Ok(Vec::new())
        }
    }

    /// The grids that the rows make.
    pub fn end(&mut self) -> Read<Vec<Board>> {
        let (mut rows, sure) = (std::mem::take(&mut self.rows), std::mem::take(&mut self.sure));
        self.trim(&mut rows);
        if sure == 0 && (self.purpose == Purpose::Solutions || rows.len() < 2) {
            return Ok(Vec::new());
        }
        let (mut grids, mut rest) = (Vec::new(), &rows[..]);
        while let Some(first) = rest.first() {
            let (n, from) = (first.cells.len(), first.line);
            for row in rest.iter().take(n) {
                let width = row.cells.len();
                demand!(
                    width == n,
                    row.line,
                    "this row has {width} squares, but line {from} has {n}"
                );
            }
            let (height, last) = (rest.len(), rest[rest.len() - 1].line);
            demand!(
                height >= n,
                last,
                "the grid from line {from} has {n} columns, but ends after row {height}"
            );
            demand!(
                height == n || self.purpose == Purpose::Solutions,
                rest[n].line,
                "a grid of {n} columns must have {n} rows, and this is one more"
            );
            grids.push(self.grid(&rest[..n])?);
            rest = &rest[n..];
        }
        Ok(grids)
    }

    /// Takes away ruled lines, borders and padding.
    fn trim(&self, rows: &mut Vec<Row>) {
        let crop = |row: &mut Row, kept: std::ops::Range<usize>| {
            row.cells.truncate(kept.end);
            row.cells.drain(..kept.start.min(row.cells.len()));
        };
        let has_strokes = |row: &Row| is_filler(row) && !unpadded(&row.cells).is_empty();
        let is_explicit = rows.iter().any(is_explicit) || rows.iter().all(has_strokes);
        if is_explicit
            && !(is_square(rows) && rows.iter().all(|row| !row.barred && !is_filler(row)))
        {
            rows.iter_mut().for_each(|row| crop(row, unpadded(&row.cells)));
        }
        rows.retain(|row| !row.cells.is_empty());
        if is_square(rows) && rows.iter().all(|row| !row.barred || is_explicit) {
            return;
        }
        // Strokes are squares only where they are as wide as the rows, and those have strokes too.
        let sure: Vec<_> =
            rows.iter().filter(|row| !is_filler(row)).map(|row| row.cells.clone()).collect();
        let is_like_rows = |row: &Row| {
            let stroke = row.cells.iter().find(|&&cell| cell != Cell::EMPTY);
            sure.iter().any(|cells| {
                cells.len() == row.cells.len() && stroke.is_some_and(|it| cells.contains(it))
            })
        };
        rows.retain(|row| {
            !has_strokes(row) || is_like_rows(row) || (is_explicit && sure.is_empty())
        });

        let is_bordered = |row: &Row| {
            row.barred
                && row.cells.len() > 2
                && row.cells[0] == Cell::EMPTY
                && row.cells.ends_with(&[Cell::EMPTY])
        };
        if !is_explicit
            && rows.iter().all(is_bordered)
            && !(is_square(rows)
                && self.purpose == Purpose::Puzzle
                && rows[..].iter().all(|row| row.indented))
        {
            rows.iter_mut().for_each(|row| crop(row, 1..row.cells.len() - 1));
        }
        if self.purpose == Purpose::Solutions && !is_square(rows) {
            rows.retain(|row| !is_filler(row));
            let edges = rows.iter().map(|row| unpadded(&row.cells));
            let used = edges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0);
            if !is_square(rows) && used.len() > 3 && rows.len().is_multiple_of(used.len()) {
                rows.iter_mut().for_each(|row| crop(row, used.clone()));
            }
        }
    }

    fn grid(&self, rows: &[Row]) -> Read<Board> {
        let (n, line) = (rows.len(), rows[0].line);
        let (mut queens, mut blocked) = (Vec::new(), Vec::new());
        for (row, Row { cells, line, .. }) in rows.iter().enumerate() {
            for (column, &cell) in cells.iter().enumerate().filter(|&(_, &cell)| !is_free(cell)) {
                // The classic listing shows the queen of row k as k.
                let is_mark = !cell.is_number() || cell.0 == 1 || cell.0 as usize == row + 1;
                demand!(
                    is_mark,
                    *line,
                    "{} is no square: in a grid, 0 is free and 1 is a queen",
                    cell.0
                );
                if cell == Cell::BLOCKED { &mut blocked } else { &mut queens }
                    .push(Queen { row, column });
            }
        }
        let cells = || rows.iter().flat_map(|row| &row.cells);
        let is_full = queens.len() + blocked.len() == n * n;
        demand!(
            !(is_full && rows.iter().any(|row| row.spaced) && n < 4),
            line,
            "spaces cannot stand for free squares: write . for each"
        );
        if self.purpose == Purpose::Solutions {
            let is_bare = |edge: &Row| unpadded(&edge.cells).is_empty();
            let has_margin = [0, n - 1].iter().any(|&edge| is_bare(&rows[edge]))
                && [0, n - 1]
                    .iter()
                    .any(|&edge| rows.iter().all(|row| row.cells[edge] == Cell::EMPTY));
            demand!(
                !has_margin,
                line,
                "an empty row and column at the edge may be squares or a margin"
            );
            demand!(
                !queens.is_empty() || blocked.is_empty(),
                line,
                "this grid has no queen: *, # and x are blocked squares, so write Q"
            );
            demand!(
                n < 4 || queens.len() < 2 * n,
                line,
                "this grid has {} queens in {n} rows: it may be several boards, or use other marks",
                queens.len()
            );
        } else {
            demand!(
                !(is_full && cells().any(|cell| cell.is_number()) && n > 1),
                line,
                "this is a numbered solution, and no puzzle"
            );
        }
        let mut board = Board::new(line, n, Shape::Grid, queens);
        board.blocked = blocked;
        Ok(board)
    }
}
