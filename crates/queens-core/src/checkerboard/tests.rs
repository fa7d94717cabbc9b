use super::half::Parity;
use super::join::Join;
use super::*;
use crate::board::Puzzle;
use crate::work::{Part, unwatched};

fn boards() -> impl Iterator<Item = Checkerboard> {
    let mut puzzle = Puzzle::from(Size::new(13).unwrap());
    puzzle.give(Square::at(4, 7));
    puzzle.block(Square::at(0, 0));
    let plain = [13, 14, 15, 16].map(|n| Size::new(n).unwrap().into());
    plain.into_iter().chain([puzzle]).map(|puzzle| Checkerboard::new(&puzzle.into()))
}

fn squares(board: &Checkerboard) -> impl Iterator<Item = RankSquare> {
    board.units().into_iter().map(|unit| match unit.part {
        Part::Ranks(square) => square,
        Part::Prefix(_) => unreachable!(),
    })
}

fn count(board: &Checkerboard, square: RankSquare) -> Sixths {
    let tools = Tools { kernel: Kernel::best(), route: Route::Usual, arena: &mut Arena::default() };
    unwatched(|watch| board.count(square, tools, watch))
}

#[test]
fn every_join_kernel_and_side_gives_every_unit_the_same_subtotal() {
    let arena = &mut Arena::default();
    for board in boards() {
        for square in squares(&board) {
            let (usual, (layer, mut strategy)) =
                (count(&board, square), board.layer(square, Route::Usual));
            for kernel in Kernel::available() {
                for (sliced, join) in
                    Parity::BOTH.into_iter().flat_map(|of| [(of, Join::Dense), (of, Join::Sparse)])
                {
                    strategy.sliced = sliced;
                    strategy.colours.iter_mut().for_each(|colour| colour.join = join);
                    let area = square.area();
                    let other = unwatched(|watch| {
                        kernel.run(Whole(Job { layer, area, strategy, arena, watch }))
                    });
                    assert_eq!(
                        other, usual,
                        "{square}: {join:?} on {kernel}, {sliced:?} columns sliced"
                    );
                }
            }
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
