//! Boards to check, in any of the text formats and many to a file.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, bail, ensure};
use queens_core::Queen;

use super::text::{self, Mark, is_prose, is_separator};

/// The most queens on a board that `solve` builds and `check` reads.
pub const MAX_QUEENS: usize = 100_000_000;

/// Only a list of columns makes a longer line.
const LONG_LINE: u64 = 1 << 16;

#[derive(Debug, PartialEq, Eq)]
pub enum Board {
    /// The column of each row, as written.
    Columns(Vec<u32>),
    Grid {
        n: usize,
        queens: Vec<Queen>,
    },
}

/// Shows `found` each board and the line on which it begins. Returns how many lines above the first
/// it took for a title.
pub fn read_boards(input: impl Read, found: impl FnMut(usize, Board)) -> anyhow::Result<usize> {
    let mut input = BufReader::new(input);
    let mut reader = Reader { found, line: 0, list: None, grid: None, boards: 0, titles: 0 };
    let mut bytes = Vec::new();
    loop {
        bytes.clear();
        // In steps, so that an endless line of anything else is refused at once.
        while input.by_ref().take(LONG_LINE).read_until(b'\n', &mut bytes)? as u64 == LONG_LINE
            && !bytes.ends_with(b"\n")
        {
            let is_list = bytes.iter().rev().take(LONG_LINE as usize).any(u8::is_ascii_digit);
            ensure!(
                is_list && bytes.len() <= 12 * MAX_QUEENS,
                "line {}: it is too long for a board",
                reader.line + 1
            );
        }
        if bytes.is_empty() {
            return reader.close().map(|()| reader.titles).context("at the end");
        }
        for line in text::lines(&String::from_utf8_lossy(&bytes)) {
            reader.line += 1;
            reader.read(line).with_context(|| format!("line {}", reader.line))?;
        }
    }
}

fn is_in_list(c: char) -> bool {
    c.is_ascii_digit() || is_separator(c) || c == '[' || c == ']'
}

struct Reader<F> {
    found: F,
    line: usize,
    boards: usize,
    titles: usize,
    /// The list whose bracket is open, and its first line.
    list: Option<(usize, Vec<u32>)>,
    grid: Option<Grid>,
}

/// A grid that has not all its rows yet.
struct Grid {
    first_line: usize,
    n: usize,
    rows: usize,
    queens: Vec<Queen>,
}

impl<F: FnMut(usize, Board)> Reader<F> {
    fn read(&mut self, line: &str) -> anyhow::Result<()> {
        let line = line.trim_matches(is_separator);
        if line.is_empty() {
            Ok(())
        } else if line.chars().all(is_in_list) {
            ensure!(self.grid.is_none(), "a list of columns stands within a grid");
            self.lists(line)
        } else if line.chars().all(|c| c == '=') {
            self.close()
        } else if is_prose(line) {
            // The numbered format ends with a count. Any other words might be a board gone wrong.
            if !line.to_ascii_lowercase().starts_with("count") {
                ensure!(
                    self.boards == 0,
                    "these words are no board; only a title may stand above the first"
                );
                self.titles += 1;
            }
            self.close()
        } else {
            self.row(line)
        }
    }

    /// A list in brackets may span lines or share one. Any other is a line.
    fn lists(&mut self, line: &str) -> anyhow::Result<()> {
        let mut bare = Vec::new();
        for piece in line.split_inclusive(['[', ']']) {
            let columns = self.list.as_mut().map_or(&mut bare, |(_, columns)| columns);
            for number in
                piece.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty())
            {
                ensure!(
                    columns.len() < MAX_QUEENS,
                    "the list is over the limit of {MAX_QUEENS} queens"
                );
                columns.push(
                    number
                        .parse()
                        .ok()
                        .with_context(|| format!("{number:.20} is too large for a column"))?,
                );
            }
            if piece.ends_with('[') {
                ensure!(columns.is_empty(), "a list begins within another");
                self.list = Some((self.line, Vec::new()));
            } else if let Some((first_line, columns)) = self.list.take_if(|_| piece.ends_with(']'))
            {
                self.deliver(first_line, Board::Columns(columns));
            }
        }
        if !bare.is_empty() {
            self.deliver(self.line, Board::Columns(bare));
        }
        Ok(())
    }

    /// A row of a grid, in which a number is a queen too.
    fn row(&mut self, line: &str) -> anyhow::Result<()> {
        let (mut squares, mut after_digit) = (Vec::new(), false);
        for c in line.chars() {
            match Mark::of(c) {
                Some(mark) => squares.push(mark == Mark::Queen),
                None if c.is_ascii_digit() => squares.extend((!after_digit).then_some(true)),
                None => ensure!(is_in_list(c), "{c:?} belongs to no board format"),
            }
            after_digit = c.is_ascii_digit();
        }
        let numbers =
            line.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).count();
        ensure!(
            numbers < 2 || line.contains('*'),
            "a list of columns holds only whole numbers from 0 up"
        );
        ensure!(self.list.is_none(), "a row of a grid stands within a list");

        let grid = self.grid.get_or_insert(Grid {
            first_line: self.line,
            n: squares.len(),
            rows: 0,
            queens: Vec::new(),
        });
        let Grid { first_line, n, rows: row, .. } = *grid;
        let width = squares.len();
        ensure!(width == n, "this row has {width} squares, but line {first_line} has {n}");
        grid.queens
            .extend((0..n).filter(|&column| squares[column]).map(|column| Queen { row, column }));
        grid.rows += 1;
        if let Some(Grid { queens, .. }) = self.grid.take_if(|grid| grid.rows == n) {
            self.deliver(first_line, Board::Grid { n, queens });
        }
        Ok(())
    }

    fn deliver(&mut self, line: usize, board: Board) {
        self.boards += 1;
        (self.found)(line, board);
    }

    /// No board may be unfinished here.
    fn close(&self) -> anyhow::Result<()> {
        if let Some(Grid { first_line, n, rows, .. }) = self.grid {
            bail!("the grid from line {first_line} has {n} columns, but ends after row {rows}");
        }
        if let Some((first_line, _)) = self.list {
            bail!("the list from line {first_line} is never closed");
        }
        Ok(())
    }
}
