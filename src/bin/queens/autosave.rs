//! The journals that long runs keep by themselves, in the platform's folder for state.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::{BaseStrategy, HomeDirError};
use queens::journal::{Journal, JournalError, Warning};
use queens::{Counter, Error, Keeper, Progress};

use crate::failure::note;
use crate::{interrupt, journals};

/// A run gets a journal once its time so far and its projected rest add up to more than this.
const LONG_RUN: Duration = Duration::from_secs(60);
/// The first projections come from a model, which may be far too high on a restricted board.
const SETTLING: Duration = Duration::from_secs(1);

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct AutosaveOptions {
    /// Do not keep or resume the journal that a run of over a minute has in the folder for state
    #[arg(long)]
    no_journal: bool,
}

impl AutosaveOptions {
    /// Each `command` has journals of its own, so that a short run never deletes those of a longer one.
    pub fn begin(self, command: &str) -> Autosave {
        let (command, (opened, given_up)) = (command.into(), Default::default());
        Autosave { wanted: !self.no_journal, command, is_series: false, opened, given_up }
    }

    /// For many like counts that make one result. Once one has a journal, all later ones get theirs.
    pub fn begin_series(self, command: &str) -> Autosave {
        Autosave { is_series: true, ..self.begin(command) }
    }
}

pub struct Autosave {
    wanted: bool,
    command: String,
    is_series: bool,
    opened: RefCell<BTreeSet<PathBuf>>,
    /// The names of the runs that go on without a journal.
    given_up: RefCell<BTreeSet<String>>,
}

impl Autosave {
    /// Also lets a signal stop the counter, once some journal has been a reason to catch it.
    pub fn add_to<'a>(&'a self, counter: Counter<'a>) -> Counter<'a> {
        if self.wanted { counter.keeper(self).cancel_on(interrupt::flag()) } else { counter }
    }

    /// Deletes the journals. Call it once their result is printed, and only then.
    pub fn clear(self) {
        for path in self.opened.take() {
            // Whoever has taken the journal since will delete it.
            let locked = Journal::open(&path);
            if matches!(locked, Err(Error::Journal(JournalError::InUse(_)))) {
                continue;
            }
            for file in Journal::files(&path).iter().filter(|file| file.exists()) {
                if let Err(cause) = fs::remove_file(file) {
                    note(format_args!("queens: cannot delete {}: {cause}", file.display()));
                    break;
                }
            }
            drop(locked);
            // It stays if it has other journals.
            let _ = path.parent().map(fs::remove_dir);
        }
    }

    fn path(&self, name: &str) -> Result<PathBuf, HomeDirError> {
        let folders = etcetera::choose_base_strategy()?;
        // Windows keeps state with the caches, in `AppData\Local`.
        let state = folders.state_dir().unwrap_or_else(|| folders.cache_dir());
        Ok(state.join("queens").join(format!("{}-{name}.journal", self.command)))
    }

    fn take_up(&self, path: &Path) -> Result<Journal, Error> {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.map_err(|cause| JournalError::Open { path: path.into(), cause })?;
        let journal = journals::open(path)?;
        let is_told = self.is_long_series();
        self.opened.borrow_mut().insert(path.into());
        // A signal that is not caught loses no more than a kill does.
        let _ = interrupt::catch();
        let (kept, place) = match path.parent() {
            Some(folder) if self.is_series => ("journals", folder.display()),
            _ => ("a journal", path.display()),
        };
        let keeping =
            format!("queens: keeping {kept} in {place}, from which the same command resumes");
        let notice = journals::resuming(&journal, path).or((!is_told).then_some(keeping));
        notice.into_iter().for_each(note);
        Ok(journal)
    }

    fn is_long_series(&self) -> bool {
        self.is_series && !self.opened.borrow().is_empty()
    }

    fn do_without(&self, name: &str, cause: impl Display) {
        self.given_up.borrow_mut().insert(name.into());
        journals::warn(Warning::Abandoned(cause.to_string()));
    }
}

impl Keeper for Autosave {
    fn open(&self, name: &str, progress: Option<Progress>) -> Option<Journal> {
        let is_wanted = match progress {
            Some(progress) => is_long(progress.elapsed, progress.remaining),
            None => self.path(name).is_ok_and(|path| path.exists()),
        };
        if !(is_wanted || self.is_long_series()) || self.given_up.borrow().contains(name) {
            return None;
        }
        let path = self.path(name).map_err(|cause| self.do_without(name, cause)).ok()?;
        self.take_up(&path).map_err(|cause| self.refused(name, cause)).ok()
    }

    fn refused(&self, name: &str, cause: Error) {
        use JournalError::{InUse, Open};
        match &cause {
            Error::Journal(InUse(path)) => {
                self.do_without(name, format_args!("another process has {}", path.display()));
            }
            Error::Journal(Open { .. }) => self.do_without(name, cause),
            // What it holds is of no use here, but may be days of work for another version.
            _ => match self.path(name).ok().and_then(|path| set_aside(&path)) {
                Some(aside) => note(format_args!(
                    "queens: starting afresh, with the old journal moved to {}: {cause}",
                    aside.display()
                )),
                None => self.do_without(name, cause),
            },
        }
    }
}

fn is_long(elapsed: Duration, remaining: Duration) -> bool {
    elapsed >= SETTLING && elapsed.saturating_add(remaining) > LONG_RUN
}

/// Gives a journal's files a name that no run looks for, and returns it.
fn set_aside(path: &Path) -> Option<PathBuf> {
    let mut names = (1..).map(|number| path.with_extension(format!("old-{number}")));
    let aside = names.find(|aside| !aside.exists())?;
    let mut moves = Journal::files(path).into_iter().zip(Journal::files(&aside));
    moves.all(|(from, to)| !from.exists() || fs::rename(from, to).is_ok()).then_some(aside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_long_by_its_projection_or_by_its_time_so_far() {
        let is_long =
            |times: [u64; 2]| is_long(Duration::from_secs(times[0]), Duration::from_secs(times[1]));
        assert_eq!([[1, 60], [40, 30], [61, 0], [1, u64::MAX]].map(is_long), [true; 4]);
        assert_eq!([[0, 9000], [1, 58], [50, 5]].map(is_long), [false; 3]);
    }
}
