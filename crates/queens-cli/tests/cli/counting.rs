use queens_core::Kernel;
use serde_json::json;

use crate::Home;

#[test]
fn counts_in_every_layout() {
    let home = Home::new();
    home.run("count 8").gives("92\n").says("matches the published value");
    home.run("count 0..6").gives("0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n");
    home.run("count 8 --by-first-row").gives("1 4\n2 8\n3 16\n4 18\n5 18\n6 16\n7 8\n8 4\n");
    home.run("count 3..4 --by-first-row")
        .gives("3 1 0\n3 2 0\n3 3 0\n4 1 0\n4 2 1\n4 3 1\n4 4 0\n");
    home.run("count 8 --distinct").gives("12\n").says("92 = 11 x 8 + 1 x 4");
    home.run("count 0..5 --distinct").gives("0 1\n1 1\n2 0\n3 0\n4 1\n5 2\n");
    assert_eq!(home.0.path().read_dir().unwrap().count(), 0, "a short count leaves no file");
}

#[test]
fn the_count_is_the_same_for_any_method_kernel_and_threads() {
    for kernel in Kernel::available() {
        for (method, threads) in
            [("backtrack", 1), ("backtrack", 5), ("checkerboard", 1), ("checkerboard", 64)]
        {
            Home::new()
                .run(&format!("count 13 --method {method} --kernel {kernel} -t {threads}"))
                .gives("73712\n");
        }
    }
}

#[test]
fn symmetric_solutions_are_counted_alone() {
    let home = Home::new();
    home.run("count 23 --symmetry half-turn -t 3")
        .gives("3581240\n")
        .says("matches the published value");
    home.run("count 0,1,28..30 --symmetry quarter-turn")
        .gives("0 1\n1 1\n28 32896\n29 43776\n30 0\n");
    let report = &home.run("count 62 --symmetry quarter-turn --json").exits(0).json()[0];
    assert_eq!((&report["solutions"], &report["symmetry"]), (&json!("0"), &json!("quarter-turn")));
    assert!(report["matches_published"].is_null());
}

#[test]
fn json_has_counts_as_strings() {
    let home = Home::new();
    let [object] =
        &home.run("count 12 --distinct --json -t 3 --kernel portable").exits(0).json()[..]
    else {
        panic!()
    };
    let expected = json!({
        "n": 12, "solutions": "14200", "method": "checkerboard", "kernel": "portable", "threads": 3,
        "matches_published": true, "distinct": "1787", "half_turn": "80", "quarter_turn": "8",
    });
    expected.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&object[name], value));
    assert!(object["seconds"].is_f64());

    let rows = home.run("count 4..5 --by-first-row --json").exits(0).json();
    assert_eq!(rows[0]["by_first_row"], json!(["0", "1", "1", "0"]));
    assert_eq!(rows[1]["by_first_row"], json!(["2", "2", "2", "2", "2"]));
    assert!(home.pipe("Q\n", "count --board - --json").json()[0]["matches_published"].is_null());
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    let lacking = Kernel::NAMES.into_iter().find(|name| name.parse::<Kernel>().is_err()).unwrap();
    for (arguments, cause) in [
        ("count 33", "over the limit of 32"),
        ("count 40", "queens approximate 40"),
        ("count 4..5000", "1000 for `queens approximate`"),
        ("count 65 --symmetry half-turn", "over the limit of 64"),
        ("count 8 --symmetry half-turn --given 1,1", "cannot be used with"),
        ("count 8 --symmetry half-turn --by-first-row", "cannot be used with"),
        ("count 8 --symmetry half-turn --method checkerboard", "by backtracking"),
        ("count 8 --rule half-turn-folded", "does not hold"),
        ("count -1", "from 0 to 32"),
        ("count eight", "from 0 to 32"),
        ("count 9..4", "write 4..9"),
        ("count 4..", "from 0 to 32"),
        ("count", "required"),
        ("count 8 -t 0", "from 1 to 4096"),
        ("count 8 --threads -2", "from 1 to 4096"),
        ("count 8 --kernel mmx", "possible values"),
        (&format!("count 8 --kernel {lacking}"), "this CPU lacks"),
        ("count 8 --board x", "cannot be used with"),
        ("count --board x --distinct", "cannot be used with"),
        ("count --board x", "x: No such file"),
        ("count 4..6 --checkpoint x", "not a range"),
        ("count 8 --shard 1/2", "--checkpoint"),
        ("count 8 --shard 1/2 --checkpoint x --distinct", "cannot be used with"),
        ("count 8 --shard 0/2 --checkpoint x", "1 <= I <= K"),
        ("count 8 --shard 3/2 --checkpoint x", "1 <= I <= K"),
        ("compare 8 --threads 1,0", "from 1 to 4096"),
        ("estimate 8 --seconds nan", "above 0"),
        ("solve 100000001", "from 0 to 100000000"),
        ("list 33", "over the limit"),
    ] {
        Home::new().run(arguments).refuses(cause);
    }
}

/// The two times come from different runs on a busy machine, so only a gross error shows here.
#[test]
fn an_estimate_is_of_the_order_of_the_real_count() {
    let home = Home::new();
    for problem in ["18", "15 --method backtrack"] {
        let seconds = |command| {
            home.run(&format!("{command} {problem} -t 1 --json")).exits(0).json()[0]["core_seconds"]
                .as_f64()
                .unwrap()
        };
        let ratio = seconds("estimate --seconds 0.5") / seconds("count");
        assert!((0.1..10.0).contains(&ratio), "{problem}: {ratio}");
    }
    let rows = home
        .run("estimate 0..3 --method checkerboard --seconds 0.01 --shards 2 --json")
        .exits(0)
        .json();
    assert!((0..4).all(|n| rows[n]["n"] == n && rows[n]["shard_core_seconds"].is_f64()));
}

#[test]
fn progress_goes_to_a_log_only_when_asked_for() {
    let home = Home::new();
    let ran = home.run("count 18 -t 1 --progress always").gives("666090624\n").says("s spent");
    assert!(!ran.err.contains('\x1b'));
    assert_eq!(home.run("count 18").exits(0).err.lines().count(), 1);
}

#[test]
fn quiet_leaves_only_the_result_and_a_bare_size_gets_a_tip() {
    let home = Home::new();
    assert_eq!(home.run("count 8 --distinct -q").gives("12\n").err, "");
    home.run("8").refuses("queens count 8");
    home.run("count 33 -q").refuses("over the limit");
}

#[test]
fn completions_and_the_manual_name_the_options() {
    assert!(Home::new().run("man").exits(0).out.contains(r"\-\-by\-first\-row"));
    assert!(Home::new().run("completions bash").exits(0).out.contains("--by-first-row"));
}
