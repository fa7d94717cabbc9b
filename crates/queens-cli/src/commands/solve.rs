use queens_core::text::MAX_QUEENS;
use queens_par::driver::Progress;

use super::list::columns;
use crate::args::{PuzzleChoice, Threads};
use crate::draw::text::Pen;
use crate::draw::{Format, Marks, svg};
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::progress::{Display, Show};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens solve 8
  queens solve 1000000 --format json")]
pub struct Args {
    /// The side of the board, from 0 to 100000000
    #[arg(required_unless_present = "board", value_parser = side, allow_negative_numbers = true)]
    n: Option<usize>,
    #[command(flatten)]
    choice: PuzzleChoice,
    /// How to print the board [default: board, and columns above N = 1000]
    #[arg(long, value_name = "F")]
    format: Option<Format>,
    #[command(flatten)]
    threads: Threads,
}

fn side(text: &str) -> Result<usize, String> {
    let n = text.trim().parse().ok().filter(|&n| n <= MAX_QUEENS);
    n.ok_or_else(|| format!("N must be a whole number from 0 to {MAX_QUEENS}"))
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        if self.choice.board.is_some() || self.choice.has_squares() {
            let puzzle = self.choice.puzzle(self.n)?;
            let runner = self.threads.runner()?;
            let progress = Progress::default();
            let solution = Display::new(show, "Solving")
                .during_search(&progress, |_| runner.find(&puzzle, &progress))??
                .ok_or_else(|| Failure::failed("this puzzle has no solution"))?;
            return self.print(puzzle.size().get(), columns(&solution), &Marks::of(&puzzle));
        }
        let n = self.n.expect("clap requires one of the two");
        let none = || Failure::failed(format!("there is no solution for N = {n}"));
        self.print(n, queens_core::construct(n).ok_or_else(none)?, &Marks::default())
    }

    fn print(&self, n: usize, columns: impl Iterator<Item = usize>, marks: &Marks) -> Outcome {
        let format = self.format.unwrap_or(if n > Format::MAX_DRAWN {
            Format::Columns
        } else {
            Format::Board
        });
        format.admit(n)?;
        let Some(style) = format.text_style(n) else {
            return Ok(output::write(svg::sheet(n, &[columns.collect()], marks).as_bytes())?);
        };
        let pen = Pen { style, n, marks };
        let mut text = Vec::new();
        pen.begin(&mut text);
        for (row, column) in columns.enumerate() {
            pen.row(row, column, &mut text);
            if text.len() >= 1 << 16 {
                output::write(&text)?;
                text.clear();
            }
        }
        pen.end(&mut text);
        Ok(output::write(&text)?)
    }
}
