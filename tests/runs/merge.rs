//! `count --shard` and `merge`.

use serde_json::json;

use crate::{Folder, forged, made_up, records, run};

/// Runs the shards, such as `2/5`, each into a journal named like `2of5`.
fn sharded(board: &str, shards: &[&str]) -> Folder {
    let folder = Folder::new();
    for shard in shards {
        let words = format!("{board} --shard {shard} --journal {}", shard.replace('/', "of"));
        assert_eq!(folder.run(&words).result(), "");
    }
    folder
}

#[test]
fn shards_share_the_units_out() {
    let boards = [
        ("13 -m colour-split", "73712"),
        ("14 -m families", "365596"),
        ("11 -m bitmask", "2680"),
        ("8 --queen 1,3 -m colour-split", "16"),
        ("1", "1"),
    ];
    for (board, count) in boards {
        let folder = sharded(board, &["1/3", "2/3", "3/3"]);
        let object = folder.run("merge 3of3 1of3 2of3 --json").json();
        assert_eq!([&object["count"], &object["rerun"]], [&json!(count), &json!([])]);
        let computed = ["1of3", "2of3", "3of3"].map(|name| records(&folder.read(name)).len());
        assert_eq!(object["units"], computed.iter().sum::<usize>());
    }
}

#[test]
fn a_folder_stands_for_its_journals() {
    let folder = sharded("10 -m bitmask", &["1/3", "2/3", "3/3"]);
    std::fs::create_dir(folder.path("in")).unwrap();
    for words in ["merge in", "status in", "audit in"] {
        folder.run(words).assert_fails(2, "in has no file whose name ends in .journal");
    }
    for (old, new) in [("1of3", "one.journal"), ("2of3", "TWO.JOURNAL"), ("3of3", "three.log")] {
        std::fs::rename(folder.path(old), folder.path("in").join(new)).unwrap();
    }
    folder.write("in/._one.journal", "What macOS keeps of a file");
    folder.run("merge in").assert_fails(1, "rerun shard 3/3");
    assert_eq!(folder.run("merge in in/three.log").result(), "724");
    assert_eq!(folder.run("audit in --all --json").json()["recomputed"], 24);

    let name = |file| json!(std::path::Path::new("in").join(file));
    let status = folder.run("status in --json").json();
    let files = [0, 1, 2].map(|shard| status["shards"][shard]["file"].clone());
    assert_eq!(files, [name("one.journal"), name("TWO.JOURNAL"), json!(null)]);
    assert!(folder.run("status in").result().contains("TWO.JOURNAL\n"));
}

#[test]
fn every_plan_can_be_asked_for_and_no_other() {
    for (method, plans) in [("bitmask", 2), ("colour-split", 1), ("families", 3)] {
        for (size, count) in [(0, "1"), (1, "1"), (3, "0"), (9, "352")] {
            for plan in 1..=plans {
                let (folder, words) = (Folder::new(), format!("{size} -m {method} --plan {plan}"));
                assert_eq!(folder.run(&format!("{words} --no-journal")).result(), count);
                assert_eq!(folder.run(&format!("{words} --journal q")).result(), count);
                assert_eq!(folder.run("merge q --json").json()["plan"], plan);
            }
        }
        for plan in [0, plans + 1] {
            run(&format!("9 -m {method} --plan {plan}")).assert_fails(2, "has no plan");
        }
    }
    run("9 -m array --plan 1").assert_fails(2, "array has no plan 1; it has none");
}

#[test]
fn a_shard_gives_no_count() {
    let folder = Folder::new();
    folder.run("10 --shard 2/3 --journal q").assert_says("shard 2/3 is finished");
    let object = folder.run("10 --shard 2/3 --journal q --json").json();
    assert_eq!((&object["shard"], object.get("count")), (&json!("2/3"), None));
}

#[test]
fn a_bad_shard_is_refused() {
    run("10 --shard 1/2").assert_fails(2, "needs --journal");
    for shard in ["0/4", "5/4", "1/0", "-1/4", "3", "a/b", "1/2/3", "1/99999999999999999999"] {
        run(&format!("10 --shard {shard} --journal q")).assert_fails(2, "I from 1 to K");
    }
}

#[test]
fn an_unfinished_count_says_what_is_left() {
    let folder = sharded("10 -m bitmask", &["1/6", "5/6"]);
    folder.write("empty", "");
    let ran = folder.run("merge 1of6 5of6 empty");
    ran.assert_fails(1, "33.3% done (12 of 36 units)");
    ran.assert_says("of core time left; rerun shards 2-4,6 of 6");

    let ran = folder.run("merge 1of6 5of6 --json --unique");
    assert_eq!((ran.status, &ran.json()["count"]), (Some(1), &json!(null)));
    assert_eq!(ran.json()["rerun"], json!(["2/6", "3/6", "4/6", "6/6"]));
    folder.run("merge empty").assert_fails(1, "nothing yet");
    folder.run("merge 1of6 absent").assert_fails(2, "cannot open absent");
}

#[test]
fn duplicates_count_once_whatever_their_shards() {
    let folder = sharded("10 -m bitmask", &["1/2", "2/2", "1/3", "2/3"]);
    assert_eq!(folder.run("merge 1of3 1of2 2of3 2of2 1of2").result(), "724");
    folder.run("merge 1of3 1of2 2of3").assert_fails(1, "rerun shard 3/3");
}

