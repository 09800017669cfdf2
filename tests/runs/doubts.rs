//! A unit that was once found false gives no total until a count has settled it.

use std::fs;

use queens::Simd;
use queens::journal::Journal;
use serde_json::json;

use crate::{Folder, first_lines, forged, records, resealed};

/// No published value can give a false record of this board away.
const BOARD: &str = "10 --block 1,1 -m bitmask";
const COUNT: &str = "660";

/// A folder whose finished journal `q` has a false record, and the unit of that.
fn with_a_false_record(options: &str) -> (Folder, usize) {
    let folder = Folder::new();
    assert_eq!(folder.run(&format!("{BOARD} {options} --journal q")).result(), COUNT);
    let unit = forge_last(&folder, "q");
    (folder, unit)
}

fn forge_last(folder: &Folder, name: &str) -> usize {
    let (unit, value) = *records(&folder.read(name)).last().unwrap();
    folder.write(name, forged(&folder.read(name), unit, value + 8));
    unit
}

#[track_caller]
fn assert_in_doubt(folder: &Folder, files: &str, unit: usize) {
    folder.run(&format!("merge {files}")).assert_fails(1, &format!("1 unit: unit {unit} is"));
    let [merge, status] =
        ["merge", "status"].map(|command| folder.run(&format!("{command} {files} --json")).json());
    assert_eq!([&merge["count"], &merge["doubts"]], [&json!(null), &json!([unit])]);
    assert_eq!([&status["finished"], &status["doubts"]], [&json!(false), &json!([unit])]);
}

/// The journal with these lines added, under checksums that fit.
fn with_lines(journal: &str, lines: &[String]) -> String {
    let added: String = lines.iter().map(|line| format!("{line} -\n")).collect();
    resealed(&format!("{journal}{added}"), str::to_owned)
}

#[test]
fn an_audit_marks_a_false_record_and_the_count_mends_it() {
    for options in ["", "--simd portable"] {
        let (folder, unit) = with_a_false_record(options);
        let audit = |words: &str| folder.run(&format!("audit q {options} {words}"));
        assert_eq!(audit("--all --report page.md").status, Some(1));
        assert_in_doubt(&folder, "q", unit);
        assert!(
            folder.run("status q").result().contains(&format!("in doubt   1 unit: unit {unit}"))
        );

        // An audit of a true unit neither passes, nor takes the failing report's place.
        let other = format!("--unit {}", usize::from(unit == 0));
        let ran = audit(&format!("{other} --json"));
        assert_eq!((ran.status, &ran.json()["earlier_doubts"]), (Some(1), &json!([unit])));
        let again = format!("audit q {other} --report page.md");
        folder.assert_refused(&again, 1, "not settled", "page.md");

        let before = records(&folder.read("q")).len();
        assert_eq!(folder.run(&format!("{BOARD} {options} --journal q")).result(), COUNT);
        assert!(records(&folder.read("q"))[before..].iter().all(|record| record.0 == unit));
        assert_eq!(folder.run("merge q").result(), COUNT);
        audit("--all --report page.md").result();
        assert!(folder.read("page.md").contains(&format!("| solutions | {COUNT} |")));
    }
}

#[test]
fn a_doubt_sends_its_own_shard_back_to_work_and_goes_with_every_copy() {
    let folder = Folder::new();
    let shard = |index| folder.run(&format!("{BOARD} --shard {index}/3 --journal {index}"));
    (1..=3).for_each(|index| _ = shard(index).result());
    let unit = forge_last(&folder, "2");
    folder.run("merge 1 2 3 --output earlier").result();
    assert_eq!(folder.run("audit 1 2 3 earlier --all").status, Some(1));
    folder.run("merge 1 2 3 --output later").assert_fails(1, "rerun shard 2/3");
    for files in ["3 2 1", "earlier", "later"] {
        assert_in_doubt(&folder, files, unit);
    }
    assert_eq!(folder.run("status 1 2 3 --json").json()["shards"].as_array().unwrap().len(), 3);

    shard(2).result();
    for files in ["1 2 3", "later earlier 2", "2 later --output later", "later"] {
        assert_eq!(folder.run(&format!("merge {files}")).result(), COUNT, "{files}");
    }
}

