//! `count --journal`.

use std::fs::File;

use queens::journal::Journal;

use crate::{Folder, first_lines, forged, records, resealed, run};

/// A folder in which the journal `q` holds the first 10 of the 36 units of a count of 724.
fn begun() -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.run("10 --method bitmask --threads 1 --journal q").result(), "724");
    folder.write("q", first_lines(&folder.read("q"), 12));
    folder
}

#[test]
fn a_count_resumes_with_other_settings_and_does_each_unit_once() {
    let boards = [("13", "73712"), ("8 --queen 1,4", "18"), ("4 --block 1,2", "1"), ("0", "1")];
    for method in ["bitmask", "colour-split", "families"] {
        let taken = |(board, _): &(&str, &str)| method != "families" || !board.contains("--");
        for (board, count) in boards.into_iter().filter(taken) {
            let folder = Folder::new();
            let first = format!("{board} --method {method} --threads 1 --journal q");
            assert_eq!(folder.run(&first).result(), count);
            let mut whole = records(&folder.read("q"));
            let half = first_lines(&folder.read("q"), 2 + whole.len() / 2);
            folder.write("q", &half);

            let ran =
                folder.run(&format!("{board} --threads 3 --simd portable --journal q --json"));
            ran.assert_says("resuming q");
            assert_eq!([&ran.json()["count"], &ran.json()["method"]], [count, method]);
            assert!(folder.read("q").starts_with(&half));
            let mut resumed = records(&folder.read("q"));
            whole.sort();
            resumed.sort();
            assert_eq!(resumed, whole, "{first}");
        }
    }
}

#[test]
fn a_finished_journal_gives_its_count_and_stays_as_it_is() {
    let folder = Folder::new();
    for (board, count) in [("9", "352"), ("2", "0"), ("8 --queen 1,1 --queen 2,2", "0")] {
        folder.write("q", "");
        assert_eq!(folder.run(&format!("{board} --journal q")).result(), count);
        let finished = folder.read("q");
        assert_eq!(folder.run(&format!("{board} --journal q")).result(), count);
        assert_eq!(folder.run("merge q").result(), count);
        assert_eq!(folder.read("q"), finished);
    }
}

#[test]
fn the_time_covers_all_sittings() {
    let folder = begun();
    let an_hour_in = |text: &str| match text.rsplit_once(' ') {
        Some((rest, _clock)) if text.starts_with("unit ") => format!("{rest} 3600.000"),
        _ => text.into(),
    };
    folder.write("q", resealed(&folder.read("q"), an_hour_in));
    for words in ["10 --journal q --json", "merge q q --json"] {
        let seconds = folder.run(words).json()["seconds"].as_f64().unwrap();
        assert!((3600.0..7200.0).contains(&seconds), "{words}: {seconds}");
    }
}

#[test]
fn a_damaged_record_is_reported_and_computed_again() {
    let folder = begun();
    let damaged = folder.read("q").replace("unit 3 ", "unit 3 1");
    folder.write("q", &damaged);
    let ran = folder.run("10 --journal q");
    assert_eq!(ran.result(), "724");
    ran.assert_says("line 6 of q is damaged");
    let mut added: Vec<_> =
        records(&folder.read("q")[damaged.len()..]).iter().map(|&(unit, _)| unit).collect();
    added.sort();
    assert_eq!(added, Vec::from_iter([3].into_iter().chain(10..36)));
}

#[test]
fn a_journal_survives_editors_and_cat() {
    let folder = begun();
    let text = folder.read("q");
    let copies = [
        text.replace('\n', "\r\n"),
        text.replace('\n', " \n\n"),
        format!("\u{feff}{text}"),
        format!("\n{text}"),
        format!("\u{feff}\r\n \n{text}"),
        text.trim_end().into(),
        text.repeat(2),
    ];
    for copy in copies {
        folder.write("q", &copy);
        let ran = folder.run("10 --journal q");
        assert_eq!(ran.result(), "724");
        assert_eq!(ran.stderr, "queens: resuming q, which holds 10 of 36 units\n", "{copy:?}");
        assert_eq!(folder.run("merge q").stderr, "");
    }
}

