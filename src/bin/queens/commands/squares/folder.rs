//! The journals in the folder of `--journal`. Users keep these, so their names must not change.

use std::path::Path;

use queens::journal::{Journal, Records, Shard};
use queens::{Counter, Square};

use crate::failure::{Failure, note};
use crate::{journals, shard_advice};

/// The journals of one count: `23-r01c04.journal`, and `23-r01c04-3-of-8.journal` for a shard.
pub struct Files<'a> {
    folder: &'a Path,
    stem: String,
}

impl<'a> Files<'a> {
    /// Without a `square`, they are those of the board's total.
    pub fn new(folder: &'a Path, size: usize, square: Option<Square>) -> Self {
        let stem = match square {
            Some(Square { row, column }) => format!("{size}-r{:02}c{:02}", row + 1, column + 1),
            None => format!("{size}-total"),
        };
        Files { folder, stem }
    }

    /// Gathers what any shards have recorded, and counts the rest.
    pub fn count(&self, counter: Counter) -> Result<u128, Failure> {
        let path = self.folder.join(format!("{}.journal", self.stem));
        if let Some(records) = self.records_of(&["-"])? {
            // Another board's records must not take this one's journal.
            counter.journal_method(Some(&records))?;
            Journal::open(&path)?.on_warning(journals::warn).absorb(&records)?;
        }
        Ok(counter.count_with_journal(journals::open(&path)?)?.solutions)
    }

    /// Returns the number of the shard's units. With `advise` it warns of uneven shards.
    pub fn count_shard(
        &self,
        counter: Counter,
        shard: Shard,
        advise: bool,
    ) -> Result<usize, Failure> {
        let name = format!("{}-{}-of-{}.journal", self.stem, shard.index(), shard.count());
        // The shards add up only if all take the method and the plan of the first, or of the whole count.
        let (method, plan) = counter.journal_plan(self.records_of(&["-", ".journal"])?.as_ref())?;
        let counter = counter.method(method).plan(plan);
        let journal = journals::open(&self.folder.join(name))?;
        if advise {
            let sizes = counter.shard_sizes(shard.count(), journal.records())?;
            shard_advice::warning(shard.count(), &sizes).into_iter().for_each(note);
        }
        Ok(counter.count_shard(journal, shard)?.units)
    }

    /// Reads the journals whose stem is followed by one of the `sequels`. A shard's is a hyphen.
    fn records_of(&self, sequels: &[&str]) -> Result<Option<Records>, Failure> {
        let mut paths = journals::in_folder(self.folder)?;
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            sequels.iter().any(|sequel| name.starts_with(&format!("{}{sequel}", self.stem)))
        });
        // Given as options, one square's method and plan would bind all, and others may differ.
        journals::read_advising(&paths, |_| "in this folder, without --method or --plan".into())
    }
}
