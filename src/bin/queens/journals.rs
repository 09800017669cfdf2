//! Opens journals for the commands, and tells the user of their troubles.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use queens::Error;
use queens::journal::{Journal, JournalError, Records, Warning};

use crate::failure::{Failure, note};
use crate::human;

/// More damaged lines or stray journals than this are only counted.
const MOST_NAMED: usize = 10;

/// Opens a journal for writing, or creates it.
pub fn open(path: &Path) -> Result<Journal, Error> {
    let journal = Journal::open(path)?.on_warning(warn);
    journal.records().inspect(|records| report_damage(records));
    Ok(journal)
}

/// What to tell of a journal that an earlier run has begun.
pub fn resuming(journal: &Journal, path: &Path) -> Option<String> {
    journal.records().map(|records| {
        let (recorded, units) = (records.recorded(), human::plural(records.units(), "unit"));
        format!("queens: resuming {}, which holds {recorded} of {units}", path.display())
    })
}

pub fn warn(warning: Warning) {
    note(format_args!("queens: {warning}"));
}

/// The files that `paths` stand for.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        let own = if path.is_dir() { in_folder(path)? } else { vec![path.clone()] };
        if own.is_empty() {
            let folder = path.display();
            return Err(Failure::usage(format!(
                "{folder} has no file whose name ends in .journal"
            )));
        }
        files.extend(own);
    }
    Ok(files)
}

/// A folder's files whose names end in `.journal`, in order. As in a shell, hidden ones are left out.
pub fn in_folder(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>();
    let mut names: Vec<_> =
        list().map_err(|cause| JournalError::Open { path: folder.into(), cause })?;
    names.retain(|name| {
        let is_journal =
            Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("journal"));
        is_journal && !name.as_encoded_bytes().starts_with(b".")
    });
    names.sort_unstable();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

/// Reads the journals of one count together.
pub fn read(paths: &[PathBuf]) -> Result<Records, Failure> {
    read_if_begun(paths)?.ok_or_else(|| Error::from(JournalError::Empty).into())
}

/// The same, but `None` if all of them are empty.
pub fn read_if_begun(paths: &[PathBuf]) -> Result<Option<Records>, Failure> {
    read_advising(paths, how_to_rerun)
}

/// The same, with the command's own words on how to rerun journals of another method or plan.
pub fn read_advising(
    paths: &[PathBuf],
    how: fn(&Records) -> String,
) -> Result<Option<Records>, Failure> {
    match Records::read(paths).inspect(report_damage) {
        Err(Error::Journal(JournalError::Empty)) => Ok(None),
        Err(Error::Journal(error @ JournalError::Mixed { .. })) => Err(Failure::usage(
            format_args!("{error}{}", mending_advice(paths, how).unwrap_or_default()),
        )),
        records => Ok(Some(records?)),
    }
}

/// The units in doubt, or nothing if there are none: the first with its records, and some others.
pub fn name_doubts(records: &Records) -> Option<String> {
    let mut doubts = records.doubts();
    let (count, first) = (doubts.len(), doubts.next()?);
    let others = Vec::from_iter(doubts.take(MOST_NAMED - 1).map(|doubt| doubt.unit.to_string()));
    let more = if count > MOST_NAMED { ", …" } else { "" };
    let others =
        if count > 1 { format!("; also {}{more}", others.join(", ")) } else { String::new() };
    Some(format!("{}: {first}{others}", human::plural(count, "unit")))
}

/// What a shard without a journal must be told, so that its records merge with these.
pub fn how_to_rerun(records: &Records) -> String {
    format!("with --method {} --plan {}", records.method(), records.plan())
}

/// How to finish a count whose journals differ in method or plan alone: as those that have come furthest.
fn mending_advice(paths: &[PathBuf], how: fn(&Records) -> String) -> Option<String> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for path in paths {
        let Ok(own) = Records::read([path]) else { continue };
        kinds.entry((own.method().name(), own.plan())).or_default().push(path);
    }
    let mut groups = Vec::new();
    for paths in kinds.into_values() {
        let records = Records::read(&paths).ok()?;
        groups.push((records.status().ok()?.fraction, records, paths));
    }
    groups.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (_, best, kept) = groups.pop()?;
    if groups.iter().any(|(_, records, _)| records.board() != best.board()) {
        return None;
    }

    let strays: Vec<_> = groups.iter().flat_map(|(_, _, paths)| paths).collect();
    let named = strays.iter().take(MOST_NAMED).map(|path| path.to_string_lossy());
    let more = strays.len().saturating_sub(MOST_NAMED);
    Some(format!(
        "; the method and plan of {} have come furthest, so set aside {}{}, and rerun what is \
         then missing {}",
        kept[0].display(),
        Vec::from_iter(named).join(", "),
        if more > 0 { format!(" and {more} more that differ") } else { String::new() },
        how(&best),
    ))
}

fn report_damage(records: &Records) {
    let (named, others) = records.damage().split_at(records.damage().len().min(MOST_NAMED));
    for place in named {
        note(format_args!("queens: {place} is damaged, and counts for nothing"));
    }
    if !others.is_empty() {
        note(format_args!("queens: and so for {}", human::plural(others.len(), "more line")));
    }
}
