use crate::Home;

#[test]
fn the_shapes_that_people_bring_get_their_answers() {
    let home = Home::new();
    for line in home.sample("shapes/answers.tsv", "answers").lines().skip(1) {
        let [name, command, expected] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let text = home.sample(&format!("shapes/{name}"), "clean");
        home.write(
            "windows",
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        );
        for file in ["clean", "windows"] {
            let ran = home.run(&format!("{command} {file}"));
            let answer = match ran.code {
                Some(0) if command.starts_with("count") => ran.out.trim(),
                code => ["valid", "invalid", "refused"][code.unwrap() as usize],
            };
            assert!(expected.split('|').any(|right| right == answer), "{name}: {ran:?}");
        }
    }
}

#[test]
fn check_reads_all_that_list_and_solve_write() {
    let home = Home::new();
    for (format, shapes) in [
        ("board", "grids"),
        ("numbered", "grids"),
        ("columns", "lists of columns"),
        ("json", "lists of columns"),
    ] {
        let listing = home.run(&format!("list 10 --format {format}")).out;
        for ending in ["\n", "\r", "\r\n"] {
            home.pipe(&listing.replace('\n', ending), "check")
                .gives(&format!("All 724 boards (10 x 10, {shapes}) are solutions.\n"));
        }
        for n in [0, 1, 99] {
            let verdict = home
                .pipe(&home.run(&format!("solve {n} --format {format}")).out, "check")
                .exits(0)
                .out;
            assert!(verdict.starts_with(&format!("The board ({n} x {n}, ")), "{verdict}");
        }
    }
    home.pipe(&home.run("solve 300000").out, "check -").exits(0);
}

#[test]
fn check_names_the_board_and_what_is_wrong() {
    let home = Home::new();
    home.pipe("1 3 0 2\n", "check").exits(0);
    home.pipe("2 4 1 3\r\n\r\n2 4 3 1\r\n", "check")
        .exits(1)
        .says("Board 2 (line 3): the queens on row 2, column 4 and row 3, column 3 attack");
    home.pipe("1 3 0 4\n", "check").exits(1).says("both 0 and 4");
    home.pipe("2 4 1 7\n", "check").exits(1).says("row 4, column 7 is off the board");
    home.pipe("Q.\n..\n", "check").exits(1).says("row 2 has no queen");
    home.pipe("|Q| | | |\n| |Q| | |\n| | |Q| |\n| | | |Q|\n", "check")
        .exits(1)
        .says("1 of 1 board (4 x 4, grid)");
    home.pipe("N = 5\n2 4 1 3\n", "check").exits(1).says("line 1 gives the size 5");
    home.pipe("\n", "check").refuses("no board");
}

#[test]
fn a_complete_list_has_one_size_no_repeat_and_the_count() {
    let home = Home::new();
    home.pipe("2413\n3142\n", "check --complete").exits(0);
    for (boards, cause) in [
        ("2413\n2413\n", "board 2 repeats board 1"),
        ("2413\n", "there are 2\nThe first that is missing has the columns 3 1 4 2."),
        ("3142\n", "missing has the columns 2 4 1 3."),
        ("2413\n13524\n", "2 sizes"),
    ] {
        home.pipe(boards, "check --complete").exits(1).prints("").says(cause);
    }
}

#[test]
fn boards_are_held_against_a_puzzle() {
    let home = Home::new();
    home.write("given", ".Q..\n....\n....\n....\n");
    home.write("blocked", "....\n*...\n....\n....\n");
    for (puzzle, cause) in [
        ("given", "lacks the given queen on row 1, column 2"),
        ("blocked", "row 2, column 1 stands on a blocked"),
    ] {
        home.pipe("2 4 1 3", &format!("check --board {puzzle} --complete")).exits(0);
        home.pipe("3 1 4 2", &format!("check --board {puzzle}")).exits(1).says(cause);
        home.pipe("1 3 5 2 4", &format!("check --board {puzzle}"))
            .exits(1)
            .says("the puzzle is 4 x 4");
    }
}

#[test]
fn the_verdict_says_how_many_lines_were_passed_over() {
    Home::new()
        .pipe("N = 4\nSolution 1\n2 4 1 3\n-----\nSolution 2: 3 1 4 2\nDone\n", "check")
        .gives("All 2 boards (4 x 4, lists of columns) are solutions. Passed over: 2 lines of words.\n");
}

#[test]
fn squares_as_options_are_the_puzzle_of_a_file() {
    let home = Home::new();
    // The squares b3 and d7, and a1 and c5. The counts are those of a separate program.
    home.run("count 8 --blocked 6,2 --blocked 2,4").gives("73\n");
    home.run("count 8 --given 8,1 --given 4,3").gives("1\n");
    home.run("list 4 --given 1,2 --format columns").gives("2 4 1 3\n");
    home.run("solve 4 --blocked 1,2 --format columns").gives("3 1 4 2\n");
    home.pipe(&home.run("solve 40 --given 7,9").out, "check --given 7,9").exits(0);
    home.pipe("2 4 1 3", "check --blocked 1,2").exits(1).says("blocked square");
    home.pipe("2 4 1 3", "check --given 1,2 --complete").exits(0);
    for command in
        ["estimate 8 --seconds 0.1", "compare 8 --runs 1", "slurm 8 --shards 1 --dir run"]
    {
        home.run(&format!("{command} --given 1,1")).exits(0);
    }
    home.run("count 8 --given 9,1").refuses("row 9, column 1 is off the board");
    home.run("count 8 --given 0,1").refuses("from 1 to N");
    home.run("count 8 --given 1,1 --distinct").refuses("cannot be used with");
    home.run("count --board run/puzzle.param --given 1,1").refuses("cannot be used with");
    home.run("count 8 --board run/puzzle.param").refuses("cannot be used with");
}
