//! No cut and no changed byte makes a journal give a wrong count.

use std::fs;

use queens::journal::{Journal, JournalError, Records};
use queens::{Board, Counter, Error, Method, Square};

use crate::{Folder, first_lines, records};

/// A finished journal of two sittings, and what it counts.
struct Specimen {
    folder: Folder,
    board: Board,
    solutions: u128,
    bytes: Vec<u8>,
}

fn specimens() -> [Specimen; 2] {
    let restricted = Board::new(6).unwrap().with_blocked(Square::new(0, 1)).unwrap();
    let counts =
        [(Board::new(5).unwrap(), Method::Bitmask, 10), (restricted, Method::ColourSplit, 3)];
    counts.map(|(board, method, solutions)| {
        let folder = Folder::new();
        let sit = || {
            let journal = Journal::open(folder.path("q")).unwrap();
            Counter::new(board.clone()).method(method).count_with_journal(journal).unwrap();
            folder.read("q")
        };
        folder.write("q", first_lines(&sit(), 3));
        let bytes = sit().into_bytes();
        Specimen { folder, board, solutions, bytes }
    })
}

impl Specimen {
    /// The count that `merge` would give for `bytes`, if any, must be right.
    fn check_merge(&self, bytes: &[u8]) {
        // Overwriting a file would make ext4 wait for the disk each time.
        fs::remove_file(self.folder.path("q")).unwrap();
        self.folder.write("q", bytes);
        let status = Records::read([self.folder.path("q")]).and_then(|records| records.status());
        if let Ok(Some(solutions)) = status.map(|status| status.solutions) {
            assert_eq!(solutions, self.solutions, "{}", bytes.escape_ascii());
        }
    }

    /// Resuming from `bytes` must give the right count and a whole journal, or change nothing.
    fn check_resume(&self, bytes: &[u8]) -> Result<(), Error> {
        self.check_merge(bytes);
        let path = self.folder.path("q");
        let counter = Counter::new(self.board.clone()).threads(1);
        let count = Journal::open(&path).and_then(|journal| counter.count_with_journal(journal));
        let count = count.inspect_err(|_| assert_eq!(fs::read(&path).unwrap(), bytes))?;
        let merged = Records::read([&path]).unwrap().status().unwrap().solutions;
        let right = (self.solutions, Some(self.solutions));
        assert_eq!((count.solutions, merged), right, "{}", bytes.escape_ascii());
        Ok(())
    }
}

#[test]
fn a_journal_cut_at_any_byte_resumes() {
    for specimen in specimens() {
        for length in 0..=specimen.bytes.len() {
            specimen.check_resume(&specimen.bytes[..length]).unwrap();
        }
    }
}

#[test]
fn a_changed_byte_is_mended_or_refused() {
    let mut rng = fastrand::Rng::with_seed(1850);
    for specimen in specimens() {
        let header = specimen.bytes.iter().position(|&byte| byte == b'\n').unwrap();
        for at in 0..specimen.bytes.len() {
            let with = |byte| [&specimen.bytes[..at], &[byte], &specimen.bytes[at + 1..]].concat();
            // The likeliest to go unnoticed: another digit, and the signs that give a line its shape.
            let bytes = [specimen.bytes[at] ^ 1, b'\n', b' ', 0, rng.u8(..)];
            bytes.iter().for_each(|&byte| specimen.check_merge(&with(byte)));
            match specimen.check_resume(&with(rng.choice(bytes).unwrap())) {
                Ok(()) => {}
                Err(Error::Journal(
                    JournalError::NotAJournal(_)
                    | JournalError::DamagedHeader(_)
                    | JournalError::NewerFormat { .. },
                )) if at <= header => {}
                Err(error) => panic!("byte {at}: {error}"),
            }
        }
    }
}

#[test]
fn a_record_is_void_in_the_journal_of_another_board() {
    let folder = Folder::new();
    folder.run("8 -m bitmask --journal eight").result();
    folder.run("9 -m bitmask --journal nine").result();
    let eight = folder.read("eight");
    folder.write("q", first_lines(&folder.read("nine"), 1) + eight.split_once('\n').unwrap().1);
    let ran = folder.run("9 --journal q");
    assert_eq!(ran.result(), "352");
    ran.assert_says("holds 0 of");
}

#[test]
fn records_after_a_damaged_sitting_have_no_known_origin() {
    let folder = Folder::new();
    for shard in ["1/2", "2/2"] {
        folder.run(&format!("10 -m bitmask --shard {shard} --journal whole")).result();
    }
    let whole = folder.read("whole");
    let (second, header) = (whole.rfind("sitting").unwrap(), first_lines(&whole, 1));
    let (before, after) = whole.split_at(second);
    let (later, its_records) = (records(after).len(), after.split_once('\n').unwrap().1);
    let unknown = |name| {
        let records = Records::read([folder.path(name)]).unwrap();
        records.list().unwrap().filter(|record| record.maker.is_none()).count()
    };
    for (text, expected) in [
        (format!("{before}{}", after.replacen("threads=", "threads=1", 1)), later),
        (format!("{before}\0\0\0\n{its_records}"), later),
        (format!("{} {after}", before.trim_end()), later),
        (format!("{before}{header}{its_records}"), later),
        (format!("{before}{}", after.replacen("unit ", "unit 1", 1)), 0),
    ] {
        folder.write("q", &text);
        assert_eq!(unknown("q"), expected, "{text}");

        // Nor do they pass for the work of the last sitting of a journal that gathers them.
        folder.write("gathered", before);
        folder.run("merge q --output gathered");
        assert_eq!(unknown("gathered"), expected, "{text}");
    }
}
