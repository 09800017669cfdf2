//! The journals that long runs keep by themselves.

use std::fs;
use std::io::{BufRead, BufReader};

use queens::journal::Journal;
use queens::{Board, Counter, Error, Keeper, Progress, Symmetry, published};

use crate::interruptions::{ENDLESS, interrupt_at, start};
use crate::{Folder, Ran, first_lines, forged, records, resealed};

const OF_12: &str = "state/queens/count-12-bitmask.journal";

/// Leaves a third of a count under `name`, as if that had been long and was killed.
fn leave(folder: &Folder, count: &str, name: &str) {
    fs::create_dir_all(folder.path("state/queens")).unwrap();
    folder.run(&format!("{count} --shard 1/3 --journal {name}")).result();
}

/// What is left in the folder for state, or `None` if the command has no folder there.
fn left_behind(folder: &Folder) -> Option<Vec<String>> {
    let entries = fs::read_dir(folder.path("state/queens")).ok()?;
    Some(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect())
}

#[test]
fn a_long_run_keeps_a_journal_and_the_same_command_resumes_it() {
    for (words, name) in [
        (ENDLESS, "count-20-bitmask"),
        ("table 20..20 -m bitmask -t 1 --format bfile", "table-20-bitmask"),
        ("32 --symmetric half-turn -t 1", "count-32-half-turn"),
    ] {
        let (folder, name) = (Folder::new(), format!("state/queens/{name}.journal"));
        let first = interrupt_at(&folder, words, &name, "TERM");
        assert_eq!((first.status, &*first.stdout), (Some(143), ""));
        first.assert_says(&format!("keeping a journal in {}", folder.path(&name).display()));
        // Units that were finished before the journal began are in it too.
        let kept = records(&folder.read(&name));
        assert_eq!(kept[0].0, 0);

        let second = interrupt_at(&folder, words, &name, "INT");
        second.assert_says(&format!("which holds {} of", kept.len()));
        assert_eq!(records(&folder.read(&name))[kept.len()].0, kept.len());
    }
}

#[test]
fn a_count_that_is_killed_three_times_is_right_and_leaves_nothing() {
    let (folder, name) = (Folder::new(), "state/queens/count-18-colour-split.journal");
    fs::create_dir_all(folder.path("state/queens")).unwrap();
    folder.write(name, "");
    for _ in 0..3 {
        let killed = interrupt_at(&folder, "18 --simd portable -t 1", name, "KILL");
        assert_eq!((killed.status, &*killed.stdout), (None, ""));
    }
    let ran = folder.run("18");
    assert_eq!((ran.result(), left_behind(&folder)), ("666090624", None));
    ran.assert_says("resuming");
}

#[test]
fn a_short_count_touches_nothing_and_no_journal_leaves_one_alone() {
    let folder = Folder::new();
    assert_eq!(folder.run("12 --unique").stderr, "");
    assert!(!folder.path("state").exists());

    leave(&folder, "12", OF_12);
    let before = folder.read(OF_12);
    for words in ["12 --no-journal", "12 --journal q", "12 --queen 1,1", "12 -m bits", "table 12"] {
        assert_eq!((folder.run(words).stderr, &folder.read(OF_12)), ("".into(), &before));
    }
    folder.run("12 --no-journal --journal q").assert_fails(2, "cannot be used with");
}

#[test]
fn a_journal_stays_until_its_result_is_printed() {
    let folder = Folder::new();
    leave(&folder, "12", OF_12);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Ran::of(folder.command("12").stdout(writer)).status, Some(0));
    folder.run("12").assert_says("which holds 55 of 55 units");
    assert_eq!((folder.run("12").stderr, left_behind(&folder)), ("".into(), None));

    leave(&folder, "12", OF_12);
    let journal = folder.read(OF_12);
    let (unit, value) = records(&journal)[0];
    folder.write(OF_12, forged(&journal, unit, value + 8));
    let ran = folder.run("12");
    assert_eq!((ran.status, &*ran.stdout, folder.path(OF_12).exists()), (Some(1), "", true));
}

#[test]
fn a_table_keeps_the_journals_of_its_rows_until_it_ends() {
    let (folder, name) = (Folder::new(), "state/queens/table-20-bitmask.journal");
    leave(&folder, "12", "state/queens/table-12-bitmask.journal");
    folder.write(name, "");
    folder.run("table 11..13 --format bfile").assert_says("resuming");
    assert_eq!(left_behind(&folder).unwrap(), ["table-20-bitmask.journal"]);

    leave(&folder, "12", "state/queens/table-12-bitmask.journal");
    let next = "state/queens/table-13-bitmask.journal";
    folder.write(next, "");
    let stopped = interrupt_at(&folder, "table 12..20 -m bitmask --format bfile", next, "KILL");
    assert!(stopped.stdout.starts_with("12 14200\n"));
    folder.run("table 12..12").assert_says("which holds 55 of 55 units");
}