#[test]
fn journals_that_disagree_are_named() {
    let folder = Folder::new();
    for words in ["10 -m bitmask --journal a", "10 -m colour-split --journal b", "9 --journal c"] {
        folder.run(words).result();
    }
    folder.write("false", forged(&folder.read("a"), 7, 1000));
    let ran = folder.run("merge a false");
    ran.assert_fails(1, "unit 7 is");
    ran.assert_says(" of a, but 1000 in line ");
    ran.assert_says(" of false;");

    folder.run("merge a b").assert_fails(2, "but b is one of colour-split");
    folder.run("merge a c").assert_fails(2, "a is a journal of the open 10 × 10 board, but c");
    folder.assert_refused("merge a --output c", 2, "9 × 9", "c");

    folder.write("huge", forged(&folder.read("a"), 7, u128::MAX));
    folder.run("merge huge").assert_fails(1, "128 bits");
    folder.run("10 --journal huge").assert_fails(1, "128 bits");
}

#[test]
fn the_output_is_a_journal_that_resumes() {
    let folder = sharded("10 -m bitmask", &["1/4", "2/4", "4/4"]);
    folder.run("merge 1of4 2of4 --output all").assert_fails(1, "rerun shards 3-4 of 4");
    folder.run("merge all 2of4 4of4 --output all").assert_fails(1, "rerun shard 3/4");
    let ran = folder.run("10 --journal all");
    assert_eq!(ran.result(), "724");
    ran.assert_says("27 of 36 units");
    assert_eq!(records(&folder.read("all")).len(), 36);

    folder.write("notes", "Dear diary\n");
    folder.assert_refused("merge all --output notes", 2, "not a journal", "notes");
}

#[test]
fn shards_of_two_methods_are_told_the_one_that_mends_them() {
    let folder = sharded("15 -m bitmask", &["1/4", "2/4", "4/4"]);
    folder.run("15 -m colour-split --shard 3/4 --journal 3of4").result();
    for files in ["1of4 2of4 3of4 4of4", "3of4 1of4 2of4 4of4"] {
        let advice = "set aside 3of4, and rerun what is then missing with --method bitmask";
        folder.run(&format!("merge {files}")).assert_fails(2, advice);
    }
    folder.run("merge 1of4 2of4 4of4").assert_fails(1, "rerun shard 3/4 with --method bitmask");

    folder.run("9 -m colour-split --journal other").result();
    assert!(!folder.run("merge 1of4 other").stderr.contains("--method"));
}

#[test]
fn a_dry_run_spells_out_the_board_the_method_and_the_plan() {
    let folder = Folder::new();
    let dry_run = |words: &str| folder.run(&format!("{words} --shard 1/2 --journal q --dry-run"));
    folder.write("picture", ".Q..\n....\n....\n...x\n");
    let spelled =
        "4 --queen 1,2 --block 4,4 --method bitmask --plan 1 --threads 3 --memory 1000000";
    assert_eq!(dry_run("--board picture -t 3 --memory 1MB").result(), spelled);
    assert_eq!(dry_run(spelled).result(), spelled);
    assert_eq!(dry_run("25").result(), "25 --method families --plan 3");
    assert_eq!(dry_run("20 --gpu 63").result(), "20 --method families --plan 3 --gpu 63");
    dry_run("20 --gpu all -m bitmask").assert_fails(2, "a GPU counts by families");
    folder.run("8 --shard 1/30 --journal q --dry-run").assert_says("30 shards leave 9 empty");
    assert!(!folder.path("q").exists());

    folder.run("8 -m colour-split --shard 2/2 --journal q").result();
    assert_eq!(dry_run("8").result(), "8 --method colour-split --plan 1");
    dry_run("8 --plan 2").assert_fails(2, "a journal of plan 1, not of plan 2");
    dry_run("8 -m bitmask").assert_fails(2, "the method colour-split");
    dry_run("--board picture").assert_fails(2, "the open 8 × 8 board");
}

#[test]
fn journals_of_two_counts_in_one_file_are_refused() {
    let folder = Folder::new();
    folder.run("9 -m bitmask --journal a").result();
    let first = folder.read("a");
    for (other, cause) in [
        ("8 -m bitmask", "of q begins a journal of the open 8 × 8 board, in one of the open 9"),
        ("9 -m bitmask --block 1,1", "a restricted 9 × 9 board"),
        ("9 -m colour-split", "begins a journal of colour-split"),
    ] {
        folder.write("b", "");
        folder.run(&format!("{other} --journal b")).result();
        let second = folder.read("b");
        let (torn, header) = (&first[..first.len() - 5], second.lines().next().unwrap());
        for parts in [[&*first, "", &second], [torn, "\u{feff}", &second], [&first, "", header]] {
            folder.write("q", parts.concat());
            for words in ["merge q", "status q", "audit q", "9 --journal q"] {
                folder.assert_refused(words, 2, cause, "q");
            }
        }
    }
}

#[test]
fn a_total_beyond_the_known_ones_is_checked_modulo_8() {
    let folder = Folder::new();
    let journal = made_up("31", |unit| if unit == 0 { 4 } else { 8 });
    folder.write("q", &journal);
    let cause = "Q(31) must equal its 43266334696 half-turn symmetric solutions modulo 8";
    folder.run("merge q").assert_fails(1, cause);
    assert!(folder.run("status q").result().contains(cause));
    let ran = folder.run("31 --journal q");
    assert_eq!((ran.status, &*ran.stdout), (Some(1), ""));
    ran.assert_says(cause);

    folder.write("q", forged(&journal, 0, 8));
    folder.run("merge q").result();
}
