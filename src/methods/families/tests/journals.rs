//! Builds that differ from the sound one, and the journals that they leave.

use std::path::Path;
use std::time::Instant;

use super::super::plan::settings::Settings;
use super::*;
use crate::Counter;
use crate::journal::{
    Audit, AuditRequest, Header, Journal, JournalError, Records, Selection, Shard,
};
use crate::methods::Method;

const SIZE: usize = 16;

fn counter() -> Counter<'static> {
    Counter::new(Board::new(SIZE).unwrap()).threads(1)
}

/// The sum of the journal's values, once `parts` have finished the shard.
fn sit(parts: &Parts, path: &Path, shard: &str) -> Result<u128, Error> {
    let (board, units) = (Board::new(SIZE)?, parts.plan.units());
    let header = Header { board, method: Method::Families, version: 3, units };
    let (journal, shard) = (Journal::open(path)?, shard.parse::<Shard>()?);
    Ok(counter().sit(Instant::now(), &header, parts, journal, shard)?.0)
}

fn audit(parts: &Parts, path: &Path) -> Result<Audit, Error> {
    let (mut audit, records) = (Audit::default(), Records::read([path])?);
    counter()
        .audit_by(parts, &mut audit, &records, AuditRequest::new(Selection::All, 1))
        .map(|()| audit)
}

#[test]
fn what_only_the_reference_finds_stays_in_doubt_until_a_sound_build_counts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("q");
    let checks = Arc::new(Inflated { method: Box::leak(open(SIZE).into()), copies: 2 });
    let faulty = Parts { checks, ..open(SIZE).parts() };
    let total = || Records::read([&path]).unwrap().status().unwrap().solutions;

    // The second round shows that one failure which was cleared does not cover the next.
    sit(&faulty, &path, "1/1").unwrap();
    for _ in 0..2 {
        let found = audit(&faulty, &path).unwrap();
        assert!(found.differences.is_empty() && !found.failed_spot_checks.is_empty());
        let refusal = sit(&faulty, &path, "1/1").unwrap_err();
        assert!(refusal.to_string().contains("fails the plain reference"), "{refusal}");
        assert_eq!(total(), None);

        let count = counter().count_with_journal(Journal::open(&path).unwrap()).unwrap();
        assert_eq!([Some(count.solutions), total()], [published::solutions(SIZE); 2]);
    }
}

#[test]
fn a_fault_of_the_method_puts_every_journal_of_the_audit_in_doubt() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["1", "2"].map(|name| folder.path().join(name));
    let checks = Arc::new(Inflated { method: Box::leak(open(SIZE).into()), copies: 2 });
    let (faulty, sound) = (Parts { checks, ..open(SIZE).parts() }, open(SIZE).parts());
    let sit_both =
        |parts| [(0, "1/2"), (1, "2/2")].map(|(file, shard)| sit(parts, &paths[file], shard).ok());
    sit_both(&faulty);
    let (records, one) = (Records::read(&paths).unwrap(), Selection::Unit(faulty.plan.units() - 1));
    counter()
        .audit_by(&faulty, &mut Audit::default(), &records, AuditRequest::new(one, 1))
        .unwrap();
    assert_eq!(Records::read(&paths).unwrap().doubts().len(), faulty.plan.units());

    assert_eq!(sit_both(&faulty), [None; 2]);
    assert_eq!(sit_both(&sound).into_iter().sum::<Option<u128>>(), published::solutions(SIZE));
}

/// A plan whose units share out black's clans, as those of large boards do.
fn parted(search_differs: bool) -> Parts {
    let (board, newest) = (Board::new(SIZE).unwrap(), Settings::from(Version::Refined));
    let settings = Settings { unit_cost: [200_000; 2], ..newest };
    let mut plan = FamilyPlan::new(&board, settings);
    plan.prepare(&plan.all_units(), &Stop::default()).unwrap();
    for late in plan.coverings.get_mut().unwrap().values_mut().filter(|_| search_differs) {
        late.clans.get_mut().unwrap().rotate_left(1);
    }
    Families::with_plan(&board, plan).parts()
}

#[test]
fn builds_whose_searches_differ_neither_merge_nor_resume_nor_audit_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, other] = ["1", "2", "other"].map(|name| folder.path().join(name));
    let [ours, theirs] = [false, true].map(parted);
    let half = sit(&ours, &first, "1/2").unwrap();
    assert_eq!(Some(half + sit(&ours, &second, "2/2").unwrap()), published::solutions(SIZE));
    assert_ne!(Some(half + sit(&theirs, &other, "2/2").unwrap()), published::solutions(SIZE));

    assert!(Records::read([&first, &second]).is_ok());
    let gathered = Journal::open(&first).unwrap().absorb(&Records::read([&other]).unwrap());
    for refusal in [Records::read([&first, &other]).err(), gathered.err()] {
        assert!(matches!(refusal, Some(Error::Journal(JournalError::OtherDigest(_)))));
    }
    for refusal in [sit(&theirs, &first, "1/1").err(), audit(&theirs, &first).err()] {
        assert!(matches!(refusal, Some(Error::Journal(JournalError::UnknownPlan(_)))));
    }
    assert_eq!(sit(&ours, &first, "1/1").ok(), published::solutions(SIZE));
}

/// A journal is refused if these change. Only large plans have late parts.
#[test]
fn a_large_plan_keeps_its_digests() {
    let plan = open(29).plan;
    let late = plan.all_units().into_iter().find_map(|unit| plan.late_part(unit)).unwrap();
    assert_eq!(
        (plan.digest().0, late.number, late.digest.0),
        (7939970420349898532, 364, 8451615791699862451)
    );
}
