//! A puzzle drawn as a square of characters.

use anyhow::{Context, bail, ensure};
use queens_core::{Puzzle, Size, Square};

use super::text::{Mark, is_prose, is_separator};

pub fn parse(lines: &[(usize, &str)]) -> anyhow::Result<Puzzle> {
    let lines = lines.iter().filter(|(_, line)| !line.chars().all(is_separator));
    let mut rows = Vec::new();
    // A row that is taken for a title leaves a grid that is not square, so that is never silent.
    for &(number, line) in lines.skip_while(|(_, line)| is_prose(line)) {
        rows.push((number, row(line).with_context(|| format!("line {number}"))?));
    }
    let (first_line, first) = rows.first().context("it holds no puzzle")?;
    let n = first.len();
    let mut puzzle = Puzzle::from(Size::new(n).with_context(|| format!("line {first_line}"))?);
    for (row, (number, marks)) in rows.iter().enumerate() {
        let width = marks.len();
        ensure!(
            width == n,
            "line {number}: this row has {width} squares, but line {first_line} has {n}"
        );
        ensure!(
            row < n,
            "line {number}: a grid of {n} columns must have {n} rows, and this is one more"
        );
        for (column, mark) in (0..).zip(marks) {
            let square = Square { row: row as u8, column };
            match mark {
                Mark::Queen => puzzle.give(square),
                Mark::Blocked => puzzle.block(square),
                Mark::Free => {}
            }
        }
    }
    let (height, last_line) = (rows.len(), rows[rows.len() - 1].0);
    ensure!(height == n, "line {last_line}: the grid has {n} columns, but ends after row {height}");
    Ok(puzzle)
}

fn row(line: &str) -> anyhow::Result<Vec<Mark>> {
    let mark = |c| {
        Mark::of(c).with_context(|| {
            format!("{c:?} is no square: use Q for a queen, * for blocked and . for free")
        })
    };
    let marks =
        line.chars().filter(|&c| !is_separator(c)).map(mark).collect::<anyhow::Result<Vec<_>>>()?;
    // A spreadsheet's empty cell may be a free square or only padding. Around a whole row it is padding.
    let cells: Vec<_> =
        line.split([',', ';', '\t']).map(|cell| cell.chars().all(is_separator)).collect();
    let filled_runs = cells.split(|&empty| empty).filter(|run| !run.is_empty()).count();
    if filled_runs > 1 || (marks.len() == 1 && cells.len() > 2) {
        bail!("a cell is empty: write . for a free square");
    }
    Ok(marks)
}
