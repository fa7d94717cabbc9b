//! What a user sees on a terminal.

use std::fs::File;
use std::io::Read;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::{Home, spawn};

/// All that a command writes to a terminal of 60 columns, when it is interrupted once it has shown `text`.
fn screen(home: &Home, arguments: &str, text: &str) -> String {
    screen_with(home, arguments, text, &[])
}

fn screen_with(home: &Home, arguments: &str, text: &str, env: &[(&str, &str)]) -> String {
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::unlockpt(&master).unwrap();
    tcsetwinsize(&master, Winsize { ws_row: 24, ws_col: 60, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    let terminal = File::options()
        .write(true)
        .open(pty::ptsname(&master, []).unwrap().to_str().unwrap())
        .unwrap();
    let mut command = home.command(arguments);
    command.env("TERM", "xterm").envs(env.iter().copied()).stdout(Stdio::null()).stderr(terminal);
    let (mut child, _watchdog) = spawn(command);

    let (mut master, mut shown, mut chunk) = (File::from(master), Vec::new(), [0; 4096]);
    while let Ok(len @ 1..) = master.read(&mut chunk) {
        shown.extend(&chunk[..len]);
        if String::from_utf8_lossy(&shown).contains(text) {
            // A job that a script starts in the background ignores SIGINT.
            kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        }
    }
    assert!(!child.wait().unwrap().success());
    String::from_utf8(shown).unwrap()
}

#[test]
fn the_bar_shows_the_first_row_within_the_screen_and_is_cleared() {
    let shown = screen(&Home::new(), "count 21 --method backtrack -t 40", "waiting");
    assert!(shown.contains("Q(21)") && shown.contains('─') && shown.contains("s spent"), "{shown}");
    let plain = console::strip_ansi_codes(&shown).into_owned();
    assert!(plain.contains("first row ▒·········· 0 done, 1 running, 10 waiting"), "{plain}");
    assert!(plain.split(['\r', '\n']).all(|frame| frame.chars().count() <= 2 * 60), "{plain}");
    let after = shown.rsplit_once("\x1b[2K").unwrap().1;
    assert_eq!(console::strip_ansi_codes(after).trim(), "Stopped.");
}

#[test]
fn a_long_plan_shows_that_it_is_being_made() {
    assert!(screen(&Home::new(), "count 32", "Planning Q(32)").contains("spent"));
}

#[test]
fn a_long_listing_shows_its_progress() {
    assert!(screen(&Home::new(), "list 19 --format columns -t 1", " left").contains("Listing"));
}

#[test]
fn no_color_counts_unless_it_is_empty_and_beats_a_forced_colour() {
    for (no_color, force, is_coloured) in [("", "", true), ("1", "", false), ("1", "1", false)] {
        let env = [("NO_COLOR", no_color), ("CLICOLOR_FORCE", force)];
        let shown = screen_with(&Home::new(), "count 24 -t 1", " left", &env);
        assert_eq!(shown.contains("\x1b[36m"), is_coloured, "{env:?}");
    }
}

#[test]
fn the_man_page_fits_80_columns() {
    let page = Home::new().run("man").exits(0).out;
    for line in page.lines().filter_map(|line| line.strip_prefix("\\&")) {
        assert!(line.replace("\\-", "-").chars().count() <= 71, "{line}");
    }
}
