//! The lines of a checkpoint, version 1. Every later release must go on reading them.

use std::fmt;

use queens_core::plan::{LayerName, Part, RankSquare, Rule, Sixths};
use queens_core::{Problem, Puzzle, Size, Square};
use serde::{Deserialize, Serialize};

use super::shard::Shard;
use crate::error::Cause;

/// The release that writes records.
pub(crate) const PROGRAM: &str = env!("CARGO_PKG_VERSION");

pub(super) const FORMAT: &str = "queens-checkpoint";
const VERSION: u64 = 1;

/// The first line: what the records are subtotals of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// What is counted.
    pub problem: Problem,
    /// What the parts mean.
    pub rule: Rule,
    /// The shard that the file was begun for. It only serves advice: any record counts anywhere.
    pub shard: Option<Shard>,
    /// A tag of the problem, the method and the rule. Every record repeats it, so that one that
    /// strays into another file is not counted there.
    pub id: String,
}

/// Any other line: one finished part.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Which work.
    pub part: Part,
    /// The solutions that it stands for.
    pub subtotal: Sixths,
    /// Its CPU time.
    pub seconds: f64,
    /// The name of the kernel that ran.
    pub kernel: String,
    /// The release that ran.
    pub program: String,
}

/// What the header of every version begins with.
#[derive(Serialize, Deserialize)]
struct Preamble {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct HeaderLine {
    #[serde(flatten)]
    preamble: Preamble,
    id: String,
    n: usize,
    given: Vec<Place>,
    blocked: Vec<Place>,
    by_first_row: bool,
    method: String,
    rule: String,
    shard: Option<Shard>,
}

#[derive(Serialize, Deserialize)]
struct RecordLine<'a> {
    id: &'a str,
    part: PartObject,
    sixths: &'a str,
    seconds: f64,
    kernel: &'a str,
    program: &'a str,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum PartObject {
    Prefix(Vec<Place>),
    Square {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        first_column: Option<u8>,
        queens: u8,
        offset: u8,
        ranks: [u16; 2],
        side: u16,
    },
}

/// A row and a column, from 1.
type Place = [u8; 2];

fn place(square: Square) -> Place {
    [square.row + 1, square.column + 1]
}

/// A place numbered 0 lands off every board.
fn square([row, column]: Place) -> Square {
    Square { row: row.wrapping_sub(1), column: column.wrapping_sub(1) }
}

impl Header {
    /// The header of this work.
    pub fn new(problem: &Problem, rule: Rule, shard: Option<Shard>) -> Self {
        let unnamed = Self { problem: problem.clone(), rule, shard: None, id: String::new() };
        Self { id: checksum(&unnamed.line()), shard, ..unnamed }
    }

    /// Whether the records under both headers add up to the same thing.
    pub fn same_work(&self, other: &Self) -> bool {
        (&self.problem, self.rule) == (&other.problem, other.rule)
    }

    /// Whether a line claims to be a header, of any version.
    pub(super) fn is_claimed_by(line: &str) -> bool {
        serde_json::from_str(line).is_ok_and(|Preamble { format, .. }| format == FORMAT)
    }

    /// As a checkpoint begins.
    pub fn line(&self) -> String {
        // The rule names the turn.
        let Problem { puzzle, by_first_row, turn: _ } = &self.problem;
        seal(&HeaderLine {
            preamble: Preamble { format: FORMAT.into(), version: VERSION },
            id: self.id.clone(),
            n: puzzle.size().get(),
            given: puzzle.given().map(place).collect(),
            blocked: puzzle.blocked().map(place).collect(),
            by_first_row: *by_first_row,
            method: self.rule.method().name().into(),
            rule: self.rule.name().into(),
            shard: self.shard,
        })
    }

