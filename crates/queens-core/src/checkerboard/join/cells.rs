//! The sliced side of a join: the placements on one row set, cell by cell.

use crate::board::Lines;
use crate::checkerboard::rule::lattice::{Diagonals, Lattice, MAX_LINES};

/// The rows that come from a table of endings.
const LAST_ROWS: usize = 3;

/// The orders of three columns.
const ORDERS: [[usize; LAST_ROWS]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A square or an ending that cannot stand. It lies on every diagonal, so it avoids no queen.
const IMPOSSIBLE: Diagonals = Diagonals(!0);

/// Some cells, and the memory in which they are listed.
#[derive(Default)]
pub(crate) struct Cells {
    /// Longer than the cells need, as are the lists of partial placements.
    placements: Vec<Diagonals>,
    ends: Vec<usize>,
    partial: [Vec<(Diagonals, Lines)>; 2],
    /// By column set, its place in `endings`: the placements of the last rows in each of its orders.
    places: Vec<u16>,
    endings: Vec<[Diagonals; ORDERS.len()]>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, cell: usize) -> &[Diagonals] {
        &self.placements[cell.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[cell]]
    }

    pub fn clear(&mut self) {
        self.ends.clear();
    }

    /// Adds empty cells until there are so many.
    pub fn skip_to(&mut self, len: usize) {
        self.ends.resize(len, self.ends.last().copied().unwrap_or(0));
    }

    /// Adds, for each of the column sets, the placements with one queen in each of its columns
    /// and in each of `rows`. `with_images`, each cell is followed by its mirror image.
    ///
    /// All partial placements grow a row at a time, and then by the last three rows at once. Each has
    /// the same number of ways left to try, and every try is written whether it is kept or not, so no
    /// branch is mispredicted.
    #[inline(always)]
    pub fn list(
        &mut self,
        lattice: &Lattice,
        rows: Lines,
        sets: impl Iterator<Item = Lines>,
        with_images: bool,
    ) {
        let square = |row: usize, column| {
            if lattice.open[row].contains(column) {
                lattice.diagonals(row, column)
            } else {
                IMPOSSIBLE
            }
        };
        let mut rows: Vec<[_; MAX_LINES]> =
            rows.iter().map(|row| std::array::from_fn(|column| square(row, column))).collect();
        let last_rows = rows.split_off(if rows.len() > LAST_ROWS {
            rows.len() - LAST_ROWS
        } else {
            rows.len()
        });
        if let Ok(last_rows) = last_rows[..].try_into() {
            self.list_endings(lattice.width, last_rows);
        }
        let Self { placements, ends, partial: [partial, longer], places, endings } = self;
        let (mut end, mirror) =
            (ends.last().copied().unwrap_or(0), with_images.then(|| lattice.mirror()));
        for columns in sets {
            room(partial, 1)[0] = (Diagonals::default(), columns);
            let (start, mut len) = (end, 1);
            for (placed, squares) in rows.iter().enumerate() {
                let (tries, mut kept) = (room(longer, len * (columns.len() - placed)), 0);
                for &(taken, free) in &partial[..len] {
                    for column in free.iter() {
                        let queen = squares[column % MAX_LINES];
                        tries[kept] = (taken | queen, free - Lines::only(column));
                        kept += usize::from(taken.avoid(queen) & (queen != IMPOSSIBLE));
                    }
                }
                len = kept;
                std::mem::swap(partial, longer);
            }
            let tries = room(placements, end + len * ORDERS.len());
            for &(taken, free) in &partial[..len] {
                if last_rows.is_empty() {
                    tries[end] = taken;
                    end += 1;
                    continue;
                }
                let (tries, mut kept): (&mut [_; 8], _) =
                    (tries[end..].first_chunk_mut().expect("there is room"), 0);
                for &ending in &endings[usize::from(places[free.0 as usize])] {
                    tries[kept % 8] = taken | ending;
                    kept += usize::from(taken.avoid(ending));
                }
                end += kept;
            }
            ends.push(end);
            if let Some(mirror) = &mirror {
                let (cell, images) =
                    room(placements, 2 * end - start)[start..].split_at_mut(end - start);
                images.iter_mut().zip(cell).for_each(|(image, &mut of)| *image = mirror(of));
                end += end - start;
                ends.push(end);
            }
        }
    }

    #[inline(always)]
    fn list_endings(
        &mut self,
        width: usize,
        [first, second, third]: &[[Diagonals; MAX_LINES]; LAST_ROWS],
    ) {
        self.places.resize(self.places.len().max(1 << width), 0);
        self.endings.clear();
        for (b, c) in (0..width.min(MAX_LINES)).flat_map(|c| (0..c).map(move |b| (b, c))) {
            for a in 0..b {
                self.places[1 << a | 1 << b | 1 << c] = self.endings.len() as u16;
                let mut orders = [IMPOSSIBLE; _];
                for (ending, order) in orders.iter_mut().zip(ORDERS) {
                    let [i, j, k] = order.map(|at| [a, b, c][at] % MAX_LINES);
                    let (x, y, z) = (first[i], second[j], third[k]);
                    *ending = std::hint::select_unpredictable(
                        x.avoid(y) & z.avoid(x | y),
                        x | y | z,
                        IMPOSSIBLE,
                    );
                }
                self.endings.push(orders);
            }
        }
    }
}

fn room<T: Clone + Default>(scratch: &mut Vec<T>, len: usize) -> &mut [T] {
    if scratch.len() < len + 8 {
        scratch.reserve_exact(len + len / 4 + 8 - scratch.len());
        scratch.resize(scratch.capacity(), T::default());
    }
    scratch
}

#[cfg(test)]
impl Cells {
    /// With every placement so many times.
    pub fn repeat(&mut self, times: usize) {
        self.placements = (0..self.len()).flat_map(|cell| self.get(cell).repeat(times)).collect();
        self.ends.iter_mut().for_each(|end| *end *= times);
    }
}
