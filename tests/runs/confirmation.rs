//! A second computation counts: two runs, an audit's journal, and a count by another method.

use std::fs;

use queens::Simd;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Folder, Ran, first_lines, forged, records, resealed};

/// No published value can give a false record of this board away.
const BOARD: &str = "10 --block 1,1 -m bitmask";
const COUNT: &str = "660";

fn counted(runs: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, words) in runs {
        folder.run(&format!("{words} --journal {name}")).result();
    }
    folder
}

/// Lets the sittings of a journal have these `fields` in place of their instruction set and their machine.
fn move_to(folder: &Folder, name: &str, fields: &str) {
    let edit = |line: &str| {
        let is_kept =
            |word: &&str| !["simd=", "machine=", "cpu="].iter().any(|key| word.starts_with(key));
        let kept = Vec::from_iter(line.split(' ').filter(is_kept)).join(" ");
        if line.starts_with("sitting") { format!("{kept} {fields}") } else { kept }
    };
    folder.write(name, resealed(&folder.read(name), edit));
}

fn confirmed(folder: &Folder, files: &str) -> f64 {
    let [merge, status] = ["merge", "status"].map(|command| {
        folder.run(&format!("{command} {files} --json")).json()["confirmed"].clone()
    });
    assert_eq!(merge, status);
    merge.as_f64().unwrap()
}

fn units(folder: &Folder, name: &str) -> Vec<usize> {
    let mut units = Vec::from_iter(records(&folder.read(name)).iter().map(|record| record.0));
    units.sort_unstable();
    units
}

/// A folder with the journal `q`, as another machine would have made it.
fn counted_elsewhere(words: &str) -> Folder {
    let folder = counted(&[("q", words)]);
    move_to(&folder, "q", "simd=far machine=0000000a cpu=Far");
    folder
}

#[test]
fn only_another_machine_or_engine_confirms() {
    let here = "simd=a machine=1 cpu=c";
    for (first, second, expected) in [
        (here, here, 0.0),
        (here, "simd=b machine=1 cpu=c", 1.0),
        (here, "simd=a machine=2 cpu=c", 1.0),
        (here, "simd=a", 0.0),
        ("simd=a", "simd=a", 0.0),
        ("simd=a", "simd=b", 1.0),
    ] {
        let folder = counted(&[("1", BOARD), ("2", BOARD)]);
        move_to(&folder, "1", first);
        move_to(&folder, "2", second);
        folder.run("merge 1 2 --output both").result();
        folder.write("copy", folder.read("1").repeat(2));
        assert_eq!(records(&folder.read("both")).len(), 2 * units(&folder, "1").len());
        let shares = ["1 2", "both", "1 1 copy"].map(|files| confirmed(&folder, files));
        assert_eq!(shares, [expected, expected, 0.0], "{first}; {second}");
    }
}

#[test]
fn one_machine_keeps_its_mark_and_two_gpus_confirm() {
    let folder = counted(&[("1", BOARD), ("2", BOARD)]);
    assert!(folder.read("1").contains(" machine=") && folder.read("1").contains(" cpu="));
    assert_eq!(confirmed(&folder, "1 2"), 0.0);
    for number in ["1", "2"] {
        let on_gpu = |line: &str| match line.split(' ').next() {
            Some("sitting") => format!("{line} gpus=1:Card,2:Card"),
            Some("unit") => format!("{line} gpu={number}"),
            _ => line.into(),
        };
        folder.write(number, resealed(&folder.read(number), on_gpu));
    }
    assert_eq!(confirmed(&folder, "1 2"), 1.0);
}

#[test]
fn the_confirmed_share_is_one_of_the_work() {
    let folder = counted_elsewhere("10 -m bitmask");
    folder.run("10 -m bitmask --shard 1/4 --journal part").result();
    assert!((confirmed(&folder, "q part") - 0.25).abs() < 1e-9);
    let share = |text: &str| ["24.9%", "25.0%"].iter().any(|share| text.contains(share));
    assert!(
        share(&folder.run("merge q part").stderr) && share(&folder.run("status q part").stdout)
    );
}

