//! A text is read as its writer meant, or refused.

use proptest::prelude::*;
use proptest::sample::Index;
use queens_core::text::{Found, Reader, TextError, to_csplib};
use queens_core::{Puzzle, Solution, Solutions, Square, construct};

use crate::{seeded, size};

/// The size and the verdict of each board, and whether a title or a footer contradicts them.
fn read(text: &str) -> Result<(Vec<(usize, bool)>, bool), TextError> {
    let (mut boards, mut contradicted) = (Vec::new(), false);
    let mut reader = Reader::new(|found| match found {
        Found::Board(board) => boards.push((board.n, board.check().is_ok())),
        Found::Contradiction(_) => contradicted = true,
    });
    text.lines().try_for_each(|line| reader.line(line))?;
    reader.end()?;
    Ok((boards, contradicted))
}

fn join(items: impl IntoIterator<Item = impl ToString>, gap: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(gap)
}

fn spellings(columns: &[usize]) -> Vec<String> {
    [grids(columns), lists(columns)].concat()
}

fn grids(columns: &[usize]) -> Vec<String> {
    let n = columns.len();
    let rows = |[queen, free]: [&str; 2], gap: &str, [open, close]: [&str; 2]| {
        let row = |&at: &usize| {
            format!(
                "{open}{}{close}",
                join((0..n).map(|column| if column == at { queen } else { free }), gap)
            )
        };
        columns.iter().map(row).collect::<Vec<_>>()
    };
    let (bare, dots, bits) = (["", ""], ["Q", "."], ["1", "0"]);
    let rule = format!("+{}", "---+".repeat(n));
    vec![
        rows(dots, "", bare).join("\n"),
        rows(dots, " ", ["  ", " "]).join("\n\n"),
        rows(["q", "-"], "", bare).join("\n"),
        rows(["♛", "_"], "|", ["|", "|"]).join("\n"),
        rows(dots, ",", [",", ",,"]).join("\n"),
        rows(["\"Q\"", "\".\""], ";", bare).join("\n"),
        rows(["Q", ""], ",", bare).join("\n"),
        rows(["Q", ""], ";", ["", ";"]).join("\n"),
        rows(["Q", ""], "\t", bare).join("\n"),
        rows(["1", ""], ",", bare).join("\n"),
        rows(["Q", " "], "|", ["|", "|"]).join("\n"),
        rows(["Q", " "], " | ", bare).join("\n"),
        format!(
            "{rule}\n{}\n{rule}",
            rows(["Q", " "], " | ", ["| ", " |"]).join(&format!("\n{rule}\n"))
        ),
        rows(["Q", " "], " | ", ["| ", " |"]).join(&format!("\n{}\n", "-".repeat(4 * n + 1))),
        format!("{}\n{}", rows(dots, "", bare).join("\n"), "-".repeat(n)),
        rows(bits, " ", bare).join("\n"),
        rows(bits, "", bare).join("\n"),
        format!("[{}]", rows(bits, " ", ["[", "]"]).join("\n ")),
        format!("array([{}])", rows(["1.", "0."], ", ", ["[", "]"]).join(",\n       ")),
        format!("[{}]", rows(["True", "False"], " ", ["[", "]"]).join("\n ")),
        rows(["1.000e+00", "0.000e+00"], " ", bare).join("\n"),
        format!("[[{}]]", rows(dots, "", ["\"", "\""]).join(",")),
        format!("[\n  {}\n]", rows(dots, " ", ["'", "'"]).join(",\n  ")),
        format!("[{}]", rows(bits, "", ["'", "'"]).join(", ")),
        rows(["'Q'", "' '"], ", ", ["[", "]"]).join("\n"),
    ]
}

