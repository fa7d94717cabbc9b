use proptest::prelude::*;
use queens_core::{Queen, Size, Square};

use super::*;

fn puzzles() -> impl Strategy<Value = Puzzle> {
    (2..=32u8).prop_flat_map(|n| {
        prop::collection::vec(0..8u8, usize::from(n).pow(2)).prop_map(move |marks| {
            let mut puzzle = Puzzle::from(Size::new(n.into()).unwrap());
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
    let titles =
        prop::sample::select(vec!["", "\n\n", "My puzzle 3\n\n", "# exported 2026-01-31\n"]);
    (titles, prop::sample::select(vec!["\n", "\r\n", "\r", " \n\n"]), any::<bool>())
}

fn saved(text: &str, (title, ending, shout): (&str, &str, bool)) -> String {
    let text = format!("{title}{text}").replace('\n', ending);
    if shout { text.to_uppercase() } else { text.to_lowercase() }
}

fn separators() -> impl Strategy<Value = &'static str> {
    prop::sample::select(vec![" ", "  ", ",", "; ", "\t", "|"])
}

fn boards(text: &str) -> anyhow::Result<Vec<Board>> {
    let mut boards = Vec::new();
    read_boards(text.as_bytes(), |_, board| boards.push(board)).map(|_titles| boards)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_grid_reads_the_same_however_it_is_saved(puzzle in puzzles(), habits in habits(), gap in separators(), marks in 0..3usize) {
        let text = puzzle.to_string().replace('*', ["*", "#", "x"][marks]).replace('.', [".", "_", "-"][marks]);
        let spaced: String = text.lines().map(|row| Vec::from_iter(row.chars().map(String::from)).join(gap) + "\n").collect();
        prop_assert_eq!(parse_puzzle(&saved(&text, habits)).unwrap(), puzzle.clone());
        prop_assert_eq!(parse_puzzle(&saved(&spaced, habits)).unwrap(), puzzle);
    }

    #[test]
    fn a_parameter_file_reads_the_same_however_it_is_saved(puzzle in puzzles(), habits in habits(), gap in separators()) {
        let text = to_csplib(&puzzle).replace("], ", "], $ a comment\n").replace(", ", gap).replace("n =", "n be");
        prop_assert_eq!(parse_puzzle(&saved(&text, habits)).unwrap(), puzzle);
    }

    #[test]
    fn a_puzzle_cut_short_within_its_squares_is_refused(puzzle in puzzles(), cut: prop::sample::Index) {
        let (grid, file) = (puzzle.to_string(), to_csplib(&puzzle));
        prop_assert!(parse_puzzle(&grid[..2 + cut.index(grid.len() - 3)]).is_err());
        let last_list = file.rfind('=').unwrap();
        prop_assert!(parse_puzzle(&file[..last_list + cut.index(file.len() - 1 - last_list)]).is_err());
    }

    #[test]
    fn lists_read_the_same_however_they_are_saved(
        lists in prop::collection::vec(prop::collection::vec(0..1000u32, 1..40), 1..5),
        habits in habits(),
        gap in separators(),
    ) {
        let plain: String = lists.iter().map(|list| Vec::from_iter(list.iter().map(u32::to_string)).join(gap) + "\n").collect();
        let expected: Vec<_> = lists.iter().cloned().map(Board::Columns).collect();
        for text in [plain, format!("{lists:?}"), format!("{lists:#?}")] {
            prop_assert_eq!(&boards(&saved(&text, habits)).unwrap(), &expected);
        }
    }

    #[test]
    fn any_text_gets_an_answer_or_a_cause(text in r"(letting|n|init|blocks|Count|[=\[\],0-9Q*. \n\r-]|\PC){0,40}") {
        for error in [parse_puzzle(&text).err(), boards(&text).err()].into_iter().flatten() {
            let message = format!("{error:#}");
            prop_assert!(["line ", "no puzzle", "no `letting n"].iter().any(|cause| message.contains(cause)), "{}", message);
        }
    }
}

#[test]
fn a_bad_puzzle_gets_its_line_and_its_cause() {
    let over = format!("{}\n", ".".repeat(33));
    for (text, cause) in [
        ("...\n..\n...\n", "line 2: this row has 2 squares"),
        ("..\n\n.o\n", "line 3: 'o' is no square"),
        ("..\n..\n..\n", "line 3: a grid of 2 columns must have 2 rows"),
        (",,Q,\n,,,\n", "line 1: a cell is empty"),
        (&over, "line 1: N = 33 is over the limit"),
        ("letting n = 33", "line 1: N = 33 is over the limit"),
        ("letting n = 4\nletting blocks = [[1,1],\n[0,1]]", "line 3: [0, 1] is off the board"),
        ("letting n = 4\nletting init = [[4,1]]", "line 2: [4, 1] is off the board"),
        ("letting n = 4\nletting init = [[-1,1]]", "line 2: `-1` is no row"),
        ("letting n = 4\nletting sums = [1]", "line 2: `sums` is none of"),
        ("letting n = 4\nletting n = 5", "line 2: `n` is set twice"),
        ("leting blocks = [[1,1]]\nletting n = 4", "line 1: a list must follow"),
        ("", "no puzzle"),
    ] {
        let message = format!("{:#}", parse_puzzle(text).unwrap_err());
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn grids_are_read_with_their_faults() {
    let queens = vec![Queen { row: 0, column: 0 }, Queen { row: 0, column: 1 }];
    assert_eq!(boards("Q Q\n. .\n").unwrap(), [Board::Grid { n: 2, queens }]);
    for text in [
        "Q .\n.\n",
        "Q . .\n. . Q\n",
        "[1, 2",
        "2 4 -1 3",
        "1.5 2",
        "NaN 4 1 3\n2 4 1 3",
        "2 4 1 3\n2 4 one 3",
    ] {
        assert!(boards(text).is_err(), "{text:?}");
    }
}