#[test]
fn a_journal_that_cannot_be_written_is_marked_beside_it_or_the_audit_says_so() {
    let (folder, unit) = with_a_false_record("");
    let (text, held) = (folder.read("q"), Journal::open(folder.path("q")).unwrap());
    fs::create_dir(folder.path("q.doubts")).unwrap();
    folder.run("audit q --all --report page.md").assert_says("a doubt could not be kept");
    folder.assert_refused("audit q --unit 0 --report page.md", 1, "not settled", "page.md");

    fs::remove_dir(folder.path("q.doubts")).unwrap();
    assert!(!folder.run("audit q --all").stderr.contains("could not be kept"));
    drop(held);
    assert_eq!(folder.read("q"), text);
    assert_in_doubt(&folder, "q", unit);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("q", folder.path("link")).unwrap();
        assert_in_doubt(&folder, "link", unit);
    }
    assert_eq!(folder.run(&format!("{BOARD} --journal q")).result(), COUNT);
    assert_eq!(folder.run("merge q").result(), COUNT);
}

#[test]
fn a_count_settles_what_an_audit_finds_while_it_runs() {
    let (folder, mut audited) = (Folder::new(), false);
    folder.run("10 -m bitmask --shard 1/2 --journal q").result();
    forge_last(&folder, "q");
    let counter = queens::Counter::new(queens::Board::new(10).unwrap()).on_progress(|_| {
        if !std::mem::replace(&mut audited, true) {
            assert_eq!(folder.run("audit q --all").status, Some(1));
        }
    });
    let count = counter.count_with_journal(Journal::open(folder.path("q")).unwrap());
    assert_eq!(count.unwrap().solutions, 724);
}

