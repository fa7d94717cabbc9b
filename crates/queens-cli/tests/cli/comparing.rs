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
    assert_eq!(home.read("rows.md").matches("| backtrack |").count(), 10);
    assert_eq!(home.read("chart.svg").matches("<circle").count(), 8);
    assert_eq!(home.read("time.svg").matches("2 threads (measured)").count(), 4);
    home.run("compare 24 --export-csv no/such/folder").refuses("cannot write no/such/folder");
}
