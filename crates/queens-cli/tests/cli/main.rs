//! The command, end to end.

mod approximating;
mod boards;
mod checking;
mod checkpoints;
mod comparing;
mod counting;
mod guards;
#[cfg(unix)]
mod interruptions;
mod puzzles;
mod shards;
#[cfg(unix)]
mod slurm;
#[cfg(target_os = "linux")]
mod terminal;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// A process that takes longer is killed, so that no test waits for ever.
const DEADLINE: Duration = Duration::from_secs(150);

/// Kills a process and all that it has started at the deadline, unless this is dropped first.
struct Watchdog(#[expect(dead_code, reason = "dropping it is the message")] mpsc::Sender<()>);

/// Starts a process, with a deadline.
fn spawn(mut command: Command) -> (Child, Watchdog) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let child = command.spawn().unwrap();
    let id = child.id();
    let (alive, dropped) = mpsc::channel();
    std::thread::spawn(move || {
        if dropped.recv_timeout(DEADLINE) == Err(mpsc::RecvTimeoutError::Timeout) {
            let kill = if cfg!(unix) {
                ["kill", "-KILL", "--", &format!("-{id}")].map(String::from)
            } else {
                ["taskkill", "/F", "/PID", &id.to_string()].map(String::from)
            };
            Command::new(&kill[0]).args(&kill[1..]).status().unwrap();
        }
    });
    (child, Watchdog(alive))
}

/// A folder to run in, which is the state folder too.
struct Home(TempDir);

#[derive(Debug)]
struct Ran {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Copies a file of `tests/data` in, and returns its text.
    fn sample(&self, source: &str, name: &str) -> String {
        self.write(
            name,
            std::fs::read(format!("{}/tests/data/{source}", env!("CARGO_MANIFEST_DIR"))).unwrap(),
        );
        self.read(name)
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("XDG_STATE_HOME", self.0.path());
        command
    }

    /// `queens` with these arguments, split as a shell would.
    fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_queens"));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        self.pipe("", arguments)
    }

    fn pipe(&self, input: &str, arguments: &str) -> Ran {
        Ran::with_input(self.command(arguments), input)
    }

    /// A shell script, in which `$0` is `queens`.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Ran {
        let mut shell = self.program("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_queens")]);
        Ran::to_end(shell)
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    fn to_end(command: Command) -> Self {
        Self::with_input(command, "")
    }

    fn with_input(mut command: Command, input: &str) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, _watchdog) = spawn(command);
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command that refuses its input need not read all of it.
            scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
            child.wait_with_output().unwrap().into()
        })
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        self
    }

    #[track_caller]
    fn prints(self, result: &str) -> Self {
        assert_eq!(self.out, result, "{self:?}");
        self
    }

    #[track_caller]
    fn says(self, message: &str) -> Self {
        assert!(self.err.contains(message), "no {message:?} in {self:?}");
        self
    }

    /// It succeeded with this result.
    #[track_caller]
    fn gives(self, result: &str) -> Self {
        self.exits(0).prints(result)
    }

    /// It was refused with this cause: in at most two lines, unless by clap, which adds the usage.
    #[track_caller]
    fn refuses(self, cause: &str) {
        let ran = self.exits(2).prints("").says(cause);
        assert!(ran.err.starts_with("error: ") || ran.err.lines().count() <= 2, "{ran:?}");
    }

    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A line of a checkpoint with `from` replaced, and the checksum that the format then asks for.
fn forged(line: &str, from: &str, to: &str) -> String {
    assert!(line.contains(from));
    let fields = line.split_once(r#","crc32""#).unwrap().0.replace(from, to);
    format!("{fields},\"crc32\":\"{:08x}\"}}", crc32fast::hash(fields.as_bytes()))
}

/// A checkpoint whose second line has one solution too many, and a checksum that is right.
fn with_wrong_record(checkpoint: &str) -> String {
    let line = checkpoint.lines().nth(1).unwrap();
    let sixths: u128 =
        serde_json::from_str::<Value>(line).unwrap()["sixths"].as_str().unwrap().parse().unwrap();
    checkpoint
        .replace(line, &forged(line, &format!("\"{sixths}\""), &format!("\"{}\"", sixths + 6)))
}