fn lists(columns: &[usize]) -> Vec<String> {
    let n = columns.len();
    let pairs = |first: usize| {
        columns.iter().enumerate().rev().map(move |(row, column)| (row + first, column + first))
    };
    let from_one: Vec<_> = columns.iter().map(|column| column + 1).collect();
    let mut all = vec![
        join(columns, " "),
        join(&from_one, ";") + ";;",
        format!("\"{}\"", join(&from_one, " ")),
        format!("\"{}\"", join(&from_one, "\",\"")),
        format!("{from_one:#?}"),
        format!("[({})]", join(columns, ", ")),
        format!("```txt\n{{{}}}\n```", join(columns, ",")),
        format!("q = {from_one:?};\n----------"),
        format!("Solution 7: {}", join(&from_one, " ")),
        format!("{:?}", Vec::from_iter(pairs(0))),
        format!("{:#?}", Vec::from_iter(pairs(1).map(<[_; 2]>::from))),
        join(pairs(1).map(|pair| format!("{pair:?}")), " "),
        join(pairs(0).map(|pair| format!("{pair:?}")), "\n"),
        join(pairs(1).map(|(row, column)| format!("queen({row},{column})")), " "),
        join(pairs(1).map(|(row, column)| format!("q({row},{column}).")), "\n"),
    ];
    if n <= 26 {
        let file = |column| char::from(b'a' + column as u8);
        all.push(join(pairs(0).map(|(row, column)| format!("{}{}", file(column), n - row)), ", "));
    }
    if n < 10 {
        all.extend([join(&from_one, ""), join(columns, "")]);
    }
    all
}

fn is_solution(columns: &[usize]) -> bool {
    (0..columns.len()).all(|a| {
        (0..a).all(|b| columns[a] != columns[b] && columns[a].abs_diff(columns[b]) != a - b)
    })
}

/// A solution, and a board that is none.
fn twins() -> impl Strategy<Value = (Vec<usize>, Vec<usize>)> {
    let twins = (4..13usize, 0..40usize, 0..99usize, 0..99usize, any::<bool>());
    let twins = twins.prop_map(|(n, pick, a, b, swap)| {
        let solution = Solutions::new(&size(n).into()).take(pick + 1).last().unwrap();
        let good: Vec<usize> = solution.columns().iter().map(|&column| column.into()).collect();
        let mut wrong = good.clone();
        if swap {
            wrong.swap(a % n, b % n)
        } else {
            wrong[a % n] = b % (n + 1)
        }
        (good, wrong)
    });
    twins.prop_filter("it is wrong", |(_, wrong)| {
        wrong.contains(&wrong.len()) || !is_solution(wrong)
    })
}

fn passes(text: &str) -> bool {
    read(text).is_ok_and(|(boards, contradicted)| {
        !contradicted && !boards.is_empty() && boards.iter().all(|&(_, is_solution)| is_solution)
    })
}

fn puzzles() -> impl Strategy<Value = Puzzle> {
    (4..=32u8, 3..200u8).prop_flat_map(|(n, rarity)| {
        prop::collection::vec(0..=rarity, usize::from(n).pow(2)).prop_map(move |marks| {
            let mut puzzle = Puzzle::from(size(n.into()));
            for (square, mark) in
                (0..n).flat_map(|row| (0..n).map(move |column| Square { row, column })).zip(marks)
            {
                match mark {
                    0 => puzzle.give(square),
                    1 | 2 => puzzle.block(square),
                    _ => {}
                }
            }
            puzzle
        })
    })
}

/// A title or none, a line ending, and whether to shout.
fn habits() -> impl Strategy<Value = (&'static str, &'static str, bool)> {
    let titles = prop::sample::select(vec![
        "",
        "\n\n",
        "My puzzle 3\n\n",
        "# exported 2026-01-31\n",
        "Queens,,,\n",
    ]);
    (titles, prop::sample::select(vec!["\n", "\r\n", "\r", " \n\n"]), any::<bool>())
}

