use crate::run;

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
    run("estimate 20 --method array").assert_fails(2, "colour-split");
    run("estimate 31 --method colour-split").assert_fails(2, "up to 30");
}
