//! Sorts lines by the grammar, and gathers their pieces into boards of one shape.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::mem::take;

use super::board::{Board, Found, Shape};
use super::claims::Claims;
use super::error::{Read, demand, refusal, reserve};
use super::grammar::{self, Cell, EMPTY, Piece};
use super::grids::{self, Row};
use super::squares::{self, Listed};
use super::words::{self, Heading, Trace};

/// Reads any number of boards, a line at a time, and hands each on as soon as it is whole.
pub struct Reader<F> {
    found: F,
    pub(super) text: Text,
}

/// What a reader knows of its text.
#[derive(Default)]
pub struct Text {
    pub is_puzzle: bool,
    line: usize,
    /// The lines of a bracket that is still open, the number of the first, and the depth.
    open: String,
    open_since: usize,
    depth: isize,
    /// What waits for the rest of its board. Digits wait for a board whose size they may be.
    rows: Vec<Row>,
    sure_rows: usize,
    squares: Vec<Listed>,
    digits: Option<(String, usize)>,
    /// The shape of the boards so far, the line of the first, and their sizes.
    shape: Option<(Shape, usize)>,
    sizes: BTreeSet<usize>,
    /// The length of the last data after a label.
    labelled_len: usize,
    claims: Claims,
    /// How many lines were passed over, the last of them, and where each trace was first seen.
    passed_over: usize,
    last_title: usize,
    traces: BTreeMap<Trace, usize>,
}

impl<F: FnMut(Found)> Reader<F> {
    /// A reader that tells `found` what it finds.
    pub fn new(found: F) -> Self {
        Self { found, text: Text::default() }
    }

    /// How many lines of words it has passed over.
    pub fn passed_over(&self) -> usize {
        self.text.passed_over
    }

    /// Reads the next line, which comes without its ending.
    pub fn line(&mut self, text: &str) -> Read {
        self.text.line += 1;
        let Text { line, depth, labelled_len, is_puzzle, ref claims, .. } = self.text;
        let is_fence = |language: &str| language.trim().chars().all(|c| c.is_ascii_lowercase());
        let text =
            if text.strip_prefix("```").is_some_and(is_fence) { "" } else { &words::plain(text) };
        if text.bytes().all(|byte| byte == b' ') || grammar::is_rule(text) {
            return if depth > 0 { self.data("") } else { Ok(()) };
        } else if depth > 0 || words::is_data(text) {
            return self.data(text);
        }
        // Digits after a label may be any figure, so only a solution shows that they are boards.
        let is_board = |digits: &str| {
            let may_begin = claims.last_size.is_none_or(|n| n == digits.len())
                && Board::of_digits(line, digits).check().is_ok();
            let is_claim = words::heading(text).is_some_and(|heading| !heading.has_words);
            digits.len() > 3 && (may_begin || digits.len() == labelled_len) && !is_claim
        };
        if let Some((label, data)) = words::labelled(text, is_board) {
            demand!(!is_puzzle, line, "a puzzle takes no label before its squares");
            self.text.labelled_len =
                if grammar::is_digits(data.trim()) { data.trim().len() } else { 0 };
            return self
                .heading(Heading { has_words: false, ..label })
                .and_then(|()| self.data(data));
        }
        let cause = || format!("`{:.40}` is neither a heading nor a board", text.trim());
        self.heading(words::heading(text).ok_or_else(|| refusal(line, cause()))?)
    }

