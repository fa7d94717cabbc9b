use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Context;
use queens_core::text::{Board, Found, Shape};
use queens_core::{Published, Puzzle, Size, Solutions, Square};

use crate::args::PuzzleChoice;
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
#[command(mut_arg("board", |board| board.help("Hold the boards against this puzzle")))]
pub struct Args {
    /// Boards as grids, lists of columns or lists of squares, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Also demand the whole list: one size, no repeat, and no solution missing
    #[arg(long)]
    complete: bool,
    #[command(flatten)]
    choice: PuzzleChoice,
}

/// What has been read so far.
#[derive(Default)]
struct Seen {
    boards: usize,
    faulty: usize,
    sizes: BTreeSet<usize>,
    shape: Option<Shape>,
    /// For `--complete`: the columns of every board, one after another.
    columns: Vec<u8>,
}

/// What a puzzle demands of a solution.
struct Demands {
    puzzle: Puzzle,
    given: Vec<Square>,
    blocked: BTreeSet<Square>,
}

impl Args {
    pub fn run(self) -> Outcome {
        if self.file == *"-" && self.choice.board.as_ref() == Some(&self.file) {
            return Err(Failure::refused(
                "standard input cannot hold both the puzzle and the boards",
            ));
        }
        let from_file = self.choice.board.as_deref().map(input::puzzle).transpose()?;
        let mut demands = from_file.map(Demands::new);
        let mut seen = Seen::default();
        let mut add = |board: Board| {
            // Squares that are named as options go with the size of the first board.
            if demands.is_none() && self.choice.has_squares() {
                demands = Some(Demands::new(self.choice.puzzle(Some(board.n))?));
            }
            seen.add(&board, demands.as_ref(), self.complete)
        };
        let mut added = Ok(());
        let mut contradictions = Vec::new();
        let passed_over = input::boards(&self.file, |found| match found {
            Found::Contradiction(cause) => contradictions.push(cause),
            Found::Board(board) if added.is_ok() => added = add(board),
            Found::Board(_) => {}
        })?;
        added?;

        // Only a puzzle tells the size of an empty list.
        let puzzle = demands.map(|demands| demands.puzzle);
        if seen.boards == 0 && !(self.complete && puzzle.is_some()) {
            return Err(Failure::refused(format!("{} holds no board", input::name(&self.file))));
        }
        seen.faults(contradictions)?;
        let of_puzzle = if puzzle.is_some() { " of the puzzle" } else { "" };
        let mut verdict = match seen.boards {
            0 => "There is no board, and the puzzle has no solution.".into(),
            1 => format!("The board ({}) is a solution{of_puzzle}.", seen.kinds()),
            boards => format!("All {boards} boards ({}) are solutions{of_puzzle}.", seen.kinds()),
        };
        if self.complete {
            let partial = |cause| Failure::failed(format!("this is not the whole list: {cause}"));
            seen.gap(puzzle)?.map(partial).map_or(Ok(()), Err)?;
            verdict += if seen.boards > 0 { " The list is complete." } else { "" };
        }
        if passed_over > 0 {
            verdict += &format!(" Passed over: {} of words.", counted(passed_over, "line"));
        }
        Ok(output::line(verdict)?)
    }
}

impl Demands {
    fn new(puzzle: Puzzle) -> Self {
        Self { given: puzzle.given().collect(), blocked: puzzle.blocked().collect(), puzzle }
    }

    /// Why a solution is none of the puzzle.
    fn fault(&self, board: &Board) -> Option<String> {
        let n = self.puzzle.size().get();
        if board.n != n {
            return Some(format!("it is {0} x {0}, but the puzzle is {n} x {n}", board.n));
        }
        let queens = board.queens().map(|at| Square { row: at.row as u8, column: at.column as u8 });
        let is_lacking = |&&given: &&Square| queens.clone().all(|queen| queen != given);
        if let Some(square) = self.given.iter().find(is_lacking) {
            return Some(format!("it lacks the given queen on {square}"));
        }
        let square = queens.clone().find(|queen| self.blocked.contains(queen))?;
        Some(format!("the queen on {square} stands on a blocked square"))
    }
}

