use queens_core::{Published, Puzzle, Size, Solution, Solutions};
use queens_par::driver::Progress;

use crate::args::{Board, Threads};
use crate::draw::text::{Pen, Style};
use crate::draw::{Format, Marks, svg};
use crate::failure::{Failure, Outcome};
use crate::output::{self, note};
use crate::progress::{Display, Show};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens list 8
  queens list 8 --distinct --format svg > twelve.svg
  queens list 20 --limit 3 --format columns")]
pub struct Args {
    #[command(flatten)]
    board: Board,
    /// Stop after this many boards
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u128>,
    /// Only the least solution of each class under rotation and reflection
    #[arg(long, conflicts_with_all = ["board", "given", "blocked"])]
    distinct: bool,
    /// How to print the boards
    #[arg(long, value_name = "F", default_value = "board")]
    format: Format,
    #[command(flatten)]
    threads: Threads,
}

/// Some solutions, and their text if that is short enough to be kept waiting.
struct Batch {
    solutions: Vec<Solution>,
    text: Option<Vec<u8>>,
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        let puzzle = self.board.puzzle()?;
        let n = puzzle.size().get();
        let marks = Marks::of(&puzzle);
        let solutions = Solutions::new(&puzzle);
        let limit = self.limit.unwrap_or(u128::MAX);
        let listed = match self.format.text_style(n) {
            Some(style) => {
                self.write_text(show, solutions, limit, Pen { style, n, marks: &marks })?
            }
            None => {
                let mut boards = Vec::new();
                if limit > svg::MAX_BOARDS as u128 && self.has_more_than(svg::MAX_BOARDS, &puzzle) {
                    return Err(Failure::refused(format!(
                        "a sheet holds at most {} boards, and there are more\nUse --limit, or --format columns.",
                        svg::MAX_BOARDS
                    )));
                }
                let listed = self.stream(
                    show,
                    solutions,
                    limit,
                    |_| None,
                    |batch| {
                        boards.extend(
                            batch.solutions.iter().map(|solution| columns(solution).collect()),
                        );
                        Ok(())
                    },
                )?;
                output::write(svg::sheet(n, &boards, &marks).as_bytes())?;
                listed
            }
        };
        if listed == 0 && limit > 0 && puzzle.obstacle().is_none() {
            note!("There is no solution.");
        }
        Ok(())
    }

    /// It needs no order, and so is far quicker than the listing.
    fn has_more_than(&self, boards: usize, puzzle: &Puzzle) -> bool {
        if !puzzle.is_plain() {
            return queens_core::has_more_than(boards, puzzle);
        }
        // Every larger board has more solutions than this one.
        let known =
            Published::of(puzzle.size().min(Size::new(20).expect("it is within the limit")));
        if self.distinct { known.distinct } else { known.solutions }
            .is_some_and(|count| count > boards as u128)
    }

    fn write_text(&self, show: Show, solutions: Solutions, limit: u128, pen: Pen) -> Outcome<u128> {
        let render = |solutions: &[Solution]| pen.boards(solutions);
        // Lists of columns are written on all threads. Drawn boards are large, so they wait as solutions.
        let is_short = pen.separator().is_some();
        let mut skip = pen.gap().len();
        let mut write = |text: Vec<u8>| output::write(&text[std::mem::take(&mut skip)..]);
        let listed = self.stream(
            show,
            solutions,
            limit,
            |all| is_short.then(|| render(all)),
            |batch| match batch.text {
                Some(text) => write(text),
                None => batch.solutions.chunks(256).try_for_each(|some| write(render(some))),
            },
        )?;
        if pen.style == Style::Numbered {
            output::line(format!("Count = {listed}"))?;
        }
        Ok(listed)
    }

    /// Hands `take` the first `limit` solutions that are wanted, and says how many there were.
    fn stream(
        &self,
        show: Show,
        solutions: Solutions,
        limit: u128,
        render: impl Fn(&[Solution]) -> Option<Vec<u8>> + Sync,
        mut take: impl FnMut(Batch) -> anyhow::Result<()>,
    ) -> Outcome<u128> {
        if limit == 0 {
            return Ok(0);
        }
        let prepare = |mut solutions: Vec<Solution>| {
            solutions.retain(|solution| !self.distinct || solution.is_least_of_class());
            Batch { text: render(&solutions), solutions }
        };
        let mut listed = 0;
        // An error of `None` is the limit.
        let runner = self.threads.runner()?;
        let progress = Progress::default();
        let ended: Result<(), Option<anyhow::Error>> = Display::new(show, "Listing")
            .during_search(&progress, |display| {
                runner.list_with(&progress, solutions, prepare, |mut batch| {
                    if batch.solutions.len() as u128 > limit - listed {
                        batch.solutions.truncate((limit - listed) as usize);
                        batch.text = None;
                    }
                    listed += batch.solutions.len() as u128;
                    display
                        .lock()
                        .expect("drawing does not panic")
                        .above(|| take(batch))
                        .map_err(Some)?;
                    if listed < limit { Ok(()) } else { Err(None) }
                })
            })?;
        ended.err().flatten().map_or(Ok(listed), |error| Err(error.into()))
    }
}

pub fn columns(solution: &Solution) -> impl Iterator<Item = usize> + Clone {
    solution.columns().iter().map(|&column| column.into())
}
