use queens_core::approximate::TooFew;
use queens_core::text::MAX_QUEENS;
use queens_par::driver::Progress;
use queens_par::{Approximator, Error, fresh_seed};

use super::list::columns;
use crate::args::{PuzzleChoice, Threads};
use crate::draw::text::Pen;
use crate::draw::{Format, Marks, svg};
use crate::failure::{Failure, Outcome};
use crate::output::{self, note, warning};
use crate::progress::{Display, Show};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens solve 8
  queens solve 30 --random
  queens solve 1000000 --format json")]
pub struct Args {
    /// The side of the board, from 0 to 100000000
    #[arg(required_unless_present = "board", value_parser = side, allow_negative_numbers = true)]
    n: Option<usize>,
    #[command(flatten)]
    choice: PuzzleChoice,
    /// Draw a solution at random, for N up to 1000
    #[arg(long)]
    random: bool,
    /// The same seed draws the same solution [default: a fresh one]
    #[arg(long, value_name = "S", requires = "random")]
    seed: Option<u64>,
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

/// For the plain board of this side, or else for a puzzle.
fn no_solution(plain: Option<usize>) -> Failure {
    match plain {
        Some(n) => Failure::failed(format!("there is no solution for N = {n}")),
        None => Failure::failed("this puzzle has no solution"),
    }
}

impl Args {
    pub fn run(self, show: Show) -> Outcome {
        if self.random {
            return self.draw(show);
        } else if !self.choice.is_plain() {
            let puzzle = self.choice.puzzle(self.n)?;
            let runner = self.threads.runner()?;
            let progress = Progress::default();
            let solution = Display::new(show, "Solving")
                .during_search(&progress, |_| runner.find(&puzzle, &progress))??
                .ok_or_else(|| no_solution(None))?;
            return self.print(puzzle.size().get(), columns(&solution), &Marks::of(&puzzle));
        }
        let n = self.n.expect("clap requires one of the two");
        let columns = queens_core::construct(n).ok_or_else(|| no_solution(Some(n)))?;
        self.print(n, columns, &Marks::default())
    }

    fn draw(&self, show: Show) -> Outcome {
        let board = self.choice.for_sampling(self.n)?;
        let n = board.side();
        self.format(n)?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let approximator =
            Approximator::for_drawing(board.clone()).seed(seed).on(self.threads.wanted());
        let progress = Progress::default();
        let drawn = match Display::new(show, "Drawing")
            .during_search(&progress, |_| approximator.draw(&progress))?
        {
            Err(Error::TooFew(TooFew { samples, .. })) => Err(Failure::failed(format!(
                "none of {samples} samples found a solution (seed {seed})\n\
                 Without --random, `queens solve` searches until it knows."
            )))?,
            drawn => drawn?.ok_or_else(|| no_solution(board.puzzle().is_none().then_some(n)))?,
        };
        self.print(
            n,
            drawn.columns.into_iter(),
            &board.puzzle().map(Marks::of).unwrap_or_default(),
        )?;
        note!("Drawn with seed {seed}.");
        if drawn.relative_error.is_none_or(|error| error > Approximator::DRAWING_PRECISION) {
            warning!(
                "Few samples found a solution, so some solutions are far likelier than others."
            );
        }
        Ok(())
    }

    fn format(&self, n: usize) -> Outcome<Format> {
        let default = if n > Format::MAX_DRAWN { Format::Columns } else { Format::Board };
        let format = self.format.unwrap_or(default);
        format.admit(n)?;
        Ok(format)
    }

    fn print(&self, n: usize, columns: impl Iterator<Item = usize>, marks: &Marks) -> Outcome {
        let format = self.format(n)?;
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
