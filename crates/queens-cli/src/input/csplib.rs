//! The parameter files of CSPLib's problems 079 and 080:
//!
//! ```text
//! letting n = 8
//! letting init = [[3, 3], [4, 1]]     $ given queens, from 0
//! letting blocks = [[1, 5], [2, 1]]   $ blocked squares, from 1
//! ```

use anyhow::{Context, anyhow, bail, ensure};
use queens_core::{Puzzle, Size, Square};

use super::text::is_separator;

/// A word, a number or one other character, with its line.
type Token<'a> = (usize, &'a str);

pub fn is_used_in(lines: &[(usize, &str)]) -> bool {
    lines.iter().any(|&line| begins_statement(line))
}

fn begins_statement(line: (usize, &str)) -> bool {
    tokens(line).next().is_some_and(is_letting)
}

fn is_letting((_, token): Token) -> bool {
    token.eq_ignore_ascii_case("letting")
}

pub fn parse(lines: &[(usize, &str)]) -> anyhow::Result<Puzzle> {
    // Above the first statement may stand a title, or the line that names the language.
    let (title, lines) =
        lines.split_at(lines.iter().position(|&line| begins_statement(line)).unwrap_or(0));
    if let Some((line, _)) =
        title.iter().flat_map(|&line| tokens(line)).find(|&(_, token)| token == "[")
    {
        bail!("line {line}: a list must follow `letting`");
    }
    let tokens: Vec<_> = lines.iter().flat_map(|&line| tokens(line)).collect();
    let mut values = [("n", None), ("init", None), ("blocks", None)];
    for statement in tokens.chunk_by(|_, &next| !is_letting(next)) {
        let &[(line, _), (_, name), (_, "=" | "be" | "BE" | "Be"), ref value @ ..] = statement
        else {
            bail!("line {}: expected `letting NAME = VALUE`", statement[0].0);
        };
        let known = values.iter_mut().find(|(known, _)| name.eq_ignore_ascii_case(known));
        let (_, slot) = known
            .with_context(|| format!("line {line}: `{name}` is none of n, init and blocks"))?;
        ensure!(slot.replace((line, value)).is_none(), "line {line}: `{name}` is set twice");
    }

    let [n, init, blocks] = values.map(|(_, value)| value);
    let size = match n.context("it has no `letting n = ...`")? {
        (line, &[token]) => Size::new(number(token)?).with_context(|| format!("line {line}"))?,
        (_, &[_, (line, extra), ..]) => bail!("line {line}: `{extra}` after the value of n"),
        (line, []) => bail!("line {line}: n has no value"),
    };
    let mut puzzle = Puzzle::from(size);
    squares(init, size, 0)?.into_iter().for_each(|square| puzzle.give(square));
    squares(blocks, size, 1)?.into_iter().for_each(|square| puzzle.block(square));
    Ok(puzzle)
}

/// A list of pairs whose rows and columns are numbered from `first`.
fn squares(
    value: Option<(usize, &[Token])>,
    size: Size,
    first: usize,
) -> anyhow::Result<Vec<Square>> {
    let Some((line, value)) = value else { return Ok(Vec::new()) };
    let [(_, "["), rest @ ..] = value else {
        bail!("line {line}: expected a list like [[1, 2], [3, 4]]")
    };
    let (mut rest, mut squares) = (rest, Vec::new());
    loop {
        match *rest {
            [(line, "["), row, column, (_, "]"), ref more @ ..] => {
                let pair = [number(row)?, number(column)?];
                ensure!(
                    pair.iter().all(|at| (first..first + size.get()).contains(at)),
                    "line {line}: {pair:?} is off the board, whose {size} rows and columns are numbered from {first} here"
                );
                let [row, column] = pair.map(|at| (at - first) as u8);
                squares.push(Square { row, column });
                rest = more;
            }
            [(_, "]")] => return Ok(squares),
            [(_, "]"), (line, extra), ..] => {
                bail!("line {line}: `{extra}` after the end of the list")
            }
            [(line, _), ..] => {
                bail!("line {line}: expected a square like [1, 2], or the end of the list")
            }
            [] => bail!("line {line}: this list is never closed"),
        }
    }
}

fn number((line, token): Token) -> anyhow::Result<usize> {
    token
        .parse()
        .map_err(|_| anyhow!("line {line}: `{}` is no row, column or size", token.escape_debug()))
}

/// The tokens of a line, up to its comment.
fn tokens((number, line): (usize, &str)) -> impl Iterator<Item = Token<'_>> {
    let mut rest = line.split('$').next().unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_separator);
        let word =
            rest.find(|c: char| !c.is_alphanumeric() && !"-._".contains(c)).unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        Some((number, token))
    })
}

/// A file that reads back as this puzzle.
pub fn write(puzzle: &Puzzle) -> String {
    let pair = |first: u8| move |Square { row, column }| [row + first, column + first];
    let (init, blocks): (Vec<_>, Vec<_>) =
        (puzzle.given().map(pair(0)).collect(), puzzle.blocked().map(pair(1)).collect());
    format!("letting n = {}\nletting init = {init:?}\nletting blocks = {blocks:?}\n", puzzle.size())
}
