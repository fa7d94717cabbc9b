use crate::Home;

#[test]
fn the_classic_listing_is_exact_on_any_threads() {
    let home = Home::new();
    let classic = home.sample("eight-queens.txt", "classic");
    for threads in [1, 2, 9] {
        home.run(&format!("list 8 --format numbered -t {threads}")).gives(&classic);
    }
}

#[test]
fn formats_and_limits() {
    let home = Home::new();
    home.run("list 4")
        .gives(". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n. . Q .\nQ . . .\n. . . Q\n. Q . .\n");
    home.run("list 4 --format json --limit 99").gives("[2,4,1,3]\n[3,1,4,2]\n");
    home.run("list 8 --format columns --limit 2").gives("1 5 8 6 3 7 2 4\n1 6 8 3 7 4 2 5\n");
    home.run("list 5 --format columns --distinct").gives("1 3 5 2 4\n2 5 3 1 4\n");
    home.run("list 8 --limit 0").gives("");
    home.run("list 3 --format numbered").gives("Count = 0\n");
    assert_eq!(home.run("list 24 --limit 3 --format json").exits(0).json().len(), 3);
}

#[test]
fn a_sheet_has_a_shape_for_every_queen_and_no_text() {
    let home = Home::new();
    let picture = home.run("list 8 --distinct --format svg").exits(0).out;
    assert_eq!(picture.matches(r##"href="#queen""##).count(), 12 * 8);
    assert!(!picture.contains("<text"));
    home.run("list 12 --format svg").refuses("--limit");
}

#[test]
fn solve_finds_one_or_says_that_there_is_none() {
    let home = Home::new();
    home.run("solve 4 --format columns").gives("2 4 1 3\n");
    home.run("solve 2").exits(1).prints("").says("no solution");
    home.run("solve 3").exits(1).prints("").says("no solution");
    home.run("solve 1001 --format board").refuses("--format columns");
    home.run("solve 100 --format numbered").refuses("up to N = 99");
    assert_eq!(home.run("solve 1001").exits(0).out.lines().count(), 1);
}

#[test]
fn puzzles_have_their_known_counts() {
    let home = Home::new();
    for (name, count) in [
        ("nauck-1850.txt", 2),
        ("reserved-8.txt", 65),
        ("completion-12.param", 252),
        ("no-long-diagonals-16.txt", 454_376),
    ] {
        home.sample(&format!("boards/{name}"), "puzzle");
        for method in ["auto", "backtrack", "checkerboard"] {
            home.run(&format!("count --board puzzle --method {method}"))
                .gives(&format!("{count}\n"));
        }
        assert_eq!(
            home.run("list --board puzzle --format columns").exits(0).out.lines().count(),
            count
        );
        home.pipe(&home.run("solve --board puzzle").out, "check").exits(0);
    }
}

#[test]
#[ignore = "needs CSPLib's files, in the folder that QUEENS_CSPLIB names"]
fn csplib_puzzles_have_their_known_counts() {
    let folder = std::env::var("QUEENS_CSPLIB").unwrap();
    for (name, count) in [
        ("block-10-24-1", 64),
        ("blockedqueens.28.1449787798", 0),
        ("blockedqueens.28.1449798387", 19),
        ("blockedqueens.48.1721237620", 0),
        ("blockedqueens.48.1721243516", 2),
        ("blockedqueens.50.1642399343", 0),
        ("blockedqueens.50.1642398261", 10),
        ("blockedqueens.56.1860436781", 0),
        ("blockedqueens.56.1860441454", 1),
    ] {
        let puzzle = std::fs::read_to_string(format!("{folder}/{name}.param")).unwrap();
        Home::new().pipe(&puzzle, "count --board -").gives(&format!("{count}\n"));
        assert_eq!(Home::new().pipe(&puzzle, "list --board - --format json").json().len(), count);
    }
}

#[test]
fn given_queens_that_attack_each_other_are_named() {
    let (home, puzzle) = (Home::new(), "Q...\n....\n..Q.\n....\n");
    home.pipe(puzzle, "count --board -")
        .gives("0\n")
        .says("row 1, column 1 and row 3, column 3 attack");
    home.pipe(puzzle, "solve --board -").exits(1).prints("");
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let home = Home::new();
    let text =
        format!("\u{feff}{}", home.sample("boards/reserved-8.txt", "clean").replace('\n', "\r\n"));
    home.write("utf-8", &text);
    home.write("utf-16", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    home.run("count --board utf-8").gives("65\n");
    home.run("count --board utf-16").gives("65\n");
}

#[cfg(unix)]
#[test]
fn endless_input_is_refused_and_a_closed_pipe_is_quiet() {
    let home = Home::new();
    home.run("count --board /dev/zero").refuses("over the limit of 1 MiB");
    home.run("check /dev/zero").refuses("too long");
    home.run("merge /dev/zero").refuses("no checkpoint");
    let ran = home.shell(r#"{ "$0" list 20 --format columns; echo $? >&2; } | head -1"#);
    assert_eq!((ran.out.lines().count(), &ran.err[..]), (1, "0\n"));
}
