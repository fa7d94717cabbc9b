//! Signals and full disks. These tests wait for what a run does, and never time it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::{Home, Ran};

fn start(home: &Home, arguments: &str) -> Child {
    home.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn stop(child: Child, signal: Signal) -> Ran {
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap().into()
}

fn lines(home: &Home) -> usize {
    std::fs::read_to_string(home.path("saved")).map_or(0, |text| text.matches('\n').count())
}

#[test]
fn a_count_survives_one_signal_after_another() {
    let home = Home::new();
    for (signal, code) in [
        (Signal::KILL, None),
        (Signal::INT, Some(130)),
        (Signal::TERM, Some(143)),
        (Signal::KILL, None),
    ] {
        let (before, mut child) =
            (lines(&home), start(&home, "count 19 -t 1 --kernel portable --checkpoint saved"));
        while lines(&home) < before + 2 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert_eq!(stop(child, signal).prints("").code, code);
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
    for (expected, signal, code) in
        [("Saving to ", Signal::KILL, None), ("Resuming from ", Signal::INT, Some(130))]
    {
        let mut child = start(&home, "count 22 -t 1");
        let message =
            BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert_eq!(stop(child, signal).code, code);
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
