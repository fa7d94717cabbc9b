//! When and where a running count saves its work.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use queens_core::{Method, Plan};

use super::writer::{Locked, Writer};
use super::{Header, Record, Records, Shard};
use crate::failure::{Failure, Outcome};

/// A count that ends sooner is not worth a file.
const PATIENCE: Duration = Duration::from_secs(10);

pub enum Destination {
    Nowhere,
    /// A file in the user's state folder, made after a while and removed at the end.
    Automatic,
    /// A file that the user named. It stays.
    Named(PathBuf, Box<Locked>),
}

impl Destination {
    pub fn named(path: &Path) -> Outcome<Self> {
        Ok(Self::Named(
            path.into(),
            Locked::open(path).map_err(|error| unusable(path, error))?.into(),
        ))
    }

    /// The method of the work that it already holds.
    pub fn method(&self) -> Option<Method> {
        let Self::Named(_, locked) = self else { return None };
        Some(locked.contents.header.as_ref()?.method)
    }
}

pub struct Saver {
    header: Header,
    /// None if nothing is to be saved.
    path: Option<PathBuf>,
    automatic: bool,
    writer: Option<Writer>,
    unsaved: Vec<Record>,
    /// When an automatic checkpoint is next tried.
    due: Instant,
    /// Whether the user knows that saving fails.
    warned: bool,
}

impl Saver {
    /// Begins to save, and returns what earlier runs have saved.
    pub fn start(
        destination: Destination,
        plan: &Plan,
        shard: Option<Shard>,
    ) -> Outcome<(Self, Records)> {
        let header = Header::new(plan, shard);
        let automatic = matches!(destination, Destination::Automatic);
        let (path, locked) = match destination {
            Destination::Nowhere => (None, None),
            Destination::Named(path, locked) => (Some(path), Some(Ok(*locked))),
            Destination::Automatic => {
                let path = automatic_path(&header);
                (path.clone(), path.filter(|path| path.exists()).map(|path| Locked::open(&path)))
            }
        };
        let (mut writer, mut records) = (None, Records::default());
        if let (Some(path), Some(locked)) = (&path, locked) {
            let begun = locked.and_then(|locked| locked.begin(&header));
            let (begun, contents) = begun.map_err(|error| unusable(path, error))?;
            records.add(plan, path, contents)?;
            writer = Some(begun);
        }
        let due = Instant::now() + PATIENCE;
        Ok((
            Self { header, path, automatic, writer, unsaved: Vec::new(), due, warned: false },
            records,
        ))
    }

    /// The file that holds the work so far, if one does.
    pub fn file(&self) -> Option<&Path> {
        self.writer.as_ref().and(self.path.as_deref())
    }

    /// Saves these records, now or when the time has come. It may have something to tell the user.
    ///
    /// A named file that fails ends the count. An automatic one is only tried again later, because
    /// the user never asked for it.
    pub fn save(&mut self, records: &[Record]) -> Outcome<Option<String>> {
        if self.path.is_none() && !self.automatic {
            return Ok(None);
        }
        self.unsaved.extend_from_slice(records);
        let waiting = self.writer.is_none() || self.warned;
        if waiting && Instant::now() < self.due {
            return Ok(None);
        }
        match self.write() {
            Ok(()) => {
                self.warned = false;
                let announce = |path: &Path| {
                    format!("Saving to {}. Run the same command again to resume.", path.display())
                };
                Ok(self.file().filter(|_| waiting).map(announce))
            }
            Err(error) if self.automatic => {
                self.due = Instant::now() + PATIENCE;
                let warning = format!(
                    "This count is not being saved: {error:#}. --checkpoint names another file."
                );
                Ok((!std::mem::replace(&mut self.warned, true)).then_some(warning))
            }
            Err(error) => Err(Failure::failed(format!(
                "{error:#}\nWhat was saved before is sound. Make room, and run the same command again."
            ))),
        }
    }

    /// Saves the last records, all the way to the disk.
    pub fn finish(&mut self, records: &[Record]) -> Outcome<Option<String>> {
        if self.warned {
            self.due = Instant::now();
        }
        let message = self.save(records)?;
        match self.writer.as_mut().map(Writer::sync) {
            Some(Err(error)) if !self.automatic => {
                Err(error).context("cannot save the checkpoint")?
            }
            _ => Ok(message),
        }
    }

    /// Removes an automatic file, once its result has been delivered.
    pub fn discard(self) -> Outcome {
        if let Some(path) = self.file().filter(|_| self.automatic) {
            std::fs::remove_file(path)
                .with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }

    fn write(&mut self) -> anyhow::Result<()> {
        let path = self.path.as_deref().context("there is no home folder")?;
        let mut write = || {
            let writer = match &mut self.writer {
                Some(writer) => writer,
                none => {
                    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
                    none.insert(Locked::open(path)?.begin(&self.header)?.0)
                }
            };
            anyhow::Ok(writer.append(&self.unsaved)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        self.unsaved.clear();
        Ok(())
    }
}

/// Later releases must find this file, so its name is part of the format.
fn automatic_path(header: &Header) -> Option<PathBuf> {
    let name = format!("count-{}-{}.jsonl", header.problem.puzzle.size(), header.id);
    Some(Xdg::new().ok()?.state_dir()?.join("queens").join(name))
}

fn unusable(path: &Path, error: anyhow::Error) -> Failure {
    Failure::refused(format!(
        "cannot use {} as the checkpoint: {error:#}\nName another file with --checkpoint, or use --no-checkpoint.",
        path.display()
    ))
}
