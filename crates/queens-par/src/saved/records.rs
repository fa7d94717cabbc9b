//! The sound records of one piece of work, from any number of checkpoints.

use std::collections::HashSet;
use std::fs::File;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use queens_core::plan::{Conflict, Part, Sixths};
use queens_core::{Count, Ledger, Plan, Tally};

use super::disagreement::Disagreement;
use super::format::{Header, Record};
use super::places::{checkpoints, is_report};
use super::reader::{self, Contents};
use crate::driver::memory;
use crate::error::Error;

/// What some checkpoints of one count hold.
#[derive(Debug, Default)]
pub struct Records {
    /// The files that have a header.
    pub files: Vec<Source>,
    /// The files that have none yet.
    pub empty: Vec<PathBuf>,
    /// The sound records. One that is repeated stands here once.
    pub entries: Vec<Entry>,
    /// The lines that are not counted.
    pub damaged: Vec<Damage>,
    seen: HashSet<(Part, Sixths)>,
}

/// A checkpoint that was read.
#[derive(Clone, Debug)]
pub struct Source {
    /// Where it is.
    pub path: PathBuf,
    /// Its first line.
    pub header: Header,
}

/// A record, and where it was found.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The record.
    pub record: Record,
    /// Its file and its line, as in `saved.jsonl, line 3`.
    pub origin: String,
}

/// A line that is no sound record.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Damage {
    /// Its file and its line.
    pub origin: String,
    /// What is wrong with it.
    pub cause: String,
}

impl Records {
    /// Reads checkpoints of any one piece of work, and plans that work by their own rule. A folder
    /// stands for its [`checkpoints`], and `-` for standard input. It changes nothing, so the files
    /// may be in use.
    pub fn load(paths: &[PathBuf]) -> Result<(Plan, Self), Error> {
        let mut plan = None;
        let mut records = Self::default();
        for path in expand(paths)? {
            let contents = read(&path)?;
            if let (None, Some(header)) = (&plan, &contents.header) {
                memory::check_planning(&header.problem, header.rule)?;
                plan = Some(Plan::by_rule(header.problem.clone(), header.rule)?);
            }
            match &plan {
                Some(plan) => records.add(plan, &path, contents)?,
                None => records.empty.push(path),
            }
        }
        Ok((plan.ok_or(Error::NoCheckpoint)?, records))
    }

    /// Reads checkpoints that must be of this plan.
    pub fn load_for(plan: &Plan, paths: &[PathBuf]) -> Result<Self, Error> {
        let mut records = Self::default();
        expand(paths)?.iter().try_for_each(|path| records.add(plan, path, read(path)?))?;
        Ok(records)
    }

    pub(super) fn add(
        &mut self,
        plan: &Plan,
        path: &Path,
        contents: Contents,
    ) -> Result<(), Error> {
        let Contents { header: Some(header), records, mut damaged, .. } = contents else {
            self.empty.push(path.into());
            return Ok(());
        };
        let work = Header::new(plan.problem(), plan.rule(), None);
        if !header.same_work(&work) {
            return Err(Error::unusable(path, format!("it is for {header}, not for {work}")));
        }
        let origin = |line| format!("{}, line {line}", path.display());
        for (line, record) in records {
            if plan.knows(&record.part) {
                self.push(Entry { record, origin: origin(line) });
            } else {
                damaged.push((line, "it names no part of this count".into()));
            }
        }
        self.damaged.extend(
            damaged.into_iter().map(|(line, cause)| Damage { origin: origin(line), cause }),
        );
        self.files.push(Source { path: path.into(), header });
        Ok(())
    }

    /// Takes an entry unless it is a repeat, and says whether it did.
    pub(super) fn push(&mut self, entry: Entry) -> bool {
        let is_new = self.seen.insert((entry.record.part.clone(), entry.record.subtotal));
        self.entries.extend(is_new.then_some(entry));
        is_new
    }

    /// The sum of the entries, and where they disagree, by their numbers. Of two that disagree on
    /// one part, the sum has the first.
    pub(super) fn reconcile<'a>(
        &self,
        plan: &'a Plan,
    ) -> (Ledger<'a, usize>, Option<Tally<'a>>, Vec<Conflict<usize>>) {
        let mut ledger = Ledger::new(plan);
        let enter = |(number, Entry { record, .. }): (usize, &Entry)| {
            ledger.enter(record.part.clone(), record.subtotal, number).err()
        };
        let mut conflicts: Vec<_> = self.entries.iter().enumerate().filter_map(enter).collect();
        let tally = ledger.tally().map_err(|conflict| conflicts.push(conflict)).ok();
        (ledger, tally, conflicts)
    }

    /// Their sum so far, if they agree. It tells what is missing.
    pub fn tally<'a>(&self, plan: &'a Plan) -> Result<Tally<'a>, Error> {
        let (_, tally, conflicts) = self.reconcile(plan);
        let named = |Conflict { part, notes }: Conflict<usize>| Disagreement {
            part,
            origins: notes.into_iter().map(|number| self.entries[number].origin.clone()).collect(),
        };
        tally
            .filter(|_| conflicts.is_empty())
            .ok_or_else(|| Error::Disagreement(conflicts.into_iter().map(named).collect()))
    }

    /// Their total, if they agree and cover all the work.
    pub fn total(&self, plan: &Plan) -> Result<Count, Error> {
        Ok(self.tally(plan)?.count()?)
    }

    /// Into how many shards the work was split. Of several ways, the finest repeats the least.
    pub fn shards(&self) -> Option<NonZeroUsize> {
        self.files.iter().filter_map(|file| Some(file.header.shard?.shards())).max()
    }

    /// The time of all entries.
    pub fn core_seconds(&self) -> f64 {
        self.entries.iter().fold(0.0, |sum, entry| sum + entry.record.seconds)
    }
}

fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let files = paths.iter().map(|path| checkpoints(path)).collect::<Result<Vec<_>, _>>()?;
    Ok(files.into_iter().flatten().filter(|file| !is_report(file)).collect())
}

fn read(path: &Path) -> Result<Contents, Error> {
    let contents = if path == "-" {
        reader::read(std::io::stdin())
    } else {
        File::open(path).map_err(Into::into).and_then(reader::read)
    };
    contents.map_err(|cause| Error::unusable(path, cause))
}
