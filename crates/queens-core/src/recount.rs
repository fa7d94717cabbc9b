//! Plain backtracking for audits. It shares no code with either method, and knows only squares.

use crate::board::{Puzzle, Size, Square, Turn};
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

/// The solutions that a turn leaves unchanged, and that have a queen on each of these pairs of rings. The
/// rings of rows and of columns are numbered from the middle lines outwards.
pub(crate) fn recount_unchanged(
    size: Size,
    turn: Turn,
    rings: &[Square],
    on_progress: OnProgress,
) -> Result<u128, Stopped> {
    let n = size.get();
    let first_ring = n.div_ceil(2) as u8;
    let columns_of = |row: u8| match rings.iter().find(|ring| first_ring + ring.row == row) {
        Some(ring) => vec![first_ring + ring.column, n as u8 - 1 - first_ring - ring.column],
        None => (0..n as u8).collect(),
    };
    let squares_of =
        |row| columns_of(row).into_iter().map(|column| Square { row, column }).collect();
    let mut rows: Vec<Vec<_>> = (n as u8 / 2..n as u8).map(squares_of).collect();
    // The middle row of an odd board has only its centre. It comes first, so that it rules others out.
    if n % 2 == 1 {
        rows[0] = vec![Square::at(n / 2, n / 2)];
    }
    rows.sort_by_key(Vec::len);
    place_images(n, turn, &rows, &mut Vec::new(), on_progress)
}

/// Gives each of `rows` a queen on one of its squares, together with all her images.
fn place_images(
    n: usize,
    turn: Turn,
    rows: &[Vec<Square>],
    queens: &mut Vec<Square>,
    on_progress: OnProgress,
) -> Result<u128, Stopped> {
    let Some((squares, rows)) = rows.split_first() else { return Ok(1) };
    if rows.len() > 3 {
        on_progress(0.0)?;
    }
    let placed = queens.len();
    let mut found = 0;
    for &square in squares {
        let mut image = square;
        while !queens.contains(&image) && !queens.iter().any(|queen| queen.attacks(image)) {
            queens.push(image);
            image = turn.image(n, image);
        }
        if queens.contains(&image) {
            found += place_images(n, turn, rows, queens, on_progress)?;
        }
        queens.truncate(placed);
    }
    Ok(found)
}