    pub(super) fn parse(line: &str) -> Result<Self, Cause> {
        match serde_json::from_str(line) {
            Ok(Preamble { format, version }) if format == FORMAT && version > VERSION => {
                Err(format!(
                    "it has format version {version}, and this program reads up to {VERSION}; use a newer one"
                ))?
            }
            Ok(Preamble { format, .. }) if format == FORMAT => {}
            _ => Err("it is no checkpoint: it does not begin with a header")?,
        }
        let header: HeaderLine =
            unseal(line).map_err(|cause| format!("its header is damaged: {cause}"))?;
        let mut puzzle = Puzzle::from(Size::of_puzzle(header.n)?);
        if header
            .given
            .iter()
            .chain(&header.blocked)
            .flatten()
            .any(|&line| !(1..=header.n).contains(&line.into()))
        {
            Err("its header has a square off the board")?;
        }
        header.given.into_iter().for_each(|place| puzzle.give(square(place)));
        header.blocked.into_iter().for_each(|place| puzzle.block(square(place)));
        let rule: Rule = header.rule.parse()?;
        let problem = Problem { puzzle, by_first_row: header.by_first_row, turn: rule.turn() };
        rule.holds_for(&problem)?;
        if rule.method() != header.method.parse()? {
            Err("its header contradicts itself")?;
        }
        Ok(Self { problem, rule, shard: header.shard, id: header.id })
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Problem { puzzle, by_first_row, .. } = &self.problem;
        write!(f, "N = {}", puzzle.size())?;
        if !puzzle.is_plain() {
            let given = puzzle.given().count();
            let blocked = puzzle.blocked().count();
            write!(f, " with {given} given and {blocked} blocked (puzzle {})", self.id)?;
        }
        write!(
            f,
            "{} by {} ({})",
            if *by_first_row { " by first row," } else { "" },
            self.rule.method(),
            self.rule
        )
    }
}

fn part_object(part: &Part) -> PartObject {
    match part {
        Part::Prefix(queens) => PartObject::Prefix(queens.iter().copied().map(place).collect()),
        &Part::Ranks(RankSquare {
            layer: LayerName { first_column, queens, offset },
            corner,
            side,
        }) => {
            let first_column = first_column.map(|column| column + 1);
            PartObject::Square { first_column, queens, offset, ranks: corner, side }
        }
    }
}

/// A part as a record names it.
pub(super) fn part_as_json(part: &Part) -> String {
    serde_json::to_string(&part_object(part)).expect("it is plain data")
}

impl Record {
    pub(super) fn line(&self, header: &Header) -> String {
        seal(&RecordLine {
            id: &header.id,
            part: part_object(&self.part),
            sixths: &self.subtotal.0.to_string(),
            seconds: (self.seconds * 1e6).round() / 1e6,
            kernel: &self.kernel,
            program: &self.program,
        })
    }

    pub(super) fn parse(line: &str, header: &Header) -> Result<Self, Cause> {
        let record: RecordLine = unseal(line)?;
        if record.id != header.id {
            Err("it belongs to another count")?;
        }
        let part = match record.part {
            PartObject::Prefix(places) => Part::Prefix(places.into_iter().map(square).collect()),
            PartObject::Square { first_column, queens, offset, ranks, side } => {
                let first_column = first_column.map(|column| column.wrapping_sub(1));
                Part::Ranks(RankSquare {
                    layer: LayerName { first_column, queens, offset },
                    corner: ranks,
                    side,
                })
            }
        };
        let subtotal = Sixths(record.sixths.parse().map_err(|_| "its subtotal is no number")?);
        Ok(Self {
            part,
            subtotal,
            seconds: record.seconds,
            kernel: record.kernel.into(),
            program: record.program.into(),
        })
    }
}

/// Whether this can be what is left of one line, and no more, whose writing was cut short. It is a
/// header unless one has been read.
pub(super) fn is_torn(text: &str, after_header: bool) -> bool {
    let opening = if after_header {
        r#"{"id":""#.into()
    } else {
        format!(r#"{{"format":"{FORMAT}","version":{VERSION},"#)
    };
    let is_unsealed = text.split_once(SEAL).is_none_or(|(_, checksum)| checksum.len() < 10);
    opening.starts_with(text)
        || (text.starts_with(&opening) && is_unsealed && text.matches(r#""id":"#).count() < 2)
}

/// What stands between the fields of a line and their checksum.
const SEAL: &str = r#","crc32":""#;

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

fn seal(fields: &impl Serialize) -> String {
    let object = serde_json::to_string(fields).expect("the fields are plain data");
    let fields = object.strip_suffix('}').expect("they make an object");
    format!("{fields}{SEAL}{}\"}}\n", checksum(fields))
}

fn unseal<'a, T: Deserialize<'a>>(line: &'a str) -> Result<T, Cause> {
    let (fields, rest) = line.rsplit_once(SEAL).ok_or("it has no checksum")?;
    if rest.strip_suffix("\"}") != Some(&checksum(fields)) {
        Err("its checksum is wrong")?;
    }
    Ok(serde_json::from_str(line)?)
}
