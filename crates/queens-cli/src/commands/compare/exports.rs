//! The files that a report is saved in.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use same_file::Handle;

use super::report::Report;
use super::{chart, timeline};
use crate::failure::{Failure, Outcome};
use crate::output;

#[derive(clap::Args)]
pub struct Exports {
    /// Save the rows as CSV; - is standard output, as for the other exports
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Save the table as Markdown
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
    /// Save a chart of speed-up against threads
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
    /// Save the timelines as SVG
    #[arg(long, value_name = "FILE")]
    export_timeline: Option<PathBuf>,
}

type Export = fn(&Report) -> String;

impl Exports {
    fn all(&self) -> impl Iterator<Item = (&Path, Export)> {
        let all: [(_, Export); _] = [
            (&self.export_csv, Report::csv),
            (&self.export_markdown, Report::markdown),
            (&self.export_svg, |report| chart::draw(report.rows())),
            (&self.export_timeline, |report| timeline::svg(&report.timelines())),
        ];
        all.into_iter().filter_map(|(file, text)| Some((file.as_deref()?, text)))
    }

    /// How many go to standard output.
    pub fn printed(&self) -> usize {
        self.all().filter(|(file, _)| *file == "-").count()
    }

    /// Makes sure that all can be written and that none is one of the `inputs`. It leaves no file behind.
    pub fn check<'a>(&self, inputs: impl Iterator<Item = &'a PathBuf>) -> Outcome {
        let mut taken: Vec<_> = inputs.filter_map(|file| identity(file)).collect();
        let mut files = self.all().map(|(file, _)| file).filter(|file| *file != "-");
        let mut created = Vec::new();
        let claimed = files.try_for_each(|file| {
            created.extend(file.symlink_metadata().is_err().then_some(file));
            claim(file, &mut taken).with_context(|| unwritable(file))
        });
        created.into_iter().for_each(|file| _ = std::fs::remove_file(file));
        claimed.map_err(Failure::Refused)
    }

    /// Writes all, unless no table is finished.
    pub fn write(&self, report: &Report) -> anyhow::Result<()> {
        self.all().filter(|_| !report.tables.is_empty()).try_for_each(|(file, text)| {
            match file == "-" {
                true => output::write(text(report).as_bytes()),
                false => std::fs::write(file, text(report)).with_context(|| unwritable(file)),
            }
        })
    }
}

fn unwritable(file: &Path) -> String {
    format!("cannot write {}", file.display())
}

/// What tells a plain file from others, whatever its name.
fn identity(file: &Path) -> Option<Handle> {
    if file == "-" {
        Handle::stdin().ok()
    } else {
        file.is_file().then(|| Handle::from_path(file).ok())?
    }
}

/// Makes sure that an export can be written, and overwrites neither saved work nor a file that is `taken`.
fn claim(file: &Path, taken: &mut Vec<Handle>) -> anyhow::Result<()> {
    ensure!(!queens_par::saved::is_checkpoint(file), "it is a checkpoint");
    File::options().append(true).create(true).open(file)?;
    if let Some(identity) = identity(file) {
        ensure!(!taken.contains(&identity), "it is the puzzle, a saved result or another export");
        taken.push(identity);
    }
    Ok(())
}