#[test]
fn a_third_computation_settles_a_false_record_of_either_run_and_the_report_names_its_machine() {
    let best = Simd::available().next().unwrap();
    for (wrong, right) in [("1", "2"), ("2", "1")] {
        let folder = counted(&[("1", BOARD), ("2", BOARD)]);
        for name in ["1", "2"] {
            move_to(&folder, name, &format!("simd={best} machine=0000000{name} cpu=Model-{name}"));
        }
        let (unit, value) = records(&folder.read(wrong))[3];
        folder.write(wrong, forged(&folder.read(wrong), unit, value + 8));
        folder
            .run("merge 1 2 --output both")
            .assert_fails(1, &format!("in doubt at 1 unit: unit {unit} is"));
        assert!(confirmed(&folder, "both") < 1.0);

        let before = records(&folder.read("both")).len();
        assert_eq!(folder.run(&format!("{BOARD} --journal both")).result(), COUNT);
        assert_eq!(records(&folder.read("both"))[before..], [(unit, value)]);
        assert_eq!(confirmed(&folder, "1 2 both"), 1.0);

        folder.run("audit both --report page.md").result();
        let (page, all) = (folder.read("page.md"), units(&folder, "1").len());
        for part in [
            format!(
                "machine 0000000{wrong} (Model-{wrong}, {best}) gave 1 false value, since settled: unit {unit}\n"
            ),
            format!(
                "| 0000000{right} | Model-{right} | {} | {best} | {all} | 100.0% |",
                env!("CARGO_PKG_VERSION")
            ),
            "| confirmed | 100.0% of the work |".into(),
        ] {
            assert!(page.contains(&part), "no `{part}` in {page}");
        }
        assert!(!page.contains(&format!("machine 0000000{right}")));
    }
}

#[test]
fn an_audits_journal_confirms_and_resumes_with_the_same_units() {
    for own in ["a", "q"] {
        let folder = counted_elsewhere(BOARD);
        let audit = || folder.run(&format!("audit q --sample 9 --journal {own} --json")).json();
        let (first, whole) = (audit(), folder.read(own));
        assert_eq!([&first["recomputed"], &first["resumed"]], [9, 0]);
        assert_eq!(first["confirmed"], first["fraction"]);
        assert_eq!(confirmed(&folder, &format!("q {own}")), first["fraction"]);

        let finished = units(&folder, own);
        folder.write(own, first_lines(&whole, whole.lines().count() - 4));
        let second = audit();
        assert_eq!([&second["recomputed"], &second["resumed"]], [9, 5]);
        assert_eq!((units(&folder, own), &second["passed"]), (finished, &json!(true)));
    }
}

#[test]
fn an_audit_takes_unconfirmed_units_first() {
    let folder = counted_elsewhere(BOARD);
    let all = units(&folder, "q");
    folder.run(&format!("audit q --sample {} --journal a", all.len() - 3)).result();
    folder.run("audit q a --sample 3 --journal b").result();
    assert_eq!(confirmed(&folder, "q a b"), 1.0);

    folder.run("audit q a --all --journal c").result();
    let mut first = Vec::from_iter(records(&folder.read("c"))[..3].iter().map(|record| record.0));
    first.sort_unstable();
    assert_eq!((first, units(&folder, "c")), (units(&folder, "b"), all));
}

#[test]
fn a_recount_that_confirms_nothing_is_made_again_where_it_would() {
    let folder = counted(&[("q", &format!("{BOARD} --simd portable"))]);
    let audit = |options| folder.run(&format!("audit --journal q --all --json {options}")).json();
    assert_eq!(audit("--simd portable")["confirmed"], 0.0);
    let again = audit("--simd portable");
    assert_eq!(again["resumed"], again["units"]);
    assert_eq!(audit("")["confirmed"] == 1.0, Simd::available().count() > 1);
}

