//! Sorts lines and rows into the three shapes.

use super::board::{Board, Found};
use super::claims::Claims;
use super::doubts::Doubts;
use super::error::{Read, TextError, demand};
use super::grids::{Grids, Purpose, is_filler, unpadded};
use super::rows::{self, Cell, Piece, Row, Rows};
use super::squares::{self, Listed};
use super::words::{self, Heading};

/// Reads any number of boards, a line at a time, and hands each on as soon as it is whole.
pub struct Reader<F> {
    line: usize,
    rows: Rows,
    sorter: Sorter<F>,
}

struct Sorter<F> {
    found: F,
    grids: Grids,
    squares: Vec<Listed>,
    /// A number alone, and its line. What follows tells whether it is a size.
    lone: Option<(usize, String)>,
    claims: Claims,
    doubts: Doubts,
}

impl<F: FnMut(Found)> Reader<F> {
    /// A reader that tells `found` what it finds.
    pub fn new(found: F) -> Self {
        Self::with(Purpose::Solutions, found)
    }

    pub(super) fn with(purpose: Purpose, found: F) -> Self {
        let (squares, lone, claims, doubts) = Default::default();
        let sorter = Sorter { found, grids: Grids::new(purpose), squares, lone, claims, doubts };
        Self { line: 0, rows: Rows::default(), sorter }
    }

    /// Reads the next line, which comes without its ending.
    pub fn line(&mut self, mut text: &str) -> Read {
        self.line += 1;
        let Self { line, ref mut rows, ref mut sorter } = *self;
        if text.chars().all(|c| c == ' ') {
            return sorter.grids.pause().and_then(|boards| sorter.deliver(boards));
        }
        if rows::is_rule(text) {
            return if rows.within_list() { Ok(()) } else { sorter.end_squares(false) };
        }
        let is_labelled = !rows::is_board_text(text);
        if is_labelled {
            let unknown = || {
                let shown: String =
                    text.trim().chars().take(40).flat_map(char::escape_debug).collect();
                TextError::at(
                    line,
                    format!("`{shown}` is neither a heading nor a board: a square is Q, * or ."),
                )
            };
            let heading;
            (heading, text) = words::split(text, sorter.claims.boards).ok_or_else(unknown)?;
            rows.close()?;
            sorter.heading(line, heading)?;
        }
        rows.line(line, text, &mut |piece| sorter.piece(line, piece))?;
        let is_pair = sorter.squares.len() == 1 || sorter.doubts.pair == Some(line);
        demand!(
            !(is_labelled && is_pair && !rows.within_list()),
            line,
            "the two numbers after these words may be part of a board"
        );
        Ok(())
    }

    /// Reads the end of the text.
    pub fn end(mut self) -> Read {
        self.rows.close()?;
        let sorter = &mut self.sorter;
        sorter.settle_lone(None)?;
        sorter.end_all()?;
        sorter.claims.end();
        sorter.deliver(Vec::new())
    }
}

impl<F: FnMut(Found)> Sorter<F> {
    fn heading(&mut self, line: usize, heading: Heading) -> Read {
        // A size may stand above a heading, so only what cannot be one is settled here.
        if self
            .lone
            .as_ref()
            .is_some_and(|(_, digits)| digits.len() > 3 || digits == "1" || self.grids.is_open())
        {
            self.settle_lone(None)?;
        }
        self.end_all()?;
        self.claims.heading(line, heading);
        self.deliver(Vec::new())
    }

    fn piece(&mut self, line: usize, piece: Piece) -> Read {
        match piece {
            Piece::Chess(at) => self.square(Listed { line, at, is_chess: true }),
            Piece::End => {
                self.settle_lone(None)?;
                self.end_squares(true)?;
                self.end_all()
            }
            Piece::Row(row) if row.digits.is_empty() || is_queen_among_empties(&row) => {
                self.row(row)
            }
            Piece::Row(row) => row.digits.into_iter().try_for_each(|digits| {
                self.settle_lone(Some(digits.len()))?;
                self.lone = Some((line, digits));
                Ok(())
            }),
        }
    }

