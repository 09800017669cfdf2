//! `--unique`, `--classes` and `--symmetric`.

use serde_json::json;

use crate::{Folder, run};

const CLASSES_OF_12: &str = "classes of 8: 1765\nclasses of 4: 18\nclasses of 2: 4";

#[test]
fn unique_counts_are_the_published_ones() {
    for (size, unique) in [1, 1, 0, 0, 1, 2, 1, 6, 12, 46].into_iter().enumerate() {
        assert_eq!(run(&format!("{size} --unique")).result(), unique.to_string());
    }
    assert_eq!(run("8 --unique --method flags").result(), "12");
}

#[test]
fn classes_are_printed_by_size() {
    assert_eq!(run("12 --classes").result(), CLASSES_OF_12);
    assert_eq!(run("12 --classes --unique").result(), format!("{CLASSES_OF_12}\n1787"));
    assert!(run("1 --classes").result().ends_with("classes of 2: 0\nclasses of 1: 1"));

    let object = run("8 --classes --json").json();
    assert_eq!([&object["count"], &object["unique"]], ["92", "12"]);
    assert_eq!(object["classes"], json!({ "8": "11", "4": "1", "2": "0", "1": "0" }));
}

#[test]
fn symmetric_solutions_are_counted() {
    assert_eq!(run("12 --symmetric half-turn").result(), "80");
    let object = run("12 --symmetric quarter-turn --json").json();
    assert_eq!([&object["count"], &object["symmetric"]], ["8", "quarter-turn"]);
}

#[test]
fn classes_come_from_journals_too() {
    let folder = Folder::new();
    assert_eq!(folder.run("12 --unique --journal whole").result(), "1787");
    assert_eq!(folder.run("12 --classes --journal whole").result(), CLASSES_OF_12);
    assert_eq!(folder.run("12 --journal whole").result(), "14200");
    folder.run("12 --shard 1/2 --journal a").result();
    folder.run("12 --shard 2/2 --journal b").result();
    assert_eq!(folder.run("merge a b --unique").result(), "1787");
    assert_eq!(folder.run("merge a b --classes").result(), CLASSES_OF_12);
}

/// These boards are too large to count first.
#[test]
fn what_has_no_classes_is_refused_at_once() {
    run("28 --unique --queen 1,1").assert_fails(2, "without fixed queens");
    run("28 --classes --block 1,1").assert_fails(2, "without fixed queens");
    run("32 --symmetric half-turn --block 1,1").assert_fails(2, "without fixed queens");
    run("32 --symmetric half-turn --unique").assert_fails(2, "cannot be used with");
    run("32 --symmetric half-turn --journal q").assert_fails(2, "cannot be used with");
    run("32 --symmetric mirror").assert_fails(2, "half-turn, quarter-turn");
    run("28 --unique --shard 1/2 --journal q").assert_fails(2, "queens merge");
}
