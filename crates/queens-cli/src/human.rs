//! Quantities as people read them.

use queens_core::Problem;

/// A time, to about three figures.
pub fn duration(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86_400.0;
    let (value, unit) = match seconds {
        ..0.001 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        ..120.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "min"),
        ..172_800.0 => (seconds / 3600.0, "h"),
        _ if seconds < 2.0 * YEAR => (seconds / 86_400.0, "days"),
        _ => (seconds / YEAR, "years"),
    };
    format!("{} {unit}", figures(value))
}

/// What a count is called in messages.
pub fn label(problem: &Problem) -> String {
    let size = problem.puzzle.size();
    match problem.turn {
        Some(turn) => format!("Q({size}), {}", turn.name()),
        None if problem.puzzle.is_plain() => format!("Q({size})"),
        None => format!("Puzzle of {size}"),
    }
}

/// An amount of memory.
pub fn bytes(bytes: u64) -> String {
    indicatif::DecimalBytes(bytes).to_string()
}

/// A number to three figures, or whole if it has more.
pub fn figures(value: f64) -> String {
    let decimals = match value {
        ..0.1 => 4,
        ..1.0 => 3,
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{value:.decimals$}")
}

/// A share, as 100% only if it is all.
pub fn percent(share: f64) -> String {
    match share {
        1.0.. => "100%".into(),
        0.001.. => format!("{:.1}%", (100.0 * share).min(99.9)),
        1e-6.. => format!("{}%", figures(100.0 * share)),
        _ if share > 0.0 => "under 0.0001%".into(),
        _ => "0%".into(),
    }
}

/// A share above 0, to two figures however small it is.
pub fn fine_percent(share: f64) -> String {
    // From 0.995 it rounds up to the next power of ten.
    let decimals = (-(share / 0.995).log10().floor() - 1.0) as usize;
    format!("{:.decimals$}%", 100.0 * share)
}

/// "1 thread", "2 threads".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Ascending numbers as "1-3,7", which is also how Slurm takes them.
pub fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}

/// A text from a file, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A paragraph in lines of at most 80 columns, each with its ending.
pub fn wrapped(text: &str) -> String {
    textwrap::fill(&printable(text), 80) + "\n"
}

/// A word that a POSIX shell reads back as this text.
pub fn quoted(text: &str) -> String {
    shlex::try_quote(text).expect("arguments and paths hold no NUL").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_take_the_unit_that_suits_them() {
        let shown = [0.0005, 0.25, 12.34, 600.0, 9000.0, 864_000.0, 1e9].map(duration);
        assert_eq!(
            shown,
            ["500 µs", "250 ms", "12.3 s", "10.0 min", "2.50 h", "10.0 days", "31.7 years"]
        );
    }

    #[test]
    fn neighbours_become_ranges() {
        assert_eq!(ranges(&[1, 2, 3, 7, 9, 10]), "1-3,7,9-10");
    }
}
