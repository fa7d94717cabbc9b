use serde_json::Value;

use crate::Home;

fn kinds(rows: &[Value]) -> Vec<String> {
    rows.iter()
        .map(|row| {
            format!("{} {} {} {}", row["method"], row["mode"], row["split"], row["threads"])
                .replace('"', "")
        })
        .collect()
}

#[test]
fn both_cuts_are_timed_beside_the_serial_loop() {
    let rows =
        Home::new().run("compare 10 --threads 3 --forecast 64 --runs 2 --json").exits(0).json();
    let expected = [
        "backtrack serial null 1",
        "backtrack parallel first-row 3",
        "backtrack forecast first-row 64",
        "backtrack parallel units 3",
        "backtrack forecast units 64",
        "checkerboard serial null 1",
        "checkerboard parallel units 3",
        "checkerboard forecast units 64",
    ];
    assert_eq!(kinds(&rows), expected);
    assert!(rows.iter().all(|row| row["solutions"] == "724" && row["speedup"].is_f64()));
    for row in rows.iter().filter(|row| row["mode"] == "parallel") {
        assert!(
            ["idle_share", "slowdown", "longest_unit_seconds", "speedup_spread"]
                .iter()
                .all(|name| row[name].is_f64()),
            "{row}"
        );
    }
}

#[test]
fn the_table_says_when_threads_outnumber_cores() {
    let table = Home::new().run("compare 0..5 --runs 1 -t 1,4096 --timeline").exits(0).out;
    assert!(
        table.contains("*4096")
            && table.contains("More threads than")
            && table.contains("All counts agree: 10.\n")
    );
}

#[test]
fn a_puzzle_is_split_by_its_first_row_too() {
    let home = Home::new();
    home.sample("boards/reserved-8.txt", "puzzle");
    let rows =
        home.run("compare --board puzzle --split first-row -t 2 --runs 1 --json").exits(0).json();
    assert_eq!(kinds(&rows), ["backtrack serial null 1", "backtrack parallel first-row 2"]);
    assert!(rows.iter().all(|row| row["solutions"] == "65"));
}

#[test]
fn every_export_has_the_rows_of_the_json() {
    let home = Home::new();
    let exports = "--export-csv rows.csv --export-markdown rows.md --export-svg chart.svg --export-timeline time.svg";
    let ran = home
        .run(&format!(
            "compare 9..10 --method backtrack -t 1,2 --runs 1 --json --timeline {exports}"
        ))
        .exits(0)
        .says(" merge ");
    let seconds: Vec<f64> = home
        .read("rows.csv")
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(6).unwrap().parse().unwrap())
        .collect();
    assert_eq!(seconds.len(), 10);
    assert!(
        ran.json()
            .iter()
            .zip(seconds)
            .all(|(row, seconds)| (row["seconds"].as_f64().unwrap() - seconds).abs() < 1e-12)
    );
    assert_eq!(home.read("rows.md").matches("| backtrack, ").count(), 10);
    assert_eq!(home.read("chart.svg").matches("<circle").count(), 8);
    assert_eq!(home.read("time.svg").matches("2 threads (measured)").count(), 4);
    home.run("compare 24 --export-csv no/such/folder").refuses("cannot write no/such/folder");
}

#[test]
fn lists_ranges_and_kernels_give_their_rows_and_each_says_where_it_is_from() {
    let ran = Home::new().run("compare 8,10 --method checkerboard --kernel auto,portable -t 1..2 --forecast 3..4 --runs 2 --json");
    let rows = ran.exits(0).json();
    assert_eq!(rows.len(), 2 * 2 * 5);
    assert!(rows[5]["kernel"] == "portable" && rows[10]["n"] == 10);
    for row in &rows {
        assert!(["cpu", "os", "release", "date"].iter().all(|name| row[name].is_string()), "{row}");
        assert!(
            row["mode"] != "forecast"
                || row["efficiency"].as_f64() <= Some(1.0) && row["speedup_spread"].is_f64()
        );
    }
    // Karp and Flatt's measure for two threads.
    let figure = |name: &str| rows[2][name].as_f64().unwrap();
    assert!((figure("serial_fraction") - (2.0 / figure("speedup") - 1.0)).abs() < 1e-6);
    Home::new().run("count 4,6..7").gives("4 2\n6 4\n7 40\n");
}

