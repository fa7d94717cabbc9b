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
    /// The mirror image of each placement. If there are any, every second cell is the image of the one before.
    images: Vec<Diagonals>,
    has_images: bool,
    partial: [Vec<(Diagonals, Lines)>; 2],
    /// By column set, its place in `endings`: the placements of the last rows in each of its orders.
    places: Vec<u16>,
    endings: Vec<[Diagonals; ORDERS.len()]>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.ends.len() << usize::from(self.has_images)
    }

    /// The placements of all cells.
    pub fn placements(&self) -> usize {
        self.ends.last().map_or(0, |end| end << usize::from(self.has_images))
    }

    /// The length of a cell, and its placements. Eight more follow them, so that they can be copied in eights.
    #[inline(always)]
    pub fn get(&self, cell: usize) -> (usize, &[Diagonals]) {
        let listed = cell >> usize::from(self.has_images);
        let start = listed.checked_sub(1).map_or(0, |before| self.ends[before]);
        let is_image = self.has_images && cell % 2 == 1;
        let all = if is_image { &self.images } else { &self.placements };
        (self.ends[listed] - start, &all[start..])
    }

    pub fn clear(&mut self, has_images: bool) {
        self.ends.clear();
        self.has_images = has_images;
    }

    /// Adds empty cells until there are so many.
    pub fn skip_to(&mut self, len: usize) {
        self.ends
            .resize(len >> usize::from(self.has_images), self.ends.last().copied().unwrap_or(0));
    }

    /// Adds, for each of the column sets, the placements with one queen in each of its columns
    /// and in each of `rows`.
    ///
    /// All partial placements grow a row at a time, and then by the last three rows at once. Each has
    /// the same number of ways left to try, and every try is written whether it is kept or not, so no
    /// branch is mispredicted.
    #[inline(always)]
    pub fn list(&mut self, lattice: &Lattice, rows: Lines, sets: impl Iterator<Item = Lines>) {
        let square = |row: usize, column| {
            if lattice.open[row].contains(column) {
                lattice.diagonals(row, column)
            } else {
                IMPOSSIBLE
            }
        };
        let mut rows: Vec<[_; MAX_LINES]> =
            rows.iter().map(|row| std::array::from_fn(|column| square(row, column))).collect();
        // Only a queen before it rules out an impossible ending.
        let last_rows = rows.split_off(if rows.len() > LAST_ROWS {
            rows.len() - LAST_ROWS
        } else {
            rows.len()
        });
        if let Ok(last_rows) = last_rows[..].try_into() {
            self.list_endings(lattice.width, last_rows);
        }
        let Self {
            placements,
            ends,
            images,
            has_images,
            partial: [partial, longer],
            places,
            endings,
        } = self;
        let start = ends.last().copied().unwrap_or(0);
        let mut end = start;
        for columns in sets {
            room(partial, 1)[0] = (Diagonals::default(), columns);
            let mut len = 1;
            for (placed, squares) in rows.iter().enumerate() {
                let tries = room(longer, len * (columns.len() - placed));
                let mut kept = 0;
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
                let tries: &mut [_; 8] = tries[end..].first_chunk_mut().expect("there is room");
                let mut kept = 0;
                for &ending in &endings[usize::from(places[free.0 as usize])] {
                    tries[kept % 8] = taken | ending;
                    kept += usize::from(taken.avoid(ending));
                }
                end += kept;
            }
            ends.push(end);
        }
        let listed = &room(placements, end)[start..end];
        if *has_images {
            let mirror = lattice.mirror();
            let images = room(images, end)[start..].iter_mut();
            images.zip(listed).for_each(|(image, &placement)| *image = mirror(placement));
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

#[inline(always)]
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
        let repeated = |(len, placements): (usize, &[Diagonals])| placements[..len].repeat(times);
        self.placements = (0..self.len()).flat_map(|cell| repeated(self.get(cell))).collect();
        self.placements.extend([IMPOSSIBLE; 8]);
        self.ends.iter_mut().for_each(|end| *end *= times);
    }
}