#[test]
fn a_journal_that_cannot_be_read_is_set_aside_and_a_damaged_line_is_counted_again() {
    let folder = Folder::new();
    leave(&folder, "12", OF_12);
    let journal = folder.read(OF_12);
    folder.run("11 --journal other").result();
    let unusable = [
        "junk\n".into(),
        journal.replacen("n=12", "n=13", 1),
        resealed(&journal, |line| line.replace("plan=1", "plan=7")),
        folder.read("other"),
    ];
    for (number, text) in (1..).zip(unusable) {
        folder.write(OF_12, &text);
        let ran = folder.run("12");
        assert_eq!((ran.result(), left_behind(&folder).unwrap().len()), ("14200", number));
        ran.assert_says("starting afresh");
        assert_eq!(folder.read(&OF_12.replace("journal", &format!("old-{number}"))), text);
    }
    folder.write(OF_12, journal.replacen("unit ", "unit 1", 1));
    let ran = folder.run("12");
    assert_eq!((ran.result(), folder.path(OF_12).exists()), ("14200", false));
    ran.assert_says("is damaged");
}

#[test]
fn a_count_goes_on_without_a_journal_that_is_in_use_or_cannot_be_written() {
    let folder = Folder::new();
    leave(&folder, "12", OF_12);
    let (before, held) = (folder.read(OF_12), Journal::open(folder.path(OF_12)).unwrap());
    let ran = folder.run("12");
    assert_eq!((ran.result(), folder.read(OF_12)), ("14200", before));
    ran.assert_says("going on without a journal: another process has");
    drop(held);

    // A limit on the size of files stands in for a full disk.
    let limited = ["sh", "-c", r#"ulimit -f 2 && exec "$0" "$@""#];
    let ran = Ran::of(&mut folder.command_under(&limited, "12"));
    assert_eq!((ran.result(), left_behind(&folder)), ("14200", None));
    ran.assert_says("going on without a journal: cannot write");
}

#[test]
fn a_long_count_warns_once_of_a_folder_that_cannot_be_made() {
    let folder = Folder::new();
    folder.write("state", "");
    let mut child = start(&folder, &format!("{ENDLESS} --progress plain"));
    let lines = BufReader::new(child.stderr.take().unwrap()).lines().take(3);
    let lines: Vec<_> = lines.map(Result::unwrap).collect();
    child.kill().unwrap();
    child.wait().unwrap();
    let warnings = lines.iter().filter(|line| line.contains("going on without a journal"));
    assert_eq!((lines.len(), warnings.count()), (3, 1), "{lines:?}");
}

/// Gives every run a journal as soon as it has started, and deletes none.
struct KeepAll<'a>(&'a Folder);

impl Keeper for KeepAll<'_> {
    fn open(&self, name: &str, progress: Option<Progress>) -> Option<Journal> {
        let path = self.0.path(&format!("state/queens/count-{name}.journal"));
        fs::create_dir_all(path.parent()?).unwrap();
        progress.map(|_| Journal::open(path).unwrap())
    }

    fn refused(&self, _: &str, cause: Error) {
        panic!("{cause}");
    }
}

#[test]
fn every_kind_of_search_resumes() {
    type Search = fn(Counter) -> Result<(), Error>;
    let half_turn: Search = |counter| counter.symmetric(Symmetry::HalfTurn).map(drop);
    let classes: Search = |counter| counter.classes(365_596).map(drop);
    let open = Board::new(14).unwrap();
    let restricted = open.clone().with_queen(queens::Square::new(0, 0)).unwrap();
    let folder = Folder::new();
    folder.run("14 --journal q").result();
    for (words, board, search, journals) in [
        ("14 --symmetric half-turn", &open, half_turn, 1),
        ("14 --unique", &open, classes, 2),
        ("merge q --classes", &open, classes, 2),
        ("14 --branches", &open, |counter| counter.branches().map(drop), 1),
        ("14 --queen 1,1", &restricted, |counter| counter.count().map(drop), 1),
    ] {
        let fresh = folder.run(words);
        search(Counter::new(board.clone()).keeper(&KeepAll(&folder))).unwrap();
        for name in left_behind(&folder).unwrap() {
            let name = format!("state/queens/{name}");
            let journal = folder.read(&name);
            folder.write(&name, first_lines(&journal, 2 + records(&journal).len().div_ceil(2)));
        }
        let resumed = folder.run(words);
        assert_eq!((resumed.result(), left_behind(&folder)), (fresh.result(), None), "{words}");
        assert_eq!(resumed.stderr.matches("resuming").count(), journals, "{words}");
    }
}

/// Journals freeze the units.
#[test]
fn the_units_of_the_symmetric_searches_are_pinned_and_never_taken_for_a_count() {
    for (size, symmetry, name, pinned) in [
        (16, Symmetry::HalfTurn, "half-turn", (64, published::half_turn(16), 2771686)),
        (24, Symmetry::QuarterTurn, "quarter-turn", (126, published::quarter_turn(24), 12873472)),
    ] {
        let (folder, name) = (Folder::new(), format!("state/queens/count-{size}-{name}.journal"));
        let keeper = KeepAll(&folder);
        Counter::new(Board::new(size).unwrap()).keeper(&keeper).symmetric(symmetry).unwrap();
        let units = records(&folder.read(&name));
        let sum: u128 = units.iter().map(|(_, value)| value).sum();
        let moment: u128 = units.iter().map(|&(unit, value)| unit.pow(2) as u128 * value).sum();
        assert_eq!((units.len(), Some(sum), moment), pinned);
        let ran = folder.run(&format!("merge {name}"));
        assert_eq!((ran.status, &*ran.stdout), (Some(2), ""));
    }
}
