//! The user's options for `sbatch`, as far as a run must know them.

use crate::failure::{Failure, Outcome};

/// The short options that matter here, and their long names.
const SHORT: [(char, &str); 10] = [
    ('A', "account"),
    ('a', "array"),
    ('C', "constraint"),
    ('c', "cpus-per-task"),
    ('M', "clusters"),
    ('p', "partition"),
    ('Q', "quiet"),
    ('q', "qos"),
    ('t', "time"),
    ('x', "exclude"),
];

/// Those that say where a job runs and for whom. The merge takes these, and no others.
const FOR_EVERY_JOB: [&str; 14] = [
    "account",
    "clusters",
    "comment",
    "constraint",
    "exclude",
    "export",
    "mail-type",
    "mail-user",
    "nice",
    "partition",
    "qos",
    "reservation",
    "test-only",
    "wckey",
];

const MEMORY: [&str; 3] = ["mem", "mem-per-cpu", "mem-per-gpu"];

/// Each option's long name, or none if it does not matter here, and its words.
pub struct Options(Vec<(&'static str, Vec<String>)>);

/// `sbatch` takes any unique beginning of a long name.
fn name(word: &str) -> &'static str {
    let Some(long) = word.strip_prefix("--") else {
        return SHORT
            .iter()
            .find(|(short, _)| word.chars().nth(1) == Some(*short))
            .map_or("", |(_, long)| long);
    };
    let begun = long.split('=').next().unwrap_or_default();
    let known = SHORT
        .map(|(_, long)| long)
        .into_iter()
        .chain(FOR_EVERY_JOB)
        .chain(MEMORY)
        .chain(["time-min"]);
    known.filter(|name| name.starts_with(begun)).min_by_key(|name| name.len()).unwrap_or_default()
}

impl Options {
    pub fn new(words: &[String]) -> Outcome<Self> {
        // A value may be a word of its own. The job's number is needed, and --quiet would hide it.
        let options = words
            .chunk_by(|_, next| !next.starts_with('-'))
            .map(|words| (name(&words[0]), words.to_vec()));
        let options = Self(options.filter(|(name, _)| *name != "quiet").collect());
        if options.has("array", &[]) {
            return Err(Failure::refused(
                "the array is made from --shards\n--max-running limits how many tasks run at a time.",
            ));
        }
        Ok(options)
    }

    /// Whether an option is set, as an argument or by one of these variables.
    pub fn has(&self, wanted: &str, variables: &[&str]) -> bool {
        self.0.iter().any(|(name, _)| *name == wanted)
            || variables.iter().any(|variable| std::env::var_os(variable).is_some())
    }

    pub fn has_memory(&self) -> bool {
        MEMORY.iter().any(|name| {
            self.has(name, &["SBATCH_MEM_PER_NODE", "SBATCH_MEM_PER_CPU", "SBATCH_MEM_PER_GPU"])
        })
    }

    /// The value of an option, or else of the first of these variables that is set.
    pub fn value(&self, wanted: &str, variables: &[&str]) -> Option<String> {
        let Some((_, words)) = self.0.iter().rfind(|(name, _)| *name == wanted) else {
            return variables.iter().find_map(|variable| std::env::var(variable).ok());
        };
        match &words[..] {
            [long] if long.starts_with("--") => long.split_once('=').map(|(_, value)| value.into()),
            [short] => short.get(2..).map(String::from),
            _ => words.last().cloned(),
        }
    }

    pub fn cpus_per_task(&self) -> usize {
        self.value("cpus-per-task", &[]).and_then(|cpus| cpus.parse().ok()).unwrap_or(1).max(1)
    }

    pub fn for_count(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|(_, words)| words)
    }

    pub fn for_merge(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|(name, _)| FOR_EVERY_JOB.contains(name)).flat_map(|(_, words)| words)
    }
}
