//! When and where a running count saves its work.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use queens_core::plan::Part;
use queens_core::{Kernel, Plan};

use super::format::{Header, PROGRAM, Record};
use super::history::History;
use super::notice::Notice;
use super::places::Places;
use super::records::Records;
use super::shard::Shard;
use super::writer::Writer;
use crate::error::{Cause, Error};
use crate::event::Solved;

/// A count that ends sooner is not worth an automatic file.
const PATIENCE: Duration = Duration::from_secs(10);

/// How often the file is touched while the work advances.
const HEARTBEAT: Duration = Duration::from_secs(5);

type Notify<'a> = &'a mut dyn FnMut(Notice);

pub(crate) struct Saver {
    /// The file and its header, unless nothing is to be saved.
    target: Option<(PathBuf, Header)>,
    automatic: bool,
    writer: Option<Writer>,
    unsaved: Vec<Record>,
    /// When an automatic checkpoint is next tried.
    due: Instant,
    /// Whether the caller knows that saving fails.
    warned: bool,
    /// When the file was last touched, and the cost that was done then.
    touched: (Instant, f64),
    kernel: Kernel,
    history: History,
}

impl Saver {
    /// Begins to save, and returns what earlier runs have saved.
    pub fn start(
        places: &Places,
        plan: &Plan,
        shard: Option<Shard>,
        kernel: Kernel,
        notify: Notify,
    ) -> Result<(Self, Records), Error> {
        let automatic = places.automatic(plan.problem(), plan.rule());
        let mut records = Records::default();
        let path = places.named.clone().or(automatic.clone());
        let mut saver = Self {
            target: path.map(|path| (path, Header::new(plan.problem(), plan.rule(), shard))),
            automatic: places.named.is_none(),
            writer: None,
            unsaved: Vec::new(),
            due: Instant::now() + PATIENCE,
            warned: false,
            touched: (Instant::now(), 0.0),
            kernel,
            history: History::new(&records, kernel.name()),
        };
        if let Some((path, header)) =
            saver.target.as_ref().filter(|(path, _)| !saver.automatic || path.exists())
        {
            let (writer, contents) =
                Writer::open(path, header).map_err(|cause| Error::unusable(path, cause))?;
            if !writer.is_locked {
                notify(Notice::NotLocked(path.clone()));
            }
            records.add(plan, path, contents)?;
            saver.writer = Some(writer);
        }
        records.damaged.iter().cloned().map(Notice::Damaged).for_each(&mut *notify);
        let is_other = |file: &PathBuf| {
            file.canonicalize().is_ok_and(|file| {
                saver.file().and_then(|own| own.canonicalize().ok()) != Some(file)
            })
        };
        if let Some(source) = automatic.filter(|file| !saver.automatic && is_other(file)) {
            saver.carry_over(&source, plan, shard, &mut records, notify)?;
        }
        saver.history = History::new(&records, kernel.name());
        Ok((saver, records))
    }

    /// Copies the work of an automatic file. A shard takes only its own share, and leaves the file.
    fn carry_over(
        &mut self,
        source: &Path,
        plan: &Plan,
        shard: Option<Shard>,
        records: &mut Records,
        notify: Notify,
    ) -> Result<(), Error> {
        // Nobody asked for that file, so a fault in it must not stand in the way.
        let Ok(saved) = Records::load_for(plan, &[source.into()]) else { return Ok(()) };
        let share: Option<HashSet<_>> =
            shard.map(|shard| shard.units(plan).map(|unit| &unit.part).collect());
        let known: HashSet<_> =
            records.entries.iter().map(|entry| entry.record.part.clone()).collect();
        for entry in saved.entries {
            let record = entry.record.clone();
            let is_wanted = !known.contains(&record.part)
                && share.as_ref().is_none_or(|share| share.contains(&record.part));
            self.unsaved.extend((is_wanted && records.push(entry)).then_some(record));
        }
        if !self.unsaved.is_empty() {
            self.finish(notify)?;
            notify(Notice::CarriedOver(source.into()));
        }
        if shard.is_none() && File::open(source).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = std::fs::remove_file(source);
        }
        Ok(())
    }

    /// The file that holds the work so far, if one does.
    pub fn file(&self) -> Option<PathBuf> {
        self.writer.as_ref().and(self.target.as_ref()).map(|(path, _)| path.clone())
    }

    /// How the work so far came about.
    pub fn history(&self) -> History {
        History { checkpoint: self.file(), ..self.history.clone() }
    }

    /// Keeps a record for the next [`save`](Self::save).
    pub fn add(&mut self, part: &Part, solved: Solved) {
        let kernel = self.kernel.name();
        self.history.core_seconds += solved.time.as_secs_f64();
        kernel.clone_into(&mut self.history.kernel);
        self.unsaved.extend(self.target.is_some().then(|| Record {
            part: part.clone(),
            subtotal: solved.subtotal,
            seconds: solved.time.as_secs_f64(),
            kernel: kernel.into(),
            program: PROGRAM.into(),
        }));
    }

    /// Keeps the file fresh while the cost that is `done` grows. On a busy node a unit takes far
    /// longer than its CPU time, so its record alone may come too late to show that.
    pub fn advance(&mut self, done: f64) {
        let (when, before) = self.touched;
        if done > before && when.elapsed() >= HEARTBEAT {
            self.writer.iter().for_each(Writer::touch);
            self.touched = (Instant::now(), done);
        }
    }

    /// Saves the new records, now or when the time has come.
    ///
    /// A named file that fails ends the count. An automatic one is only tried again later, because
    /// nobody asked for it.
    pub fn save(&mut self, notify: Notify) -> Result<(), Error> {
        let waiting = self.writer.is_none() || self.warned;
        let Some((file, header)) =
            self.target.as_ref().filter(|_| !waiting || Instant::now() >= self.due)
        else {
            return Ok(());
        };
        let mut write = || -> Result<(), Cause> {
            let writer = match &mut self.writer {
                Some(writer) => writer,
                none => {
                    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
                    let writer = none.insert(Writer::open(file, header)?.0);
                    if !writer.is_locked {
                        notify(Notice::NotLocked(file.clone()));
                    }
                    writer
                }
            };
            Ok(writer.append(&self.unsaved)?)
        };
        match write().map_err(|cause| Error::Unsaved { file: file.clone(), cause }) {
            Ok(()) => {
                self.unsaved.clear();
                self.warned = false;
                waiting.then(|| Notice::Saving(file.clone())).into_iter().for_each(notify);
            }
            Err(error) if self.automatic => {
                self.due = Instant::now() + PATIENCE;
                if !std::mem::replace(&mut self.warned, true) {
                    notify(Notice::NotSaving(error.to_string()));
                }
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Saves the last records, all the way to the disk.
    pub fn finish(&mut self, notify: Notify) -> Result<(), Error> {
        if self.warned {
            self.due = Instant::now();
        }
        self.save(notify)?;
        match (self.writer.as_mut().map(Writer::finish), self.file()) {
            (Some(Err(cause)), Some(file)) if !self.automatic => {
                Err(Error::Unsaved { file, cause: cause.into() })
            }
            _ => Ok(()),
        }
    }
}
