//! What all the readers agree on.

/// The lines of a text, whether they end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

/// Whether this only stands between squares or numbers.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\'' | '`' | '\u{feff}')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Queen,
    Blocked,
    Free,
}

impl Mark {
    pub fn of(c: char) -> Option<Self> {
        match c {
            'Q' | 'q' | '♛' | '♕' => Some(Self::Queen),
            '*' | '#' | 'x' | 'X' => Some(Self::Blocked),
            '.' | '_' | '-' | '·' => Some(Self::Free),
            _ => None,
        }
    }
}

/// Whether a line is words, such as a title, and not a row or a list with a slip in it: it has a
/// word of three letters, and either begins with it or has more letters than squares and digits.
/// Three numbers make it a list whatever else it holds.
pub fn is_prose(line: &str) -> bool {
    let items = line.split(|c| is_separator(c) || c == '[' || c == ']');
    if items.filter(|item| item.parse::<u32>().is_ok()).count() >= 3 {
        return false;
    }
    let is_letter = |c: char| c.is_alphabetic() && Mark::of(c).is_none();
    let is_word = |word: &str| {
        word.chars().count() >= 3 && word.chars().filter(|&c| is_letter(c)).count() >= 2
    };
    let words = || {
        line.trim_start_matches(|c| is_separator(c) || c == '#').split(|c: char| !c.is_alphabetic())
    };
    let letters = line.chars().filter(|&c| is_letter(c)).count();
    let content = line.chars().filter(|&c| c.is_ascii_digit() || Mark::of(c).is_some()).count();
    words().next().is_some_and(is_word) || (words().any(is_word) && letters > content)
}
