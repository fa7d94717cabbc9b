//! Reads a checkpoint, and tells a torn last line from a damaged one.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, ensure};

use super::{Header, Record};

/// No line of a checkpoint is nearly this long.
const MAX_LINE: u64 = 1 << 16;

/// All that a checkpoint holds. Lines are numbered from 1.
#[derive(Debug, Default)]
pub struct Contents {
    /// None if the file is empty, or was cut short within its header.
    pub header: Option<Header>,
    pub records: Vec<(usize, Record)>,
    /// Each with what is wrong.
    pub damaged: Vec<(usize, String)>,
    /// The bytes before the torn last line, or all of them.
    pub sound_len: u64,
    /// Whether the last sound line lacks its line feed.
    pub unterminated: bool,
}

pub fn read(file: impl Read) -> anyhow::Result<Contents> {
    let (mut file, mut contents, mut bytes) =
        (BufReader::new(file), Contents::default(), Vec::new());
    for number in 1.. {
        bytes.clear();
        let mut len = file.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)?;
        if len == 0 {
            break;
        }
        let mut ended = bytes.ends_with(b"\n");
        if !ended && len as u64 == MAX_LINE && contents.header.is_some() {
            // A crash can leave a long run of zeros. It is one damaged line.
            len += file.skip_until(b'\n')?;
            ended = !file.fill_buf()?.is_empty();
        }
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim_start_matches('\u{feff}').trim();
        match &contents.header {
            _ if line.is_empty() => {}
            None if !ended && Header::begins_with(line) => break,
            None => contents.header = Some(Header::parse(line)?),
            Some(header) => match Record::parse(line, header) {
                Ok(record) => contents.records.push((number, record)),
                Err(_) if !ended => break,
                // Checkpoints that were joined end to end.
                Err(_) if Header::is_claimed_by(line) => {
                    let other = Header::parse(line).with_context(|| format!("line {number}"))?;
                    ensure!(
                        other.same_work(header),
                        "it is for {header}, but from line {number} on for {other}"
                    );
                }
                Err(error) => contents.damaged.push((number, format!("{error:#}"))),
            },
        }
        contents.sound_len += len as u64;
        contents.unterminated = !ended;
    }
    Ok(contents)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::input::seeded;

    const SAMPLE: &str = include_str!("../../tests/data/checkpoint-v1/checkerboard-16.jsonl");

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
    }

    proptest! {
        #![proptest_config(seeded())]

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
