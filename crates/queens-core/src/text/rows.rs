//! Cuts the text of boards into rows of cells. A row ends with its bracket, its string or its line.

use super::board::MAX_QUEENS;
use super::error::{Read, TextError, demand};

/// A number, or one of the marks above all numbers. A long list is held as these, so it is 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(pub u32);

impl Cell {
    pub const QUEEN: Self = Self(u32::MAX);
    pub const BLOCKED: Self = Self(u32::MAX - 1);
    pub const DOT: Self = Self(u32::MAX - 2);
    /// These two are free squares, or part of a ruled line.
    pub const DASH: Self = Self(u32::MAX - 3);
    pub const UNDERSCORE: Self = Self(u32::MAX - 4);
    /// Nothing between two separators: a free square, or padding.
    pub const EMPTY: Self = Self(u32::MAX - 5);

    fn mark(c: char) -> Option<Self> {
        match c {
            'Q' | 'q' | '♛' | '♕' => Some(Self::QUEEN),
            '*' | '#' | 'x' | 'X' => Some(Self::BLOCKED),
            '.' | '·' => Some(Self::DOT),
            '-' => Some(Self::DASH),
            '_' => Some(Self::UNDERSCORE),
            _ => None,
        }
    }

    pub fn is_number(self) -> bool {
        self.0 < Self::EMPTY.0
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
    /// Its words as written, while all are numbers of one length and so may be packed digits.
    pub digits: Vec<String>,
    pub bracketed: bool,
    pub barred: bool,
    pub spaced: bool,
    pub indented: bool,
    /// How many of its numbers have a decimal point.
    decimals: usize,
}

pub(super) enum Piece {
    Row(Row),
    /// A square in chess notation: its file from 1, and its rank.
    Chess([u32; 2]),
    /// The end of a bracket that held other brackets.
    End,
}

#[derive(Default)]
pub(super) struct Rows {
    row: Row,
    /// The open brackets: what closes each, its line, and whether it has held a row.
    open: Vec<(char, usize, bool)>,
    /// Whether the field since the last separator has a cell.
    filled: bool,
}

fn is_space(c: char) -> bool {
    c != '\t' && (c.is_whitespace() || matches!(c, '`' | '\u{feff}' | '\u{1a}'))
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '‘' | '’')
}

fn ends_word(c: char) -> bool {
    !c.is_ascii_digit() && (is_space(c) || is_quote(c) || ",;\t|│[](){}".contains(c))
}

/// Whether this is a ruled line that cannot be a row.
pub(super) fn is_rule(line: &str) -> bool {
    let is_ink = |c: char| "=+~".contains(c) || (('─'..='╿').contains(&c) && c != '│');
    line.chars().all(|c| is_ink(c) || ends_word(c) && !"[](){}".contains(c) || "-_:".contains(c))
        && (line.contains(is_ink) || line.contains(":-") || line.contains("-:"))
}

/// Whether every word of this can be part of a board.
pub(super) fn is_board_text(text: &str) -> bool {
    // Most lines have no letter but Q, and are told at once.
    let is_plain = |all, byte: u8| {
        all & (byte.is_ascii_digit() | matches!(byte, b' ' | b',' | b'.' | b'Q' | b'[' | b']'))
    };
    let is_known = |word: &str| {
        let is_size = word.split_once(['x', 'X']).is_some_and(|(rows, columns)| {
            rows == columns && !rows.starts_with('0') && rows.parse::<u32>().is_ok()
        });
        (word.chars().all(|c| c.is_ascii_digit() || Cell::mark(c).is_some()) && !is_size)
            || spelled(word).is_some()
            || algebraic(word).is_some()
            || (is_fact(word) && text.matches('(').count() == text.matches(word).count())
    };
    let is_size = || {
        matches!(text.split(ends_word).filter(|word| !word.is_empty()).take(4).collect::<Vec<_>>()[..],
        [rows, "x" | "X", columns] if rows == columns && rows.parse::<u32>().is_ok_and(|n| n > 1))
    };
    text.bytes().fold(true, is_plain) || (text.split(ends_word).all(is_known) && !is_size())
}