    /// Reads the end of the text.
    pub fn end(mut self) -> Read {
        demand!(self.text.depth <= 0, self.text.open_since, "this list is never closed");
        self.end_boards()?;
        self.end_digits(None)?;
        let Text { is_puzzle, shape, sizes, mut claims, last_title, traces, .. } = self.text;
        let (shape, first) = shape.unwrap_or((Shape::Grid, usize::MAX));
        let is_titled =
            !is_puzzle || last_title == 0 || (shape == Shape::Grid && last_title < first);
        demand!(is_titled, last_title, "a puzzle has no words, but for a title above a grid");
        for (trace, line) in traces {
            let may_be_board = match trace {
                Trace::Columns(n) => n > 3 && sizes.contains(&n) && shape == Shape::Columns,
                Trace::Board(n) => n > 3 && sizes.contains(&n),
                Trace::Square(n) => {
                    shape == Shape::Squares || (is_puzzle && sizes.last() >= Some(&n))
                }
            };
            demand!(!may_be_board, line, "among these words may be a board, or part of one");
        }
        claims.end();
        claims.contradictions.into_iter().map(Found::Contradiction).for_each(self.found);
        Ok(())
    }

    fn heading(&mut self, Heading { size, count, has_words, traces }: Heading) -> Read {
        self.end_boards()?;
        let is_board = |(digits, _): &(String, usize)| digits.len() > 3 || digits == "1";
        if size.or(count).is_some() && self.text.digits.as_ref().is_some_and(is_board) {
            self.end_digits(None)?;
        }
        let Text { line, is_puzzle, ref mut claims, .. } = self.text;
        let has_two_sizes = size.zip(claims.size).is_some_and(|(n, (other, _))| n != other);
        demand!(
            !is_puzzle || !has_two_sizes && count.is_none(),
            line,
            "a puzzle has one size and no count"
        );
        size.into_iter().for_each(|n| claims.state_size((n, line)));
        count.into_iter().for_each(|count| claims.state_count(Some((count, line))));
        traces.into_iter().for_each(|trace| _ = self.text.traces.entry(trace).or_insert(line));
        self.text.passed_over += usize::from(has_words);
        self.text.last_title = if has_words { line } else { self.text.last_title };
        Ok(())
    }

    fn data(&mut self, data: &str) -> Read {
        let Text { line, ref mut open, ref mut open_since, ref mut depth, .. } = self.text;
        let count = |[a, b, c]: [u8; 3]| memchr::memchr3_iter(a, b, c, data.as_bytes()).count();
        *depth += count(*b"[({") as isize - count(*b"])}") as isize;
        if open.is_empty() && *depth <= 0 {
            return grammar::parse(data, line, |line, piece| self.piece(line, piece));
        }
        *open_since = if open.is_empty() { line } else { *open_since };
        demand!(open.try_reserve(data.len() + 1).is_ok(), line, "the list does not fit in memory");
        open.extend([data, "\n"]);
        if *depth > 0 {
            return Ok(());
        }
        grammar::parse(&take(open), *open_since, |line, piece| self.piece(line, piece))
    }

    fn piece(&mut self, line: usize, piece: Piece) -> Read {
        match piece {
            Piece::Digits(digits) => {
                match grammar::packed(digits).filter(|cells| cells.len() > 1) {
                    Some(cells) if cells[0] == 0 || self.text.sure_rows > 0 => {
                        self.row(line, cells, "")
                    }
                    _ => {
                        self.end_digits(Some(digits.len()))?;
                        self.text.digits = Some((digits.into(), line));
                        Ok(())
                    }
                }
            }
            Piece::Row(cells, text) => self.row(line, cells, text),
            Piece::Pair(at) | Piece::Chess(at) => {
                self.end_rows()?;
                reserve(&mut self.text.squares, 1, line)?;
                self.text.squares.push(Listed {
                    line,
                    at,
                    is_chess: matches!(piece, Piece::Chess(_)),
                });
                Ok(())
            }
            Piece::End => self.end_squares(true).and_then(|()| self.end_rows()),
        }
    }

