use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use queens_core::Queen;

use crate::failure::{Failure, Outcome};
use crate::human::counted;
use crate::input::{self, Board};
use crate::output::{self, note};

/// More faulty boards than this are only counted.
const MAX_NAMED: usize = 20;

#[derive(Args)]
pub struct Check {
    /// Boards in any text format of `list`, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl Check {
    pub fn run(self) -> Outcome {
        let (mut boards, mut faulty) = (0, 0);
        let judge = |line, board| {
            boards += 1;
            if let Err(fault) = verify(&board) {
                faulty += 1;
                if faulty <= MAX_NAMED {
                    note!("Board {boards} (line {line}): {fault}.");
                }
            }
        };
        let read = input::open_text(&self.file)
            .map_err(Into::into)
            .and_then(|text| input::read_boards(text, judge));
        let titles = read.with_context(|| input::name(&self.file)).map_err(Failure::Refused)?;
        if titles > 0 && boards > 0 {
            note!("Skipped a title of {}.", counted(titles, "line"));
        }
        match (boards, faulty) {
            (0, _) => Err(Failure::refused(format!("{} holds no board", input::name(&self.file)))),
            (1, 0) => Ok(output::line("The board is a solution.")?),
            (_, 0) => Ok(output::line(format!("All {boards} boards are solutions."))?),
            _ => Err(Failure::failed(format!(
                "{faulty} of {} failed the check",
                counted(boards, "board")
            ))),
        }
    }
}

fn verify(board: &Board) -> anyhow::Result<()> {
    match board {
        Board::Grid { n, queens } => Ok(queens_core::check(*n, queens.iter().copied())?),
        Board::Columns(columns) => {
            let (n, from_zero) = (columns.len(), columns.contains(&0));
            anyhow::ensure!(
                !(from_zero && columns.contains(&(n as u32))),
                "it holds both 0 and {n}, so its columns are numbered neither from 0 nor from 1"
            );
            let queen = |(row, &column): (usize, &u32)| Queen {
                row,
                column: column as usize - usize::from(!from_zero),
            };
            Ok(queens_core::check(n, columns.iter().enumerate().map(queen))?)
        }
    }
}
