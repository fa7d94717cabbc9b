//! The sound records of one piece of work, from any number of checkpoints.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use queens_core::{Conflict, Ledger, Plan};

use super::reader::{self, Contents};
use super::{Header, Record};
use crate::failure::{Failure, Outcome};
use crate::input;
use crate::output::note;

#[derive(Default)]
pub struct Records {
    /// The files that have a header.
    pub files: Vec<(PathBuf, Header)>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub record: Record,
    file: usize,
    line: usize,
}

impl Records {
    /// Reads checkpoints of any one piece of work, and plans that work.
    pub fn load(paths: &[PathBuf]) -> Outcome<(Plan, Self)> {
        let (mut plan, mut records) = (None, Self::default());
        for path in paths {
            let contents = read(path)?;
            let Some(header) = &contents.header else {
                note!("{} is empty.", input::name(path));
                continue;
            };
            let plan = plan.get_or_insert_with(|| Plan::new(header.problem.clone(), header.method));
            records.add(plan, path, contents)?;
        }
        Ok((plan.ok_or_else(|| Failure::refused("none of the files is a checkpoint"))?, records))
    }

    /// Reads checkpoints that must be of this plan.
    pub fn load_for(plan: &Plan, paths: &[PathBuf]) -> Outcome<Self> {
        let mut records = Self::default();
        paths.iter().try_for_each(|path| records.add(plan, path, read(path)?))?;
        Ok(records)
    }

    /// Takes the sound records of a file, and names the damaged ones.
    pub(super) fn add(&mut self, plan: &Plan, path: &Path, contents: Contents) -> Outcome {
        let Contents { header: Some(header), records, mut damaged, .. } = contents else {
            return Ok(());
        };
        let work = Header::new(plan, None);
        let same = || {
            ensure!(header.same_work(&work), "it is for {header}, not for {work}");
            Ok(())
        };
        same().with_context(|| input::name(path)).map_err(Failure::Refused)?;
        for (line, record) in records {
            if plan.knows(&record.part) {
                self.entries.push(Entry { record, file: self.files.len(), line });
            } else {
                damaged.push((line, "it names no part of this count".into()));
            }
        }
        for (line, cause) in damaged {
            note!("{}, line {line}: a damaged record is not counted: {cause}.", input::name(path));
        }
        self.files.push((path.into(), header));
        Ok(())
    }

    /// Where an entry stands.
    pub fn origin(&self, entry: &Entry) -> String {
        format!("{}, line {}", input::name(&self.files[entry.file].0), entry.line)
    }

    /// All entries by their number, and where they disagree.
    pub fn entered<'a>(
        &self,
        plan: &'a Plan,
    ) -> (Ledger<'a, Option<usize>>, Vec<Conflict<Option<usize>>>) {
        let mut ledger = Ledger::new(plan);
        let enter = |(number, Entry { record, .. }): (usize, &Entry)| {
            ledger.enter(record.part.clone(), record.subtotal, Some(number)).err()
        };
        let mut conflicts: Vec<_> = self.entries.iter().enumerate().filter_map(enter).collect();
        conflicts.extend(ledger.tally().err());
        (ledger, conflicts)
    }

    /// All entries by their number, if they agree.
    pub fn ledger<'a>(&self, plan: &'a Plan) -> Outcome<Ledger<'a, Option<usize>>> {
        let (ledger, conflicts) = self.entered(plan);
        if conflicts.is_empty() { Ok(ledger) } else { Err(self.disagreement(&conflicts)) }
    }

    /// A note of `None` stands for work done by this run.
    pub fn disagreement(&self, conflicts: &[Conflict<Option<usize>>]) -> Failure {
        let origin = |note: &Option<usize>| {
            note.map_or("this run".into(), |at| self.origin(&self.entries[at]))
        };
        let describe = |Conflict { part, notes }: &Conflict<_>| {
            format!(
                "records disagree on {part}: {}\n",
                notes.iter().map(origin).collect::<Vec<_>>().join(" and ")
            )
        };
        let causes: String = conflicts.iter().map(describe).collect();
        Failure::failed(format!(
            "{causes}`queens audit` on these files names the wrong ones; delete those lines."
        ))
    }

    /// The time of all entries.
    pub fn core_seconds(&self) -> f64 {
        self.entries.iter().fold(0.0, |sum, entry| sum + entry.record.seconds)
    }
}

fn read(path: &Path) -> Outcome<Contents> {
    let contents = input::open(path).map_err(Into::into).and_then(reader::read);
    contents.with_context(|| input::name(path)).map_err(Failure::Refused)
}
