use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::*;

#[test]
fn a_score_has_its_figures_and_reads_back_as_it_is_saved() {
    let folder = tempdir().unwrap();
    let Finished { status, stdout: text, stderr } =
        finish(&mut queens("score --time 1ms -t 3 --json"));
    let last = stderr.lines().last().unwrap();
    assert!(status == 0 && stderr.lines().all(|line| line.contains("this will take")), "{stderr}");
    assert!(last.contains("or more, not 1.00 ms"), "{stderr}");
    let mut score: Value = serde_json::from_str(&text).unwrap();
    let number = |key: &str| score[key].as_f64().unwrap();
    assert_close(number("score") * number("projected_seconds"), 1e9);
    assert_close(number("score") / number("single_thread_score"), number("ratio"));
    assert!(score["version"] == 2 && score["threads"] == 3 && score["pace_fell"].is_null());
    assert_eq!(score["program_version"], score["machine"]["version"]);

    // As PowerShell saves it, after a formatter.
    score["score"] = json!(2.0 * number("score"));
    let formatted = format!("\u{feff}{score:#}\n\n").replace('\n', "\r\n");
    fs::write(folder.path().join("a"), text).unwrap();
    fs::write(
        folder.path().join("b"),
        Vec::from_iter(formatted.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    let table = finish(queens("score --compare a b").current_dir(&folder)).stdout;
    let relative = |line: &str| line.split_whitespace().nth(2).unwrap().to_owned();
    assert_eq!(Vec::from_iter(table.lines().map(relative)), ["relative", "1.00×", "2.00×"]);
}

#[test]
fn a_comparison_refuses_other_workloads_and_notes_other_programs() {
    let folder = tempdir().unwrap();
    let compare = |key: &str, value: Value| {
        let mut score = json!({
            "score": 30, "single_thread_score": 10, "version": 1, "program_version": "0.2.0",
            "seconds": 60, "threads": 4, "simd": "neon", "gpus": [{"name": "Card\u{1b}[2J"}],
            "machine": {"cpu": null, "architecture": "aarch64"},
        });
        fs::write(folder.path().join("a"), score.to_string()).unwrap();
        score[key] = value;
        fs::write(folder.path().join("b"), score.to_string()).unwrap();
        finish(queens("score --compare a b").current_dir(&folder))
    };
    let newer = compare("program_version", "0.3.0".into());
    assert!(
        newer.status == 0 && newer.stdout.contains("aarch64 (neon) + Card [2J"),
        "{}",
        newer.stdout
    );
    assert!(newer.stderr.contains("b is from version 0.3.0, and a from 0.2.0"));
    assert!(compare("seconds", json!(5)).stderr.contains("b ran for only 5.00 s"));
    assert!(compare("pace_fell", json!(true)).stderr.contains("the pace fell in the run of b"));
    assert_eq!(compare("seconds", json!(20)).stderr, "");
    let debug = compare("machine", json!({"architecture": "x86_64", "debug_assertions": true}));
    assert!(debug.status == 0 && debug.stderr.contains("b is from a debug build"));
    for (key, value, cause) in [
        ("version", json!(2), "b has workload 2, and a has 1"),
        ("score", json!(0), "above 0"),
        ("spread", json!(-1), "below 0"),
        ("score", Value::Null, "b is not from `queens score --json`"),
    ] {
        let Finished { status, stdout, stderr } = compare(key, value);
        assert!(status == 2 && stdout.is_empty() && stderr.contains(cause), "{stderr}");
    }
    assert_refused("score --compare missing.json", "cannot read missing.json");
    assert_refused("score --compare a --time 5s", "cannot be used with");
    assert_refused("score --time 0", "a time above zero");
}

#[test]
fn a_comparison_shows_each_spread_and_keeps_names_as_text() {
    let folder = tempdir().unwrap();
    for (file, points, spread, cpu) in [
        ("a", 100, json!(0.02), "Steady"),
        ("@b", 200, json!(0.6), "=1+<b>&\u{ffff}"),
        ("c", 50, Value::Null, "Stopped"),
    ] {
        let score = json!({
            "score": points, "single_thread_score": 10, "spread": spread, "version": 2,
            "program_version": "0.2.2", "seconds": 60, "threads": 4, "simd": "neon",
            "gpus": vec![json!({"name": "Card"}); if file == "a" { 8 } else { 0 }],
            "pace_fell": file == "c", "machine": {"cpu": cpu, "architecture": "aarch64"},
        });
        fs::write(folder.path().join(file), score.to_string()).unwrap();
    }
    let compare = |format| {
        finish(queens(&format!("score --compare a @b c --format {format}")).current_dir(&folder))
    };
    let csv = compare("csv");
    assert_eq!(csv.stderr.matches("noisy").count(), 1);
    assert!(csv.stderr.contains("@b is noisy, with a spread of 60%"), "{}", csv.stderr);
    assert_eq!(
        fields(&records(&csv.stdout), &["file", "relative", "spread", "noisy", "machine"]),
        [
            "a 1.0 0.02 false Steady (neon) + 8 × Card",
            "'@b 2.0 0.6 true '=1+<b>&  (neon)",
            "c 0.5   Stopped (neon)"
        ]
    );
    let svg = compare("svg").stdout;
    for text in ["100 (spread 2%)", "200 (spread 60%, noisy)", "=1+&lt;b&gt;&amp; ", "pace fell"] {
        assert!(svg.contains(text), "{text} is not in {svg}");
    }
    assert_refused("score --format svg", "need --compare");
}

/// Why a copy of the command voids its score, when one in `every` of its pinned values is wrong.
#[cfg(target_os = "linux")]
fn complaint_with_wrong_values(every: usize) -> String {
    let (folder, pool) =
        (tempdir().unwrap(), include_bytes!("../../src/methods/families/pool/tasks.txt"));
    let mut bytes = fs::read(QUEENS).unwrap();
    let start = bytes.windows(64).position(|window| pool.starts_with(window)).unwrap();
    let line_ends = (0..pool.len()).filter(|&at| pool[at] == b'\n');
    line_ends.step_by(every).for_each(|at| bytes[start + at - 1] ^= 1);
    fs::write(folder.path().join("bytes"), bytes).unwrap();
    // A file that this process has written may still be open in a child of another test, and so not run.
    let script = "install bytes faulty && ./faulty score --time 2min --threads 1 --json";
    let Finished { status, stdout, stderr } =
        finish(Command::new("sh").args(["-c", script]).current_dir(&folder));
    assert_eq!((status, &*stdout), (1, ""));
    assert_eq!(stderr.matches("the CPU counted").count(), 1, "{stderr}");
    assert!(stderr.contains("the score is void"), "{stderr}");
    stderr
}

#[test]
#[cfg(target_os = "linux")]
fn a_wrong_result_voids_the_score_before_the_clock_runs_or_after() {
    let was_timed = |every| complaint_with_wrong_values(every).contains("while the clock ran");
    assert!(!was_timed(1));
    // The task that runs before the clock is a random one, so a quarter of these tries end there.
    assert!((0..16).any(|_| was_timed(4)));
}
