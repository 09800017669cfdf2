use std::io::{BufRead, BufReader};
use std::process::Stdio;

use queens::{Method, Simd};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::*;

/// Runs a benchmark whose limit no run comes near, and returns its folder and what it printed.
pub fn bench(options: &str) -> (TempDir, String) {
    let folder = tempdir().unwrap();
    let line = format!("bench --time-limit 1h --output . {options}");
    let printed = output(queens(&line).current_dir(&folder));
    (folder, printed)
}

#[test]
fn every_method_is_timed_against_array_and_the_smaller_board() {
    let (folder, printed) = bench("--parts methods --sizes 4..5");
    let rows = records(&read(&folder, "methods.csv"));
    let methods = Vec::from_iter(Method::ALL.iter().filter(|&&method| method != Method::Auto));
    let lines = |size, count| methods.iter().map(move |method| format!("{size} {method} {count}"));
    assert_eq!(
        fields(&rows, &["n", "method", "count"]),
        Vec::from_iter(lines(4, 2).chain(lines(5, 10)))
    );

    let (small, large) = rows.split_at(methods.len());
    let median = |row| number(row, "median_seconds");
    let array = large.iter().find(|row| row["method"] == "array").unwrap();
    for (small, large) in small.iter().zip(large) {
        assert_eq!(small["growth"], "");
        assert_close(number(large, "growth"), median(large) / median(small));
        assert_close(number(large, "speed_up"), median(array) / median(large));
        assert!(
            (number(large, "min_seconds")..=number(large, "max_seconds")).contains(&median(large))
        );
        assert!(number(large, "runs") >= 3.0);
        assert!(printed.contains(&large["method"]));
    }
}

#[test]
fn threads_and_back_ends_take_the_largest_board_and_every_part_is_plotted() {
    let (folder, _) = bench("--methods bitmask --sizes 10,8 --threads 3");
    let methods = records(&read(&folder, "methods.csv"));
    assert_eq!(fields(&methods, &["n", "speed_up", "growth"]), ["8  ", "10  "]);

    let threads = records(&read(&folder, "threads.csv"));
    let keys = ["n", "threads", "threads_used", "count"];
    assert_eq!(fields(&threads, &keys), ["10 1 1 724", "10 2 2 724", "10 3 3 724"]);
    let speed_up = number(&threads[0], "median_seconds") / number(&threads[2], "median_seconds");
    assert_close(number(&threads[2], "speed_up"), speed_up);
    assert_close(number(&threads[2], "efficiency"), speed_up / 3.0);

    let mut backends = records(&read(&folder, "backends.csv"));
    assert_eq!(fields(&backends, &["simd", "speed_up"])[0], "portable 1.0");
    backends.reverse();
    let available = Vec::from_iter(Simd::available().map(Simd::name));
    assert_eq!(fields(&backends, &["simd"]), available);

    let machine: Value = serde_json::from_str(&read(&folder, "machine.json")).unwrap();
    assert_eq!(machine["simd"], Value::from(available));
    assert_eq!(machine["version"], env!("CARGO_PKG_VERSION"));
    for (plot, axis) in
        [("methods", "board size n"), ("threads", "threads"), ("backends", "back end")]
    {
        let svg = read(&folder, &format!("{plot}.svg"));
        assert!(svg.starts_with("<svg") && svg.contains(axis) && svg.contains("bitmask"), "{plot}");
    }
}

#[test]
fn all_parts_are_those_that_have_something_to_measure() {
    for parts in ["", "--parts all", "--parts threads,ALL"] {
        let (folder, _) = bench(&format!("--methods bitmask --sizes 4 --threads 1 {parts}"));
        let saved = ["methods", "threads", "backends", "gpus", "peers"]
            .map(|part| folder.path().join(format!("{part}.csv")).exists());
        assert_eq!(saved, [true, true, true, false, false], "{parts}");
    }
}

#[test]
fn a_method_stops_at_its_size_limit() {
    let (folder, _) = bench("--parts methods --methods brute-force,bits --sizes 4,9");
    let rows = records(&read(&folder, "methods.csv"));
    assert_eq!(fields(&rows, &["n", "method"]), ["4 brute-force", "4 bits", "9 bits"]);
}

