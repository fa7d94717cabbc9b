//! The parameter files of CSPLib's problems 079 and 080. `letting` may be left out.
//!
//! ```text
//! letting n = 8
//! letting init = [[3, 3], [4, 1]]     $ given queens, from 0
//! letting blocks = [[1, 5], [2, 1]]   $ blocked squares, from 1
//! letting numdiags = 2
//! letting diags = [[2, 1], [10, 0]]   $ blocked: row + column = 2, and row - column + n - 1 = 10
//! ```

use super::error::{Read, TextError, demand};
use crate::board::{Puzzle, Size, Square};

/// A word, a number or one other character, with its line.
type Token<'a> = (usize, &'a str);

/// The line of a statement, and what follows its `=`.
type Value<'a> = Option<(usize, &'a [Token<'a>])>;

const NAMES: [&str; 5] = ["n", "init", "blocks", "numdiags", "diags"];

/// `N = 8` alone is no sign of the format, since it is also the title of a grid.
pub(super) fn is_used_in(lines: &[(usize, &str)]) -> bool {
    lines.iter().any(|&line| begins_statement(line, &NAMES[1..]))
}

fn begins_statement(line: (usize, &str), names: &[&str]) -> bool {
    match tokens(line).take(2).collect::<Vec<_>>()[..] {
        [first, ..] if is(first, "letting") => true,
        [first, (_, "=")] => names.iter().any(|name| is(first, name)),
        _ => false,
    }
}

fn is((_, token): Token, word: &str) -> bool {
    token.eq_ignore_ascii_case(word)
}

pub(super) fn parse(lines: &[(usize, &str)]) -> Read<Puzzle> {
    // Above the first statement may stand a title, or the line that names the language.
    let has_letting = lines.iter().any(|&line| begins_statement(line, &[]));
    let is_first =
        |&line: &(usize, &str)| begins_statement(line, &NAMES[usize::from(has_letting)..]);
    let (title, lines) = lines.split_at(lines.iter().position(is_first).unwrap_or(0));
    let list = title.iter().flat_map(|&line| tokens(line)).find(|&(_, token)| token == "[");
    demand!(list.is_none(), list.map(|(line, _)| line), "a list must follow `letting NAME =`");

    let tokens: Vec<_> = lines
        .iter()
        .flat_map(|&line| tokens(line))
        .filter(|&token| !is(token, "letting"))
        .collect();
    let is_sign = |&token: &Token| is(token, "=") || is(token, "be");
    let (mut values, mut rest) = ([None; NAMES.len()], &tokens[..]);
    while let [(line, name), after @ ..] = rest {
        demand!(after.first().is_some_and(is_sign), *line, "expected `letting NAME = VALUE`");
        let len = after[1..]
            .iter()
            .position(is_sign)
            .map_or(after.len() - 1, |sign| sign.saturating_sub(1));
        let known = NAMES.iter().position(|known| name.eq_ignore_ascii_case(known));
        let known = known.ok_or_else(|| {
            TextError::at(*line, format!("`{name}` is none of {}", NAMES.join(", ")))
        })?;
        demand!(
            values[known].replace((*line, &after[1..=len])).is_none(),
            *line,
            "`{name}` is set twice"
        );
        rest = &after[1 + len..];
    }

    let [n, init, blocks, numdiags, diags] = values;
    let (line, n) = single(n)?.ok_or_else(|| TextError::at(None, "it has no `letting n = ...`"))?;
    let mut puzzle = Puzzle::from(Size::of_puzzle(n).map_err(|error| TextError::at(line, error))?);
    for (value, first, mark) in
        [(init, 0, Puzzle::give as fn(&mut _, _)), (blocks, 1, Puzzle::block)]
    {
        for (line, pair) in pairs(value)? {
            let is_on_board = pair.iter().all(|at| (first..first + n).contains(at));
            demand!(
                is_on_board,
                line,
                "{pair:?} is off the board, whose {n} rows and columns are numbered from {first} here"
            );
            mark(&mut puzzle, Square::at(pair[0] - first, pair[1] - first));
        }
    }
    let diagonals = pairs(diags)?;
    if let Some((line, stated)) = single(numdiags)? {
        demand!(
            stated == diagonals.len(),
            line,
            "numdiags is {stated}, but diags has {}",
            diagonals.len()
        );
    }
    for (line, pair @ [diagonal, kind]) in diagonals {
        demand!(
            kind < 2 && diagonal < (2 * n).saturating_sub(1),
            line,
            "{pair:?} is no diagonal of this board"
        );
        for row in 0..n {
            let across = diagonal.checked_sub(row).filter(|&across| across < n);
            across.inspect(|&at| {
                puzzle.block(Square::at(row, if kind == 1 { at } else { n - 1 - at }))
            });
        }
    }
    Ok(puzzle)
}

fn single(value: Value) -> Read<Option<(usize, usize)>> {
    match value {
        None => Ok(None),
        Some((line, &[token])) => Ok(Some((line, number(token)?))),
        Some((_, &[_, (line, extra), ..])) => {
            Err(TextError::at(line, format!("`{extra}` after the value")))
        }
        Some((line, [])) => Err(TextError::at(line, "the value is missing")),
    }
}

/// A list of pairs, each with its line.
fn pairs(value: Value) -> Read<Vec<(usize, [usize; 2])>> {
    let Some((line, value)) = value else { return Ok(Vec::new()) };
    demand!(matches!(value, [(_, "["), ..]), line, "expected a list like [[1, 2], [3, 4]]");
    let (mut rest, mut pairs) = (&value[1..], Vec::new());
    while let [(line, "["), a, b, (_, "]"), ref more @ ..] = *rest {
        pairs.push((line, [number(a)?, number(b)?]));
        rest = more;
    }
    Err(match *rest {
        [(_, "]")] => return Ok(pairs),
        [(_, "]"), (line, extra), ..] => {
            TextError::at(line, format!("`{extra}` after the end of the list"))
        }
        [(line, _), ..] => {
            TextError::at(line, "expected a pair like [1, 2], or the end of the list")
        }
        [] => TextError::at(line, "this list is never closed"),
    })
}

fn number((line, token): Token) -> Read<usize> {
    token.parse().map_err(|_| {
        TextError::at(line, format!("`{}` is no row, column or size", token.escape_debug()))
    })
}

/// The tokens of a line, up to its comment.
fn tokens((number, line): (usize, &str)) -> impl Iterator<Item = Token<'_>> {
    let mut rest = line.split('$').next().unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest
            .trim_start_matches(|c: char| c.is_whitespace() || ",;|\"'`\u{feff}\u{1a}".contains(c));
        let word =
            rest.find(|c: char| !c.is_alphanumeric() && !"-._".contains(c)).unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        Some((number, token))
    })
}

/// A parameter file of CSPLib that reads back as this puzzle.
pub fn write(puzzle: &Puzzle) -> String {
    let pair = |first: u8| move |Square { row, column }| [row + first, column + first];
    let (init, blocks): (Vec<_>, Vec<_>) =
        (puzzle.given().map(pair(0)).collect(), puzzle.blocked().map(pair(1)).collect());
    format!("letting n = {}\nletting init = {init:?}\nletting blocks = {blocks:?}\n", puzzle.size())
}
