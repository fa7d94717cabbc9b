use crate::{Home, forged, with_wrong_record};

const SIXTEEN: &str = "checkpoint-v1/checkerboard-16.jsonl";
const TOTAL: &str = "14772512\n";

/// This test stays for ever. The audit proves that every record still means what it meant.
#[test]
fn files_of_format_version_1_merge_audit_and_resume() {
    let home = Home::new();
    home.sample("boards/completion-12.param", "given");
    home.sample("boards/no-long-diagonals-16.txt", "blocked");
    for (name, problem, result) in [
        ("checkerboard-16", "16", TOTAL),
        ("checkerboard-15", "15", "2279184\n"),
        ("backtrack-9", "9", "352\n"),
        (
            "first-row-9",
            "9 --by-first-row",
            "1 28\n2 30\n3 47\n4 44\n5 54\n6 44\n7 47\n8 30\n9 28\n",
        ),
        (
            "first-row-10",
            "10 --by-first-row",
            "1 64\n2 48\n3 65\n4 93\n5 92\n6 92\n7 93\n8 65\n9 48\n10 64\n",
        ),
        ("half-turn-19", "19 --symmetry half-turn", "44184\n"),
        ("quarter-turn-29", "29 --symmetry quarter-turn", "43776\n"),
        ("puzzle-checkerboard", "--board given", "252\n"),
        ("puzzle-backtrack", "--board blocked", "454376\n"),
    ] {
        let text = home.sample(&format!("checkpoint-v1/{name}.jsonl"), "saved");
        home.run("merge saved").gives(result);
        let audit = &home.run("audit saved --sample 1000 --json").exits(0).json()[0];
        assert_eq!(audit["audited"], text.lines().count() - 1);

        let half: String = text.split_inclusive('\n').step_by(2).collect();
        home.write("saved", &half);
        home.run(&format!("count {problem} --checkpoint saved")).gives(result);
        assert!(home.read("saved").starts_with(&half));
    }
}

#[test]
fn a_resumed_run_redoes_nothing_and_reports_no_time_for_the_whole() {
    let home = Home::new();
    home.run("count 16 --checkpoint saved").gives(TOTAL);
    let saved = home.read("saved");
    let object = &home
        .run("count 16 --checkpoint saved --json --kernel portable -t 1")
        .says("Resuming")
        .json()[0];
    assert!(
        object["solutions"] == TOTAL.trim()
            && object["seconds"].is_null()
            && object["resumed"] == true
    );
    assert_eq!(home.read("saved"), saved);
}

#[test]
fn a_torn_last_line_is_dropped_and_a_missing_line_feed_is_not() {
    let home = Home::new();
    let text = home.sample(SIXTEEN, "whole");
    let last = text.trim_end().rfind('\n').unwrap();
    for len in [0, 9, 100, last, text.len() - 20] {
        home.write("saved", &text[..len]);
        home.run("count 16 --checkpoint saved").gives(TOTAL);
        assert!(!home.run("merge saved").gives(TOTAL).err.contains("damaged"), "cut at {len}");
    }
}

