use std::collections::BTreeSet;
use std::path::PathBuf;

use queens_core::text::{Board, Found, Shape};
use queens_core::{Published, Puzzle, Size, Square};

use crate::failure::{Failure, Outcome};
use crate::human::counted;
use crate::input;
use crate::output::{self, warning};

/// More faults than this are only counted.
const MAX_NAMED: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '2 4 1 3' | queens check
  queens list 8 | queens check --complete")]
pub struct Args {
    /// Boards as grids, lists of columns or lists of squares, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Also demand the whole list: one size, no repeat, and as many as the count
    #[arg(long)]
    complete: bool,
    /// Hold the boards against this puzzle
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

/// What has been read so far.
#[derive(Default)]
struct Seen {
    boards: usize,
    faulty: usize,
    sizes: BTreeSet<usize>,
    shapes: BTreeSet<Shape>,
    contradictions: Vec<String>,
    /// For `--complete`: the columns of every board, one after another.
    columns: Vec<u8>,
}

impl Args {
    pub fn run(self) -> Outcome {
        if self.file == *"-" && self.board.as_ref() == Some(&self.file) {
            return Err(Failure::refused(
                "standard input cannot hold both the puzzle and the boards",
            ));
        }
        let (puzzle, mut seen) =
            (self.board.as_deref().map(input::puzzle).transpose()?, Seen::default());
        let marks = puzzle
            .as_ref()
            .map(|of| (of.size().get(), of.given().collect(), of.blocked().collect()));
        input::boards(&self.file, |found| match found {
            Found::Contradiction(cause) => seen.contradictions.push(cause),
            Found::Board(board) => {
                let verdict = board.check().map_err(|fault| fault.to_string());
                seen.add(
                    &board,
                    verdict
                        .and_then(|()| marks.as_ref().map_or(Ok(()), |marks| fits(&board, marks))),
                    self.complete,
                );
            }
        })?;
        // Only a puzzle tells the size of an empty list.
        if seen.boards == 0 && !(self.complete && puzzle.is_some()) {
            return Err(Failure::refused(format!("{} holds no board", input::name(&self.file))));
        }
        if seen.faulty > 0 {
            let failed = format!(
                "{} of {} ({}) failed the check",
                seen.faulty,
                counted(seen.boards, "board"),
                seen.kinds()
            );
            seen.contradictions.push(failed);
        }
        if !seen.contradictions.is_empty() {
            let first_named = seen.contradictions.len().saturating_sub(MAX_NAMED);
            return Err(Failure::failed(seen.contradictions[first_named..].join("\n")));
        }
        let of = if puzzle.is_some() { " of the puzzle" } else { "" };
        if self.complete {
            seen.whole(puzzle)
                .map_err(|cause| Failure::failed(format!("this is not the whole list: {cause}")))?;
        }
        let whole = if self.complete { " The list is complete." } else { "" };
        Ok(output::line(match seen.boards {
            0 => "There is no board, and the puzzle has no solution.".into(),
            1 => format!("The board ({}) is a solution{of}.{whole}", seen.kinds()),
            boards => format!("All {boards} boards ({}) are solutions{of}.{whole}", seen.kinds()),
        })?)
    }
}

/// Whether a solution has the size of a puzzle and its given queens, and avoids its blocked squares.
fn fits(
    board: &Board,
    (n, given, blocked): &(usize, Vec<Square>, BTreeSet<Square>),
) -> Result<(), String> {
    if board.n != *n {
        return Err(format!("it is {0} x {0}, but the puzzle is {n} x {n}", board.n));
    }
    let queens =
        || board.queens().map(|queen| Square { row: queen.row as u8, column: queen.column as u8 });
    match (
        given.iter().find(|&&given| queens().all(|queen| queen != given)),
        queens().find(|queen| blocked.contains(queen)),
    ) {
        (Some(square), _) => Err(format!("it lacks the given queen on {square}")),
        (_, Some(square)) => Err(format!("the queen on {square} stands on a blocked square")),
        (None, None) => Ok(()),
    }
}

impl Seen {
    fn add(&mut self, board: &Board, verdict: Result<(), String>, keep: bool) {
        self.boards += 1;
        self.sizes.insert(board.n);
        self.shapes.insert(board.shape);
        if let Err(fault) = verdict {
            self.faulty += 1;
            if self.faulty <= MAX_NAMED {
                warning!("Board {} (line {}): {fault}.", self.boards, board.line);
            }
        } else if keep && board.n <= u8::MAX.into() {
            let first = self.columns.len();
            self.columns.resize(first + board.n, 0);
            board.queens().for_each(|queen| self.columns[first + queen.row] = queen.column as u8);
        }
    }

    /// "8 x 8, grids".
    fn kinds(&self) -> String {
        let ends: BTreeSet<_> = self.sizes.first().into_iter().chain(self.sizes.last()).collect();
        let sizes: Vec<_> = ends.into_iter().map(|n| format!("{n} x {n}")).collect();
        let plural = |shape: String| {
            if shape == "grid" { "grids".into() } else { shape.replace("list", "lists") }
        };
        let shapes = self
            .shapes
            .iter()
            .map(Shape::to_string)
            .map(|shape| if self.boards == 1 { shape } else { plural(shape) });
        format!("{}, {}", sizes.join(" to "), shapes.collect::<Vec<_>>().join(" and "))
    }

    /// Whether these solutions are all that there are.
    fn whole(&self, puzzle: Option<Puzzle>) -> Result<(), String> {
        if self.sizes.len() > 1 {
            return Err(format!("it has boards of {} sizes", self.sizes.len()));
        }
        let n = puzzle
            .as_ref()
            .map(|puzzle| puzzle.size().get())
            .or(self.sizes.first().copied())
            .unwrap_or(0);
        let mut boards: Vec<_> = self.columns.chunks_exact(n.max(1)).zip(1..).collect();
        boards.sort_unstable();
        if let Some([(_, first), (_, second)]) = boards.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(format!("board {second} repeats board {first}"));
        }
        let count = match puzzle.filter(|puzzle| !puzzle.is_plain()) {
            Some(puzzle) => Some(queens_par::count(puzzle)),
            None => Size::new(n).ok().and_then(|size| Published::of(size).solutions),
        };
        match count {
            Some(count) if count == self.boards as u128 => Ok(()),
            Some(count) => {
                Err(format!("it has {}, and there are {count}", counted(self.boards, "solution")))
            }
            None => Err(format!("N = {n} has more solutions than any file can hold")),
        }
    }
}