fn saved(text: &str, (title, ending, shout): (&str, &str, bool)) -> String {
    let text = format!("{title}{text}").replace('\n', ending);
    if shout { text.to_uppercase() } else { text.to_lowercase() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_solution_and_a_near_miss_get_their_verdicts_in_every_spelling(n in 4..13usize, pick in 0..40usize, a in 0..99usize, b in 1..99usize, frame in 0..5usize) {
        let solution = Solutions::new(&size(n).into()).take(pick + 1).last().unwrap();
        let good: Vec<usize> = solution.columns().iter().map(|&column| column.into()).collect();
        let mut near = good.clone();
        near.swap(a % n, (a + 1 + b % (n - 1)) % n);
        prop_assume!(!is_solution(&near) && !near.is_sorted() && !near.iter().rev().is_sorted());

        let title = [String::new(), format!("N = {n}\n"), format!("{n}x{n}\n\n"), format!("{n}\n"), format!("The {n} queens\n")][frame].clone();
        let between = ["\n\n", "\nSolution 2\n", "\n=====\n", "\nAnswer: 2\n", "\n\nBoard #2, time = 0.1 s\n"][frame];
        for (good, near) in spellings(&good).into_iter().zip(spellings(&near)) {
            for (text, verdicts) in [
                (format!("{title}{good}"), vec![(n, true)]),
                (format!("{title}{near}\nDone in 3 ms\n"), vec![(n, false)]),
                (format!("{title}{near}{between}{good}\nCount = 2"), vec![(n, false), (n, true)]),
            ] {
                prop_assert_eq!(read(&text), Ok((verdicts, false)), "{}", text);
            }
        }
    }

    #[test]
    fn a_grid_reads_the_same_however_it_is_saved(puzzle in puzzles(), habits in habits(), gap in 0..6usize, marks in 0..4usize) {
        let (text, gap) = (puzzle.to_string(), [" ", "  ", ",", "; ", "\t", "|"][gap]);
        let blocked = text.replace('*', ["*", "#", "x", "X"][marks]);
        let marked = blocked.replace('.', [".", "_", "-", "0"][marks]).replace('Q', ["Q", "♛", "Q", "1"][marks]);
        let spaced = |text: &str, gap| text.lines().map(|row| join(row.chars(), gap) + "\n").collect::<String>();
        let bordered = join(spaced(&blocked, "|").replace('.', " ").lines().map(|row| format!("|{row}|")), "\n");
        for text in [marked.clone(), spaced(&marked, gap), spaced(&blocked, ",").replace('.', ""), bordered] {
            prop_assert_eq!(saved(&text, habits).parse(), Ok(puzzle.clone()), "{}", text);
        }
    }

    #[test]
    fn a_parameter_file_reads_the_same_however_it_is_saved(puzzle in puzzles(), habits in habits(), gap in 0..4usize) {
        let text = to_csplib(&puzzle).replace("], ", "], $ a comment\n").replace(", ", [" ", ",", ";", "\t"][gap]).replace("n =", "n be");
        let (_, ending, shout) = habits;
        let text = saved(&text, ("language Essence 1.3\n$ My puzzle\n-----\n", ending, shout));
        prop_assert_eq!(text.parse(), Ok(puzzle));
    }

    #[test]
    fn a_wrong_board_anywhere_never_leaves_a_text_passing((good, wrong) in twins(), spelling: Index, place: Index, words in 0..5usize) {
        let mut goods = spellings(&good);
        if good.len() < 10 {
            goods.push(format!("Solution 1: {}", join(&good, "")));
        }
        let good = spelling.get(&goods);
        let text = format!("All solutions\n{good}\n\n{good}\nDone in 3 ms");
        prop_assert!(passes(&text), "{}", text);
        let lines: Vec<_> = text.lines().collect();
        let (above, below) = lines.split_at(place.index(lines.len() + 1));
        // A column off the board leaves a grid's row empty. A list from 0 may then read as one from 1.
        prop_assume!(wrong.contains(&0));
        let (before, after) = [("", ""), ("", ""), ("Solution 2: ", ""), ("Next one = ", ""), ("# ", " is the last")][words];
        for wrong in spellings(&wrong).iter().filter(|wrong| after.is_empty() || (wrong.contains([' ', ',']) && !wrong.contains('\n'))) {
            let text = format!("{}\n{before}{wrong}{after}\n{}", above.join("\n"), below.join("\n"));
            prop_assert!(!passes(&text), "{}", text);
        }
    }

    #[test]
    fn a_line_added_to_a_puzzle_never_vanishes(form in 0..5usize, place: Index, line in r"(Queen on |blocked: |letting |Note )?(b3|b3 d7|\(2, 8\)|block\(2,8\)\.|blocks = \[\[2, 8\]\]|n = 9|9|\*\.{7}|\.Q\.{6}|2 8|Count = 1)") {
        let grid = format!("Q.......\n{}", "........\n".repeat(7));
        let sheet = grid.replace('.', ",").replace(",\n", "\n").replace("Q", "Q,");
        let text = [&grid, &sheet, "N = 8\na1\nc5", "8x8\n(1, 8)\n(3, 4)", "letting n = 8\nletting init = [[0, 0],\n[1, 2]]"][form];
        let puzzle: Puzzle = text.parse().unwrap();
        let mut lines: Vec<_> = text.lines().collect();
        let place = place.index(lines.len() + 1);
        // Words and a number are a title.
        prop_assume!(place > 0 || form > 1 || !(line.ends_with(" 9") || line.ends_with(" Count = 1")));
        lines.insert(place, &line);
        prop_assert_ne!(lines.join("\n").parse(), Ok(puzzle), "{:?}", lines);
    }

    #[test]
    fn a_puzzle_cut_short_within_its_squares_is_refused(puzzle in puzzles(), cut: Index) {
        let (grid, file) = (puzzle.to_string(), to_csplib(&puzzle));
        prop_assert!(grid[..2 + cut.index(grid.len() - 3)].parse::<Puzzle>().is_err());
        let last_list = file.rfind('=').unwrap();
        prop_assert!(file[..last_list + cut.index(file.len() - 1 - last_list)].parse::<Puzzle>().is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, ..seeded() })]

    #[test]
    fn any_text_gets_an_answer_or_a_cause(text in r#"(letting |n|init|diags|Count|a1|queen|[=\[\](),|'"0-4Q*. \t\n\r-]{1,4}|\PC){0,12}"#) {
        for error in [text.parse::<Puzzle>().err(), read(&text).err()].into_iter().flatten() {
            prop_assert!(["line ", "no puzzle", "no `letting n"].iter().any(|cause| error.to_string().contains(cause)), "{}", error);
        }
    }
}

