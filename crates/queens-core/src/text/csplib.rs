//! The parameter files of CSPLib's problems 079 and 080. `letting` may be left out.
//!
//! ```text
//! letting n = 8
//! letting init = [[3, 3], [4, 1]]     $ given queens, from 0
//! letting blocks = [[1, 5], [2, 1]]   $ blocked squares, from 1
//! letting numdiags = 2
//! letting diags = [[2, 1], [10, 0]]   $ blocked: row + column = 2, and row - column + n - 1 = 10
//! ```

use std::collections::HashMap;

use super::error::{Read, demand, refusal};
use super::grammar::{self, Piece, is_gap};
use crate::board::{Puzzle, Size, Square};

const NAMES: [&str; 5] = ["n", "init", "blocks", "numdiags", "diags"];

/// The text without comments and ruled lines, if it is in this format. `N = 8` alone is no sign of that.
pub fn code(text: &str) -> Option<String> {
    let code = |line| {
        let line = super::words::plain(line).to_lowercase().replace(is_gap, " ");
        let code = line.split('$').next().unwrap_or_default().trim();
        let is_header =
            code.starts_with("language essence") && code.split_whitespace().count() == 3;
        let is_empty = is_header || code.len() > 2 && code.chars().all(|c| "=-_~+".contains(c));
        if is_empty { "\n".into() } else { format!(" {code} \n").replace(" be ", " = ") }
    };
    let is_statement = |line: &str| {
        let name = line.split_once('=').map_or("", |(name, _)| name.trim());
        line.starts_with(" letting ") || NAMES[1..].contains(&name)
    };
    Some(text.lines().map(code).collect()).filter(|code: &String| code.lines().any(is_statement))
}

/// By name, each pair of a value with its line. A number stands first in a pair.
type Values<'a> = HashMap<&'a str, Vec<(usize, [usize; 2])>>;

fn statements(code: &str) -> Read<Values<'_>> {
    let line_at = |rest: &str| 1 + code[..code.len() - rest.len()].matches('\n').count();
    let mut values = Values::new();
    let mut rest = code.trim_start();
    while !rest.is_empty() {
        let line = line_at(rest);
        let (head, after) = rest.split_once('=').unwrap_or_default();
        let name = head.strip_prefix("letting ").unwrap_or(head).trim();
        demand!(NAMES.contains(&name), line, "expected `letting NAME =` with one of {NAMES:?}");
        let (value, next) = after.split_at(after.find(char::is_alphabetic).unwrap_or(after.len()));
        let mut pairs = Vec::new();
        if ["n", "numdiags"].contains(&name) {
            let number = value.trim().parse().map_err(|_| refusal(line, "expected one number"))?;
            pairs.push((line, [number, 0]));
        } else if value.replace(is_gap, "") != "[]" {
            demand!(value.contains('['), line, "expected a list like [[1, 2], [3, 4]]");
            grammar::parse(value, line_at(after), |line, piece| {
                let Piece::Pair(pair) = piece else {
                    return matches!(piece, Piece::End)
                        .then_some(())
                        .ok_or(refusal(line, "expected a pair"));
                };
                pairs.push((line, pair.map(|at| at as usize)));
                Ok(())
            })?;
        }
        demand!(values.insert(name, pairs).is_none(), line, "`{name}` is set twice");
        rest = next;
    }
    Ok(values)
}

pub fn parse(code: &str) -> Read<Puzzle> {
    let values = statements(code)?;
    let pairs = |name| values.get(name).into_iter().flatten().copied();
    let (line, [n, _]) =
        pairs("n").next().ok_or_else(|| refusal(None, "it has no `letting n =`"))?;
    let mut puzzle = Puzzle::from(Size::of_puzzle(n).map_err(|error| refusal(line, error))?);
    for (name, first) in [("init", 0), ("blocks", 1)] {
        for (line, pair) in pairs(name) {
            let is_on_board = pair.iter().all(|at| (first..first + n).contains(at));
            demand!(is_on_board, line, "{pair:?} is off the board: `{name}` counts from {first}");
            let square = Square::at(pair[0] - first, pair[1] - first);
            if name == "init" { puzzle.give(square) } else { puzzle.block(square) }
        }
    }
    let listed = pairs("diags").count();
    for (line, [stated, _]) in pairs("numdiags") {
        demand!(stated == listed, line, "numdiags is {stated}, but diags has {listed}");
    }
    for (line, pair @ [diagonal, kind]) in pairs("diags") {
        let is_on_board = kind < 2 && diagonal < (2 * n).saturating_sub(1);
        demand!(is_on_board, line, "{pair:?} is no diagonal of this board");
        for row in (0..n).filter(|&row| (row..row + n).contains(&diagonal)) {
            let across = diagonal - row;
            puzzle.block(Square::at(row, if kind == 1 { across } else { n - 1 - across }));
        }
    }
    Ok(puzzle)
}

/// A parameter file of CSPLib that reads back as this puzzle.
pub fn write(puzzle: &Puzzle) -> String {
    let pair = |first: u8| move |Square { row, column }| [row + first, column + first];
    let init: Vec<_> = puzzle.given().map(pair(0)).collect();
    let blocks: Vec<_> = puzzle.blocked().map(pair(1)).collect();
    format!("letting n = {}\nletting init = {init:?}\nletting blocks = {blocks:?}\n", puzzle.size())
}
