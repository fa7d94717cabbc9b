//! The sliced side of a join: the placements on one row set, cell by cell.

use crate::board::Lines;
use crate::checkerboard::rule::lattice::{Diagonals, Lattice};

/// The rows that come from a table of endings.
const LAST_ROWS: usize = 3;

/// The orders of three columns.
const ORDERS: [[usize; LAST_ROWS]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// An ending that cannot stand. It lies on every diagonal, so it avoids no queen.
const IMPOSSIBLE: Diagonals = Diagonals(!0);

/// For each of the column sets, the placements with one queen in each of its columns and in each of
/// `rows`.
///
/// All partial placements grow a row at a time, and then by the last three rows at once. Each has the
/// same number of ways left to try, and every try is written whether it is kept or not, so no branch
/// is mispredicted.
pub(crate) fn cells(
    lattice: &Lattice,
    rows: Lines,
    sets: impl Iterator<Item = Lines>,
) -> Vec<Vec<Diagonals>> {
    let first_rows = rows.len().saturating_sub(LAST_ROWS);
    let endings = (first_rows > 0).then(|| Endings::new(lattice, rows.skipping(first_rows)));
    let one_by_one = if endings.is_some() { first_rows } else { rows.len() };
    let (mut partial, mut longer, mut whole) = (vec![Default::default()], Vec::new(), Vec::new());
    let cell = |columns: Lines| {
        partial[0] = (Diagonals::default(), columns);
        let mut len = 1;
        for (placed, row) in rows.iter().take(one_by_one).enumerate() {
            let tries = room(&mut longer, len * (columns.len() - placed));
            let mut kept = 0;
            for &(taken, free) in &partial[..len] {
                for column in free.iter() {
                    let queen = lattice.diagonals(row, column);
                    tries[kept] = (taken | queen, free - Lines::only(column));
                    kept += usize::from(taken.avoid(queen) & lattice.open[row].contains(column));
                }
            }
            len = kept;
            std::mem::swap(&mut partial, &mut longer);
        }
        let Some(endings) = &endings else {
            return partial[..len].iter().map(|&(taken, _)| taken).collect();
        };
        let (tries, mut kept) = (room(&mut whole, len * ORDERS.len()), 0);
        for &(taken, free) in &partial[..len] {
            for &ending in endings.on(free) {
                tries[kept] = taken | ending;
                kept += usize::from(taken.avoid(ending));
            }
        }
        tries[..kept].to_vec()
    };
    sets.map(cell).collect()
}

fn room<T: Clone + Default>(scratch: &mut Vec<T>, len: usize) -> &mut [T] {
    scratch.resize(scratch.len().max(len + 1), T::default());
    scratch
}

/// The placements of three rows, in every order of every three columns.
struct Endings {
    /// By column set, its place in `orders`.
    places: Vec<u16>,
    orders: Vec<[Diagonals; ORDERS.len()]>,
}

impl Endings {
    fn new(lattice: &Lattice, rows: Lines) -> Self {
        let (rows, width): (Vec<_>, _) = (rows.iter().collect(), lattice.width);
        let mut endings = Self { places: vec![0; 1 << width], orders: Vec::new() };
        let square = |row: usize, column| {
            let is_open = lattice.open[row].contains(column);
            if is_open { lattice.diagonals(row, column) } else { IMPOSSIBLE }
        };
        for columns in
            (0..width).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])))
        {
            endings.places[Lines::from_iter(columns).0 as usize] = endings.orders.len() as u16;
            endings.orders.push(ORDERS.map(|order| {
                let [a, b, c] = [0, 1, 2].map(|at| square(rows[at], columns[order[at]]));
                if a.avoid(b) & c.avoid(a | b) { a | b | c } else { IMPOSSIBLE }
            }));
        }
        endings
    }

    fn on(&self, columns: Lines) -> &[Diagonals; ORDERS.len()] {
        &self.orders[usize::from(self.places[columns.0 as usize])]
    }
}