#[test]
fn every_spelling_of_a_solution_passes_at_any_size() {
    for n in (4..=40).chain([99, 100, 101, 999, 1000, 1001, 1008, 2000, 5000]) {
        let columns: Vec<_> = construct(n).unwrap().collect();
        let spellings = if n <= 101 { spellings(&columns) } else { lists(&columns) };
        let row = |&at: &usize| format!("{}1{}\n", "0".repeat(at), "0".repeat(n - 1 - at));
        for text in spellings.into_iter().chain([columns.iter().map(row).collect()]) {
            for text in [format!("{n}\n{text}"), text] {
                assert_eq!(read(&text), Ok((vec![(n, true)], false)), "N = {n}: {text:.200}");
            }
        }
    }
}

#[test]
fn what_could_be_misread_is_refused() {
    for text in [
        "Q .\n.\n",
        "Q . .\n. . Q\n",
        "[1, 2",
        "2 4 -1 3",
        "1.5 2",
        "1. 2 4 1 3",
        "1) 2 4 1 3",
        "NaN 4 1 3\n2 4 1 3",
        "2 4 1 3\n2 4 one 3",
        "2 4 1 3\nCounterexample: 1 2",
        "2 4 1 3\nSolution: 2431",
        "2 4 1 3\nwrong: 1 2 3 4 (bad)",
        "2 4 1 3\noQoo\noooQ\nooQo\nQooo",
        "2 4 1 3\n.Q.. first\n",
        "2 4 1 3\n|Q| | | |note",
        "4 4\n.Q..\n...Q\nQ...\n..Q.",
        "1 5 8 6\n3 7 2 4",
        "2 4 1 3\n[np.int64(1), np.int64(2), np.int64(0), np.int64(3)]",
        " Q\n   Q\nQ\n  Q",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
        "2\n4\n1\n3",
        "1 2\n2 4\n3 1\n4 3",
        ".*..\n...*\n*...\n..*.",
        "1 2 3 4\n. Q . .\n. . . Q\nQ . . .\n. . Q .",
        "q1,q2,q3,q4\n2,4,1,3",
        "1\n2 4 1 3\n2\n3 1 4 2",
        "{1: 2, 2: 4, 3: 1, 4: 3}",
        "(1,2) (2,4) (3,1) (4,3) 5",
        "2\n4\n3\n1",
        "Solution 1: 15863729\nSolution 2: 15863724",
        "1 5 8 6 3 7 2 4\nNodes: 15863729",
        "[2 4 1 3; 3 1 4 2]",
        "[2 4 1 3\n 3 1 4 2]",
        "1,2 2,4 3,1 4,3",
        "1,2;2,4;3,1;4,3",
        "2413 3142",
        "N = 4\n1.\n2 4 1 3",
        "2 4 1 3\n40",
        "2 4 1 3\n(1,2) (2,4) (3,1) (4,3)",
        "(1,2) (2,4) (3,1) (4,3) (1,3) (2,1) (3,4) (4,2)",
        "a2 b4 c1 d3\nand a queen on a1",
        "queen(1,2) queen(2,4) queen(3,1) queen(4,3)\nblock(1,2).",
        ".Q.. ..Q.\n...Q Q...\nQ... ...Q\n..Q. .Q..\n.Q.. ..Q.\n...Q Q...\nQ... ...Q\n..Q. .Q..",
    ] {
        assert!(read(text).is_err(), "{text:?}: {:?}", read(text));
    }
}

