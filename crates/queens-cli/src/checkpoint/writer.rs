//! Appends to a checkpoint, so that a crash at any moment leaves at most a torn last line.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

use super::reader::{self, Contents};
use super::{Header, Record};
use crate::output::note;

/// What is written survives the process at once, and a power cut after this long.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A checkpoint that this process alone may write, and has not changed yet.
pub struct Locked {
    file: File,
    pub contents: Contents,
}

impl Locked {
    /// Opens the file, or makes an empty one.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        ensure!(file.metadata()?.is_file(), "it is not a plain file");
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => bail!("another process is writing it"),
            // Some cluster file systems are mounted without locks.
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
                note!("{} cannot be locked, so start no second count on it.", path.display());
            }
            Err(TryLockError::Error(error)) => return Err(error).context("it cannot be locked"),
        }
        Ok(Self { contents: reader::read(&file)?, file })
    }

    /// Makes the file ready for records of `work`, unless it holds other work.
    pub fn begin(self, work: &Header) -> anyhow::Result<(Writer, Contents)> {
        let Self { file, contents } = self;
        let header = contents.header.as_ref().unwrap_or(work).clone();
        ensure!(header.same_work(work), "it is for {header}, and this count is {work}");
        let (len, opening) = match contents.header {
            None => (0, header.line()),
            Some(_) => (contents.sound_len, if contents.unterminated { "\n" } else { "" }.into()),
        };
        file.set_len(len)?;
        let mut writer = Writer { file, header, len, unsynced_since: None };
        writer.append_text(&opening)?;
        Ok((writer, contents))
    }
}

pub struct Writer {
    file: File,
    header: Header,
    /// The bytes that are known to be sound.
    len: u64,
    unsynced_since: Option<Instant>,
}

impl Writer {
    /// Appends all the records or none.
    pub fn append(&mut self, records: &[Record]) -> io::Result<()> {
        self.append_text(
            &records.iter().map(|record| record.line(&self.header)).collect::<String>(),
        )?;
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_EVERY) {
            self.sync()?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.unsynced_since.take().map_or(Ok(()), |_| self.file.sync_data())
    }

    fn append_text(&mut self, text: &str) -> io::Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        self.file.seek(SeekFrom::Start(self.len))?;
        if let Err(error) = self.file.write_all(text.as_bytes()) {
            // If this fails too, the next reader drops the torn line.
            let _ = self.file.set_len(self.len);
            return Err(error);
        }
        self.len += text.len() as u64;
        self.unsynced_since.get_or_insert_with(Instant::now);
        Ok(())
    }
}