impl Seen {
    fn add(&mut self, board: &Board, demands: Option<&Demands>, keep: bool) -> Outcome {
        self.boards += 1;
        self.sizes.insert(board.n);
        self.shape = Some(board.shape);
        let fault = board.check().err().map(|fault| fault.to_string());
        if let Some(fault) = fault.or_else(|| demands?.fault(board)) {
            self.faulty += 1;
            if self.faulty <= MAX_NAMED {
                warning!("Board {} (line {}): {fault}.", self.boards, board.line);
            }
        } else if keep && board.n <= Size::MAX_PUZZLE {
            let mut columns = [0; Size::MAX_PUZZLE];
            board.queens().for_each(|queen| columns[queen.row] = queen.column as u8);
            let kept = input::lengthen(&mut self.columns, &columns[..board.n]);
            kept.context("cannot hold the whole list").map_err(Failure::Refused)?;
        }
        Ok(())
    }

    fn faults(&self, mut contradictions: Vec<String>) -> Outcome {
        if self.faulty > 0 {
            let boards = format!("{} ({})", counted(self.boards, "board"), self.kinds());
            contradictions.push(format!("{} of {boards} failed the check", self.faulty));
        }
        let first_named = contradictions.len().saturating_sub(MAX_NAMED);
        match &contradictions[first_named..] {
            [] => Ok(()),
            named => Err(Failure::failed(named.join("\n"))),
        }
    }

    /// "8 x 8, grids".
    fn kinds(&self) -> String {
        let ends: BTreeSet<_> = self.sizes.first().into_iter().chain(self.sizes.last()).collect();
        let sizes: Vec<_> = ends.into_iter().map(|n| format!("{n} x {n}")).collect();
        let mut shape = self.shape.map(|shape| shape.to_string()).unwrap_or_default();
        if self.boards > 1 {
            shape = shape.replace("list", "lists").replace("grid", "grids");
        }
        format!("{}, {shape}", sizes.join(" to "))
    }

    /// Why these solutions are not all that there are.
    fn gap(&self, puzzle: Option<Puzzle>) -> Outcome<Option<String>> {
        if self.sizes.len() > 1 {
            return Ok(Some(format!("it has boards of {} sizes", self.sizes.len())));
        }
        let n = self.sizes.first().copied().unwrap_or(0);
        let Some(puzzle) = puzzle.or(Size::new(n).ok().map(Puzzle::from)) else {
            return Ok(Some(format!("N = {n} has more solutions than any file can hold")));
        };
        let board = |number: &usize| &self.columns[number * n..][..n];
        let mut order = Vec::new();
        order.try_reserve_exact(self.boards).map_err(Failure::refused)?;
        order.extend(0..self.boards);
        order.sort_unstable_by_key(|number| (board(number), *number));
        if let Some([first, second]) = order.array_windows().find(|[a, b]| board(a) == board(b)) {
            return Ok(Some(format!("board {} repeats board {}", second + 1, first + 1)));
        }

        // Both are in order, so the search goes no further than the first board that is missing.
        let known = Some(&puzzle).filter(|puzzle| puzzle.is_plain());
        let count = known.and_then(|puzzle| Published::of(puzzle.size()).solutions);
        if count == Some(self.boards as u128) {
            return Ok(None);
        }
        let mut listed = order.iter().map(board);
        let missing = Solutions::new(&puzzle).find(|next| listed.next() != Some(next.columns()));
        Ok(missing.map(|missing| {
            let columns = missing.columns().iter().map(|column| (column + 1).to_string());
            let there_are = count.map(|count| format!(", and there are {count}"));
            format!(
                "it has {}{}\nThe first that is missing has the columns {}.",
                counted(self.boards, "solution"),
                there_are.unwrap_or_default(),
                Vec::from_iter(columns).join(" ")
            )
        }))
    }
}
