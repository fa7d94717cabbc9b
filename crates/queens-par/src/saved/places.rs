//! Where checkpoints are found.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use queens_core::plan::Rule;
use queens_core::{Method, Problem};

use super::format::{FORMAT, Header};
use super::reader;
use crate::error::Error;

/// Where a count saves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    /// A file that the caller named.
    pub named: Option<PathBuf>,
    /// The folder of the automatic files.
    pub folder: Option<PathBuf>,
}

impl Places {
    /// Later releases must find this file, so its name is part of the format.
    pub(super) fn automatic(&self, problem: &Problem, rule: Rule) -> Option<PathBuf> {
        let name = || {
            format!("count-{}-{}.jsonl", problem.puzzle.size(), Header::new(problem, rule, None).id)
        };
        self.folder.as_ref().map(|folder| folder.join(name()))
    }

    /// The rule of the work that is saved for a problem: that of the named file, or else of the
    /// fullest automatic one.
    pub fn saved_rule(
        &self,
        problem: &Problem,
        method: Option<Method>,
        rule: Option<Rule>,
    ) -> Result<Option<Rule>, Error> {
        let is_wanted = |saved: &Rule| match rule {
            Some(rule) => rule == *saved,
            None => method.is_none_or(|method| method == saved.method()),
        };
        if let Some(file) = &self.named
            && let Some(header) = header(file)?
        {
            if header.problem != *problem || !is_wanted(&header.rule) {
                let best = || Rule::best_for(problem, method.unwrap_or(header.rule.method()));
                let wanted = Header::new(problem, rule.map_or_else(best, Ok)?, None);
                return Err(Error::unusable(
                    file,
                    format!("it is for {header}, and this count is {wanted}"),
                ));
            }
            return Ok(Some(header.rule));
        }
        let rules =
            Rule::ALL.into_iter().filter(|rule| is_wanted(rule) && rule.holds_for(problem).is_ok());
        let sizes = rules
            .filter_map(|rule| Some((self.automatic(problem, rule)?.metadata().ok()?.len(), rule)));
        Ok(sizes
            .filter(|&(bytes, _)| bytes > 0)
            .max_by_key(|&(bytes, _)| bytes)
            .map(|(_, rule)| rule))
    }
}

/// The header of a checkpoint. A file that is missing, empty or not a plain file has none.
pub fn header(file: &Path) -> Result<Option<Header>, Error> {
    if !file.is_file() {
        return Ok(None);
    }
    File::open(file)
        .map_err(Into::into)
        .and_then(reader::header)
        .map_err(|cause| Error::unusable(file, cause))
}

/// The checkpoints that a path stands for: a file itself, or the `.jsonl` files of a folder and of
/// its folder `shards`, by name.
pub fn checkpoints(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let list = |folder: &Path| {
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()
    };
    let mut files = Vec::new();
    for folder in
        [path.into(), path.join("shards")].into_iter().filter(|folder: &PathBuf| folder.is_dir())
    {
        files.extend(list(&folder).map_err(|cause| Error::unusable(folder, cause))?);
    }
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"))
    });
    files.sort();
    Ok(files)
}

/// Whether a file holds what a command printed with `--json`. People keep that beside the checkpoints.
pub fn is_report(file: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct Fields {
        n: Option<u8>,
        method: Option<String>,
        format: Option<String>,
        crc32: Option<String>,
    }
    let first =
        |file| serde_json::Deserializer::from_reader(io::BufReader::new(file)).into_iter().next();
    let fields = file.is_file().then(|| File::open(file).ok()).flatten().and_then(first);
    matches!(fields, Some(Ok(Fields { n: Some(_), method: Some(_), format: None, crc32: None })))
}

/// Whether a file has the header of a checkpoint, even a damaged one or that of a later release.
pub fn is_checkpoint(file: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(1024).read_to_end(&mut start);
    file.is_file()
        && File::open(file).and_then(read).is_ok()
        && String::from_utf8_lossy(&start).contains(FORMAT)
}
