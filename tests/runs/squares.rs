//! `queens squares` through journals and shards.

use std::fs;

use crate::{Folder, forged, records};

/// The CSV of a board's squares, by a tally of the solutions that `list` prints.
fn tally(size: usize, restrictions: &str) -> String {
    let mut rows = vec![vec![0; size]; size];
    for line in crate::run(&format!("list {size} {restrictions} --format line")).result().lines() {
        for (row, column) in rows.iter_mut().zip(line.split(' ')) {
            row[column.parse::<usize>().unwrap() - 1] += 1;
        }
    }
    let line = |row: &Vec<u32>| Vec::from_iter(row.iter().map(u32::to_string)).join(",");
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

fn journals_in(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names.filter(|name| name.ends_with(".journal")));
    names.sort();
    names
}

#[test]
fn journals_and_shards_give_a_tally_of_the_list() {
    for (size, restrictions, method) in
        [(9, "", "bitmask"), (10, "", "colour-split"), (7, "--block 1,2 --block 2,1", "auto")]
    {
        let (folder, expected) = (Folder::new(), tally(size, restrictions));
        let run = |words: &str| {
            folder.run(&format!("squares {size} {restrictions} -m {method} --format csv {words}"))
        };
        for _ in 0..2 {
            assert_eq!(run("--journal whole").result(), expected);
        }
        // One folder lacks a shard and has one of another K, and the other has all.
        for (name, shards) in [("some", ["1/3", "3/3", "1/2"]), ("all", ["1/3", "2/3", "3/3"])] {
            for shard in shards {
                assert_eq!(run(&format!("--journal {name} --shard {shard}")).result(), "");
            }
            assert_eq!(run(&format!("--journal {name}")).result(), expected);
        }
    }
}

/// Users keep these folders, so the names are pinned.
#[test]
fn a_row_is_read_from_its_shards_and_held_against_the_published_count() {
    let folder = Folder::new();
    let shard = folder.run("squares 6 --row 6 --journal d --shard 1/1 --json").json();
    assert_eq!(shard, serde_json::json!({"n": 6, "shard": "1/1", "row": 6}));
    let names = ["6-r01c01-1-of-1.journal", "6-r01c02-1-of-1.journal", "6-r01c03-1-of-1.journal"];
    assert_eq!(journals_in(&folder, "d"), names);

    let journal = folder.read("d/6-r01c03-1-of-1.journal");
    let (unit, value) = records(&journal)[0];
    folder.write("d/6-r01c03-1-of-1.journal", forged(&journal, unit, value + 1));
    folder.run("squares 6 --row 1 --journal d").assert_fails(1, "row 1 adds up to 6, not to 4");
    assert_eq!(folder.run("merge d/6-r01c02.journal").result(), "1");

    folder.run("squares 4 --queen 1,2 --row 1 --journal e").result();
    assert_eq!(journals_in(&folder, "e"), ["4-r01c02.journal", "4-total.journal"]);
}

#[test]
fn an_unsound_request_is_refused_and_spoils_no_folder() {
    let folder = Folder::new();
    for (words, cause) in [
        ("--shard 1/2", "--shard needs --journal"),
        ("--journal d -m bits", "--journal needs the method"),
        ("--journal d --row 9", "no such row"),
        ("--journal d --no-journal", "cannot be used with"),
    ] {
        folder.run(&format!("squares 8 {words}")).assert_fails(2, cause);
    }
    assert!(!folder.path("d").exists());

    for (name, first, journal) in
        [("d", "--shard 1/2", "8-r01c01-1-of-2.journal"), ("e", "", "8-r01c01.journal")]
    {
        let row = format!("squares 8 --row 1 --journal {name} --format csv");
        folder.run(&format!("{row} {first}")).result();
        for words in ["--block 5,4", "--block 5,4 --shard 2/2", "-m colour-split --shard 2/2"] {
            folder.run(&format!("{row} {words}")).assert_fails(2, journal);
        }
        assert_eq!(folder.run(&row).result(), "4,8,16,18,18,16,8,4");
    }
}

#[test]
fn a_later_shard_takes_the_method_of_the_first_run() {
    for first in ["--shard 1/2", ""] {
        let (folder, row) = (Folder::new(), "squares 8 --row 1 --journal d --format csv");
        folder.run(&format!("{row} {first} -m colour-split")).result();
        folder.run("8 --journal d/8-r01c01.set-aside.journal").result();
        folder.run(&format!("{row} --shard 2/2")).result();
        assert_eq!(folder.run(row).result(), "4,8,16,18,18,16,8,4");
    }
}

