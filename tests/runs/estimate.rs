use crate::{Folder, records, run};

#[test]
fn an_estimate_says_that_it_is_one() {
    let ran = run("estimate 15 --samples 20 --seed 5 --threads 3");
    let lines: Vec<&str> = ran.result().lines().collect();
    assert!(
        lines[0].starts_with("An estimate, not a count") && lines[0].ends_with("20 probes, seed 5")
    );
    assert!(
        lines[1].starts_with("solutions  about 2.") && lines[4].ends_with("on 3 threads"),
        "{ran:?}"
    );
    assert_eq!(lines[2], "published  2279184");
}

#[test]
fn json_gives_numbers_and_only_open_boards_have_a_published_count() {
    let json = run("estimate 14 --queen 1,1 --samples 30 --json").json();
    for name in ["count", "core_seconds"] {
        let [low, value, high] =
            ["_low", "", "_high"].map(|end| json[format!("{name}{end}")].as_f64().unwrap());
        assert!(low <= value && value <= high && high > 0.0, "{json}");
    }
    assert!(json["published"].is_null());
}

#[test]
fn bad_limits_are_refused() {
    run("estimate 20 --budget 5").assert_fails(2, "such as 5s");
    run("estimate 20 --samples 0").assert_fails(2, "from 1 to");
    run("estimate 20 --shards 0").assert_fails(2, "from 1 to 1000000");
    run("estimate 20 --method array").assert_fails(2, "colour-split");
    run("estimate 31 --method colour-split").assert_fails(2, "up to 30");
}

#[test]
fn probes_that_find_no_solution_give_no_interval() {
    let words = "estimate 6 --queen 1,1 --samples 50";
    let ran = run(words);
    let line = ran.result().lines().nth(1);
    assert_eq!(line, Some("solutions  no probe found a solution, so there are few or none"));
    let json = run(&format!("{words} --json")).json();
    assert_eq!(json["solution_found"], false);
    for key in ["count", "count_low", "count_high"] {
        assert_eq!(json.get(key), Some(&serde_json::Value::Null), "{key}");
    }
}

#[test]
fn a_rough_estimate_names_a_budget_unless_counting_is_quicker() {
    let words = "estimate 32 --samples 12 --seed 1";
    let ran = run(words);
    assert!(!ran.result().contains("0.00"), "{ran:?}");
    let (_, advice) = ran.stderr.split_once("too rough to use; --budget ").unwrap();
    assert!(humantime::parse_duration(advice.split(' ').next().unwrap()).is_ok(), "{ran:?}");
    assert!(run(&format!("{words} --json")).json()["budget_needed_seconds"].as_f64() > Some(0.0));

    run("estimate 8 --samples 2 --seed 1").assert_says("the count itself should be quicker");
}

/// All units of `bitmask` count as equally long, so the shards' own journals give their sizes.
#[test]
fn the_projected_shards_are_those_that_a_count_deals() {
    let (folder, board) = (Folder::new(), "10 -m bitmask");
    let sizes = (1..=5).map(|index| {
        let ran = folder.run(&format!("{board} --shard {index}/5 --journal {index} --json"));
        assert_eq!(ran.stderr, "");
        records(&folder.read(&index.to_string())).len()
    });
    let mut sizes: Vec<usize> = sizes.collect();
    sizes.sort_unstable();
    let units: usize = sizes.iter().sum();

    let json = run(&format!("estimate {board} --shards 5 --samples 20 --json")).json();
    assert!(json["units"] == units && json["better_shards"].is_null(), "{json}");
    for (key, size) in
        [("longest_unit", 1), ("shortest_shard", sizes[0]), ("longest_shard", sizes[4])]
    {
        let seconds = |key: &str| json[format!("{key}_seconds")].as_f64().unwrap();
        assert!(
            (seconds(key) / seconds("core") * units as f64 - size as f64).abs() < 1e-6,
            "{key}"
        );
    }
}

/// The board has 36 units.
#[test]
fn empty_or_uneven_shards_get_a_warning_with_a_better_number() {
    for (count, warning) in [
        (50, "50 shards leave 14 empty; 36 shards would be even"),
        (
            30,
            "of 30 shards, the shortest has only 50.0% of the work of the longest; 9 shards would",
        ),
    ] {
        let estimate = format!("estimate 10 --samples 20 --shards {count}");
        for words in [estimate, format!("10 --shard 2/{count} --journal q")] {
            let ran = run(&words);
            ran.result();
            ran.assert_says(warning);
        }
    }
    run("1 --shard 1/2 --journal q")
        .assert_says("2 shards leave 1 empty; this count is better run");
}
