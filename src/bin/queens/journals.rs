//! Opens journals for the commands, and tells the user of their damaged lines.

use std::path::{Path, PathBuf};

use queens::journal::{Journal, Records};

use crate::failure::{Failure, note};
use crate::human;

/// More damaged lines than this are only counted.
const MOST_NAMED: usize = 10;

/// Opens a journal for writing, or creates it.
pub fn open(path: &Path) -> Result<Journal, Failure> {
    let journal = Journal::open(path)?;
    journal.records().inspect(|records| report_damage(records));
    Ok(journal)
}

/// Reads the journals of one count together.
pub fn read(paths: &[PathBuf]) -> Result<Records, Failure> {
    Ok(Records::read(paths).inspect(report_damage)?)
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
