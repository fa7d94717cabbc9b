//! Records that were cut in another way than today's units.

use queens_core::plan::{Part, RankSquare, Sixths};
use queens_core::{Kernel, Ledger, Method, Plan, Solver, Square};

use crate::{published, size};

fn solve(plan: &Plan, part: &Part) -> Sixths {
    Solver::new(plan, Kernel::best()).solve(part, &mut |_| Ok(())).unwrap()
}

fn smaller(plan: &Plan, part: &Part) -> Vec<Part> {
    let candidates: Vec<_> = match *part {
        Part::Prefix(ref queens) => {
            let next = |column| Square { row: queens.len() as u8, column };
            (0..32)
                .map(|column| Part::Prefix([queens, &[next(column)][..]].concat().into()))
                .collect()
        }
        Part::Ranks(square @ RankSquare { corner: [a, b], side, .. }) => {
            let corners =
                [[a, b], [a + side / 2, b], [a, b + side / 2], [a + side / 2, b + side / 2]];
            corners
                .map(|corner| Part::Ranks(RankSquare { corner, side: side / 2, ..square }))
                .into()
        }
    };
    candidates.into_iter().filter(|part| plan.knows(part)).collect()
}

fn larger(part: &Part) -> Part {
    match *part {
        Part::Prefix(ref queens) => Part::Prefix(queens[..queens.len() - 1].into()),
        Part::Ranks(square @ RankSquare { corner, side, .. }) => Part::Ranks(RankSquare {
            corner: corner.map(|rank| rank & !(2 * side - 1)),
            side: 2 * side,
            ..square
        }),
    }
}

fn plans() -> [Plan; 2] {
    [Plan::new(size(11), Method::Backtrack), Plan::new(size(16), Method::Checkerboard)]
}

#[test]
fn larger_smaller_and_repeated_parts_are_counted_once() {
    for plan in plans() {
        let (first, last) = (&plan.units()[0].part, &plan.units().last().unwrap().part);
        let tiny = smaller(&plan, &smaller(&plan, last)[0])[0].clone();
        let mut ledger = Ledger::new(&plan);
        for part in [first, &larger(first), &tiny, first] {
            ledger.enter(part.clone(), solve(&plan, part), ()).unwrap();
        }
        let missing = ledger.missing(plan.units());
        assert!(missing.iter().all(|unit| ![first, last, &tiny].contains(&&unit.part)));
        for unit in missing {
            ledger.enter(unit.part.clone(), solve(&plan, &unit.part), ()).unwrap();
        }
        assert_eq!(ledger.missing(plan.units()), []);
        assert_eq!(
            ledger.tally().unwrap().count().unwrap().solutions,
            published(plan.problem().puzzle.size().get())
        );
    }
}

#[test]
fn a_part_must_agree_with_its_repeat_and_with_its_pieces() {
    for plan in plans() {
        let whole = &plan.units()[0].part;
        let mut ledger = Ledger::new(&plan);
        ledger.enter(whole.clone(), solve(&plan, whole) + Sixths(6), "wrong").unwrap();
        let repeat = ledger.enter(whole.clone(), solve(&plan, whole), "right").unwrap_err();
        assert_eq!(repeat.notes, ["wrong", "right"]);

        assert!(ledger.tally().is_ok());
        for part in smaller(&plan, whole) {
            ledger.enter(part.clone(), solve(&plan, &part), "piece").unwrap();
        }
        let nested = ledger.tally().unwrap_err();
        assert_eq!((&nested.part, &nested.notes[..2]), (whole, &["wrong", "piece"][..]));
    }
}

#[test]
fn a_plan_knows_no_part_that_could_overlap_another() {
    let [backtrack, checkerboard] = plans();
    let Part::Ranks(square) = checkerboard.units()[0].part else { panic!("a square") };
    for (corner, side) in [([0, 0], 0), ([0, 0], 3), ([1, 0], 2), ([0, 4096], 1), ([0, 0], 32_768)]
    {
        assert!(!checkerboard.knows(&Part::Ranks(RankSquare { corner, side, ..square })));
    }
    for queens in [&[(1, 0)][..], &[(0, 6)], &[(0, 0), (1, 1)], &[(0, 255)]] {
        assert!(!backtrack.knows(&Part::Prefix(
            queens.iter().map(|&(row, column)| Square { row, column }).collect()
        )));
    }
    assert!(!backtrack.knows(&Part::Ranks(square)));
}
