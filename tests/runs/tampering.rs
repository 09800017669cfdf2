//! Journals that are deleted, emptied or replaced while their count runs.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use queens::journal::{Journal, JournalError, Records, Shard, Warning};
use queens::{Board, Counter, Error, Method};

use crate::{Folder, first_lines, records};

/// Counts into `path` until `enough` says so at a report of progress. The units take a fraction of a
/// second, and all of them hours. Returns the error, and how often the journal was restored.
fn count_until(path: &Path, mut enough: impl FnMut() -> bool) -> (Error, usize) {
    let (stop, restored) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    let tally = Arc::clone(&restored);
    let journal = Journal::open(path).unwrap().on_warning(move |warning| {
        assert!(matches!(warning, Warning::Restored(_)), "{warning}");
        tally.fetch_add(1, Relaxed);
    });
    let counter = Counter::new(Board::new(20).unwrap()).method(Method::Bitmask).threads(1);
    let counter = counter.cancel_on(Arc::clone(&stop)).on_progress(|progress| {
        assert!(progress.elapsed.as_secs() < 120, "what the test waits for never came");
        if !stop.load(Relaxed) && enough() {
            stop.store(true, Relaxed);
        }
    });
    (counter.count_with_journal(journal).unwrap_err(), restored.load(Relaxed))
}

fn recorded(path: &Path) -> Vec<(usize, u128)> {
    records(&fs::read_to_string(path).unwrap_or_default())
}

/// A folder whose journal `q` has a sitting with some records.
fn begun() -> Folder {
    let folder = Folder::new();
    count_until(&folder.path("q"), || !recorded(&folder.path("q")).is_empty());
    folder
}

#[test]
fn every_record_comes_back_under_the_journals_name() {
    let replace = |folder: &Folder, text| {
        folder.write("k", text);
        fs::rename(folder.path("k"), folder.path("q")).unwrap();
    };
    type Change<'a> = &'a dyn Fn(&Folder);
    let changes: [(Change, usize); 5] = [
        (&|folder| fs::remove_file(folder.path("q")).unwrap(), 1),
        (&|folder| folder.write("q", ""), 1),
        (&|folder| replace(folder, first_lines(&folder.read("q"), 2) + "unit 1"), 1),
        (&|folder| fs::remove_file(folder.path(".q.lock")).unwrap(), 0),
        (&|folder| replace(folder, folder.read("q")), 0),
    ];
    for (change, least_warnings) in changes {
        let (folder, mut before) = (begun(), None);
        let path = folder.path("q");
        let (error, warnings) = count_until(&path, || {
            let before = before.get_or_insert_with(|| {
                let before = recorded(&path);
                change(&folder);
                before
            });
            let goes_on = recorded(&path).len() > before.len();
            if goes_on {
                let second = Journal::open(&path);
                assert!(matches!(second, Err(Error::Journal(JournalError::InUse(_)))));
            }
            goes_on
        });
        assert!(matches!(error, Error::Cancelled), "{error}");
        assert!((least_warnings..=1).contains(&warnings));

        // One thread takes the units in order, so a lost record would leave a gap.
        let after = recorded(&path);
        assert!(after.starts_with(&before.unwrap()));
        assert!(after.iter().map(|record| record.0).eq(0..after.len()), "{after:?}");
        assert_eq!(Records::read([&path]).unwrap().damage(), []);
    }
}

#[test]
fn records_that_cannot_come_back_are_rescued() {
    let changes: [fn(&Folder); 2] = [
        |folder| folder.write("q", "Dear diary\n"),
        |folder| fs::remove_dir_all(folder.path("")).unwrap(),
    ];
    for change in changes {
        let (folder, changed) = (begun(), Cell::new(false));
        let before = recorded(&folder.path("q"));
        let (error, _) = count_until(&folder.path("q"), || {
            if !changed.replace(true) {
                change(&folder);
            }
            false
        });
        let Error::Journal(JournalError::Displaced { rescue: Some(rescue), .. }) = &error else {
            panic!("{error}");
        };
        assert!(error.to_string().contains(&format!("every record is in {}", rescue.display())));
        assert!(recorded(rescue).starts_with(&before));
        assert_eq!(Records::read([rescue]).unwrap().recorded(), recorded(rescue).len());
        assert!(!folder.path("").exists() || folder.read("q") == "Dear diary\n");
        fs::remove_file(rescue).unwrap();
    }
}

#[test]
fn a_change_that_keeps_the_length_is_mended_by_the_end() {
    let (folder, mut changed) = (Folder::new(), false);
    let counter = || Counter::new(Board::new(9).unwrap());
    let journal = || Journal::open(folder.path("q")).unwrap();
    counter().count_shard(journal(), Shard::new(1, 2).unwrap()).unwrap();
    let spoil = |_| {
        if !std::mem::replace(&mut changed, true) {
            folder.write("q", folder.read("q").replacen("unit ", "UNIT ", 1));
        }
    };
    assert_eq!(counter().on_progress(spoil).count_with_journal(journal()).unwrap().solutions, 352);
    let records = Records::read([folder.path("q")]).unwrap();
    assert_eq!((records.damage().len(), records.recorded()), (1, records.units()));
}

#[test]
#[cfg(unix)]
fn a_writer_whose_lock_another_has_taken_stops_and_leaves_it_to_that_one() {
    let (folder, mut second) = (begun(), None);
    let (error, _) = count_until(&folder.path("q"), || {
        second.get_or_insert_with(|| {
            fs::remove_file(folder.path(".q.lock")).unwrap();
            Journal::open(folder.path("q")).unwrap()
        });
        false
    });
    assert!(matches!(error, Error::Journal(JournalError::Displaced { .. })), "{error}");
    assert!(folder.path(".q.lock").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_running_journal_is_closed_now_and_then_and_stays_locked() {
    let (folder, mut was_open) = (Folder::new(), false);
    let path = folder.path("").canonicalize().unwrap().join("q");
    count_until(&path, || {
        let mut files = fs::read_dir("/proc/self/fd").unwrap().flatten();
        let open = files.any(|file| fs::read_link(file.path()).is_ok_and(|target| target == path));
        assert!(matches!(Journal::open(&path), Err(Error::Journal(JournalError::InUse(_)))));
        std::mem::replace(&mut was_open, open) && !open
    });
}
