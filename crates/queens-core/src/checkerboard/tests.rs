use super::fold::Fold;
use super::join::Join;
use super::join::probes::Portion;
use super::model::strategy::Strategy;
use super::rule::half::Parity;
use super::*;
use crate::approximate::Survey;
use crate::board::{Puzzle, Size, Square};
use crate::kernel::Kernel;
use crate::plan::{Plan, Solver, Tally};
use crate::work::{
    Method, Orientation, Problem, RankSquare, Rule, Sixths, Unit, alone, unstoppable,
};

fn board(problem: &Problem, rule: Rule) -> Checkerboard {
    alone(|helpers| Checkerboard::new(problem, rule, helpers))
}

fn boards() -> impl Iterator<Item = Checkerboard> {
    let mut puzzle = Puzzle::from(Size::new(13).unwrap());
    puzzle.give(Square::at(4, 7));
    puzzle.block(Square::at(0, 0));
    let plain = [13, 14, 15, 16].map(|n| Size::new(n).unwrap().into());
    let plain = plain.into_iter().map(|problem| board(&problem, Rule::LeastShapeSliding));
    let by_first_row = [Size::new(10).unwrap().into(), puzzle.clone()].map(|puzzle| {
        board(&Problem { by_first_row: true, ..puzzle.into() }, Rule::OtherColourByMask)
    });
    plain.chain([board(&puzzle.into(), Rule::AllCasesByMask)]).chain(by_first_row)
}

fn squares(board: &Checkerboard) -> impl Iterator<Item = RankSquare> {
    alone(|helpers| board.units(helpers)).into_iter().map(|unit| unit.part.square().unwrap())
}

fn subtotal(batch: Batch) -> Sixths {
    let (bands, scratch) =
        (unstoppable(|on_progress| batch.prepare(on_progress)), &mut Scratch::default());
    (0..bands.len())
        .map(|band| unstoppable(|on_progress| bands.count(band, scratch, on_progress))[0])
        .sum()
}

fn count(board: &Checkerboard, square: RankSquare) -> Sixths {
    board.batches(&[square], Kernel::best(), Orientation::Usual).into_iter().map(subtotal).sum()
}

#[test]
fn every_join_kernel_side_fold_and_pool_gives_every_unit_the_same_subtotal() {
    for board in boards() {
        for square in squares(&board) {
            let usual = count(&board, square);
            for kernel in Kernel::tested() {
                for (sliced, join) in Parity::BOTH
                    .into_iter()
                    .flat_map(|parity| [(parity, Join::Dense), (parity, Join::Sparse)])
                {
                    let mut batch = board.batches(&[square], kernel, Orientation::Usual).remove(0);
                    let fold =
                        if sliced == Parity::Even { batch.strategy.fold } else { Fold::Flat };
                    let pools = if join == Join::Sparse { [3, 2] } else { [2, 3] };
                    batch.strategy =
                        Strategy { sliced, fold, joins: [join; 2], pools, ..batch.strategy };
                    assert_eq!(
                        subtotal(batch),
                        usual,
                        "{square}: {join:?} on {kernel}, {sliced:?} columns sliced"
                    );
                }
            }
        }
    }
}

#[test]
fn a_pair_of_row_sets_is_the_sum_of_its_portions() {
    for board in boards() {
        for square in squares(&board).map(|square| RankSquare { side: 1, ..square }) {
            let portion = |number| {
                let whole = board.batches(&[square], Kernel::best(), Orientation::Usual).pop()?;
                Some(subtotal(Batch { portion: Portion { number, portions: 3 }, ..whole }))
            };
            assert_eq!(
                (0..3).filter_map(portion).sum::<Sixths>(),
                count(&board, square),
                "{square}"
            );
        }
    }
}

#[test]
fn a_square_is_the_sum_of_its_quarters() {
    for board in boards() {
        for square in squares(&board).filter(|square| square.side > 1) {
            let quarters: Sixths = square.quarters().map(|quarter| count(&board, quarter)).sum();
            assert_eq!(quarters, count(&board, square), "{square}");
        }
    }
}

#[test]
fn a_fault_that_both_orientations_share_is_caught_only_by_the_recount() {
    for mut board in boards() {
        let squares: Vec<_> = squares(&board).collect();
        let contradicted = |board: &Checkerboard| {
            let rng = &mut fastrand::Rng::with_seed(1);
            let mut piece = |&square| {
                unstoppable(|on_progress| {
                    board.spot_check(square, Kernel::best(), rng, on_progress)
                })
            };
            squares
                .iter()
                .filter_map(&mut piece)
                .filter(|[joined, recounted]| joined != recounted)
                .count()
        };
        assert_eq!(contradicted(&board), 0);

        board.layers.values_mut().for_each(|layer| std::sync::Arc::make_mut(layer).plant_fault());
        for &square in &squares {
            let swapped: Sixths = board
                .batches(&[square], Kernel::best(), Orientation::Swapped)
                .into_iter()
                .map(subtotal)
                .sum();
            assert_eq!(swapped, count(&board, square), "{square}");
        }
        assert!(contradicted(&board) > 0);
    }
}

/// The audit's other two checks share the rule with the count, so they repeat its fault.
#[test]
fn a_wrong_weight_in_the_rule_is_caught_only_by_an_approximation() {
    rule::symmetry::FORGETS_TIES.set(true);
    let size = Size::new(17).unwrap();
    let plan = Plan::new(size, Method::Checkerboard);
    let mut usual = Solver::new(&plan, Kernel::best());
    let mut other =
        Solver::new(&plan, *Kernel::available().last().unwrap()).by(Orientation::Swapped);
    let mut tally = Tally::new(&plan);
    for Unit { part, .. } in plan.units() {
        let subtotal = unstoppable(|on_progress| usual.solve(part, on_progress));
        assert_eq!(unstoppable(|on_progress| other.solve(part, on_progress)), subtotal);
        let piece = unstoppable(|on_progress| usual.spot_check(part, 1, on_progress));
        assert!(piece.is_none_or(|[joined, recounted]| joined == recounted));
        tally.add(part, subtotal);
    }
    let total = tally.count().unwrap().solutions;

    let survey = Survey::new(&size.into());
    let found = survey.walker(Kernel::best()).samples(1, 0..20_000).approximation().unwrap();
    assert!(found.deviation(total) > 5.0, "{total} against {found:?}");
    assert!(found.deviation(95_815_104).abs() < 5.0, "{found:?}");
}
