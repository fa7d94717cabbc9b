//! Reads a checkpoint, and tells a torn last line from a damaged one.

use std::io::Read;

use super::format::{Header, Record, is_torn};
use crate::error::Cause;

/// No header is nearly this long.
const MAX_HEADER: u64 = 1 << 17;

/// All that a checkpoint holds. Lines are numbered from 1.
#[derive(Debug, Default)]
pub(super) struct Contents {
    /// None if the file is empty, or was cut short within its header.
    pub header: Option<Header>,
    pub records: Vec<(usize, Record)>,
    /// Each with what is wrong.
    pub damaged: Vec<(usize, String)>,
    /// All its bytes, and those before the torn last line.
    pub len: u64,
    pub sound_len: u64,
    /// Whether the last sound line lacks its ending.
    pub unterminated: bool,
}

/// The header alone.
pub(super) fn header(file: impl Read) -> Result<Option<Header>, Cause> {
    Ok(read(file.take(MAX_HEADER))?.header)
}

pub(super) fn read(mut file: impl Read) -> Result<Contents, Cause> {
    let mut bytes = Vec::new();
    // The start alone first, so that an endless file of anything else is refused at once.
    if file.by_ref().take(MAX_HEADER).read_to_end(&mut bytes)? as u64 == MAX_HEADER {
        parse(&bytes)?.header.ok_or("it is no checkpoint: it does not begin with a header")?;
    }
    file.read_to_end(&mut bytes)?;
    parse(&bytes)
}

fn parse(bytes: &[u8]) -> Result<Contents, Cause> {
    let mut contents = Contents { len: bytes.len() as u64, ..Contents::default() };
    let mut number = 1;
    let is_ending = |byte: &u8| matches!(byte, b'\n' | b'\r');
    for piece in bytes.split_inclusive(is_ending) {
        let text = String::from_utf8_lossy(piece);
        let ended = piece.last().is_some_and(is_ending);
        let line = text.trim_start_matches('\u{feff}').trim();
        match &contents.header {
            _ if line.is_empty() => {}
            header if !ended && is_torn(line, header.is_some()) => break,
            None => contents.header = Some(Header::parse(line)?),
            Some(header) => match Record::parse(line, header) {
                Ok(record) => contents.records.push((number, record)),
                // Checkpoints that were joined end to end.
                Err(_) if Header::is_claimed_by(line) => {
                    let other =
                        Header::parse(line).map_err(|cause| format!("line {number}: {cause}"))?;
                    if !other.same_work(header) {
                        Err(format!("it is for {header}, but from line {number} on for {other}"))?;
                    }
                }
                Err(cause) => contents.damaged.push((number, cause.to_string())),
            },
        }
        contents.sound_len += piece.len() as u64;
        contents.unterminated = !ended;
        let is_half_ended =
            piece.ends_with(b"\r") && bytes.get(contents.sound_len as usize) == Some(&b'\n');
        number += usize::from(!is_half_ended);
    }
    Ok(contents)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const SAMPLE: &str = include_str!("../../tests/data/checkerboard-16.jsonl");

    #[test]
    fn a_file_cut_at_any_byte_keeps_just_its_whole_records() {
        let whole = read(SAMPLE.as_bytes()).unwrap().records;
        for len in 0..=SAMPLE.len() {
            let cut = read(&SAMPLE.as_bytes()[..len]).unwrap();
            let lines = SAMPLE[..(len + 1).min(SAMPLE.len())].matches('\n').count();
            assert_eq!(cut.records, whole[..lines.saturating_sub(1)], "cut at {len}");
            assert_eq!(cut.damaged, []);
        }
    }

    #[test]
    fn line_ends_a_byte_order_mark_and_empty_lines_change_nothing() {
        let saved = format!("\u{feff}\r\n{}", SAMPLE.replace('\n', " \r\n\r\n"));
        let records = |text: &str| {
            read(text.as_bytes())
                .unwrap()
                .records
                .into_iter()
                .map(|(_, record)| record)
                .collect::<Vec<_>>()
        };
        assert_eq!(records(&saved), records(SAMPLE));
        assert_eq!(records(&SAMPLE.replace('\n', "\r")), records(SAMPLE));
    }

    #[test]
    fn a_last_line_that_may_be_more_than_one_record_is_damaged_and_not_torn() {
        let (header, records) = SAMPLE.split_once('\n').unwrap();
        for tail in [records.replace('\n', " "), "\0".repeat(900), "my notes".into()] {
            let contents = read(format!("{header}\n{tail}").as_bytes()).unwrap();
            assert_eq!((contents.damaged.len(), contents.sound_len), (1, contents.len));
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_changed_byte_never_makes_a_new_record(at in 0..SAMPLE.len(), byte: u8) {
            let whole = read(SAMPLE.as_bytes()).unwrap().records;
            let mut changed = SAMPLE.as_bytes().to_vec();
            changed[at] = byte;
            if let Ok(contents) = read(&changed[..]) {
                prop_assert!(contents.records.len() >= whole.len() - 2);
                for (_, record) in contents.records {
                    prop_assert!(whole.iter().any(|(_, original)| *original == record));
                }
            }
        }
    }
}
