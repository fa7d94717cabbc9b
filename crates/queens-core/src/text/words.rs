//! Lines with words. Such a line is a label and then data, or a heading that holds no board.

use std::borrow::Cow;

use super::grammar::{
    BLOCKED, EMPTY, NAMES, OPEN, QUEEN, cell, chess, ends_word, is_digits, packed,
};

/// What some words say.
#[derive(Default)]
pub struct Heading {
    pub size: Option<usize>,
    pub count: Option<usize>,
    /// Whether there is more to it than those two.
    pub has_words: bool,
    pub traces: Vec<Trace>,
}

/// Something in a heading that would be a board, or a row, in a text of some shape and size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trace {
    /// So many digits.
    Columns(usize),
    /// So many digits that are all 0 or 1, or follow a label.
    Board(usize),
    /// A square that needs a board of this side.
    Square(usize),
}

/// A line with the characters of the grammar in place of their look-alikes.
pub fn plain(line: &str) -> Cow<'_, str> {
    let replace = |c: char| match c {
        '♛' | '♕' => 'Q',
        '·' => '.',
        '×' => 'x',
        '│' => '|',
        '─'..='╿' => '=',
        '\'' | '“' | '”' | '‘' | '’' => '"',
        '`' | '\u{a0}' | '\u{202f}' | '\u{feff}' | '\u{1a}' => ' ',
        _ => c,
    };
    let is_plain = |all, byte| all & !matches!(byte, b'\'' | b'`' | 0x1a | 0x80..);
    if line.bytes().fold(true, is_plain) {
        line.into()
    } else {
        line.chars().map(replace).collect()
    }
}

/// Whether the grammar has every word of this.
pub fn is_data(text: &str) -> bool {
    let is_common =
        |all, byte| all & matches!(byte, b'0'..=b'9' | b' ' | b',' | b'.' | b'Q' | b'[' | b']');
    let is_known = |ended: &str| {
        let word = ended.trim_end_matches(ends_word);
        let is_name = || ended.ends_with('(') && NAMES.contains(&&*word.to_lowercase());
        cell(word).is_some() || chess(word).is_some() || packed(word).is_some() || is_name()
    };
    let is_size = || size(&Vec::from_iter(items(text).take(3))).is_some();
    text.bytes().fold(true, is_common)
        || (text.split_inclusive(ends_word).all(is_known) && !is_size())
}

/// Splits `q = [2, 4, 1, 3]` into its label and its data. Digits alone are data if they are `wanted`.
pub fn labelled(line: &str, wanted: impl Fn(&str) -> bool) -> Option<(Heading, &str)> {
    let bracket = line.find(OPEN).unwrap_or(line.len());
    let sign = line[..bracket].rfind([':', '=']).map(|sign| sign + 1);
    let is_board = |(_, rest): &(&str, &str)| match Vec::from_iter(
        items(rest.trim_end_matches(['.', ' '])).take(3),
    )[..]
    {
        _ if rest.trim_end().ends_with(OPEN) => is_data(rest),
        [digits] => is_digits(digits) && wanted(digits),
        ref items => items.len() > 2 && is_data(rest),
    };
    let (label, data) =
        sign.into_iter().chain([bracket]).map(|end| line.split_at(end)).find(is_board)?;
    let is_name = items(label).count() == 1 && !label.contains(['.', '*']);
    Some((heading(label).or(is_name.then(Heading::default))?, data))
}

/// Reads a heading, unless it is mostly not words, or some of it is a board in any text.
pub fn heading(line: &str) -> Option<Heading> {
    let mut heading = Heading::default();
    let all = Some(Vec::from_iter(items(line).take(1000))).filter(|all| all.len() < 1000)?;
    if let [name, count] = all[..]
        && name.eq_ignore_ascii_case("count")
        && is_digits(count)
    {
        return Some(Heading { count: Some(count.parse().ok()?), ..heading });
    }
    let mut rest = &all[..];
    // The run is that of the numbers up to this item.
    let [mut words, mut figures, mut run, mut squares] = [0; 4];
    while let [item, ..] = *rest {
        let size = size(rest);
        rest = &rest[size.map_or(1, |(_, len)| len)..];
        heading.size = size.map(|(n, _)| n).or(heading.size);
        heading.has_words |= size.is_none();
        let marks = packed(item).filter(|_| item.parse::<f64>().is_err()).unwrap_or_default();
        let is_row = marks.contains(&QUEEN) || (item.contains('.') && marks.contains(&BLOCKED));
        run =
            if size.is_none() && cell(item).is_some_and(|cell| cell < EMPTY) { run + 1 } else { 0 };
        squares += usize::from(chess(item).is_some());
        let ends_in_pair = run == 2 && rest.is_empty() && item.len() < 3;
        if is_row || run > 2 || squares > 1 || ends_in_pair {
            return None;
        }
        words += usize::from(is_word(item) && size.is_none());
        figures += usize::from(
            !is_word(item) && size.is_none() && !item.chars().all(|c| "*#-_".contains(c)),
        );
        let follows_label = rest.is_empty() && line.contains([':', '=']);
        heading.traces.extend(match chess(item) {
            Some([file, rank]) => Some(Trace::Square(file.max(rank) as usize)),
            None if run == 0 || !is_digits(item) => None,
            None if run == 2 && item.len() < 3 => Some(Trace::Square(0)),
            None if follows_label || packed(item).is_some() => Some(Trace::Board(item.len())),
            None => Some(Trace::Columns(item.len())),
        });
    }
    let is_list = line.contains(OPEN) && all.iter().filter(|item| is_digits(item)).count() > 3;
    let is_worded = words > 0 && figures <= words + 1 && !is_list;
    (is_worded || (heading.size.is_some() && !heading.has_words)).then_some(heading)
}

/// The size with which some items begin, and how many of them give it.
fn size(items: &[&str]) -> Option<(usize, usize)> {
    let side = |(rows, columns): (&str, &str)| {
        rows.parse().ok().filter(|&n| n > 1 && rows == columns && !rows.starts_with('0'))
    };
    match *items {
        [rows, "x" | "X", columns, ..] => Some((side((rows, columns))?, 3)),
        [name, n, ..] if ["n", "size"].contains(&&*name.to_lowercase()) => {
            size(&items[1..]).or(n.parse().ok().map(|n| (n, 1))).map(|(n, len)| (n, len + 1))
        }
        _ => Some((side(items.first()?.split_once(['x', 'X'])?)?, 1)),
    }
}

/// A colon parts items, except within a time of day.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let is_time = |item: &str| item.len() <= 8 && item.split(':').all(is_digits);
    let cut = move |item| str::split(item, move |c| c == ':' && !is_time(item));
    text.split(|c| ends_word(c) || c == '=').flat_map(cut).filter(|item| !item.is_empty())
}

/// Whether it has two different letters that are no marks, and is not mostly squares.
fn is_word(item: &str) -> bool {
    let mut letters = item.chars().filter(|&c| c.is_alphabetic() && !"qQxX".contains(c));
    let first = letters.next();
    letters.any(|letter| Some(letter) != first) && !item.trim_end_matches('.').contains("..")
}