#[test]
fn the_table_fits_80_columns_and_has_each_note_once() {
    let table =
        Home::new().run("compare 12..13 -t 2 --forecast 4096 --runs 2 --timeline").exits(0).out;
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    assert_eq!(table.matches("A forecast replays").count(), 1);
    assert!(table.contains("Only one thread in 171 is shown"));
}

#[test]
fn saved_rows_join_the_table_and_their_words_stay_text() {
    let home = Home::new();
    let json = home.run("compare 8..9 -t 2 --runs 2 --json --export-csv rows.csv").exits(0).out;
    home.write(
        "rows.json",
        format!("\u{feff}{}", json.replace("\"os\":\"", "\"os\":\"<b>|").replace('\n', "\r\n")),
    );
    let both = "compare 8 -t 2 --runs 2 --with rows.json --with rows.csv";
    assert_eq!(home.run(&format!("{both} --json")).exits(0).json().len(), 5 + 2 * 10);
    let chart = home.run(&format!("{both} --export-svg -")).exits(0).says("backtrack").out;
    assert!(chart.starts_with("<svg") && chart.contains("&lt;b&gt;") && !chart.contains("<b>"));
    assert_eq!(chart.matches("class=\"spread\"").count(), 3 + 2 * 6);
    home.write("notes", "my,notes\n1,2\n");
    home.run("compare 8 --with notes").refuses("not what this command saves");
    home.run("compare 8 --with rows.csv --export-svg rows.csv").refuses("a saved result");
}

#[cfg(unix)]
#[test]
fn another_program_is_timed_with_no_shell_and_must_print_the_count() {
    let home = Home::new();
    let ran = home
        .shell(r#""$0" compare 8 -t 1,2 --runs 1 --json --program "'$0' count {n} -t {threads}""#);
    assert_eq!(ran.exits(0).json().iter().filter(|row| row["mode"] == "program").count(), 2);
    home.run("compare 12 --runs 1 --program 'echo Found 14,200. ; touch made'").exits(0);
    assert!(!home.path("made").exists());
    home.run("compare 8 --runs 1 --program 'echo 920 in 0.92 s'")
        .exits(1)
        .says("did not print the count, 92");
}

#[cfg(unix)]
#[test]
fn a_sweep_that_is_stopped_keeps_what_it_finished() {
    let home = Home::new();
    let script = r#""$0" compare 8,23 --runs 1 --export-csv rows.csv >table &
        until [ -s table ]; do sleep 0.1; done; kill $!; wait $!"#;
    home.shell(script).exits(143);
    assert!(home.read("rows.csv").lines().nth(1).is_some_and(|row| row.starts_with("8,backtrack")));
}

/// Both share the first core that this process may use.
#[cfg(target_os = "linux")]
#[test]
fn time_that_another_program_takes_is_its_own_cause() {
    let script = r#"core=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
        taskset -c $core sh -c 'while :; do :; done' >/dev/null 2>&1 &
        taskset -c $core "$0" compare 17 --runs 3 --forecast 2 --json; kill $!"#;
    let rows = Home::new().shell(script).exits(0).says("The machine was busy").json();
    let figure = |row: usize, name: &str| rows[row][name].as_f64().unwrap();
    assert!(rows[0]["busy"] == true && rows[1]["busy"] == true);
    assert!(figure(1, "stolen_share") > figure(1, "idle_share") && figure(2, "speedup") <= 2.0);
}

#[test]
fn bench_gives_two_scores_and_compares_with_saved_ones() {
    let home = Home::new();
    let saved = r#"{"single_core":1e-3,"all_cores":2e-3,"kernel":"neon","cpu":"Abacus","cores":2,"os":"None","release":"0.4.0","date":"2027-01-01"}"#;
    home.write("saved", saved);
    let report =
        home.run("bench --for 1s --with saved --json").exits(0).says("Round 1").json().remove(0);
    assert!(["single_core", "all_cores"].iter().all(|name| report[name].as_f64() > Some(0.0)));
    assert!(report["cpu"].is_string() && report["with"][0]["cpu"] == "Abacus");
    home.run("compare 8 --with saved").refuses("not what this command saves");
}