fn is_fact(word: &str) -> bool {
    ["queen", "queens", "q"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// A whole number as numpy writes it: `1.`, `1.0e+00` or `True`.
fn spelled(word: &str) -> Option<u32> {
    let truth = ["false", "true"].iter().position(|name| word.eq_ignore_ascii_case(name));
    let decimal = || {
        let (whole, _) = word.split_once('.').filter(|_| word.starts_with(char::is_numeric))?;
        let value: f64 = word.parse().ok().filter(|_| whole == "0" || !whole.starts_with('0'))?;
        (value.fract() == 0.0 && value <= MAX_QUEENS as f64).then_some(value as u32)
    };
    truth.map(|truth| truth as u32).or_else(decimal)
}

pub(super) fn algebraic(word: &str) -> Option<[u32; 2]> {
    let [file, b'1'..=b'9', ref more @ ..] = *word.as_bytes() else { return None };
    let file = (file.is_ascii_alphabetic() && more.len() < 2).then(|| u32::from(file % 32))?;
    Some([file, word[1..].parse().ok()?])
}

impl Rows {
    /// Whether a bracket is open.
    pub fn within_list(&self) -> bool {
        !self.open.is_empty()
    }

    /// No bracket may be open here.
    pub fn close(&self) -> Read {
        self.open
            .last()
            .map_or(Ok(()), |&(_, line, _)| Err(TextError::at(line, "this list is never closed")))
    }

    /// Reads a line for which [`is_board_text`] holds.
    pub fn line(
        &mut self,
        line: usize,
        mut text: &str,
        found: &mut impl FnMut(Piece) -> Read,
    ) -> Read {
        let (mut quoted, mut nested) = (None, self.within_list());
        if !nested {
            self.begin(line);
            self.row.indented = text.starts_with(' ');
        }
        while let Some(c) = text.chars().next() {
            // The two commonest things by far: a number within a list, and a mark before a space.
            let digits = text.bytes().take_while(u8::is_ascii_digit).count();
            let next = text.as_bytes().get(digits.max(1));
            if let Some(b' ') = next
                && let Some(cell) =
                    if digits > 0 { self.plain_number(&text[..digits]) } else { Cell::mark(c) }
            {
                self.row.cells.push(cell);
                self.row.digits.clear();
                (self.filled, self.row.spaced, text) = (true, true, &text[digits.max(1) + 1..]);
                continue;
            }
            let len = digits + text[digits..].find(ends_word).unwrap_or(text.len() - digits);
            let word;
            (word, text) = text.split_at(len.max(c.len_utf8()));
            match c {
                _ if digits > 0 && digits == len => self.number(word, line)?,
                ' ' => self.row.spaced = true,
                _ if is_fact(word) && text.starts_with('(') => {}
                _ if len > 0 => self.word(word, line, found)?,
                ',' | ';' | '\t' | '|' | '│' => {
                    self.end_field();
                    self.row.barred |= matches!(c, '|' | '│');
                }
                '[' | '(' | '{' => {
                    demand!(self.is_blank(), line, "a list begins within a row or another list");
                    demand!(self.open.len() < 16, line, "the brackets are nested too deep");
                    self.open.push((
                        if c == '(' { ')' } else { (c as u8 + 2).into() },
                        line,
                        false,
                    ));
                    (nested, quoted) = (true, quoted.map(|_| 0));
                    self.begin(line);
                }
                ']' | ')' | '}' => {
                    let open = self.open.pop().filter(|&(closer, ..)| closer == c);
                    let (.., held_rows) =
                        open.ok_or_else(|| TextError::at(line, format!("`{c}` closes no list")))?;
                    if held_rows {
                        demand!(self.is_blank(), line, "a list holds both rows and single cells");
                        found(Piece::End)?;
                    } else {
                        self.row.bracketed = true;
                        self.end_row(line, found)?;
                    }
                    self.open.last_mut().into_iter().for_each(|outer| outer.2 = true);
                    self.begin(line);
                    text = text.strip_prefix('.').unwrap_or(text);
                }
                _ if is_quote(c) => match quoted.take() {
                    None => quoted = Some(self.row.cells.len()),
                    // A string of several cells is a row, and one of a single cell is that cell.
                    Some(first)
                        if self.row.cells.len() > first + 1 && !(nested && self.is_blank()) =>
                    {
                        let before = self.row.cells.drain(..first).all(|cell| cell == Cell::EMPTY);
                        demand!(
                            before,
                            line,
                            "a row holds both a string of cells and single cells"
                        );
                        self.end_row(line, found)?;
                        self.open.last_mut().into_iter().for_each(|outer| outer.2 = true);
                        nested = true;
                    }
                    Some(_) => {}
                },
                _ => self.row.spaced = true,
            }
        }
        if self.within_list() || (self.is_blank() && (nested || self.row.cells.is_empty())) {
            return Ok(());
        }
        demand!(!nested, line, "cells stand outside the brackets or strings of their line");
        self.end_row(line, found)
    }

    fn begin(&mut self, line: usize) {
        (self.row, self.filled) =
            (Row { line, cells: Vec::with_capacity(32), ..Row::default() }, false);
    }

    fn is_blank(&self) -> bool {
        self.row.cells.iter().all(|&cell| cell == Cell::EMPTY)
    }

    fn end_field(&mut self) {
        if !std::mem::take(&mut self.filled) {
            self.row.cells.push(Cell::EMPTY);
        }
    }

    fn end_row(&mut self, line: usize, found: &mut impl FnMut(Piece) -> Read) -> Read {
        if !self.row.cells.is_empty() {
            self.end_field();
        }
        let row = std::mem::replace(&mut self.row, Row::of(line, Vec::new()));
        self.filled = false;
        let is_even = row.decimals == 0
            || row.decimals == row.cells.iter().filter(|&&cell| cell != Cell::EMPTY).count();
        demand!(is_even, line, "only some numbers of this row have a decimal point");
        found(Piece::Row(row))
    }

    /// A number that cannot be packed digits, nor pass a limit.
    fn plain_number(&self, word: &str) -> Option<Cell> {
        let Row { cells, digits, .. } = &self.row;
        let is_plain = word.len() < 10
            && self.filled
            && (digits.is_empty() || word.len() < 4)
            && cells.len() < MAX_QUEENS;
        is_plain.then(|| {
            Cell(word.bytes().fold(0, |number, digit| 10 * number + u32::from(digit - b'0')))
        })
    }

    fn number(&mut self, word: &str, line: usize) -> Read {
        let Row { cells, digits, .. } = &mut self.row;
        demand!(
            cells.len() < MAX_QUEENS,
            line,
            "the list is over the limit of {MAX_QUEENS} queens"
        );
        match digits.first() {
            None if cells.iter().rev().all(|&cell| cell == Cell::EMPTY) => digits.push(word.into()),
            Some(first) if first.len() == word.len() && word.len() > 3 && digits.len() < 999 => {
                digits.push(word.into())
            }
            _ => digits.clear(),
        }
        // Too large a number is off every board, whatever its value.
        cells.push(Cell(word.parse().unwrap_or(u32::MAX).min(Cell::EMPTY.0 - 1)));
        self.filled = true;
        Ok(())
    }

    fn word(&mut self, word: &str, line: usize, found: &mut impl FnMut(Piece) -> Read) -> Read {
        self.filled = true;
        self.row.digits.clear();
        if let Some(number) = spelled(word) {
            self.row.decimals += 1;
            self.row.cells.push(Cell(number));
        } else if let Some(square) = algebraic(word) {
            self.open.last_mut().into_iter().for_each(|outer| outer.2 = true);
            found(Piece::Chess(square))?;
        } else {
            for c in word.chars() {
                let cell = Cell::mark(c).or(c.to_digit(10).map(Cell));
                self.row.cells.push(
                    cell.ok_or_else(|| TextError::at(line, format!("`{word}` is no square")))?,
                );
            }
        }
        Ok(())
    }
}

impl Row {
    pub fn of(line: usize, cells: Vec<Cell>) -> Self {
        Self { line, cells, ..Self::default() }
    }
}
