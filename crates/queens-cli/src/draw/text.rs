//! Boards as text. It is written a row at a time, so that a board of any size streams.

use queens_core::{Size, Solution};

use super::Marks;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Dotted,
    /// In colour, for a terminal.
    Chequered,
    Numbered,
    Columns,
    Json,
}

/// Writes boards of one size.
pub struct Pen<'a> {
    pub style: Style,
    pub n: usize,
    pub marks: &'a Marks,
}

impl Pen<'_> {
    /// What stands between two boards.
    pub fn gap(&self) -> &'static [u8] {
        if matches!(self.style, Style::Dotted | Style::Chequered) { b"\n" } else { b"" }
    }

    /// Whole boards, each after its gap.
    pub fn boards(&self, solutions: &[Solution]) -> Vec<u8> {
        let mut out = Vec::with_capacity(solutions.len() * (3 * self.n + 2) + 4);
        let (Some(separator), 1..) = (self.separator(), self.n) else {
            for solution in solutions {
                out.extend(self.gap());
                self.board(solution.columns().iter().map(|&column| column.into()), &mut out);
            }
            return out;
        };
        // A long list is mostly this. Each column is four bytes from a table, of which the next overwrites the spare ones.
        let word = |column: u8| {
            if column < 10 {
                [b'0' + column, separator, 0, 0]
            } else {
                [b'0' + column / 10, b'0' + column % 10, separator, 0]
            }
        };
        let words: Vec<_> = (1..=self.n as u8).map(word).collect();
        let len = words.iter().map(|word| 2 + usize::from(word[2] != 0)).sum::<usize>();
        let mut line = [0; 3 * Size::MAX_PUZZLE + 4];
        for solution in solutions {
            let mut at = 0;
            for &column in solution.columns() {
                line[at..at + 4].copy_from_slice(&words[usize::from(column)]);
                at += 2 + usize::from(column > 8);
            }
            self.begin(&mut out);
            out.extend_from_slice(&line[..len - 1]);
            self.end(&mut out);
        }
        out
    }

    /// What stands between the columns, if the style is a list.
    pub fn separator(&self) -> Option<u8> {
        match self.style {
            Style::Columns => Some(b' '),
            Style::Json => Some(b','),
            _ => None,
        }
    }

    /// A whole board, from the column of each row.
    fn board(&self, columns: impl Iterator<Item = usize>, out: &mut Vec<u8>) {
        self.begin(out);
        columns.enumerate().for_each(|(row, column)| self.row(row, column, out));
        self.end(out);
    }

    pub fn begin(&self, out: &mut Vec<u8>) {
        // The empty board would be no text at all, so it is an empty list in every style.
        if self.style == Style::Json || self.n == 0 {
            out.push(b'[');
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize, queen: usize, out: &mut Vec<u8>) {
        let Some(separator) = self.separator() else { return self.squares(row, queen, out) };
        if row > 0 {
            out.push(separator);
        }
        out.extend_from_slice(itoa::Buffer::new().format(queen + 1).as_bytes());
    }

    pub fn end(&self, out: &mut Vec<u8>) {
        match self.style {
            _ if self.n == 0 => out.push(b']'),
            Style::Dotted | Style::Chequered => return,
            Style::Numbered => out.extend(std::iter::repeat_n(b'=', 3 * self.n)),
            Style::Json => out.push(b']'),
            Style::Columns => {}
        }
        out.push(b'\n');
    }

    fn squares(&self, row: usize, queen: usize, out: &mut Vec<u8>) {
        for column in 0..self.n {
            match (self.style, column == queen) {
                (Style::Chequered, _) => {
                    out.extend(self.coloured(row, column, column == queen).bytes())
                }
                (Style::Numbered, true) => out.extend(format!("{:3}", row + 1).bytes()),
                (Style::Numbered, false) => out.extend(b"  *"),
                (_, true) => out.extend(b"Q "),
                (_, false) => out.extend(b". "),
            }
        }
        if self.style == Style::Dotted {
            out.pop();
        }
        out.push(b'\n');
    }

    fn coloured(&self, row: usize, column: usize, has_queen: bool) -> String {
        let (text, ink) = match (has_queen, &(row, column)) {
            (true, square) if self.marks.given.contains(square) => (" ♛ ", 88),
            (true, _) => (" ♛ ", 16),
            (false, square) if self.marks.blocked.contains(square) => (" × ", 238),
            (false, _) => ("   ", 16),
        };
        let ground = if (row + column).is_multiple_of(2) { 223 } else { 137 };
        console::style(text).color256(ink).on_color256(ground).to_string()
    }
}
