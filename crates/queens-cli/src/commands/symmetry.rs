//! `count --symmetry`.

use std::fmt;
use std::time::Instant;

use clap::ValueEnum;
use queens_core::{Published, Size, Turn};
use serde::Serialize;

use crate::args::{Boards, Threads};
use crate::failure::{Failure, Outcome};
use crate::human::{counted, duration};
use crate::output::{self, Big, note};
use crate::progress::Show;
use crate::supervisor::Supervisor;
use crate::verdict;

#[derive(ValueEnum, Serialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
pub enum Symmetry {
    /// By 180 degrees (OEIS A032522)
    HalfTurn,
    /// By 90 degrees (OEIS A033148)
    QuarterTurn,
}

#[derive(Serialize)]
struct Report {
    n: usize,
    solutions: Big,
    symmetry: Symmetry,
    threads: usize,
    seconds: f64,
    /// Null where nothing is published.
    matches_published: Option<bool>,
    #[serde(skip)]
    is_numbered: bool,
}

impl Symmetry {
    pub fn count(self, boards: &Boards, threads: Threads, json: bool, show: Show) -> Outcome {
        let size = |n| {
            let limit = format!("N = {n} is over the limit of {} for --symmetry", Size::MAX_PUZZLE);
            Size::of_puzzle(n).map_err(|_| Failure::refused(limit))
        };
        let sizes = boards.sides().into_iter().flatten().map(size).collect::<Outcome<Vec<_>>>()?;
        let supervisor = Supervisor::new(show)?;
        let runner = threads.runner()?;
        for size in sizes {
            let published = Published::of(size);
            let (turn, name, published) = match self {
                Self::HalfTurn => (Turn::Half, "Half-turn", published.half_turn),
                Self::QuarterTurn => (Turn::Quarter, "Quarter-turn", published.quarter_turn),
            };
            let label = format!("{name} solutions of {size}");
            let started = Instant::now();
            let solutions = supervisor
                .follow(&label, |progress| runner.count_unchanged(size, turn, progress))??;
            let report = Report {
                n: size.get(),
                solutions: Big(solutions),
                symmetry: self,
                threads: threads.running().get(),
                seconds: started.elapsed().as_secs_f64(),
                matches_published: published.map(|published| published == solutions),
                is_numbered: boards.is_range(),
            };
            output::report(&report, json)?;
            let threads = counted(report.threads, "thread");
            let checked = verdict::checked(report.matches_published);
            note!("{label}: {solutions} in {} ({threads}){checked}.", duration(report.seconds));
            if let Some(published) = published.filter(|&published| published != solutions) {
                return Err(Failure::failed(format!(
                    "the count is {solutions}, but the published value is {published}"
                )));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_numbered {
            write!(f, "{} ", self.n)?;
        }
        writeln!(f, "{}", self.solutions.0)
    }
}
