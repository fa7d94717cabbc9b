//! Adds up the shards of an audit, from the JSON that they have printed.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use queens_par::Error;
use queens_par::saved::{Records, Shard, is_report};
use serde::Serialize;
use serde_json::Value;

use super::report::Report;
use crate::failure::{Failure, Outcome};
use crate::human::{counted, ranges};
use crate::output;

#[derive(Serialize)]
struct Collected {
    #[serde(flatten)]
    report: Report,
    shards: usize,
    missing_shards: Vec<usize>,
}

pub fn run(paths: &[PathBuf], json: bool) -> Outcome {
    let reports = read(paths).map_err(Failure::Refused)?;
    let mut collected = add_up(reports).map_err(Failure::Refused)?;
    match Records::load(paths) {
        Ok((plan, records)) if records.citation(&plan).sha256 != collected.report.sha256 => {
            return Err(Failure::refused("the records have changed since the audit; run it again"));
        }
        Ok(_) | Err(Error::NoCheckpoint) => {}
        Err(error) => return Err(error.into()),
    }
    collected.report.name_differences();
    let verdict = collected.report.outcome();
    collected.report.passed &= collected.missing_shards.is_empty();
    output::report(&collected, json)?;
    verdict?;
    match &collected.missing_shards[..] {
        [] => Ok(()),
        missing => Err(Failure::Incomplete(format!(
            "no difference so far, but there is no report of {} of {}: {}",
            counted(missing.len(), "shard"),
            collected.shards,
            ranges(missing)
        ))),
    }
}

/// The reports of audits in these files and folders, each with its file.
fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<(PathBuf, Report)>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let entries = path.read_dir().with_context(|| path.display().to_string())?;
            files.extend(entries.flatten().map(|entry| entry.path()));
        } else {
            files.push(path.clone());
        }
    }
    files.sort();
    let mut reports = Vec::new();
    for file in files.into_iter().filter(|file| is_report(file)) {
        let within = reports_in(&file).with_context(|| format!("cannot use {}", file.display()))?;
        reports.extend(within.into_iter().map(|report| (file.clone(), report)));
    }
    Ok(reports)
}

/// Those of other commands are left out, and so is one that this command has printed.
fn reports_in(file: &Path) -> anyhow::Result<Vec<Report>> {
    let text = std::fs::read_to_string(file)?;
    let mut reports = Vec::new();
    for object in serde_json::Deserializer::from_str(&text).into_iter::<Value>() {
        let object = object?;
        if object.get("audited").is_some() && object.get("missing_shards").is_none() {
            reports.push(serde_json::from_value(object).context("it is from an earlier release")?);
        }
    }
    Ok(reports)
}

fn add_up(reports: Vec<(PathBuf, Report)>) -> anyhow::Result<Collected> {
    let shard = |report: &Report| report.shard.unwrap_or(Shard::WHOLE);
    let audit = |report: &Report| {
        (report.sha256.clone(), report.seed, report.sample, shard(report).shards())
    };
    let (first_file, first) = reports.first().context("there is no JSON of an audit's shard")?;
    for (file, report) in &reports {
        ensure!(
            audit(report) == audit(first),
            "{} and {} are of different audits: the records, the seed, the sample or the shards differ",
            first_file.display(),
            file.display()
        );
    }
    let shards = shard(first).shards().get();

    // A shard that ran twice counts once, and as failed if either run did.
    let mut by_index = BTreeMap::<usize, Report>::new();
    for (_, report) in reports {
        let index = shard(&report).index();
        if by_index.get(&index).is_none_or(|earlier| earlier.passed) {
            by_index.insert(index, report);
        }
    }
    let missing_shards = (1..=shards).filter(|index| !by_index.contains_key(index)).collect();
    let mut all = by_index.into_values();
    let mut report = all.next().expect("there is a first");
    all.for_each(|other| report.add(other));
    report.shard = None;
    Ok(Collected { report, shards, missing_shards })
}

impl fmt::Display for Collected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}