    fn row(&mut self, mut row: Row) -> Read {
        let (line, used) = (row.line, unpadded(&row.cells));
        let cells = &row.cells[used.clone()];
        if let ([row_number, column], true) = (cells, row.bracketed)
            && row_number.is_number()
            && column.is_number()
        {
            return self.square(Listed { line, at: [row_number.0, column.0], is_chess: false });
        }
        // No list of columns is all 0 and 1, or all 0 but for one number.
        let is_list = cells.iter().all(|cell| cell.is_number())
            && (cells.len() == 2 || cells.iter().any(|cell| cell.0 > 1))
            && (cells.len() < 4 || cells.iter().filter(|cell| cell.0 > 0).nth(1).is_some());
        if !is_list && !row.cells.is_empty() {
            if !is_filler(&row) || (self.grids.purpose == Purpose::Puzzle) {
                let stated = self.lone.as_ref().and_then(|(_, digits)| digits.parse().ok());
                let widths = [cells.len(), row.cells.len(), row.cells.len().saturating_sub(2)];
                self.settle_lone(stated.filter(|n| widths.contains(n) && *n > 1).or(Some(0)))?;
            }
            self.end_squares(false)?;
            return self.grids.push(row).and_then(|boards| self.deliver(boards));
        }
        self.settle_lone(Some(cells.len()))?;
        demand!(
            !self.grids.is_open() || self.end_all().is_ok(),
            line,
            "a list of columns stands within a grid"
        );
        self.end_all()?;
        demand!(
            cells.iter().all(|cell| cell.0 < 1 << 31),
            line,
            "a number is too large for a column"
        );
        row.cells.truncate(used.end);
        row.cells.drain(..used.start);
        self.deliver(vec![Board::of_columns(
            line,
            row.cells.into_iter().map(|cell| cell.0).collect(),
        )])
    }

    fn square(&mut self, square: Listed) -> Read {
        let stated = self.lone.as_ref().and_then(|(_, digits)| digits.parse().ok());
        self.settle_lone(stated.filter(|_| self.claims.boards == 0).or(Some(0)))?;
        self.grids.end().and_then(|boards| self.deliver(boards))?;
        self.squares.push(square);
        Ok(())
    }

    /// Decides what a number alone is, from the width of the row after it, if there is one. It is 0
    /// for a row of a grid or a square that the number does not fit.
    fn settle_lone(&mut self, next: Option<usize>) -> Read {
        let Some((line, digits)) = self.lone.take() else { return Ok(()) };
        let value = digits.parse().ok().filter(|_| !digits.starts_with('0'));
        let cells: Vec<_> = digits.bytes().map(|digit| Cell((digit - b'0').into())).collect();
        let is_binary = cells.iter().all(|cell| cell.0 < 2);
        let is_on_top = self.claims.boards == 0 && !self.grids.is_open() && self.squares.is_empty();
        match (value, digits.len()) {
            (Some(n @ 2..), _) if next == value && !self.grids.is_open() => {
                self.heading(line, Heading { size: Some(n), count: None })
            }
            (_, 1) if is_binary && next != Some(0) && !self.grids.is_open() => {
                self.deliver(vec![Board::of_columns(line, vec![cells[0].0])])
            }
            (_, len)
                if (is_binary
                    && (len > 2 || self.grids.is_open() || value.is_none() && len > 1)) =>
            {
                self.end_squares(false)?;
                self.grids.push(Row::of(line, cells)).and_then(|boards| self.deliver(boards))
            }
            (_, 4..=10) => self.row(Row::of(line, cells)),
            (Some(number), ..4)
                if is_on_top && next.is_some_and(|width| width == 0 || width > 3) =>
            {
                self.claims.bare(line, number);
                Ok(())
            }
            _ => Err(TextError::at(
                line,
                format!("{digits:.20} alone is neither a board nor the size of the next one"),
            )),
        }
    }

    fn end_squares(&mut self, bracketed: bool) -> Read {
        let boards =
            squares::boards(&std::mem::take(&mut self.squares), bracketed, self.claims.size())?;
        self.deliver(boards)
    }

    fn end_all(&mut self) -> Read {
        self.end_squares(false)?;
        self.grids.end().and_then(|boards| self.deliver(boards))
    }

    fn deliver(&mut self, boards: Vec<Board>) -> Read {
        for board in boards {
            self.doubts.weigh(&board)?;
            self.claims.board(&board);
            (self.found)(Found::Board(board));
        }
        self.claims.contradictions.drain(..).map(Found::Contradiction).for_each(&mut self.found);
        Ok(())
    }
}

/// A spreadsheet's row with a 1 for its queen.
fn is_queen_among_empties(row: &Row) -> bool {
    row.digits == ["1"] && row.cells.len() > 2
}