#[test]
fn the_shards_of_an_audit_share_its_units_and_its_pairs() {
    let folder = counted_elsewhere("14 -m families");
    let pairs = [1, 2].map(|index| {
        let ran = folder.run(&format!("audit q --shard {index}/2 --journal {index} --json"));
        ran.result();
        ran.json()["pairs"].clone()
    });
    assert_eq!(pairs, [500, 500]);
    assert_eq!(units(&folder, "1").len() + units(&folder, "2").len(), units(&folder, "q").len());
    assert_eq!(confirmed(&folder, "q 1 2"), 1.0);
    assert_eq!(folder.run("status q 1 2 --json").json()["shards"].as_array().unwrap().len(), 1);

    folder.run("audit q --shard 1/2").assert_fails(2, "--journal");
    folder.run("audit 1 --shard 2/2 --journal 3").assert_fails(2, "no unit of shard 2/2");
    folder.run("9 --journal other").result();
    folder.assert_refused("audit q --journal other", 2, "9 × 9", "other");
}

#[test]
fn an_audit_marks_the_journal_that_it_holds_and_resumes_no_recount_that_differs() {
    for own in ["q", "a"] {
        let folder = counted(&[("q", BOARD)]);
        let (unit, value) = records(&folder.read("q"))[0];
        folder.write("q", forged(&folder.read("q"), unit, value + 8));
        for _ in 0..2 {
            let ran = folder.run(&format!("audit q --all --journal {own} --json"));
            assert_eq!(
                (ran.status, &ran.json()["differences"][0]["unit"]),
                (Some(1), &json!(unit))
            );
        }
        assert!(folder.read("q").contains("\ndoubt ") && !folder.path("q.doubts").exists());
        assert_eq!(folder.run(&format!("{BOARD} --journal q")).result(), COUNT);
        assert_eq!(folder.run(&format!("merge q {own}")).result(), COUNT);
    }
}

#[test]
fn the_seed_comes_from_the_digest_and_the_report_has_the_rest() {
    let folder = counted(&[("q", "12 -m families")]);
    let mut values = records(&folder.read("q"));
    values.sort_unstable();
    let digest = Sha256::digest(String::from_iter(
        values.iter().map(|(unit, value)| format!("{unit} {value}\n")),
    ));
    let seed = u32::from_be_bytes(digest[..4].try_into().unwrap());
    let begin = |line: &str| match line.split_once(" started=") {
        Some((start, _)) => format!("{start} started=86400000"),
        None => line.into(),
    };
    folder.write("q", resealed(&folder.read("q"), begin));
    assert_eq!(folder.run("audit q --report page.md --json").json()["seed"], seed.to_string());

    let (page, journal) = (folder.read("page.md"), folder.read("q"));
    let plan = &journal.split_once("digest=").unwrap().1[..16];
    let modulo = "| check modulo 8 | passed: the total leaves 0, and the published 80 half-turn";
    for part in
        [plan, modulo, "nobody picked it", "| dates | 1970-01-02T00:00:00Z to 1970-01-02T00:0"]
    {
        assert!(page.contains(part), "no `{part}` in {page}");
    }
    folder.run("audit q --report page.md --seed 1").result();
    assert!(folder.read("page.md").contains("given by hand"));
}

/// The JSON of the command at the end of a report.
fn repeat(folder: &Folder, more: &str) -> Value {
    let words = shlex::split(folder.read("page.md").lines().last().unwrap()).unwrap();
    Ran::of(folder.command(&format!("audit --json {more}")).args(&words[2..])).json()
}

