//! Another program that counts, as `--program` names it.

use std::num::NonZeroUsize;
use std::process::{Command, Stdio};
use std::str::FromStr;

use anyhow::{Context, ensure};
use queens_core::Size;

#[derive(Clone, PartialEq)]
pub struct Program {
    pub text: String,
    words: Vec<String>,
}

impl FromStr for Program {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let words = shlex::split(text).filter(|words| !words.is_empty());
        Ok(Self {
            text: text.into(),
            words: words.ok_or("it must be a command, with its quotes closed")?,
        })
    }
}

impl Program {
    pub fn takes_threads(&self) -> bool {
        self.text.contains("{threads}")
    }

    /// Runs it with no shell, and fails unless it prints this count.
    pub fn run(&self, size: Size, threads: NonZeroUsize, count: u128) -> anyhow::Result<()> {
        let fill = |word: &String| {
            word.replace("{n}", &size.to_string()).replace("{threads}", &threads.to_string())
        };
        let words: Vec<_> = self.words.iter().map(fill).collect();
        let command = words.join(" ");
        let output = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::null()).output();
        let output = output.with_context(|| format!("cannot run `{command}`"))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "`{command}` failed with {}\n{}",
            output.status,
            complaint.trim()
        );
        // Its digits may be grouped, as in 14,200.
        let printed = String::from_utf8_lossy(&output.stdout);
        let is_count = |text: &str| {
            let mut numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.');
            numbers.any(|number| number.trim_end_matches('.').parse() == Ok(count))
        };
        let has_count = is_count(&printed) || is_count(&printed.replace([',', '_', '\''], ""));
        ensure!(
            has_count,
            "`{command}` did not print the count, {count}, but: {:.200}",
            printed.trim()
        );
        Ok(())
    }
}