#[test]
fn only_two_witnesses_settle_a_doubt_in_whatever_order_they_come() {
    let folder = Folder::new();
    folder.run(&format!("{BOARD} --journal whole")).result();
    let whole = folder.read("whole");
    let (unit, value) = *records(&whole).last().unwrap();
    let rest = first_lines(&whole, whole.lines().count() - 1);

    // Each claim is an instruction set, the start of a sitting, and by how much the value is wrong.
    type Claim = (&'static str, u32, u128);
    let cases: [(&[Claim], bool); 7] = [
        (&[("a", 1, 8), ("b", 2, 0)], false),
        (&[("a", 1, 8), ("b", 2, 0), ("a", 3, 8)], false),
        (&[("a", 1, 8), ("b", 2, 0), ("b", 3, 0)], false),
        (&[("a", 1, 8), ("b", 2, 0), ("a", 3, 0)], true),
        (&[("a", 1, 8), ("b", 2, 8), ("c", 3, 0), ("d", 4, 0)], false),
        (&[("portable", 1, 8), ("portable", 2, 0), ("portable", 2, 0)], false),
        (&[("portable", 1, 8), ("portable", 2, 0), ("portable", 3, 0)], true),
    ];
    for (claims, is_settled) in cases {
        for turn in 0..claims.len() {
            let lines = claims.iter().cycle().skip(turn).take(claims.len()).flat_map(|claim| {
                let (simd, started, error) = claim;
                let sitting =
                    format!("shard=1/1 simd={simd} threads=1 program=0 started={started}");
                [format!("sitting {sitting}"), format!("unit {unit} {} 1 1", value + error)]
            });
            folder.write("q", with_lines(&rest, &Vec::from_iter(lines)));
            let expected = if is_settled { json!(COUNT) } else { json!(null) };
            assert_eq!(folder.run("merge q --json").json()["count"], expected, "{claims:?}");
        }
    }
}

#[test]
fn a_doubt_that_this_machine_cannot_settle_gives_no_count() {
    let (folder, unit) = with_a_false_record("");
    let (text, false_value) = (folder.read("q"), records(&folder.read("q")).last().unwrap().1);
    // With the first record, the false value has as many witnesses as this machine can muster.
    let lines = (1..Simd::available().count().max(2)).flat_map(|other| {
        let sitting = format!("sitting shard=1/1 simd=far{other} threads=1 program=0 started=1");
        [sitting, format!("unit {unit} {false_value} 1 1")]
    });
    let mut lines = Vec::from_iter(lines);
    lines.push(format!("doubt {unit} {false_value} records={}", 1 + lines.len() / 2));
    folder.write("q", with_lines(&text, &lines));
    let ran = folder.run(&format!("{BOARD} --journal q"));
    assert_eq!((ran.status, &*ran.stdout), (Some(1), ""));
    ran.assert_says("another kind of machine");
    assert_in_doubt(&folder, "q", unit);
}

#[test]
fn journals_that_disagree_are_gathered_and_settled() {
    let (folder, unit) = with_a_false_record("");
    folder.run(&format!("{BOARD} --journal true")).result();
    folder.run("merge q true --output both").assert_fails(1, "gather the journals with --output");
    assert_in_doubt(&folder, "both", unit);
    assert_eq!(folder.run(&format!("{BOARD} --journal both")).result(), COUNT);
    assert_eq!(folder.run("merge q true both").result(), COUNT);
}

#[test]
fn one_false_record_of_a_gpu_puts_all_its_records_in_doubt_and_damage_lifts_none() {
    let (folder, unit) = with_a_false_record("");
    let (first, value) = records(&folder.read("q"))[0];
    let on_gpu = |line: &str| match line.split(' ').next() {
        Some("sitting") => format!("{line} gpus=0:Card"),
        Some("unit") => format!("{line} gpu=0"),
        _ => line.into(),
    };
    folder.write("q", resealed(&forged(&folder.read("q"), first, value + 8), on_gpu));
    assert_eq!(folder.run(&format!("audit q --unit {unit} --json")).json()["count"], json!(null));

    let mark = format!("doubt {first} ");
    folder.write("q", folder.read("q").replacen(&mark, "doubt ?", 1));
    let merged = folder.run("merge q --json").json();
    assert_eq!(json!(merged["doubts"].as_array().unwrap().len()), merged["units"]);
    assert_eq!(folder.run(&format!("{BOARD} --journal q")).stdout.trim(), COUNT);
}

#[test]
fn a_failing_report_is_kept_until_its_own_units_are_settled() {
    let folder = Folder::new();
    let shard = |index| folder.run(&format!("{BOARD} --shard {index}/2 --journal {index}"));
    for index in ["1", "2"] {
        shard(index).result();
        forge_last(&folder, index);
    }
    assert_eq!(folder.run("audit 1 2 --all --report page.md").status, Some(1));
    shard("1").result();
    folder.assert_refused("audit 1 --report page.md", 1, "not settled", "page.md");
    shard("2").result();
    folder.run("audit 1 2 --report page.md").result();
}

#[test]
fn records_that_an_audit_never_saw_share_the_doubt_of_their_maker() {
    let (folder, unit) = with_a_false_record("");
    let text = folder.read("q");
    let (first, value) = records(&text)[0];
    let on_gpu = |line: &str| match line.split(' ').next() {
        Some("sitting") => format!("{line} gpus=0:Card"),
        Some("unit") => format!("{line} gpu=0"),
        _ => line.into(),
    };
    // Each journal has one mark, on a true record. The last one's check names no unit of the plan.
    let mark = |check: &str| [format!("doubt {first} {value} records=1{check}")];
    let failed = |on| format!(" seed=1 failed={} on={on}", u64::MAX);
    for journal in
        [with_lines(&resealed(&text, on_gpu), &mark("")), with_lines(&text, &mark(&failed(unit)))]
    {
        folder.write("q", journal);
        assert_eq!(folder.run(&format!("{BOARD} --journal q")).stdout.trim(), COUNT);
    }
    folder.write("q", with_lines(&folder.read("q"), &mark(&failed(999_999))));
    assert_eq!(folder.run(&format!("{BOARD} --journal q")).stdout.trim(), COUNT);
}