#[test]
fn a_later_shard_takes_each_square_by_that_squares_own_method_and_plan() {
    let (folder, row) = (Folder::new(), "squares 8 --row 1 --journal d --format csv");
    std::fs::create_dir(folder.path("d")).unwrap();
    for (column, options) in [(1, "-m colour-split"), (2, "-m bitmask --plan 2")] {
        let journal = format!("--journal d/8-r01c0{column}-1-of-2.journal --shard 1/2");
        folder.run(&format!("8 --queen 1,{column} {journal} {options}")).result();
    }
    folder.run(&format!("{row} --shard 2/2")).result();
    assert_eq!(folder.run(row).result(), "4,8,16,18,18,16,8,4");
}

#[test]
fn the_advice_on_shards_that_disagree_finishes_a_row_of_several_methods() {
    let (folder, row) = (Folder::new(), "squares 8 --row 1 --journal d --format csv");
    fs::create_dir(folder.path("d")).unwrap();
    let stray = "d/8-r01c02-2-of-2.journal";
    for words in [
        "--queen 1,1 -m bitmask --shard 1/2 --journal d/8-r01c01-1-of-2.journal",
        "--queen 1,2 -m colour-split --shard 1/1 --journal d/8-r01c02-1-of-1.journal",
        &format!("--queen 1,2 -m bitmask --shard 2/2 --journal {stray}"),
    ] {
        folder.run(&format!("8 {words}")).result();
    }
    let advice = format!(
        "set aside {stray}, and rerun what is then missing in this folder, without --method or --plan"
    );
    for words in ["--shard 2/2", ""] {
        folder.run(&format!("{row} {words}")).assert_fails(2, &advice);
    }
    fs::remove_file(folder.path(stray)).unwrap();
    folder.run(&format!("{row} --shard 2/2")).result();
    assert_eq!(folder.run(row).result(), "4,8,16,18,18,16,8,4");
}

#[test]
fn a_shard_in_a_folder_of_its_own_takes_the_method_and_plan_that_it_is_given() {
    let (folder, row) = (Folder::new(), "squares 8 --row 1 --format csv");
    folder.run(&format!("{row} --journal d --shard 1/2 -m bitmask --plan 2")).result();
    let options = "--method bitmask --plan 2";
    folder.run("merge d/8-r01c04-1-of-2.journal").assert_fails(1, options);

    folder.run(&format!("{row} --journal far --shard 2/2 {options}")).result();
    let merged = folder.run("merge d/8-r01c04-1-of-2.journal far/8-r01c04-2-of-2.journal");
    assert_eq!(merged.result(), "18");
}

#[cfg(unix)]
#[test]
fn a_killed_row_resumes() {
    use crate::interruptions::interrupt_at;

    let (folder, row) = (Folder::new(), "squares 16 --row 1 --journal d --format csv");
    for journal in ["d/16-r01c01.journal", "d/16-r01c03.journal"] {
        let killed = interrupt_at(&folder, &format!("{row} --simd portable -t 1"), journal, "KILL");
        assert_eq!((killed.status, &*killed.stdout), (None, ""));
    }
    let finished = folder.read("d/16-r01c02.journal");
    let ran = folder.run(row);
    let sum: u128 = ran.result().split(',').map(|count| count.parse::<u128>().unwrap()).sum();
    assert_eq!((sum, folder.read("d/16-r01c02.journal")), (14_772_512, finished));
}

/// Each square takes seconds, and all of them take many minutes.
#[cfg(unix)]
#[test]
fn many_short_squares_keep_journals_that_only_the_same_request_takes() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    // What a run says until it is killed, once it has said the `last`.
    let told = |options: &str, last: &str| {
        let words = format!("squares 18 -m bitmask --progress plain {options}");
        let mut child = crate::interruptions::start(&folder, &words);
        let (mut told, stderr) = (String::new(), BufReader::new(child.stderr.take().unwrap()));
        let is_over = stderr.lines().take(12).any(|line| {
            told += &line.unwrap();
            told.contains(last)
        });
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(is_over, "{told}");
        told
    };
    assert!(told("--simd portable -t 1", "is projected to take").contains("keeping journals in"));
    // A row would delete the journals that it took, long before the whole board is done with them.
    assert!(!told("--row 1", "(1 of 9)").contains("resuming"));
    told("", "resuming");
}
