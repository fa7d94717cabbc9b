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
    let is_drawn = |seed| {
        let audit = home.run(&format!("audit wrong --sample 2 --seed {seed}")).exits(1);
        // If the wrong record is not drawn, the wrong total is still caught.
        !audit.err.contains("the total is above 352")
    };
    let drawn = || (0..12).map(is_drawn).collect::<Vec<_>>();
    assert_eq!(drawn(), drawn());
    assert!(drawn().contains(&true) && drawn().contains(&false));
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

#[test]
fn status_tells_each_shards_state_and_changes_nothing() {
    let home = Home::new();
    std::fs::create_dir_all(home.path("run/shards")).unwrap();
    for (shard, lines) in [(1, 99), (2, 3), (3, 3)] {
        let name = format!("run/shards/{shard}.jsonl");
        home.run(&format!("count 12 --method backtrack --shard {shard}/4 --checkpoint {name}"))
            .exits(0);
        home.write(
            &name,
            home.read(&name).split_inclusive('\n').take(lines).collect::<String>() + r#"{"id":"#,
        );
    }
    // Both are locked as by a running count, but one has been silent.
    let writers = [2, 3]
        .map(|shard| std::fs::File::open(home.path(&format!("run/shards/{shard}.jsonl"))).unwrap());
    writers.iter().for_each(|file| file.lock().unwrap());
    let long_ago = std::time::SystemTime::UNIX_EPOCH;
    std::fs::File::options()
        .write(true)
        .open(home.path("run/shards/3.jsonl"))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();

    let (before, status) =
        (home.read("run/shards/2.jsonl"), home.run("status run --json").exits(0).json().remove(0));
    let states: Vec<_> =
        status["shards"].as_array().unwrap().iter().map(|shard| &shard["state"]).collect();
    assert_eq!(states, ["done", "advancing", "stalled", "not_begun"]);
    // Two rows have 11 * 10 / 2 placements in the left half, and the first shard has 14 of them.
    assert!(
        status["n"] == 12
            && status["complete"] == false
            && (status["share_done"].as_f64().unwrap() - 18.0 / 55.0).abs() < 1e-9
    );
    assert!(home.run("status run").out.contains("stalled    1 of 4 shards: 3"));
    assert_eq!(home.read("run/shards/2.jsonl"), before);
}