    fn row(&mut self, line: usize, mut cells: Vec<Cell>, text: &str) -> Read {
        self.end_squares(false)?;
        let used = grids::used(&cells);
        let most = cells[used.clone()].iter().copied().max().unwrap_or(0);
        if (2..EMPTY).contains(&most) || matches!(cells[..], [] | [0 | 1]) {
            cells.truncate(used.end);
            cells.drain(..used.start);
            let n = cells.len();
            let off_board = cells.iter().filter(|&&column| column as usize > n).count();
            demand!(n != 2, line, "two numbers may be a size or a square: write N = 4, or (1, 2)");
            demand!(
                off_board < n.clamp(1, 2),
                line,
                "this is no whole board: put a long list in brackets"
            );
            demand!(most < 3 || n < 8.max(2 * most as usize), line, "these may be several boards");
            self.end_rows()?;
            return self.deliver(Board::of_columns(line, cells));
        }
        let is_row = |(digits, _): &mut (String, usize)| {
            digits.len() == used.len() && grammar::packed(digits).is_some()
        };
        if let Some((digits, line)) = self.text.digits.take_if(is_row) {
            self.row(line, grammar::packed(&digits).unwrap_or_default(), "")?;
        }
        let row = Row::new(line, cells, text);
        self.text.sure_rows += usize::from(row.is_sure);
        let is_last = row.is_sure && row.free.is_some() && row.used.len() == self.text.sure_rows;
        reserve(&mut self.text.rows, 1, line)?;
        self.text.rows.push(row);
        if is_last && !self.text.is_puzzle { self.end_rows() } else { Ok(()) }
    }

    /// Decides what digits alone are, from the size of the board after them if one follows.
    fn end_digits(&mut self, next: Option<usize>) -> Read {
        let Some((digits, line)) = self.text.digits.take() else { return Ok(()) };
        let number = digits.parse().unwrap_or(usize::MAX);
        if next == Some(number) && number > 1 {
            return Ok(());
        } else if (4..=10).contains(&digits.len()) || number < 2 {
            return self.deliver(Board::of_digits(line, &digits));
        }
        let is_on_top = self.text.claims.is_blank() && next.is_some() && !self.text.is_puzzle;
        demand!(is_on_top, line, "{digits:.20} alone is neither a board nor the next one's size");
        self.text.claims.bare = Some((number, line));
        Ok(())
    }

    fn end_boards(&mut self) -> Read {
        self.end_squares(false).and_then(|()| self.end_rows())
    }

    fn end_rows(&mut self) -> Read {
        self.text.sure_rows = 0;
        let grids = grids::grids(take(&mut self.text.rows), self.text.is_puzzle)?;
        grids.into_iter().try_for_each(|grid| self.deliver(grid))
    }

    fn end_squares(&mut self, bracketed: bool) -> Read {
        let run = take(&mut self.text.squares);
        let Text { is_puzzle, ref digits, ref claims, .. } = self.text;
        let bare =
            digits.as_ref().filter(|_| is_puzzle).and_then(|(digits, _)| digits.parse().ok());
        let size = claims.size.map(|(n, _)| n).or(bare);
        squares::cut(&run, bracketed || is_puzzle)?
            .try_for_each(|squares| self.deliver(squares::board(squares, size, is_puzzle)?))
    }

    fn deliver(&mut self, board: Board) -> Read {
        let Board { line, n, shape, .. } = board;
        if self.text.digits.as_ref().is_some_and(|&(_, above)| above <= line) {
            self.end_digits(Some(n))?;
        }
        let Text { ref mut claims, ref mut sizes, shape: ref mut first, .. } = self.text;
        let first = if n > 1 { first.get_or_insert((shape, line)).0 } else { shape };
        demand!(shape == first, line, "this is a {shape}, but the text began with a {first}");
        demand!(
            sizes.insert(n) || n > 1,
            line,
            "single cells make no grid: write . where it is free"
        );
        // The check of a large board takes under a byte a row.
        reserve(&mut Vec::<u8>::new(), n / 1024 * 1024, line)?;
        claims.boards += 1;
        claims.last_size = Some(n);
        claims.hold_size(claims.size);
        (self.found)(Found::Board(board));
        claims.contradictions.drain(..).map(Found::Contradiction).for_each(&mut self.found);
        Ok(())
    }
}

impl<F> fmt::Debug for Reader<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("line", &self.text.line).finish_non_exhaustive()
    }
}
