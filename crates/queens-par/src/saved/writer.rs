//! Appends to a checkpoint, so that a crash at any moment leaves at most a torn last line.
//!
//! A lock keeps a second writer out, but on a cluster it may hold on one node only. So a writer only
//! ever appends, and in the end makes sure that its records are still there.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::format::{Header, Record};
use super::reader::{self, Contents};
use crate::error::Cause;

/// What is written survives the process at once, and a power cut after this long.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// How long it waits for the lock. `status` takes that for a moment, to see whether it is free.
const LOCK_PATIENCE: Duration = Duration::from_millis(250);

pub(super) struct Writer {
    file: File,
    path: PathBuf,
    header: Header,
    /// Some cluster file systems have no locks.
    pub is_locked: bool,
    /// All records that it has appended.
    written: String,
    unsynced_since: Option<Instant>,
}

impl Writer {
    /// Makes a file ready for records of `work`, unless it holds something else, and reads it.
    pub fn open(path: &Path, work: &Header) -> Result<(Self, Contents), Cause> {
        if path.exists() && !path.is_file() {
            Err("it is not a plain file")?;
        }
        // Windows cannot shorten a file that is open for appending. Its locks keep all others out,
        // so there it is enough to write at the end.
        let mut options = File::options();
        let file = options.read(true).write(true).append(cfg!(unix)).create(true).open(path)?;
        let is_locked = lock(&file)?;
        let contents = reader::read(&file)?;
        let header = contents.header.as_ref().unwrap_or(work).clone();
        if !header.same_work(work) {
            Err(format!("it is for {header}, and this count is {work}"))?;
        }
        let mut writer = Self {
            file,
            path: path.into(),
            header,
            is_locked,
            written: String::new(),
            unsynced_since: None,
        };
        // If the file has grown since it was read, its last line was not torn but still being written.
        if contents.sound_len < contents.len && writer.file.metadata()?.len() == contents.len {
            writer.file.set_len(contents.sound_len)?;
        }
        if contents.unterminated {
            writer.append_text("\n")?;
        }
        if contents.header.is_none() {
            writer.append_text(&work.line())?;
            writer.sync()?;
            sync_folders(path);
        }
        Ok((writer, contents))
    }

    /// Appends all the records or none.
    pub fn append(&mut self, records: &[Record]) -> io::Result<()> {
        let text: String = records.iter().map(|record| record.line(&self.header)).collect();
        self.append_text(&text)?;
        self.written += &text;
        if self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_EVERY) {
            self.sync()
        } else {
            Ok(())
        }
    }

    /// Brings all its records to the disk. Over NFS two nodes can append at the same place, so it
    /// reads them back, and writes again those that are gone.
    pub fn finish(&mut self) -> io::Result<()> {
        self.sync()?;
        // Opening the file makes NFS drop what it has cached. Where locks are mandatory, only the
        // handle that holds the lock may read.
        File::open(&self.path)?;
        let mut stored = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut stored)?;
        let lines: HashSet<_> = stored.split_inclusive(|&byte| byte == b'\n').collect();
        let lost: String = self
            .written
            .split_inclusive('\n')
            .filter(|line| !lines.contains(line.as_bytes()))
            .collect();
        if !lost.is_empty() {
            self.append_text(&format!("\n{lost}"))?;
        }
        self.sync()
    }

    /// Shows `status` that the work goes on. A file that cannot be touched only looks stalled.
    pub fn touch(&self) {
        let _ = self.file.set_modified(SystemTime::now());
    }

    fn sync(&mut self) -> io::Result<()> {
        self.unsynced_since.take().map_or(Ok(()), |_| self.file.sync_data())
    }

    fn append_text(&mut self, text: &str) -> io::Result<()> {
        if !text.is_empty() {
            let len = self.file.seek(SeekFrom::End(0))?;
            // If taking it back fails too, the next reader drops the torn line.
            self.file.write_all(text.as_bytes()).inspect_err(|_| drop(self.file.set_len(len)))?;
            self.unsynced_since.get_or_insert_with(Instant::now);
        }
        Ok(())
    }
}

/// Locks a file, and says whether its file system has locks.
fn lock(file: &File) -> Result<bool, Cause> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                std::thread::sleep(LOCK_PATIENCE / 25)
            }
            Err(TryLockError::WouldBlock) => Err("another process is writing it")?,
            locked => return Ok(locked.is_ok()),
        }
    }
}

/// Whether a lock shows that no process writes this file.
pub(super) fn is_abandoned(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| is_local(&file) && file.try_lock_shared().is_ok())
}

/// Whether all writers must be on this machine. On a cluster, a lock may hold on its own node only.
#[cfg(target_os = "linux")]
fn is_local(file: &File) -> bool {
    /// As `statfs` names ext4, XFS, Btrfs, F2FS, ZFS, tmpfs and overlayfs.
    const LOCAL: [u32; 7] =
        [0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0x2fc1_2fc1, 0x0102_1994, 0x794c_7630];
    rustix::fs::fstatfs(file).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_local(_: &File) -> bool {
    true
}

/// A new file survives a power cut only once its folder is synced, and so does a new folder. Not
/// every system lets a folder be opened or synced, and that is no reason to stop.
fn sync_folders(file: &Path) {
    for folder in file.canonicalize().iter().flat_map(|file| file.ancestors().skip(1).take(4)) {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_that_another_node_overwrote_are_written_again() {
        let sample = include_str!("../../tests/data/checkerboard-16.jsonl");
        let Contents { header: Some(header), records, .. } =
            reader::read(sample.as_bytes()).unwrap()
        else {
            panic!("a header")
        };
        let [ours, theirs] = [0, 1].map(|at| records[at].1.clone());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shared");

        let (mut writer, _) = Writer::open(&path, &header).unwrap();
        writer.append(std::slice::from_ref(&ours)).unwrap();
        std::fs::write(&path, header.line() + &theirs.line(&header)).unwrap();
        writer.finish().unwrap();
        let stored = reader::read(File::open(path).unwrap()).unwrap().records;
        assert!(stored.into_iter().map(|(_, record)| record).eq([theirs, ours]));
    }
}
