//! Opens journals for the commands, and tells the user of their troubles.

use std::path::{Path, PathBuf};

use queens::journal::{Journal, JournalError, Records, Warning};
use queens::{Error, Method};

use crate::failure::{Failure, note};
use crate::human;

/// More damaged lines or stray journals than this are only counted.
const MOST_NAMED: usize = 10;

/// Opens a journal for writing, or creates it.
pub fn open(path: &Path) -> Result<Journal, Failure> {
    let journal = Journal::open(path)?.on_warning(warn);
    journal.records().inspect(|records| report_damage(records));
    Ok(journal)
}

pub fn warn(warning: Warning) {
    note(format_args!("queens: {warning}"));
}

/// Reads the journals of one count together.
pub fn read(paths: &[PathBuf]) -> Result<Records, Failure> {
    read_if_begun(paths)?.ok_or_else(|| Error::from(JournalError::Empty).into())
}

/// The same, but `None` if all of them are empty.
pub fn read_if_begun(paths: &[PathBuf]) -> Result<Option<Records>, Failure> {
    match Records::read(paths).inspect(report_damage) {
        Err(Error::Journal(JournalError::Empty)) => Ok(None),
        Err(Error::Journal(error @ JournalError::Mixed { .. })) => {
            Err(Failure::usage(format_args!("{error}{}", method_advice(paths).unwrap_or_default())))
        }
        records => Ok(Some(records?)),
    }
}

/// How to finish a count whose journals differ in method alone: by the one that has come furthest.
fn method_advice(paths: &[PathBuf]) -> Option<String> {
    let method_of = |path| Some((Records::read([path]).ok()?.method(), path));
    let journals: Vec<(Method, &PathBuf)> = paths.iter().filter_map(method_of).collect();
    let mut groups = Vec::new();
    for &method in Method::ALL {
        let own = journals.iter().filter(|journal| journal.0 == method);
        match Records::read(own.map(|journal| journal.1)) {
            Err(Error::Journal(JournalError::Empty)) => {}
            records => groups.push(records.ok()?),
        }
    }
    if groups.iter().any(|records| records.board() != groups[0].board()) {
        return None;
    }
    let share = |records: &Records| Some((records.status().ok()?.fraction, records.method()));
    let (_, best) = groups.iter().filter_map(share).max_by(|a, b| a.0.total_cmp(&b.0))?;

    let strays: Vec<_> = journals.iter().filter(|journal| journal.0 != best).collect();
    let named = strays.iter().take(MOST_NAMED).map(|journal| journal.1.to_string_lossy());
    let more = strays.len().saturating_sub(MOST_NAMED);
    Some(format!(
        "; {best} has come furthest, so set aside {}{}, and rerun what is then missing with \
         --method {best}",
        Vec::from_iter(named).join(", "),
        if more > 0 { format!(" and {more} more not of that method") } else { String::new() },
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
