use queens_core::{Method, Plan, Size};

use crate::{Home, with_wrong_record};

fn run_shards(home: &Home, problem: &str, shards: &[&str]) {
    for shard in shards {
        home.run(&format!(
            "count {problem} --shard {shard} --checkpoint {}",
            shard.replace('/', "of")
        ))
        .gives("");
    }
}

#[test]
fn shards_merge_in_any_order_and_from_any_split() {
    for (problem, total) in [("17", "95815104\n"), ("12 --method backtrack", "14200\n")] {
        let home = Home::new();
        run_shards(&home, problem, &["1/2", "2/4", "4/4", "3/4"]);
        home.run("merge 4of4 3of4 1of2 2of4 4of4").gives(total);
        home.write("joined", ["2of4", "1of2", "4of4"].map(|name| home.read(name)).concat());
        assert_eq!(home.run("merge joined --json").exits(0).json()[0]["solutions"], total.trim());
    }
}

#[test]
fn more_shards_than_units_are_fine() {
    let home = Home::new();
    run_shards(&home, "4", &["1/9", "2/9", "9/9"]);
    home.run("merge 9of9 2of9 1of9").gives("2\n");
}

#[test]
fn merge_says_how_to_run_what_is_missing() {
    let home = Home::new();
    run_shards(&home, "12 --method backtrack", &["1/3", "3/3"]);
    let ran = home.run("merge 1of3 3of3").exits(3).prints("").says("shard 2 of 3");
    home.run(ran.err.lines().last().unwrap().trim().strip_prefix("queens ").unwrap()).gives("");
    home.run("merge 1of3 3of3 shard-2-of-3.jsonl").gives("14200\n");
}

#[test]
fn merge_refuses_other_work_and_names_records_that_disagree() {
    let home = Home::new();
    let text = home.sample("checkpoint-v1/checkerboard-16.jsonl", "right");
    home.write(
        "joined",
        text.clone() + &home.sample("checkpoint-v1/checkerboard-15.jsonl", "other"),
    );
    home.run("merge right other").refuses("other: it is for N = 15");
    home.run("merge joined").refuses("for N = 15");
    home.write("wrong", with_wrong_record(&text));
    home.run("merge right wrong").exits(1).prints("").says("right, line 2 and wrong, line 2");
    let audit = home.run("audit right wrong --sample 1").exits(1).says("wrong, line 2");
    assert!(!audit.err.contains("right, line"));
}

#[test]
fn audit_finds_a_wrong_subtotal_under_a_right_checksum() {
    for name in ["checkerboard-16", "backtrack-9", "puzzle-checkerboard"] {
        let home = Home::new();
        home.write(
            "wrong",
            with_wrong_record(&home.sample(&format!("checkpoint-v1/{name}.jsonl"), "right")),
        );
        let ran = home.run("audit wrong --sample 1000 --json").exits(1).says("wrong, line 2");
        assert_eq!(ran.json()[0]["differences"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn the_seed_alone_decides_the_sample() {
    let home = Home::new();
    home.write(
        "wrong",
        with_wrong_record(&home.sample("checkpoint-v1/backtrack-9.jsonl", "right")),
    );
    let codes = || {
        (0..12)
            .map(|seed| home.run(&format!("audit wrong --sample 2 --seed {seed}")).code)
            .collect::<Vec<_>>()
    };
    assert_eq!(codes(), codes());
    assert!(codes().contains(&Some(0)) && codes().contains(&Some(1)));
}

#[test]
fn the_dearest_of_50_shards_at_24_is_within_a_fifth_of_the_mean() {
    let mut shards = [0.0; 50];
    for (index, unit) in
        Plan::new(Size::new(24).unwrap(), Method::Checkerboard).units().iter().enumerate()
    {
        shards[index % 50] += unit.cost;
    }
    assert!(shards.iter().all(|&cost| cost < 1.2 * shards.iter().sum::<f64>() / 50.0));
}
