//! Plain backtracking for audits. It shares no code with either method, and knows only squares.

use crate::board::{Puzzle, Square};
use crate::work::{OnProgress, Stopped};

/// The ways to put a peaceful queen in each of `rows`, on the squares of a puzzle that `is_wanted`.
/// `queens` are given beside the puzzle's own.
pub(crate) fn recount(
    puzzle: &Puzzle,
    queens: &[Square],
    rows: u64,
    is_wanted: impl Fn(Square) -> bool,
    on_progress: OnProgress,
) -> Result<u128, Stopped> {
    let (given, blocked): (Vec<_>, Vec<_>) =
        (puzzle.given().chain(queens.iter().copied()).collect(), puzzle.blocked().collect());
    let is_open = |at: Square| {
        is_wanted(at)
            && blocked.binary_search(&at).is_err()
            && !given.iter().any(|queen| queen.attacks(at))
    };
    let n = puzzle.size().get() as u8;
    let open = |row| {
        (0..n)
            .filter(|&column| is_open(Square { row, column }))
            .fold(0, |all, column| all | 1 << column)
    };
    let mut rows: Vec<_> =
        (0..n).filter(|row| rows >> row & 1 == 1).map(|row| (row, open(row))).collect();
    place(&mut rows, [0; 3], on_progress)
}

/// Fills the row with the fewest open squares first. The lines are taken by `column`, by
/// `column + row` and by `column + 63 - row`.
fn place(
    rows: &mut [(u8, u64)],
    [columns, rising, falling]: [u128; 3],
    on_progress: OnProgress,
) -> Result<u128, Stopped> {
    let open = |&(row, allowed): &(u8, u64)| {
        allowed & !(columns | rising >> row | falling >> (63 - row)) as u64
    };
    let Some(tightest) = (0..rows.len()).min_by_key(|&at| open(&rows[at]).count_ones()) else {
        return Ok(1);
    };
    if (rows.iter().fold(0, |all, row| all | open(row)).count_ones() as usize) < rows.len() {
        return Ok(0);
    } else if rows.len() > 10 {
        on_progress(0.0)?;
    }
    rows.swap(0, tightest);
    let (row, mut untried, mut found) = (rows[0].0, open(&rows[0]), 0);
    while untried != 0 {
        let queen = 1 << untried.trailing_zeros();
        found += place(
            &mut rows[1..],
            [columns | queen, rising | queen << row, falling | queen << (63 - row)],
            on_progress,
        )?;
        untried &= untried - 1;
    }
    Ok(found)
}
