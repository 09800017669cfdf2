use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::*;

#[test]
fn a_range_includes_both_ends_and_a_lone_size_starts_at_one() {
    let bfile = |range| output(&mut queens(&format!("table {range} --format bfile")));
    assert_eq!(bfile("5"), "1 1\n2 0\n3 0\n4 2\n5 10\n");
    assert_eq!(bfile("0"), "0 1\n");
    for range in ["7..8", "7..=8", "' 7 .. 8 '"] {
        assert_eq!(bfile(range), "7 40\n8 92\n");
    }
    assert_eq!(bfile("7..8 --unique"), "7 6\n8 12\n");
}

#[test]
fn every_row_agrees_with_the_published_values() {
    let csv = output(&mut queens("table 0..13 --unique --format csv"));
    assert!(csv.starts_with("n,count,"));
    let rows = records(&csv);
    assert_eq!(fields(&rows, &["agrees"]), ["true"; 14]);
    let keys = ["count", "published", "unique", "published_unique"];
    let classes = ["classes_of_8", "classes_of_4", "classes_of_2", "classes_of_1"];
    let lines = fields(&rows, &[keys, classes].concat());
    assert_eq!(lines[0], "1 1 1  0 0 0 1");
    assert_eq!(lines[8], "92 92 12 12 11 1 0 0");
    assert_eq!(lines[12], "14200 14200 1787 1787 1765 18 4 0");
}

#[test]
fn text_and_markdown_line_up() {
    let text = output(&mut queens("table 9..11"));
    let starts = [" n  count  published  agrees ", " 9    352        352     yes "];
    assert!(text.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{text}");

    let markdown = output(&mut queens("table 11..11 --format markdown"));
    let starts = ["|  n | count | published |", "| -: | ----: | --------: |", "| 11 |  2680 |"];
    assert!(
        markdown.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{markdown}"
    );
    assert_eq!((text.lines().count(), markdown.lines().count()), (4, 3));
}

#[test]
fn text_leaves_out_columns_to_fit_a_terminal() {
    for last in [8, 19, 21, 27, 29, 32] {
        let mut command = queens(&format!("table {last} --unique --threads 1"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let heading = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(heading.len() <= 80 && heading.contains("unique"), "{heading}");
        assert_eq!(heading.contains("of 8"), last < 21, "{heading}");
    }
    assert!(output(&mut queens("table 12 --unique --format markdown")).contains("published"));
}

#[test]
fn json_is_one_array_with_counts_as_strings() {
    for flag in ["--json", "--format JSON"] {
        let text = output(&mut queens(&format!("table 7..8 --method bits {flag}")));
        let rows: Value = serde_json::from_str(&text).unwrap();
        let values = ["n", "count", "reported", "agrees", "method"].map(|key| &rows[1][key]);
        assert_eq!(json!(values), json!([8, "92", null, true, "bits"]));
    }
}

#[test]
fn bad_ranges_are_refused_before_any_row() {
    for range in ["33", "-1", "8-12", "8..", "..8", "x", "1..2..3", "''"] {
        assert_refused(&format!("table {range}"), "a range is like 8..20");
    }
    assert_refused("table 12..8", "8..12");
    assert_refused("table 9 --method brute-force", "up to 8");
}