#[test]
fn the_command_in_a_report_repeats_what_a_budget_allowed() {
    // Each unit takes some milliseconds, and all of them seconds.
    let folder = counted_elsewhere("16 -m bitmask");
    let first = folder.run("audit q --simd portable --budget 400ms --report page.md --json").json();
    let again = repeat(&folder, "--threads 1");
    for key in ["recomputed", "fraction", "spot_checks", "pairs", "repeat"] {
        assert_eq!(first[key], again[key], "{key}");
    }
}

#[test]
fn a_repeat_takes_the_same_units_although_the_audit_has_confirmed_them() {
    let folder = counted_elsewhere(BOARD);
    fs::create_dir(folder.path("in")).unwrap();
    fs::rename(folder.path("q"), folder.path("in/q.journal")).unwrap();
    folder.run("audit in --sample 5 --journal in/a.journal --report page.md").result();
    let first = units(&folder, "in/a.journal");
    assert_eq!(repeat(&folder, "")["resumed"], 0);
    assert_eq!(
        units(&folder, "in/a.journal"),
        Vec::from_iter(first.iter().flat_map(|&unit| [unit; 2]))
    );

    let longer = folder.run("audit in --sample 2 --repeat 1,0,7 --json").json();
    assert_eq!([&longer["repeat"], &longer["recomputed"]], [&json!("1,0,7"), &json!(1)]);
    folder.run("audit in --repeat 1,2").assert_fails(2, "units, pairs and pieces");
}

#[test]
fn counts_by_other_methods_agree_class_by_class() {
    for size in [0, 1, 4, 10, 11, 12, 13] {
        let others = ["colour-split", "families --plan 1", "bitmask"];
        let folder = counted(&[("q", &format!("{size} -m families"))]);
        for (index, other) in others.iter().enumerate() {
            folder.run(&format!("{size} -m {other} --journal {index}")).result();
            let ran = folder.run(&format!("audit q --repeat 1,0,0 --json --against {index}"));
            let against = &ran.json()["against"];
            assert_eq!((ran.status, &against["agrees"]), (Some(0), &json!(true)), "{ran:?}");
            assert_eq!(against["classes"] == json!([]), *other == "bitmask", "{ran:?}");
        }
    }
}

#[test]
fn errors_that_cancel_in_the_total_show_in_the_classes() {
    let folder =
        counted(&[("q", "13 -m families"), ("other", "13 -m colour-split"), ("small", "9")]);
    let mut values = records(&folder.read("other"));
    values.sort_unstable();
    let (last, largest) =
        (*values.last().unwrap(), *values.iter().max_by_key(|record| record.1).unwrap());
    let moved =
        forged(&forged(&folder.read("other"), last.0, last.1 + 8), largest.0, largest.1 - 8);
    folder.write("false", moved);
    let ran = folder.run("audit q --against false --report page.md");
    assert_eq!(ran.status, Some(1), "{ran:?}");
    assert!(
        ran.stdout.matches("  class ").count() == 2 && !ran.stdout.contains("  the total is"),
        "{ran:?}"
    );
    folder.assert_refused("audit q --report page.md", 1, "not settled", "page.md");
    folder.run("audit q --against other --report page.md").result();

    folder.write("part", first_lines(&folder.read("other"), 3));
    folder.run("audit q --against part").assert_fails(1, "the other count is unfinished");
    folder.run("audit q --against small").assert_fails(2, "another board");
    folder.run("audit q --against q").assert_fails(2, "the same method and plan");
}

/// The scripts ask this of the command before they start anything.
#[test]
fn a_refused_request_leaves_the_count_of_a_folder_whose_journals_were_put_away() {
    let folder = Folder::new();
    folder.write("count", "724\n");
    folder.run("folder . 1 audit").assert_fails(1, "lacks 1 shard");
    folder.run("folder . 1 count 33").assert_fails(2, "33");
    assert_eq!(folder.read("count"), "724\n");
    folder.run("folder . 1 count 8").result();
    assert_eq!(folder.read("count"), "");
}