#[test]
fn a_journal_of_another_count_is_refused() {
    let folder = begun();
    folder.assert_refused("11 --journal q", 2, "open 10 × 10 board, not of the open 11", "q");
    folder.assert_refused("10 --block 1,1 --journal q", 2, "not of a restricted", "q");
    folder.assert_refused("10 -m colour-split --journal q", 2, "the method bitmask", "q");
    folder.assert_refused("10 -m array --journal q", 2, "colour-split or families", "q");
    folder.run("10 --block 1,1 --journal r").result();
    folder.assert_refused("10 --block 1,2 --journal r", 2, "differently restricted", "r");
}

#[test]
fn a_file_that_this_version_cannot_read_is_refused() {
    let folder = begun();
    let text = folder.read("q");
    let with = |old, new| resealed(&text, |line| line.replace(old, new));
    let files = [
        ("Dear diary\n".into(), "not a journal"),
        ("724".into(), "not a journal"),
        ("\n\nDear diary\n".into(), "not a journal"),
        (text.clone() + &"x\n".repeat(100_000), "mostly junk up to line 65"),
        (text.clone() + &"x".repeat(5_000_000) + "\n", "mostly junk up to line 13"),
        (with("queens-journal 1", "queens-journal 2"), "format 2"),
        (with("plan=", "plan=9"), "use the version that wrote it"),
        (with("units=36", "units=35"), "use the version that wrote it"),
        (text.replace("board=open", "board=opem"), "first line of q is damaged"),
    ];
    for (contents, cause) in files {
        folder.write("q", contents);
        for words in ["10 --journal q", "merge q", "audit q", "status q"] {
            folder.assert_refused(words, 2, cause, "q");
        }
    }
    run("8 --journal nowhere/q").assert_fails(2, "cannot open nowhere/q");
    run("8 --journal .").assert_fails(2, "cannot open .");
}

#[test]
fn a_journal_has_one_writer() {
    let folder = begun();
    let held = Journal::open(folder.path("q")).unwrap();
    folder.assert_refused("10 --journal q", 1, "in use by another process", "q");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("q", folder.path("link")).unwrap();
        folder.assert_refused("10 --journal link", 1, "in use by another process", "q");
    }
    // Readers are barred on no system, since the journal itself has no lock.
    let file = File::open(folder.path("q")).unwrap();
    folder.assert_refused("merge q", 1, "10 of 36 units", "q");
    file.try_lock().unwrap();
    drop(held);
    assert!(!folder.path(".q.lock").exists());
    file.unlock().unwrap();
    assert_eq!(folder.run("10 --journal q").result(), "724");
}

#[test]
fn a_long_line_of_junk_costs_no_record() {
    let folder = begun();
    let (text, junk) = (folder.read("q"), "\0".repeat(10_000));
    let start = first_lines(&text, 5);
    folder.write("q", format!("{start}{junk}\n{}{junk}", &text[start.len()..]));
    let ran = folder.run("10 --journal q");
    assert_eq!(ran.result(), "724");
    ran.assert_says(
        "line 6 of q is damaged, and counts for nothing\nqueens: resuming q, which holds 10",
    );
    assert_eq!(folder.read("q").matches(&junk).count(), 1);
}

#[test]
fn a_total_that_contradicts_the_known_one_is_no_count() {
    let folder = Folder::new();
    folder.run("10 --method bitmask --journal q").result();
    let text = folder.read("q");
    let (unit, value) = records(&text)[0];
    folder.write("q", forged(&text, unit, value + 8));
    for words in ["merge q", "merge q --json", "merge q --unique", "10 --journal q"] {
        folder.run(words).assert_fails(1, "add up to 732, but the published Q(10) is 724");
    }
    folder.run("status q").result();
}
