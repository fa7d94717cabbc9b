//! A few random cases of a square, by the joins and by plain backtracking. The two have only the
//! rule in common: which cases are counted, and with what weight.

use fastrand::Rng;

use super::band::Scratch;
use super::batch::{Batch, Subtotal};
use super::join::probes::Portion;
use super::layers::Checkerboard;
use super::model::placements::mean_cell;
use super::model::strategy::Strategy;
use super::rule::half::{Half, Parity};
use super::rule::layer::{Colour, Columns, Layer, RowSet, Rows};
use crate::board::{Lines, Square};
use crate::kernel::Kernel;
use crate::recount::recount;
use crate::work::{OnProgress, Orientation, RankSquare, Sixths, Stopped};

/// A piece has about so many placements in the major colour's cells, and so takes seconds at most.
const PLACEMENTS: f64 = 1e5;

/// The most probing and sliced cells of a piece. The sliced ones reach into a second tile.
const MOST_CELLS: [usize; 2] = [4, 72];

impl Checkerboard {
    /// The subtotal of a random piece of a square: by the joins, and by the recount.
    pub fn spot_check(
        &self,
        square: RankSquare,
        kernel: Kernel,
        rng: &mut Rng,
        on_progress: OnProgress,
    ) -> Result<Option<[Sixths; 2]>, Stopped> {
        let layer = &self.layers[&square.layer];
        let ([firsts, seconds], strategy) =
            (layer.rows(&square.area()), Strategy::new(layer, Orientation::Usual, kernel.bytes()));
        let cells =
            |first| [!strategy.sliced, strategy.sliced].map(|parity| layer.columns(parity, first));
        let pairs =
            firsts.iter().flat_map(|&first| seconds.iter().map(move |&second| [first, second]));
        let has_cases = |pair: &[Rows; 2]| {
            layer.slides(*pair).next().is_some()
                && cells(pair[RowSet::R1]).iter().all(|cells| !cells.is_empty())
        };
        let pairs: Vec<_> = pairs.filter(has_cases).collect();
        let Some(&pair @ [first, _]) = rng.choice(&pairs) else { return Ok(None) };

        let entries =
            ((PLACEMENTS / mean_cell(layer, Colour::Major, strategy.sliced)) as usize).max(8);
        let ([probing, sliced], [most_probing, most_sliced]) = (cells(first), MOST_CELLS);
        let (fold, size) = (strategy.fold, layer.size);
        let sliced = fold.lanes(size, sliced, first);
        let wanted = [
            (probing.len(), (entries / most_sliced).clamp(1, most_probing), 1),
            (sliced.len(), entries.min(most_sliced), fold.images()),
        ];
        let window @ [rows, columns] = &wanted.map(|(all, len, step)| {
            let start = rng.usize(..=all.saturating_sub(len)) / step * step;
            start..all.min(start + len.next_multiple_of(step))
        });

        let (area, window) = (pair.map(|set| set.rank..set.rank + 1), Some(window.clone()));
        let subtotal = Subtotal { images: 1, ..self.subtotal(square.layer) };
        let bands = Batch {
            layer,
            area,
            portion: Portion::WHOLE,
            window,
            strategy,
            kernel,
            subtotals: vec![subtotal],
            share: 0.0,
        }
        .prepare(on_progress)?;
        let scratch = &mut Scratch::default();
        let joined = (0..bands.len())
            .map(|band| Ok(bands.count(band, scratch, on_progress)?[0]))
            .sum::<Result<_, _>>()?;

        let first_queen = subtotal.first_queen.map(|column| Square::at(0, column));
        let counted =
            || columns.clone().filter(|&at| at % 2 == 0 || !fold.is_single(size, sliced[at]));
        let cases = probing[rows.clone()].iter().flat_map(|&a| counted().map(move |b| (a, b)));
        let cases = cases.map(|(probing, lane)| [probing, sliced[lane]]);
        let recounted = cases.map(|columns| {
            self.recount_case(layer, pair, columns, first_queen.as_slice(), on_progress)
        });
        Ok(Some([joined, recounted.sum::<Result<_, _>>()?]))
    }

    /// Both colours are counted anew at every slide, on the squares of the board.
    fn recount_case(
        &self,
        layer: &Layer,
        pair: [Rows; 2],
        columns: [Columns; 2],
        given: &[Square],
        on_progress: OnProgress,
    ) -> Result<Sixths, Stopped> {
        let on_board = |halves: [Half; 2]| {
            halves
                .iter()
                .flat_map(|half| half.set.iter().map(|at| half.parity.line(at)))
                .collect::<Lines>()
        };
        let [Some(a), Some(b)] = columns.map(|set| set.factors(pair[RowSet::R1])) else {
            return Ok(Sixths(0));
        };
        let (columns, mut subtotal) = (on_board(columns.map(|set| set.lines)), 0);
        for (slide, factors) in layer.slides(pair) {
            let halves = pair.map(|rows| rows.lines.slid(slide));
            let (rows, colour) =
                (on_board(halves), halves[layer.meeting(Colour::Major, Parity::Even)].parity);
            let mut count = |rows: Lines, is_major: bool| {
                let is_wanted = |Square { row, column }| {
                    (Parity::of((row + column).into()) == colour) == is_major
                        && columns.contains(column.into()) == is_major
                };
                recount(&self.problem.puzzle, given, rows.0, is_wanted, on_progress)
            };
            let major = count(rows, true)?;
            let minor =
                if major == 0 { 0 } else { count(rows.complement(layer.size.get()), false)? };
            subtotal += major * minor * u128::from(layer.symmetry.weight(factors.and(a).and(b)));
        }
        Ok(Sixths(subtotal))
    }
}
