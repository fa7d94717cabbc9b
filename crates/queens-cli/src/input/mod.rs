//! Reads the files that people write: puzzles, and boards to check.

mod boards;
mod csplib;
mod grid;
mod text;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use queens_core::Puzzle;

use crate::failure::{Failure, Outcome};
use crate::output::note;
pub use boards::{Board, MAX_QUEENS, read_boards};
pub use csplib::write as to_csplib;

/// Far more than a puzzle of 32 rows takes in any layout.
const MAX_PUZZLE_BYTES: u64 = 1 << 20;

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// What a file is called in messages.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Opens a file as UTF-8, whatever its byte-order mark says.
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    Ok(DecodeReaderBytesBuilder::new().strip_bom(true).build(open(path)?))
}

/// Reads a puzzle, and says so if its given queens rule out every solution.
pub fn puzzle(path: &Path) -> Outcome<Puzzle> {
    let read = || {
        let mut bytes = Vec::new();
        open_text(path)?.take(MAX_PUZZLE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_PUZZLE_BYTES,
            "it is over the limit of 1 MiB for a puzzle"
        );
        parse_puzzle(&String::from_utf8_lossy(&bytes))
    };
    let puzzle = read().with_context(|| name(path)).map_err(Failure::Refused)?;
    if let Some((one, other)) = puzzle.clash() {
        note!("The given queens on {one} and {other} attack each other.");
    }
    if let Some(square) =
        puzzle.given().find(|&given| puzzle.blocked().any(|blocked| blocked == given))
    {
        note!("The given queen on {square} stands on a blocked square.");
    }
    Ok(puzzle)
}

fn parse_puzzle(text: &str) -> anyhow::Result<Puzzle> {
    let lines: Vec<_> = (1..).zip(text::lines(text)).collect();
    if csplib::is_used_in(&lines) { csplib::parse(&lines) } else { grid::parse(&lines) }
}

/// Property tests take the same cases on every run.
#[cfg(test)]
pub fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() }
}

#[cfg(test)]
mod tests;