#[test]
fn a_size_or_a_count_is_held_against_the_boards() {
    for (text, contradicted) in [
        ("N = 5\n2 4 1 3", true),
        ("5 x 5\n2 4 1 3", true),
        ("5\n2 4 1 3", true),
        ("5\n.Q..\n...Q\nQ...\n..Q.", true),
        ("2 4 1 3\nN = 5", true),
        ("2 4 1 3\ncount: 2", true),
        ("Count = 2\n2 4 1 3", true),
        ("Count = 0\n2 4 1 3", true),
        ("Count = 0\nN = 4\n2 4 1 3", true),
        ("N = 3\nCount = 0\nN = 4\n2 4 1 3\nCount = 1", false),
        ("2\n2 4 1 3\n3 1 4 2", false),
        ("N = 4\n2 4 1 3\nCount = 1\nN = 5\n1 3 5 2 4\nCount = 1", false),
    ] {
        assert_eq!(read(text).map(|read| read.1), Ok(contradicted), "{text:?}");
    }
}

#[test]
fn a_bad_puzzle_gets_its_line_and_its_cause() {
    for (text, cause) in [
        ("...\n..\n...\n", "line 2: this row has 2 squares"),
        ("..\n\n.o\n", "line 3: `.o` is neither"),
        ("..\n..\n..\n", "line 3: a grid of 2 columns must have 2 rows"),
        (",,Q,\n,,,\n", "ends after row 2"),
        ("    \n Q  \n    \n    \n", "line 2: spaces cannot stand"),
        ("N = 5\n....\n....\n....\n....", "line 1 gives the size 5"),
        ("(1,2) (3,1)", "does not tell the size"),
        ("0 0 3 0 0 2", "does not tell the size"),
        ("letting n = 99", "line 1: N = 99 is over the limit"),
        ("letting n = 4\nletting blocks = [[1,1],\n[0,1]]", "line 3: [0, 1] is off the board"),
        ("letting n = 4\nletting init = [[4,1]]", "line 2: [4, 1] is off the board"),
        ("letting n = 4\nletting init = [[-1,1]]", "line 2: `-1` is no square"),
        ("letting n = 4\nletting sums = [1]", "line 2: expected `letting NAME =`"),
        ("N = 8\nblocked: b3 d7", "line 2: `blocked: b3 d7` is neither"),
        ("N = 8\nblocked: b3 d7 e1", "line 2: a puzzle takes no label"),
        ("N = 8\nQueen on a1\nc5", "line 2: a puzzle has no words"),
        ("Queen on a1\n..\n..", "line 1: among these words"),
        ("..\n..\nThe end", "line 3: a puzzle has no words"),
        (".Q\n..\nletting n = 2", "line 1: expected `letting NAME =`"),
        ("|Q| |\n| | |\n| | |\n| | |", "must have 2 rows"),
        ("N = 8\n(1,2) (3,1)", "from 0 or from 1"),
        ("letting n = 4\nletting n = 5", "line 2: `n` is set twice"),
        ("leting blocks = [[1,1]]\nletting n = 4", "line 1: expected `letting NAME =`"),
        ("n = 4\nnumdiags = 2\ndiags = [[1,1]]", "numdiags is 2, but diags has 1"),
        ("n = 4\ndiags = [[7,1]]", "[7, 1] is no diagonal"),
        ("", "no puzzle"),
    ] {
        let message = text.parse::<Puzzle>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn diagonals_and_chess_squares_lie_the_right_way_round() {
    for (text, grid) in [
        ("n = 4\nnumdiags = 2\ndiags = [[1, 1], [5, 0]]", ".*..\n*...\n*...\n.*..\n"),
        ("N = 4\na1 c2", "....\n....\n..Q.\nQ...\n"),
        ("4x4\n[(0, 1)]", ".Q..\n....\n....\n....\n"),
    ] {
        assert_eq!(text.parse::<Puzzle>().unwrap().to_string(), grid);
    }
}

#[test]
fn sizes_puzzles_and_solutions_read_back_from_their_display() {
    for n in [0, 1, 4, 11, 32] {
        let solution: Solution =
            format!("{:?}", Vec::from_iter(construct(n).unwrap())).parse().unwrap();
        assert_eq!(solution.to_string().parse(), Ok(solution));
        assert_eq!(Puzzle::from(size(n)).to_string().parse(), Ok(Puzzle::from(size(n))));
        assert_eq!(size(n).to_string().parse(), Ok(size(n)));
    }
    assert!("2 4 3 1".parse::<Solution>().unwrap_err().cause.contains("attack"));
}
