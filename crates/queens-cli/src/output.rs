//! Standard output carries the result alone. All else goes to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Context;

/// Like `eprintln!`, but a message that cannot be written is no reason to end a count.
macro_rules! note {
    ($($message:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($message)*);
    }};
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
