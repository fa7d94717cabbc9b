//! Standard output carries the result alone. All else goes to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use serde::{Serialize, Serializer};

static QUIET: AtomicBool = AtomicBool::new(false);

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Relaxed);
}

/// Decides on colour as `--help` does: by the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn set_colours() {
    console::set_colors_enabled(AutoStream::choice(&io::stdout()) != ColorChoice::Never);
    console::set_colors_enabled_stderr(AutoStream::choice(&io::stderr()) != ColorChoice::Never);
}

pub fn is_quiet() -> bool {
    QUIET.load(Relaxed)
}

/// Like `eprintln!`, but a message that cannot be written is no reason to end a count.
macro_rules! warning {
    ($($message:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($message)*);
    }};
}
pub(crate) use warning;

/// The same for a message that `--quiet` leaves out.
macro_rules! note {
    ($($message:tt)*) => {
        if !$crate::output::is_quiet() {
            $crate::output::warning!($($message)*);
        }
    };
}
pub(crate) use note;

/// Writes part of the result.
pub fn write(bytes: &[u8]) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).context("cannot write the result")
}

/// Writes a line of the result.
pub fn line(text: impl Display) -> anyhow::Result<()> {
    write(format!("{text}\n").as_bytes())
}

/// Writes a command's report, as its text or as a line of JSON.
pub fn report(report: &(impl Serialize + Display), json: bool) -> anyhow::Result<()> {
    if json { line(serde_json::to_string(report)?) } else { write(report.to_string().as_bytes()) }
}

/// A number of solutions. In JSON it is a string, because Q(26) does not fit a double.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Big(pub u128);

impl Serialize for Big {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}
