//! The spellings of a board. Each rule is the function of that name, and what none matches is refused.
//!
//! ```text
//! line     = rule | data | label data | heading       `words` has the labels and the headings
//! data     = items | row                              an open bracket takes in the next line
//! items    = (bracket | NAME bracket | CHESS)+        parted by spaces or separators
//! bracket  = "[" data "]" | "(" data ")" | "{" data "}" | a row in quotes
//! row      = cell (SEPARATOR cell)*                   one kind of separator; a cell may be empty
//!          | cell (SPACE cell)* | PACKED | DIGITS
//! cell     = MARK | DIGITS | DECIMAL | "True" | "False"         perhaps in quotes
//!
//! MARK       Q q   . _ - 0   * # x X                  SEPARATOR  , ; | or a tab
//! PACKED     marks, 0 and 1 with no gap               NAME       queen, queens, q or array
//! CHESS      a1 to z99                                DECIMAL    a whole number as 1. or 1.0e+00
//! ```

use super::board::MAX_QUEENS;
use super::error::{Read, demand, refusal, reserve};

/// A number, or a mark above all numbers. A long list is held as these, so it has only 32 bits.
pub type Cell = u32;
pub const EMPTY: Cell = 1 << 31;
pub const QUEEN: Cell = EMPTY + b'Q' as Cell;
pub const BLOCKED: Cell = EMPTY + b'*' as Cell;
pub const DOT: Cell = EMPTY + b'.' as Cell;

pub enum Piece<'a> {
    /// Cells, and the text that holds them.
    Row(Vec<Cell>, &'a str),
    /// Digits that stand alone: a size, a packed list or a packed row.
    Digits(&'a str),
    Pair([u32; 2]),
    Chess([u32; 2]),
    /// The end of a bracket that held items.
    End,
}

pub const OPEN: [char; 3] = ['[', '(', '{'];
pub const CLOSE: [char; 3] = [']', ')', '}'];
pub const NAMES: [&str; 4] = ["queen", "queens", "q", "array"];

pub fn is_gap(c: char) -> bool {
    c.is_ascii_whitespace() || matches!(c, ',' | ';' | '|' | '"')
}

pub fn ends_word(c: char) -> bool {
    is_gap(c) || OPEN.contains(&c) || CLOSE.contains(&c)
}

pub fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A line of strokes that cannot be a row. One that can, like `----`, is judged with its grid.
pub fn is_rule(line: &str) -> bool {
    let has_two_strokes = || line.split(is_gap).filter(|word| word.len() > 1).count() > 1;
    line.chars().all(|c| is_gap(c) || "=+~:-_".contains(c))
        && (line.contains(['=', '+', '~', ':']) || has_two_strokes())
}

#[inline(always)]
pub fn cell(word: &str) -> Option<Cell> {
    let is_whole = |value: &f64| value.fract() == 0.0 && *value < f64::from(EMPTY);
    match word.as_bytes() {
        [] => Some(EMPTY),
        b"Q" | b"q" => Some(QUEEN),
        b"*" | b"#" | b"x" | b"X" => Some(BLOCKED),
        &[mark @ (b'.' | b'-' | b'_')] => Some(EMPTY + Cell::from(mark)),
        [b'0'..=b'9', ..] => match word.parse() {
            Ok(number) => (number < EMPTY).then_some(number),
            Err(_) => word.parse().ok().filter(is_whole).map(|value| value as Cell),
        },
        _ => (0..2).find(|&truth| word.eq_ignore_ascii_case(["false", "true"][truth as usize])),
    }
}

pub fn packed(word: &str) -> Option<Vec<Cell>> {
    let mark = |at| cell(word.get(at..=at)?).filter(|cell| !(2..EMPTY).contains(cell));
    (0..word.len()).map(mark).collect()
}

/// The file, from 1, and the rank.
pub fn chess(word: &str) -> Option<[u32; 2]> {
    let ([file, b'1'..=b'9'] | [file, b'1'..=b'9', _]) = *word.as_bytes() else { return None };
    Some([file.is_ascii_alphabetic().then(|| u32::from(file % 32))?, word[1..].parse().ok()?])
}

/// Reads one `data` that begins on `line`, and hands on each piece with its own line.
pub fn parse(text: &str, line: usize, found: impl FnMut(usize, Piece) -> Read) -> Read {
    if !text.contains('"') {
        return Parser { rest: text, line, found }.data(0).map(drop);
    }
    // Strings that hold rows become brackets. Any other quotes are only spaces.
    let is_bits = |word: &str| word.len() > 2 && word.starts_with('0') && packed(word).is_some();
    let is_row = |word: &str| (cell(word).is_none() && chess(word).is_none()) || is_bits(word);
    let mut strings = text.split('"').skip(1).step_by(2);
    let has_rows = strings.any(|string| is_row(string.trim()) && !string.contains(OPEN));
    let quotes = if has_rows { ["[", "]"] } else { [" ", " "] }.into_iter().cycle();
    let pieces = text.split('"').zip([""].into_iter().chain(quotes));
    parse(&pieces.flat_map(|(piece, quote)| [quote, piece]).collect::<String>(), line, found)
}

struct Parser<'a, F> {
    rest: &'a str,
    line: usize,
    found: F,
}

