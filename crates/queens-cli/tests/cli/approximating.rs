//! `approximate`, and the two commands that use its samples.

use serde_json::Value;

use crate::{Home, forged};

fn number(text: &Value) -> f64 {
    text.as_str().unwrap().parse().unwrap()
}

#[test]
fn an_approximation_has_few_digits_and_tells_its_range_and_the_published_value() {
    let home = Home::new();
    home.run("approximate 29 --seed 1 --precision 0.003 --seconds 100")
        .gives("2.89e19\n")
        .says("95% range")
        .says("seed 1")
        .says("28898919943828158328");
    home.run("approximate 0..4,8").gives("0 1\n1 1\n2 0\n3 0\n4 2\n8 92\n").says("exactly 92");
    home.run("approximate 8 --given 1,1").gives("4\n");
}

#[test]
fn a_seed_and_the_samples_give_the_same_answer_on_any_threads() {
    let home = Home::new();
    let run = |arguments: &str| {
        let mut report =
            home.run(&format!("approximate 40 --json {arguments}")).exits(0).json().remove(0);
        assert!(report["seconds"].take().is_f64());
        report
    };
    let timed = run("--seconds 0.3 --precision 1e-9 -t 3");
    for threads in [1, 2, 9] {
        assert_eq!(
            run(&format!("--seed {} --samples {} -t {threads}", timed["seed"], timed["samples"])),
            timed
        );
    }
    assert_eq!(
        run("--seed 5 --precision 0.01 --seconds 100 -t 1"),
        run("--seed 5 --precision 0.01 --seconds 100 -t 7")
    );

    let other = run("--samples 1001");
    assert!(other["seed"] != timed["seed"] && other["samples"] == 1001);
    assert!(number(&other["low"]) <= number(&other["solutions"]));
    assert!(number(&other["solutions"]) <= number(&other["high"]));
    assert!((31.0..33.0).contains(&other["log10"].as_f64().unwrap()));
    assert!((0.005..0.05).contains(&other["relative_error"].as_f64().unwrap()));
}

#[test]
fn the_largest_board_has_a_count_that_fits_no_double() {
    let report =
        &Home::new().run("approximate 1000 --samples 40 --seed 1 --json").exits(0).json()[0];
    // Simkin's (0.143 N)^N is 10^2155, and is right but for a factor that grows far more slowly.
    assert!((2150.0..2165.0).contains(&report["log10"].as_f64().unwrap()));
    assert!(report["solutions"].as_str().unwrap().contains("e215"));
}

#[test]
fn too_few_samples_give_no_number() {
    let home = Home::new();
    home.run("approximate 50 --samples 29").exits(1).prints("").says("29 of 29 samples");

    // The last two rows are left only squares that attack each other, and the tail starts below the first.
    let mut rows = vec![".".repeat(64); 62];
    rows.extend([(); 2].map(|()| "..".to_owned() + &"*".repeat(62)));
    home.write("none", rows.join("\n"));
    home.run("approximate --board none --samples 40").exits(1).prints("").says("0 of 40 samples");
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    for (arguments, cause) in [
        ("approximate 1001", "1000 for `queens approximate`"),
        ("approximate 65 --given 1,1", "64 for a puzzle"),
        ("approximate 20 --precision 0", "like 0.001"),
        ("approximate 20 --precision 5%", "like 0.001"),
        ("approximate 20 --seconds -1", "above 0"),
        ("approximate 20 --samples 0", "from 1 to"),
        ("solve 1001 --random", "limit of 1000"),
        ("solve 8 --seed 1", "--random"),
    ] {
        Home::new().run(arguments).refuses(cause);
    }
}

#[test]
fn a_random_solution_follows_its_seed() {
    let home = Home::new();
    let draw = |arguments: &str| {
        home.run(&format!("solve {arguments} --random --format columns")).exits(0)
    };
    for board in ["30", "150", "40 --given 3,7 --blocked 1,1"] {
        let first = draw(&format!("{board} --seed 1 -t 1")).says("seed 1").out;
        assert_eq!(draw(&format!("{board} --seed 1 -t 5")).out, first);
        assert_ne!(draw(board).out, first);
        home.pipe(&first, &format!("check - {}", board.split_once(' ').unwrap_or_default().1))
            .exits(0);
    }
    home.run("solve 3 --random").exits(1).prints("").says("no solution for N = 3");
}

#[test]
fn an_audit_catches_a_wrong_total_whose_sampled_records_are_right() {
    let home = Home::new();
    home.run("count 16 --checkpoint right").exits(0);
    let audit = |name: &str| {
        home.run(&format!("audit {name} --sample 1 --seed 1 --precision 0.002 --json"))
    };
    let right = &audit("right").exits(0).json()[0]["approximation"];
    assert!(right["deviation"].as_f64().unwrap().abs() < 5.0);
    assert!(right["relative_error"].as_f64().unwrap() <= 0.002);
    assert!(
        home.run("audit right --precision 0.01")
            .exits(0)
            .out
            .contains("would have caught an error of")
    );

    // One record gets 3% of the total too much.
    let text = home.read("right");
    let line = text.lines().nth(1).unwrap();
    let sixths = serde_json::from_str::<Value>(line).unwrap()["sixths"].clone();
    let more = format!("\"{}\"", number(&sixths) + 6.0 * 443_000.0);
    home.write("wrong", text.replace(line, &forged(line, &sixths.to_string(), &more)));
    let ran = audit("wrong").exits(1).says("standard errors above its approximation");
    let wrong = &ran.json()[0];
    assert!(wrong["differences"] == serde_json::json!([]) && wrong["passed"] == false);
    assert!(wrong["approximation"]["deviation"].as_f64().unwrap() > 10.0);

    // The first shard of an audit does this, and its verdict is that of all.
    for shard in 1..=2 {
        let ran = audit(&format!("wrong --shard {shard}/2")).exits(2 - shard);
        home.write(&format!("audit-{shard}"), ran.out);
    }
    home.run("audit wrong audit-1 audit-2 --collect").exits(1).says("above its approximation");
}
