//! Journals of format 1, as earlier runs wrote them. They pin the format, the numbers and values of
//! the units, and the dealing of shards: a change that fails here strands users' journals.
//!
//! Each file holds the three shards of one count, written by
//! `for i in 1 2 3; do queens BOARD --method METHOD --shard $i/3 --journal FILE; done`.

use crate::{Folder, first_lines, records, resealed};

/// The journal, its board and its count.
const FIXTURES: [(&str, &str, &str); 11] = [
    (include_str!("fixtures/bitmask-11.journal"), "11", "2680"),
    (include_str!("fixtures/bitmask-8-queen.journal"), "8 --queen 1,4", "18"),
    (include_str!("fixtures/colour-split-15.journal"), "15", "2279184"),
    (include_str!("fixtures/colour-split-8-queen.journal"), "8 --queen 1,4", "18"),
    (include_str!("fixtures/families-16.journal"), "16", "14772512"),
    (include_str!("fixtures/families-17.journal"), "17", "95815104"),
    (include_str!("fixtures/families-17-plan-2.journal"), "17", "95815104"),
    (include_str!("fixtures/families-16-plan-3.journal"), "16", "14772512"),
    (include_str!("fixtures/families-17-plan-3.journal"), "17", "95815104"),
    (include_str!("fixtures/bitmask-17-plan-1.journal"), SIX_QUEENS, "10"),
    (include_str!("fixtures/bitmask-17-plan-2.journal"), FOUR_QUEENS, "1967"),
];

/// That of each one's plan.
const DIGESTS: [&str; 11] = [
    "aaabb54174887775",
    "cd1db0cc5cf7e3f7",
    "b5846c6a37e6e5c1",
    "c0e46b42284de9d9",
    "fb1081a247d8ba7a",
    "15ef106d41814c8c",
    "2298985e23b56223",
    "60bcb250c342ceba",
    "afb8750342879f91",
    "00856d579f072d66",
    "08664f07596a043b",
];

/// Its journal has plan 1, although a new count of it takes plan 2.
const SIX_QUEENS: &str =
    "17 --queen 1,2 --queen 2,4 --queen 3,6 --queen 6,12 --queen 9,1 --queen 14,11";
const FOUR_QUEENS: &str = "17 --queen 1,2 --queen 6,12 --queen 9,1 --queen 14,11";

#[test]
fn old_journals_merge_and_follow_the_documented_checksum() {
    for (journal, _, count) in FIXTURES {
        let folder = Folder::new();
        folder.write("q", journal);
        let ran = folder.run("merge q");
        assert_eq!((ran.result(), &*ran.stderr), (count, ""));
        assert_eq!(resealed(journal, str::to_owned), journal);
    }
}

#[test]
fn a_new_count_by_families_takes_plan_3() {
    let folder = Folder::new();
    folder.run("8 --method families --journal q").result();
    assert!(folder.read("q").contains(" plan=3 "));
}

#[test]
fn shards_of_an_earlier_plan_are_told_how_to_finish() {
    for (journal, board, count) in [FIXTURES[5], FIXTURES[6], FIXTURES[9]] {
        let folder = Folder::new();
        folder.write("old", &journal[..journal.find("sitting shard=3/3").unwrap()]);
        let method = folder.run("merge old --json").json()["method"].as_str().unwrap().to_owned();
        let plan = &journal.split_once(" plan=").unwrap().1[..1];
        let advice = format!("with --method {method} --plan {plan}");
        folder.run("merge old").assert_fails(1, &format!("rerun shard 3/3 {advice}"));

        let rerun = format!("{board} --method {method} --shard 3/3 --journal new");
        folder.run(&rerun).result();
        let mending = format!("set aside new, and rerun what is then missing {advice}");
        folder.run("merge new old").assert_fails(2, &mending);

        folder.write("new", "");
        folder.run(&format!("{rerun} --plan {plan}")).result();
        assert_eq!(folder.run("merge new old").result(), count);
    }
}

#[test]
fn two_earlier_plans_with_as_many_units_are_told_apart() {
    let (folder, journal) = (Folder::new(), FIXTURES[4].0);
    folder.write("one", journal);
    let begun = first_lines(journal, 3);
    folder.write("two", resealed(&begun, |line| line.replace("plan=1", "plan=2")));
    folder.run("merge two one").assert_fails(2, "of one have come furthest, so set aside two,");
}

#[test]
fn each_shard_still_has_the_same_units_and_values() {
    let shards = |journal: &str| {
        let mut shards: Vec<_> = journal.split("sitting ").skip(1).map(records).collect();
        shards.iter_mut().for_each(|records| records.sort());
        shards.retain(|records| !records.is_empty());
        shards
    };
    for (journal, board, _) in FIXTURES {
        let folder = Folder::new();
        folder.write("q", first_lines(journal, 1));
        for index in 1..=3 {
            folder.run(&format!("{board} --shard {index}/3 --journal q")).result();
        }
        assert_eq!(shards(&folder.read("q")), shards(journal), "{board}");
    }
}

#[test]
fn each_plan_keeps_its_digest_and_refuses_another() {
    let mut digests = Vec::new();
    for (journal, board, _) in FIXTURES {
        let folder = Folder::new();
        folder.write("old", journal);
        folder.write("q", first_lines(journal, 1));
        folder.run(&format!("{board} --shard 9999/9999 --journal q")).result();
        folder.run("merge old q").result();
        let text = folder.read("q");
        let digest = text.split_once("digest=").unwrap().1[..16].to_owned();

        folder.write("other", resealed(&text, |line| line.replace(&digest, "1")));
        folder.assert_refused("merge q other", 2, "line 2 of q and line 2 of other come from", "q");
        for words in ["merge old other", "audit old other", &format!("{board} --journal other")] {
            folder.assert_refused(words, 2, "other has units that this version", "other");
        }
        digests.push(digest);
    }
    assert_eq!(digests, DIGESTS);
}

/// One record was forged. An audit added lines 8 to 10, and a count the rest.
#[test]
fn a_doubt_and_its_settling_keep_their_meaning() {
    let (folder, journal) = (Folder::new(), include_str!("fixtures/families-14-settled.journal"));
    for lines in 8..journal.lines().count() {
        folder.write("q", first_lines(journal, lines));
        folder.run("merge q").assert_fails(1, "in doubt at 1 unit: unit 2 is 964");
    }
    folder.write("q", journal);
    let ran = folder.run("merge q");
    assert_eq!((ran.result(), ran.stderr.lines().count()), ("365596", 1));
    ran.assert_says("of the work is confirmed");
}