#[test]
fn a_merge_can_be_cited_whatever_the_shards() {
    let home = Home::new();
    home.sample("checkpoint-v1/checkerboard-16.jsonl", "whole");
    run_shards(&home, "16", &["1/2", "2/2"]);
    for files in ["whole", "2of2 1of2"] {
        let merged =
            home.run(&format!("merge {files} --distinct --json")).exits(0).json().remove(0);
        // By the recipe in docs/checkpoints.md.
        assert_eq!(
            merged["sha256"],
            "75ba9a67c74fdd1d1174d7ae415f28c0edc1b77ea2107c4ae2b086820b4a4363"
        );
        let layers = merged["layers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|layer| layer["sixths"].as_str().unwrap().parse::<u64>().unwrap());
        assert_eq!(layers.sum::<u64>(), 6 * 14_772_512);
        assert!(
            merged["distinct"] == "1846955"
                && merged["rule"] == "least-shape-sliding"
                && merged["releases"][0].is_string()
        );
    }
}

#[test]
fn the_shards_of_an_audit_cover_its_sample() {
    let home = Home::new();
    let text = home.sample("checkpoint-v1/checkerboard-16.jsonl", "right");
    home.write("wrong", with_wrong_record(&text));
    let audits = ["1/3", "2/3", "3/3"].map(|shard| {
        home.run(&format!("audit wrong --sample all --seed 5 --shard {shard} --json"))
            .json()
            .remove(0)
    });
    let sum =
        |name| audits.iter().map(|audit| audit[name].as_u64().unwrap() as usize).sum::<usize>();
    assert_eq!([sum("audited"), sum("independent")], [text.lines().count() - 1; 2]);
    assert_eq!(audits.iter().filter(|audit| audit["passed"] == false).count(), 1);
    home.run("audit right --shard 1/3").refuses("--seed");
}

#[test]
fn one_command_adds_up_the_shards_of_an_audit() {
    let home = Home::new();
    std::fs::create_dir(home.path("run")).unwrap();
    let right = home.sample("checkpoint-v1/checkerboard-16.jsonl", "run/saved.jsonl");
    let audit = |shard: usize, seed: usize| {
        let ran =
            home.run(&format!("audit run --sample all --seed {seed} --shard {shard}/3 --json"));
        home.write(&format!("run/audit-{shard}.jsonl"), ran.out);
    };
    audit(1, 5);
    audit(3, 5);
    home.run("audit run --collect").exits(3).prints("").says("1 shard of 3: 2");
    audit(2, 6);
    home.run("audit run --collect").refuses("different audits");
    audit(2, 5);
    let whole = home.run("audit run --collect --json").exits(0);
    assert!(whole.json()[0]["audited"] == 51 && whole.json()[0]["catch_chance"] == 1.0);
    home.write("run/audit.json", whole.out);
    assert!(home.run("audit run --collect").exits(0).out.contains("51 of 51 records"));
    home.run("merge run run/audit.json").gives("14772512\n");
    home.run("status run").exits(0);

    home.write("run/saved.jsonl", with_wrong_record(&right));
    home.run("audit run --collect").refuses("have changed");
    (1..=3).for_each(|shard| audit(shard, 5));
    home.run("audit run --collect").exits(1).says("saved.jsonl, line 2");
}

#[test]
fn shards_by_first_row_are_finished_by_the_rule_that_they_began_with() {
    let columns = "1 64\n2 48\n3 65\n4 93\n5 92\n6 92\n7 93\n8 65\n9 48\n10 64\n";
    for how in ["--method checkerboard", "--rule all-cases-by-mask"] {
        let home = Home::new();
        run_shards(&home, &format!("10 --by-first-row {how}"), &["1/2"]);
        let ran = home.run("merge 1of2").exits(3).says(how);
        let command = ran.err.lines().last().unwrap().trim().strip_prefix("queens ").unwrap();
        home.run(command).gives("");
        home.run("merge 1of2 shard-2-of-2.jsonl").gives(columns);
    }
}

#[test]
fn a_rule_must_exist_hold_and_be_that_of_the_checkpoint() {
    let home = Home::new();
    home.run("count 8 --rule best").refuses("no rule `best`");
    home.run("count 8 --rule other-colour-by-mask").refuses("does not hold");
    run_shards(&home, "10 --by-first-row --method checkerboard", &["1/2"]);
    home.run("count 10 --by-first-row --rule all-cases-by-mask --checkpoint 1of2")
        .refuses("other-colour-by-mask");
}

#[test]
fn a_symmetric_count_is_sharded_and_never_taken_for_the_whole() {
    let home = Home::new();
    run_shards(&home, "22 --symmetry half-turn", &["1/2"]);
    home.run("merge 1of2").exits(3).says("queens count 22 --symmetry half-turn --shard 2/2");
    run_shards(&home, "22 --symmetry half-turn", &["2/2"]);
    home.run("merge 1of2 2of2").gives("1250692\n").says("matches the published value");
    assert_eq!(home.run("audit 1of2 2of2 --json").exits(0).json()[0]["symmetry"], "half-turn");

    home.run("merge 1of2 2of2 --distinct").refuses("all solutions");
    for other in ["22", "22 --symmetry quarter-turn"] {
        home.run(&format!("count {other} --checkpoint 1of2")).refuses("half-turn-folded");
    }
    home.run("slurm 22 --symmetry half-turn --shards 2 --dir run -- --time=10").exits(0);
    assert!(home.read("run/count.sbatch").contains("count 22 --symmetry half-turn --rule"));
}
