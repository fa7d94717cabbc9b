//! The lines of a checkpoint, version 1. Every later release must go on reading them.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Context, bail, ensure};
use queens_core::{
    LayerName, Method, Part, Plan, Problem, Puzzle, RankSquare, Sixths, Size, Square,
};
use serde::{Deserialize, Serialize};

use super::Shard;

const FORMAT: &str = "queens-checkpoint";
const VERSION: u64 = 1;

/// The first line: what the records are subtotals of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub problem: Problem,
    pub method: Method,
    pub rule: String,
    /// The shard that the file was begun for. It only serves advice: any record counts anywhere.
    pub shard: Option<Shard>,
    /// A tag of the problem, the method and the rule. Every record repeats it, so that one that
    /// strays into another file is not counted there.
    pub id: String,
}

/// Any other line: one finished part.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub part: Part,
    pub subtotal: Sixths,
    pub seconds: f64,
    pub kernel: Cow<'static, str>,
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
    pub fn new(plan: &Plan, shard: Option<Shard>) -> Self {
        let (problem, rule) = (plan.problem().clone(), plan.rule().into());
        let unnamed = Self { problem, method: plan.method(), rule, shard: None, id: String::new() };
        Self { id: checksum(&unnamed.line()), shard, ..unnamed }
    }

    /// Whether the records under both headers add up to the same thing.
    pub fn same_work(&self, other: &Self) -> bool {
        (&self.problem, self.method, &self.rule) == (&other.problem, other.method, &other.rule)
    }

    /// Whether a line claims to be a header, of any version.
    pub fn is_claimed_by(line: &str) -> bool {
        serde_json::from_str(line).is_ok_and(|Preamble { format, .. }| format == FORMAT)
    }

    /// Whether this could be what is left of a header whose writing was cut short.
    pub fn begins_with(text: &str) -> bool {
        let opening = format!(r#"{{"format":"{FORMAT}","version":{VERSION},"#);
        opening.starts_with(text) || (text.starts_with(&opening) && !text.contains("\"}"))
    }

    pub fn line(&self) -> String {
        let Problem { puzzle, by_first_row } = &self.problem;
        seal(&HeaderLine {
            preamble: Preamble { format: FORMAT.into(), version: VERSION },
            id: self.id.clone(),
            n: puzzle.size().get(),
            given: puzzle.given().map(place).collect(),
            blocked: puzzle.blocked().map(place).collect(),
            by_first_row: *by_first_row,
            method: self.method.name().into(),
            rule: self.rule.clone(),
            shard: self.shard,
        })
    }

    pub fn parse(line: &str) -> anyhow::Result<Self> {
        match serde_json::from_str(line) {
            Ok(Preamble { format, version }) if format == FORMAT => ensure!(
                version <= VERSION,
                "it has format version {version}, and this program reads up to {VERSION}; use a newer one"
            ),
            _ => bail!("it is no checkpoint: it does not begin with a header"),
        }
        let header: HeaderLine = unseal(line).context("its header is damaged")?;
        let mut puzzle = Puzzle::from(Size::new(header.n)?);
        let is_on_board =
            |place: &Place| place.iter().all(|&line| (1..=header.n).contains(&line.into()));
        ensure!(
            header.given.iter().chain(&header.blocked).all(is_on_board),
            "its header has a square off the board"
        );
        header.given.into_iter().for_each(|place| puzzle.give(square(place)));
        header.blocked.into_iter().for_each(|place| puzzle.block(square(place)));
        let problem = Problem { puzzle, by_first_row: header.by_first_row };
        let HeaderLine { method, rule, shard, id, .. } = header;
        Ok(Self { problem, method: method.parse()?, rule, shard, id })
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Problem { puzzle, by_first_row } = &self.problem;
        write!(f, "N = {}", puzzle.size())?;
        if !puzzle.is_plain() {
            let (given, blocked) = (puzzle.given().count(), puzzle.blocked().count());
            write!(f, " with {given} given and {blocked} blocked (puzzle {})", self.id)?;
        }
        write!(
            f,
            "{} by {} ({})",
            if *by_first_row { " by first row," } else { "" },
            self.method,
            self.rule
        )
    }
}

impl Record {
    pub fn line(&self, header: &Header) -> String {
        let part = match &self.part {
            Part::Prefix(queens) => PartObject::Prefix(queens.iter().copied().map(place).collect()),
            &Part::Ranks(RankSquare {
                layer: LayerName { first_column, queens, offset },
                corner,
                side,
            }) => {
                let first_column = first_column.map(|column| column + 1);
                PartObject::Square { first_column, queens, offset, ranks: corner, side }
            }
        };
        seal(&RecordLine {
            id: &header.id,
            part,
            sixths: &self.subtotal.0.to_string(),
            seconds: (self.seconds * 1e6).round() / 1e6,
            kernel: &self.kernel,
            program: env!("CARGO_PKG_VERSION"),
        })
    }

    pub fn parse(line: &str, header: &Header) -> anyhow::Result<Self> {
        let record: RecordLine = unseal(line)?;
        ensure!(record.id == header.id, "it belongs to another count");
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
        let subtotal = Sixths(record.sixths.parse().context("its subtotal is no number")?);
        Ok(Self {
            part,
            subtotal,
            seconds: record.seconds,
            kernel: record.kernel.to_owned().into(),
        })
    }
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

fn unseal<'a, T: Deserialize<'a>>(line: &'a str) -> anyhow::Result<T> {
    let (fields, rest) = line.rsplit_once(SEAL).context("it has no checksum")?;
    ensure!(rest.strip_suffix("\"}") == Some(&checksum(fields)), "its checksum is wrong");
    Ok(serde_json::from_str(line)?)
}