#[test]
fn a_damaged_record_is_named_and_recomputed() {
    let home = Home::new();
    let text = home.sample(SIXTEEN, "saved");
    let line = text.lines().nth(2).unwrap();
    let stray = home
        .sample("checkpoint-v1/checkerboard-15.jsonl", "other")
        .lines()
        .nth(2)
        .unwrap()
        .to_owned();
    for (damaged, cause) in [
        (line.replace(r#""sixths":""#, r#""sixths":"9"#), "checksum is wrong"),
        ("\0".repeat(100_000), "no checksum"),
        (forged(line, r#""side":"#, r#""side":9"#), "no part of this count"),
        (stray, "another count"),
    ] {
        home.write("saved", text.replace(line, &damaged));
        home.run("merge saved").exits(3).prints("").says("saved, line 3").says(cause);
        home.run("audit saved").exits(1).prints("").says("1 damaged line");
        home.run("count 16 --checkpoint saved").gives(TOTAL).says("saved, line 3");
        home.run("merge saved").gives(TOTAL);
    }
}

#[test]
fn a_file_that_is_not_ours_is_refused_and_left_untouched() {
    let home = Home::new();
    let text = home.sample(SIXTEEN, "saved");
    let header = text.lines().next().unwrap();
    for (contents, arguments, cause) in [
        (text.clone(), "17", "it is for N = 16"),
        (text.clone(), "16 --method backtrack", "by checkerboard"),
        (text.clone(), "16 --by-first-row", "by first row"),
        (text.replace(r#""version":1"#, r#""version":2"#), "16", "format version 2"),
        (text.replace(r#""n":16"#, r#""n":17"#), "17", "header is damaged"),
        (
            text.replace(header, &forged(header, "least-shape", "greatest-shape")),
            "16",
            "greatest-shape",
        ),
        ("my thesis".into(), "16", "no checkpoint"),
        ("{\"a\":1}\n".into(), "16", "no checkpoint"),
    ] {
        home.write("saved", &contents);
        home.run(&format!("count {arguments} --checkpoint saved")).refuses(cause);
        assert_eq!(home.read("saved"), contents);
    }
}

#[test]
fn an_unwritable_checkpoint_fails_before_the_work() {
    Home::new().run("count 28 --checkpoint no/such/folder").refuses("cannot use no/such/folder");
}

#[test]
fn a_second_writer_is_refused() {
    let home = Home::new();
    let first = std::fs::File::create(home.path("saved")).unwrap();
    first.lock().unwrap();
    home.run("count 8 --checkpoint saved").refuses("another process is writing it");
}

#[test]
fn an_automatic_checkpoint_is_resumed_and_removed_unless_the_total_is_wrong() {
    let (home, name) = (Home::new(), "queens/count-16-27788aa3.jsonl");
    std::fs::create_dir(home.path("queens")).unwrap();
    let text = home.sample(SIXTEEN, name);

    for command in [
        "count 16 --no-checkpoint",
        "compare 16 --method checkerboard --runs 1",
        "estimate 16 --seconds 0.01",
    ] {
        assert!(!home.run(command).exits(0).err.contains("Resuming"));
    }
    home.run("count 16").gives(TOTAL).says("Resuming");
    assert!(!home.path(name).exists());

    home.write(name, with_wrong_record(&text));
    home.run("count 16")
        .exits(1)
        .prints("14772513\n")
        .says("the published value is 14772512")
        .says("is kept");
    assert_eq!(home.run("count 16 --json").exits(1).json()[0]["matches_published"], false);
    home.run("count 16 --distinct").exits(1).prints("").says("remainder");
    assert!(home.path(name).exists());
}

/// The first lines of a sample, as the automatic checkpoint of its count.
fn saved_unasked(home: &Home, sample: &str, lines: usize) -> String {
    let text = home.sample(&format!("checkpoint-v1/{sample}.jsonl"), "sample");
    let header: serde_json::Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    let name = format!("queens/count-{}-{}.jsonl", header["n"], header["id"].as_str().unwrap());
    std::fs::create_dir_all(home.path("queens")).unwrap();
    home.write(&name, text.split_inclusive('\n').take(lines).collect::<String>());
    name
}

#[test]
fn an_automatic_checkpoint_stays_where_nothing_published_confirms_the_total() {
    let home = Home::new();
    home.sample("boards/completion-12.param", "given");
    let name = saved_unasked(&home, "puzzle-checkerboard", 3);
    home.run("count --board given")
        .gives("252\n")
        .says("(checkerboard")
        .says("is kept")
        .says(&name);
    assert_eq!(home.run(&format!("audit {name} --json")).exits(0).json()[0]["complete"], true);
}

#[test]
fn automatic_work_is_carried_over_to_a_named_file() {
    let home = Home::new();
    let name = saved_unasked(&home, "checkerboard-16", 9);
    let saved = home.read(&name);
    home.run("count 16 --checkpoint named")
        .gives(TOTAL)
        .says("Carried over")
        .says("Resuming from named");
    assert!(home.read("named").starts_with(&saved) && !home.path(&name).exists());
}

#[test]
fn an_empty_automatic_file_blocks_nothing() {
    let home = Home::new();
    saved_unasked(&home, "checkerboard-16", 0);
    home.run("count 16").gives(TOTAL);
}

#[test]
fn records_that_end_in_a_bare_carriage_return_are_kept() {
    let home = Home::new();
    let text = home.sample(SIXTEEN, "saved").replace('\n', "\r").replacen('\r', "\n", 1);
    home.write("saved", &text);
    home.run("count 16 --checkpoint saved").gives(TOTAL).says("100.0% is done");
    assert_eq!(home.read("saved"), text);
}

#[test]
fn saved_work_is_reported_with_the_kernel_that_ran_and_its_time_once() {
    let home = Home::new();
    home.run("count 15 --checkpoint saved --kernel portable").exits(0);
    assert_eq!(home.run("count 15 --checkpoint saved --json").json()[0]["kernel"], "portable");
    home.write("copy", home.read("saved"));
    let seconds = |files| {
        home.run(&format!("merge {files} --json")).exits(0).json()[0]["core_seconds"].clone()
    };
    assert_eq!(seconds("saved copy"), seconds("saved"));
}

#[test]
fn an_audit_draws_a_fresh_seed_and_says_how_much_the_records_cover() {
    let home = Home::new();
    let name = saved_unasked(&home, "checkerboard-16", 9);
    let [one, other] =
        [(); 2].map(|()| home.run(&format!("audit {name} --json")).exits(0).json().remove(0));
    assert!(one["seed"] != other["seed"] && one["complete"] == false && one["passed"] == true);
    assert!(home.run(&format!("audit {name}")).exits(0).out.contains("The records cover only"));
}

#[test]
fn status_lists_the_automatic_checkpoints_with_commands_that_resume_them() {
    let home = Home::new();
    home.run("status").gives("");
    for sample in ["puzzle-checkerboard", "checkerboard-16"] {
        saved_unasked(&home, sample, 3);
    }
    let counts = home.run("status --json").exits(0).json();
    for (at, total) in ["252\n", TOTAL].into_iter().enumerate() {
        home.run(counts[at]["resume"].as_str().unwrap().strip_prefix("queens ").unwrap())
            .gives(total)
            .says("Resuming");
    }
}
