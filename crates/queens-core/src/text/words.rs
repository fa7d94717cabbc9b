//! Lines with words: titles, headings, footers, and labels in front of a board.

use super::rows::is_board_text;

/// What some words say about the boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Heading {
    pub size: Option<usize>,
    pub count: Option<usize>,
}

/// Splits a line that is not all board into its words and the board after them, if there is one.
/// Gives nothing if the words themselves may be part of a board. `boards` have been read so far.
pub(super) fn split(line: &str, boards: usize) -> Option<(Heading, &str)> {
    if line.starts_with("```") && items(line).len() < 2 {
        return Some((Heading::default(), ""));
    }
    let bracket = line.find(['[', '(', '{']).unwrap_or(line.len());
    let ends = [line[..bracket].rfind([':', '=']).map(|sign| sign + 1), Some(bracket)];
    let labelled = ends.into_iter().flatten().map(|end| line.split_at(end)).find(|(_, rest)| {
        let (items, opens) = (items(rest), rest.trim_end().ends_with('['));
        let is_board = match items[..] {
            [only] if is_number(only) => only.len() > 5 && may_be_packed(only),
            _ => opens || rest.contains(|c: char| c.is_ascii_digit() || c == 'Q'),
        };
        is_board && is_board_text(rest)
    });
    let whole = heading(line, boards).map(|heading| (heading, ""));
    match labelled {
        _ if whole.is_some_and(|(heading, _)| heading.count.is_some()) => whole,
        // A name or a running number is a label too: `q =`, `17:`.
        Some((label, rest)) if items(label).len() == 1 => Some((Heading::default(), rest)),
        Some((label, rest)) => Some((heading(label, boards)?, rest)),
        None => whole,
    }
}

fn heading(line: &str, boards: usize) -> Option<Heading> {
    let line = line.to_lowercase().replace('×', "x");
    let (mut heading, mut rest) = (Heading::default(), Vec::new());
    let mut left = &items(&line)[..];
    let number = |item: &str| item.parse().ok();
    let side = |rows: &str, columns: &str| number(rows).filter(|_| rows == columns);
    while let Some((&item, after)) = left.split_first() {
        left = match (item, after) {
            ("count", [count]) if rest.is_empty() && is_number(count) => {
                heading.count = Some(number(count)?);
                &[]
            }
            (rows, ["x", columns, after @ ..]) if side(rows, columns).is_some() => {
                heading.size = number(rows);
                after
            }
            ("n" | "size", [n, after @ ..]) if is_number(n) && after.first() != Some(&"x") => {
                heading.size = number(n);
                // In `N = 4: 2 solutions` the two numbers are no list.
                rest.push("size");
                after
            }
            _ => {
                match item.split_once('x').and_then(|(rows, columns)| side(rows, columns)) {
                    Some(n) => heading.size = Some(n),
                    None => rest.push(item),
                }
                after
            }
        };
    }

    let count = |is: &dyn Fn(&str) -> bool| rest.iter().filter(|item| is(item)).count();
    let (words, numbers) = (count(&is_word), count(&is_number));
    let squares = count(&|item| !is_number(item) && is_squares(item) && is_board_text(item));
    let chess = count(&|item| super::rows::algebraic(item).is_some());
    let is_small = |item: &&str| is_number(item) && item.len() < 3;
    let is_running = |item| number(item).is_some_and(|index: usize| index.abs_diff(boards) < 2);
    let may_be_board = (words == 0 && !rest.is_empty())
        || squares > words
        || rest.iter().any(|item| ["q", "♛", "♕"].contains(item))
        || chess > 1
        || numbers > words + 1
        || (numbers > 2 && line.contains(['[', '(', '{']))
        || rest.windows(3).any(|three| three.iter().all(|item| is_number(item)))
        || rest.last_chunk::<2>().is_some_and(|two| two.iter().all(is_small))
        || rest.iter().any(|item| may_be_packed(item) && !is_running(item))
        || rest
            .iter()
            .any(|item| item.len() > 3 && item.contains(['q', '*']) && item.contains(".."));
    (!may_be_board && (words > 0 || heading != Heading::default())).then_some(heading)
}

fn items(text: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || ",;:=|\"'`()[]{}\u{feff}".contains(c);
    // Enough to tell what a line is, however long.
    text.split(is_gap).filter(|item| !item.is_empty()).take(1000).collect()
}

fn is_number(item: &str) -> bool {
    item.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it has marks and no digit, and is not one of the strokes and stars that adorn a title.
fn is_squares(item: &str) -> bool {
    !item.contains(|c: char| c.is_ascii_digit()) && item.contains(['.', 'q', 'x', '♛', '♕'])
}

/// Whether it has two different letters that are no marks, and is not mostly squares.
fn is_word(item: &str) -> bool {
    let mut letters = item.chars().filter(|c| c.is_alphabetic() && !"qx".contains(*c));
    let first = letters.next();
    let dots = item.trim_end_matches('.').matches('.').count();
    letters.any(|letter| Some(letter) != first) && 2 * dots < item.len() && !item.starts_with("..")
}

/// Whether these digits are the columns of a board, but for one slip.
fn may_be_packed(item: &str) -> bool {
    let digits = || item.bytes().map(|byte| usize::from(byte - b'0'));
    is_number(item)
        && (4..=10).contains(&item.len())
        && digits().all(|digit| digit <= item.len())
        && digits().fold(0u16, |seen, digit| seen | 1 << digit).count_ones() as usize + 1
            >= item.len()
}
