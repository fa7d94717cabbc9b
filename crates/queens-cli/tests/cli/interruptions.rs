//! Signals and full disks. These tests wait for what a run does, and never time it.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::{Home, Ran, Watchdog, spawn};

fn start(home: &Home, arguments: &str) -> (Child, Watchdog) {
    let mut command = home.command(arguments);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    spawn(command)
}

/// It must die by the signal, or a shell's loop would go on to the next command.
fn stop(child: Child, signal: Signal) -> Ran {
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal.as_raw()));
    output.into()
}

fn lines(home: &Home) -> usize {
    std::fs::read_to_string(home.path("saved")).map_or(0, |text| text.matches('\n').count())
}

#[test]
fn a_count_survives_one_signal_after_another() {
    let home = Home::new();
    for signal in [Signal::KILL, Signal::INT, Signal::TERM, Signal::KILL] {
        let before = lines(&home);
        let (mut child, _watchdog) =
            start(&home, "count 19 -t 1 --kernel portable --checkpoint saved");
        while lines(&home) < before + 2 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(10));
        }
        let state = || home.run("status saved --json").json()[0]["shards"][0]["state"].clone();
        assert_eq!(state(), "advancing");
        stop(child, signal).prints("");
        assert_eq!(state(), "stalled");
    }
    home.run("count 19 -t 3 --checkpoint saved").gives("4968057848\n").says("Resuming");
    let units = queens_core::Plan::new(
        queens_core::Size::new(19).unwrap(),
        queens_core::Method::Checkerboard,
    )
    .units()
    .len();
    assert_eq!(lines(&home), 1 + units, "no unit is saved twice");
}

#[test]
fn a_long_count_saves_itself_unasked() {
    let home = Home::new();
    for (expected, signal) in [("Saving to ", Signal::KILL), ("Resuming from ", Signal::INT)] {
        let (mut child, _watchdog) = start(&home, "count 22 -t 1");
        let message =
            BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        stop(child, signal);
        assert!(
            message.starts_with(&format!("{expected}{}", home.path("queens").display())),
            "{message}"
        );
    }
}

#[test]
fn a_full_disk_is_reported_and_leaves_the_file_sound() {
    let home = Home::new();
    home.shell(r#"ulimit -f 4; "$0" count 18 -t 1 --checkpoint saved"#)
        .exits(1)
        .prints("")
        .says("cannot write saved");
    assert!(home.read("saved").ends_with("}\n"));
    assert!(!home.run("count 18 --checkpoint saved").gives("666090624\n").err.contains("damaged"));
}

/// One unit of this count takes hours.
#[test]
fn a_count_keeps_its_file_fresh_while_no_unit_ends() {
    let home = Home::new();
    let (mut child, _watchdog) =
        start(&home, "count 28 --method backtrack -t 1 --checkpoint saved");
    let mut wait_until = |is_there: &dyn Fn() -> bool| {
        while !is_there() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(50));
        }
    };
    wait_until(&|| lines(&home) == 1);
    let long_ago = std::time::SystemTime::UNIX_EPOCH;
    std::fs::File::open(home.path("saved")).unwrap().set_modified(long_ago).unwrap();
    wait_until(&|| home.path("saved").metadata().unwrap().modified().unwrap() > long_ago);
    stop(child, Signal::KILL);
    assert_eq!(lines(&home), 1);
}

#[test]
fn an_approximation_prints_what_it_has() {
    let home = Home::new();
    let (mut child, _watchdog) =
        start(&home, "approximate 20..21 --precision 1e-9 --seconds 1000 --progress always");
    // The second line of progress comes after two seconds.
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(messages.nth(1).unwrap().unwrap().contains("Sampling Q(20)"));
    let out = stop(child, Signal::INT).out;
    let found: f64 = out.strip_prefix("20 ").unwrap().trim().parse().unwrap();
    assert!((found / 39_029_188_884.0 - 1.0).abs() < 0.1, "{out}");
}