impl<'a, F: FnMut(usize, Piece) -> Read> Parser<'a, F> {
    /// Reads on to the bracket that closes this `depth`, and says whether it met items.
    fn data(&mut self, depth: usize) -> Read<bool> {
        let (plain, _) = until(until(self.rest, b"])}").0, b"[({");
        let after = &self.rest[plain.len()..];
        demand!(depth > 0 || !after.starts_with(CLOSE), self.line, "`{after:.1}` closes no list");
        let first_word = plain.trim_start_matches(is_gap).split(is_gap).next();
        if after.starts_with(OPEN) || first_word.and_then(chess).is_some() {
            return self.items(depth).map(|()| true);
        }
        let piece = row(plain, depth > 0, self.line)?;
        (self.found)(self.line, piece)?;
        self.take(plain.len());
        Ok(false)
    }

    fn items(&mut self, depth: usize) -> Read {
        loop {
            self.take(self.rest.len() - self.rest.trim_start_matches(is_gap).len());
            if self.rest.is_empty() || (depth > 0 && self.rest.starts_with(CLOSE)) {
                return Ok(());
            }
            let word = self.take(self.rest.find(ends_word).unwrap_or(self.rest.len()));
            let is_name = word.is_empty() || NAMES.contains(&&*word.to_lowercase());
            match chess(word) {
                Some(square) => (self.found)(self.line, Piece::Chess(square))?,
                None if is_name && self.rest.starts_with(OPEN) => self.bracket(depth + 1)?,
                None => Err(refusal(self.line, format!("`{word:.40}{:.1}` is stray", self.rest)))?,
            }
        }
    }

    fn bracket(&mut self, depth: usize) -> Read {
        let line = self.line;
        demand!(depth <= 16, line, "the brackets are nested too deep");
        let opening = self.take(1);
        let held_items = self.data(depth)?;
        let both = (opening, self.take(self.rest.len().min(1)));
        demand!(matches!(both, ("[", "]") | ("(", ")") | ("{", "}")), line, "it is never closed");
        // A fact ends in a full stop.
        self.take(self.rest.starts_with('.').into());
        if held_items { (self.found)(self.line, Piece::End) } else { Ok(()) }
    }

    fn take(&mut self, len: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(len);
        self.line += memchr::memchr_iter(b'\n', taken.as_bytes()).count();
        self.rest = rest;
        taken
    }
}

/// Cuts a text before the first of three bytes, or else at its end.
fn until<'a>(text: &'a str, &[a, b, c]: &[u8; 3]) -> (&'a str, &'a str) {
    text.split_at(memchr::memchr3(a, b, c, text.as_bytes()).unwrap_or(text.len()))
}

fn row(text: &str, bracketed: bool, line: usize) -> Read<Piece<'_>> {
    let separator = until(text, b",;|").1.chars().next();
    let separator = separator.or_else(|| text.contains('\t').then_some('\t'));
    let core = text.trim_matches(|c: char| c.is_ascii_whitespace() || Some(c) == separator);
    let is_square = || cell(core).is_some() && (core == "1" || !is_digits(core));
    let cells = match separator {
        // One field among empty ones holds a whole row, unless it is one square.
        Some(c) if !core.contains(c) && !is_square() => return row(core, bracketed, line),
        Some(';') => cells(text.split(';'), line)?,
        Some(c) => cells(text.trim_end_matches(';').split(c), line)?,
        None if is_digits(core) && !bracketed => return Ok(Piece::Digits(core)),
        None if core.is_empty() && !bracketed => vec![EMPTY],
        None => packed(core).map_or_else(|| cells(core.split_ascii_whitespace(), line), Ok)?,
    };
    Ok(match cells[..] {
        [a, b] | [a, b, EMPTY] if bracketed && a.max(b) < EMPTY => Piece::Pair([a, b]),
        _ => Piece::Row(cells, text),
    })
}

fn cells<'a>(fields: impl Iterator<Item = &'a str>, line: usize) -> Read<Vec<Cell>> {
    let mut cells = Vec::with_capacity(32);
    let mut are_plain = None;
    for word in fields.map(str::trim_ascii) {
        let cause =
            || if word.contains(is_gap) { "mixes separators" } else { "is no square or column" };
        let cell = cell(word).ok_or_else(|| refusal(line, format!("`{word:.40}` {}", cause())))?;
        let is_plain = word.bytes().fold(true, |all, byte| all & byte.is_ascii_digit());
        let is_even = cell >= EMPTY || *are_plain.get_or_insert(is_plain) == is_plain;
        demand!(is_even, line, "only some numbers of this row have a decimal point");
        demand!(cells.len() < MAX_QUEENS, line, "it is over the limit of {MAX_QUEENS} queens");
        reserve(&mut cells, 1, line)?;
        cells.push(cell);
    }
    Ok(cells)
}
