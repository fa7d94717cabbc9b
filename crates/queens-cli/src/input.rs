//! Opens the files that people write, for `queens_core::text` to read.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use queens_core::Puzzle;
use queens_core::text::{Found, MAX_QUEENS, Reader};
use queens_par::driver::memory;
use serde::de::DeserializeOwned;

use crate::failure::{Failure, Outcome};
use crate::output::{note, warning};

/// Far more than a puzzle takes in any layout.
const MAX_PUZZLE_BYTES: u64 = 1 << 20;

const MAX_RESULTS_BYTES: u64 = 1 << 24;

/// A line that goes on for this long with no queen and no number holds no board.
const LONG_LINE: usize = 1 << 16;

/// What a file is called in messages.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Reads a file, or standard input for `-`, as UTF-8 whatever its byte-order mark says.
fn read<T>(path: &Path, read: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>) -> Outcome<T> {
    let open = || {
        let file: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        read(&mut DecodeReaderBytesBuilder::new().strip_bom(true).build(file))
    };
    open().with_context(|| name(path)).map_err(Failure::Refused)
}

/// Reads a puzzle, or takes that of a checkpoint, and says why if it plainly has no solution.
pub fn puzzle(path: &Path) -> Outcome<Puzzle> {
    if let Ok(Some(checkpoint)) = queens_par::saved::header(path) {
        return Ok(checkpoint.problem.puzzle);
    }
    let puzzle: Puzzle = read(path, |file| {
        let mut bytes = Vec::new();
        file.take(MAX_PUZZLE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_PUZZLE_BYTES,
            "it is over the limit of 1 MiB for a puzzle"
        );
        Ok(String::from_utf8_lossy(&bytes).parse()?)
    })?;
    explain(&puzzle);
    Ok(puzzle)
}

/// Reads the results that a command has saved, as JSON or as CSV.
pub fn results<T: DeserializeOwned>(path: &Path) -> Outcome<Vec<T>> {
    read(path, |file| {
        let text = io::read_to_string(file.take(MAX_RESULTS_BYTES + 1))?;
        ensure!(
            text.len() as u64 <= MAX_RESULTS_BYTES,
            "it is over the limit of 16 MiB for results"
        );
        let text = text.trim_start();
        let results: anyhow::Result<Vec<T>> = if text.starts_with('{') {
            serde_json::Deserializer::from_str(text).into_iter().map(|result| Ok(result?)).collect()
        } else {
            csv::Reader::from_reader(text.as_bytes())
                .deserialize()
                .map(|result| Ok(result?))
                .collect()
        };
        let results = results
            .context("it is not what this command saves, which is JSON or CSV with commas")?;
        ensure!(!results.is_empty(), "it holds no result");
        Ok(results)
    })
}

/// Says why a puzzle has no solution, if that is plain.
pub fn explain(puzzle: &Puzzle) {
    if let Some((one, other)) = puzzle.clash() {
        warning!("The given queens on {one} and {other} attack each other.");
    } else if let Some(square) =
        puzzle.given().find(|&given| puzzle.blocked().any(|blocked| blocked == given))
    {
        warning!("The given queen on {square} stands on a blocked square.");
    } else if let Some(obstacle) = puzzle.obstacle() {
        note!("The puzzle has no solution: {obstacle}.");
    }
}

/// Reads boards, holding only a line at a time, and says how many lines of words it passed over.
/// A line ends in LF, CRLF or CR.
pub fn boards(path: &Path, found: impl FnMut(Found)) -> Outcome<usize> {
    read(path, |file| {
        let mut file = BufReader::with_capacity(LONG_LINE, file);
        let mut reader = Reader::new(found);
        let mut line = Vec::new();
        let mut after_cr = false;
        while let bytes @ [_, ..] = file.fill_buf()? {
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            lengthen(&mut line, &bytes[..end.unwrap_or(bytes.len())])?;
            let ending = end.map(|end| bytes[end]);
            if ending.is_none() {
                let may_be_board = |byte: &u8| matches!(byte, b'0'..=b'9' | b'Q' | b'q');
                let goes_on = line.iter().rev().take(LONG_LINE).any(may_be_board);
                ensure!(
                    (goes_on || line.len() < LONG_LINE) && line.len() <= 12 * MAX_QUEENS,
                    "a line is too long for a board"
                );
            } else if !(after_cr && line.is_empty() && ending == Some(b'\n')) {
                reader.line(&text(&line))?;
                line.clear();
            }
            let used = end.map_or(bytes.len(), |end| end + 1);
            after_cr = ending == Some(b'\r');
            file.consume(used);
        }
        reader.line(&text(&line))?;
        let passed_over = reader.passed_over();
        reader.end()?;
        Ok(passed_over)
    })
}

fn text(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed)
}

/// Adds bytes to something that may grow past the memory.
pub fn lengthen(all: &mut Vec<u8>, more: &[u8]) -> anyhow::Result<()> {
    if all.len() + more.len() > all.capacity() {
        // It grows by a quarter, and what is made of it takes about as much as it does.
        let step = more.len().max(all.len() / 4);
        let fits = memory::has_room((all.len() + 2 * step) as u64);
        ensure!(fits && all.try_reserve_exact(step).is_ok(), "it does not fit in memory");
    }
    all.extend_from_slice(more);
    Ok(())
}
