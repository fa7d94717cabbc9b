use queens_core::{Fault, Published, Queen, Solutions, check, construct};

use crate::{published, size};

fn queens(columns: impl Iterator<Item = usize> + Clone) -> impl Iterator<Item = Queen> + Clone {
    columns.enumerate().map(|(row, column)| Queen { row, column })
}

#[test]
fn listings_are_complete_ordered_and_sound() {
    for n in 0..=12 {
        let all: Vec<_> = Solutions::new(&size(n).into()).collect();
        assert_eq!(all.len() as u128, published(n));
        assert!(all.is_sorted_by(|a, b| a.columns() < b.columns()));
        assert!(
            all.iter()
                .all(|board| check(n, queens(board.columns().iter().map(|&at| at.into()))).is_ok())
        );
        let distinct = all.iter().filter(|board| board.is_least_of_class()).count() as u128;
        assert_eq!(distinct, Published::of(size(n)).distinct.unwrap_or(1), "N = {n}");
    }
}

#[test]
fn construction_solves_every_size_but_2_and_3() {
    for n in (0..=1000).chain(100_000..100_006) {
        let verdict = construct(n).map(|columns| check(n, queens(columns)));
        assert_eq!(verdict, (n != 2 && n != 3).then_some(Ok(())), "N = {n}");
    }
}

#[test]
fn check_accepts_just_the_solutions_among_all_boards() {
    for n in 1..=6usize {
        let board = |code: usize| (0..n).map(move |row| code / n.pow(row as u32) % n);
        let accepted = (0..n.pow(n as u32)).filter(|&code| check(n, queens(board(code))).is_ok());
        assert_eq!(accepted.count() as u128, published(n));
    }
}

#[test]
fn check_names_the_fault() {
    let at = |row, column| Queen { row, column };
    let fault = |queens: &[Queen]| check(4, queens.iter().copied()).unwrap_err();
    assert_eq!(fault(&[at(0, 0), at(1, 2), at(3, 3)]), Fault::Attack(at(0, 0), at(3, 3)));
    assert_eq!(fault(&[at(0, 0), at(0, 2)]), Fault::Attack(at(0, 0), at(0, 2)));
    assert_eq!(fault(&[at(0, 4)]), Fault::OffBoard(at(0, 4)));
    assert_eq!(fault(&[at(0, 1), at(1, 3), at(3, 2)]), Fault::EmptyRow(2));
}