#[test]
fn runs_that_would_take_days_are_stopped_at_the_time_limit() {
    let folder = tempdir().unwrap();
    let line = "bench --methods array,bitmask --sizes 23..24 --time-limit 10ms --output .";
    let finished = finish(queens(line).current_dir(&folder));
    assert_eq!(finished.status, 1);
    assert!(finished.stderr.contains("nothing was in reach"), "{}", finished.stderr);
    assert!(records(&read(&folder, "threads.csv")).is_empty());
}

#[test]
fn an_output_folder_that_cannot_be_made_stops_it_before_any_run() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let finished = finish(queens("bench --output").arg(file.path()));
    assert_eq!((finished.status, finished.stdout.as_str()), (1, ""));
    assert!(finished.stderr.contains("cannot write"), "{}", finished.stderr);
}

#[test]
fn bad_options_are_refused() {
    for (options, cause) in [
        ("--sizes 8..28", "n = 28 has no published count"),
        ("--sizes 9..8", "8..9"),
        ("--threads 1,0", "from 1 to 4096"),
        ("--time-limit 0", "above zero"),
        ("--time-limit -1s", "above zero"),
        ("--runs 0", "number of runs"),
        ("--methods quick", "possible values"),
        ("--parts threads --methods array", "need bitmask"),
        ("--parts peers", "needs a --peer"),
        ("--parts methods --peer 'a=b {n}'", "among the --parts"),
        ("--peer 'other {n}'", "NAME=COMMAND"),
        ("--peer 'a=b 8'", "needs {n}"),
        ("--peer 'a=b \"{n}'", "quotation"),
        ("--peer '@a=b {n}'", "starts with a letter"),
        ("--peer 'array=b {n}'", "name of a method"),
        ("--peer 'a=b {n}' --peer 'a=c {n}'", "two peers are named a"),
    ] {
        assert_refused(&format!("bench {options}"), cause);
    }
}

#[test]
fn the_rows_are_kept_if_nobody_reads_them() {
    let (folder, (reader, writer)) = (tempdir().unwrap(), std::io::pipe().unwrap());
    drop(reader);
    let line = "bench --parts methods --methods bits --sizes 4..5 --output .";
    output(queens(line).current_dir(&folder).stdout(writer));
    assert_eq!(fields(&records(&read(&folder, "methods.csv")), &["count"]), ["2", "10"]);
}

#[test]
fn a_killed_run_keeps_its_rows_and_no_other_run_loses_or_mixes_them() {
    let folder = tempdir().unwrap();
    let endless = "bench --parts methods --methods bits --sizes 8,27 --time-limit 1h --output .";
    let mut first = queens(endless).current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(first.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().split_whitespace().take(2).eq(["8", "bits"])));
    let again = || {
        finish(
            queens("bench --parts backends --methods bitmask --sizes 5 --output .")
                .current_dir(&folder),
        )
    };
    let refused = again();
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(
        refused.status == 1 && refused.stderr.contains("another benchmark"),
        "{}",
        refused.stderr
    );

    for earlier in ["earlier-1", "earlier-2"] {
        let Finished { status, stderr, .. } = again();
        assert!(status == 0 && stderr.contains(earlier), "{stderr}");
    }
    assert_eq!(fields(&records(&read(&folder, "earlier-1/methods.csv")), &["count"]), ["92"]);
    assert!(read(&folder, "earlier-1/machine.json").contains("8,27"));
    assert!(read(&folder, "earlier-2/backends.svg").contains("<svg"));
    assert!(!folder.path().join("methods.csv").exists());
}

#[test]
fn two_methods_reach_a_size_beyond_the_time_limit_in_one_run_each() {
    let (folder, line) = (tempdir().unwrap(), "bench --parts methods --reach 9 -o .");
    output(queens(&format!("{line} --sizes 8..12 --time-limit 1ns")).current_dir(&folder));
    let expected = ["8 colour-split 1", "8 families 1", "9 colour-split 1", "9 families 1"];
    let rows = records(&read(&folder, "methods.csv"));
    assert_eq!(fields(&rows, &["n", "method", "runs"]), expected);
    assert_refused("bench --parts threads --reach 9", "--reach needs methods");
    assert_refused("bench --methods bitmask --reach 9", "with colour-split or families");
}
