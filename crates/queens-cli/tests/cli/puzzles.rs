//! Puzzles past 32, and those that counting alone decides.

use crate::Home;

fn grid(n: usize, square: impl Fn(usize, usize) -> char) -> String {
    (0..n)
        .flat_map(|row| (0..n).map(|column| square(row, column)).chain(['\n']).collect::<Vec<_>>())
        .collect()
}

#[test]
fn a_puzzle_that_counting_decides_is_answered_with_the_reason() {
    type Blocked = fn(usize, usize) -> bool;
    let cases: [(usize, Blocked, &str); 8] = [
        (24, |row, column| row.abs_diff(column) >= 12, "at most 23 of the 24 queens"),
        (32, |row, column| row >= 16 && column >= 16, "rising diagonals"),
        (32, |row, column| row >= 15 && column >= 16, "rows and columns"),
        (30, |row, column| (row + column) % 2 == 1, "of the 30 queens"),
        (30, |row, column| (row + column) % 2 == 1 && row > 3, "two colours"),
        (63, |row, column| (row + column) % 2 == 0, "of the 63 queens"),
        (64, |row, column| row < 32 && column < 32, "of the 64 queens"),
        (40, |row, column| row > column + 19 || column > row + 20, "too far to one side"),
    ];
    let home = Home::new();
    for (n, is_blocked, reason) in cases {
        home.write(
            "puzzle",
            grid(n, |row, column| if is_blocked(row, column) { '*' } else { '.' }),
        );
        home.run("count --board puzzle").gives("0\n").says(reason);
        home.run("list --board puzzle").gives("").says(reason);
        home.run("solve --board puzzle").exits(1).says(reason);
        home.run("estimate --board puzzle").exits(0).says(reason);
    }
}

#[test]
fn a_puzzle_of_64_goes_through_every_command() {
    let (home, columns) = (Home::new(), Vec::from_iter(queens_core::construct(64).unwrap()));
    home.write(
        "puzzle",
        grid(64, |row, column| if columns[row] == column && row % 3 != 0 { 'Q' } else { '.' }),
    );
    let listing = home.run("list --board puzzle --format columns").exits(0).out;
    let count = format!("{}\n", listing.lines().count());
    assert!(listing.contains(&home.run("solve 64 --format columns").out));
    home.pipe(&listing, "check --board puzzle --complete").exits(0);
    home.pipe(&home.run("solve --board puzzle").out, "check --board puzzle").exits(0);
    home.run("count --board puzzle --checkpoint saved").gives(&count);
    home.run("count --board saved --checkpoint saved").gives(&count).says("Resuming");
    home.run("audit saved").exits(0);
    home.run("count --board puzzle --method checkerboard").refuses("checkerboard's limit of 32");
}

#[test]
fn an_open_board_past_32_is_solved_but_not_counted() {
    let home = Home::new();
    home.write("open", grid(64, |_, _| '.'));
    home.pipe(&home.run("solve --board open").out, "check").exits(0);
    home.run("count --board open").refuses("limit of 32");
    home.pipe(&grid(65, |_, _| '.'), "solve --board -").refuses("64 for a puzzle");
}
