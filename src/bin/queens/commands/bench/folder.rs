//! The folder of `--output`, which holds the files of one run.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::options::Part;
use crate::failure::{Failure, Outcome};
use crate::result_file;

const MACHINE: &str = "machine.json";

pub struct Folder {
    path: PathBuf,
    /// Its lock tells other runs that this one is under way.
    _machine: File,
}

impl Folder {
    /// Moves any files of an earlier run to a new subfolder, and describes the `machine`.
    pub fn claim(path: &Path, machine: &str) -> Result<Self, Failure> {
        let failed =
            |cause| Failure::failed(format_args!("cannot write to {}: {cause}", path.display()));
        let lock = || {
            let file = File::open(path.join(MACHINE))?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => Err(io::Error::new(
                    io::ErrorKind::ResourceBusy,
                    "another benchmark is using it",
                )),
                // Some file systems have no locks.
                Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
            }
        };
        fs::create_dir_all(path).map_err(failed)?;
        if path.join(MACHINE).exists() {
            lock().map_err(failed)?;
        }
        set_aside(path).map_err(failed)?;
        result_file::replace(&path.join(MACHINE), machine.as_bytes())?;
        Ok(Folder { path: path.into(), _machine: lock().map_err(failed)? })
    }

    pub fn save(&self, name: &str, contents: &str) -> Outcome {
        result_file::replace(&self.path.join(name), contents.as_bytes())
    }
}

fn set_aside(folder: &Path) -> io::Result<()> {
    let parts = Part::value_variants().iter().filter_map(Part::to_possible_value);
    let names =
        parts.flat_map(|part| ["csv", "svg"].map(|kind| format!("{}.{kind}", part.get_name())));
    let names: Vec<_> =
        names.chain([MACHINE.into()]).filter(|name| folder.join(name).is_file()).collect();
    if names.is_empty() {
        return Ok(());
    }
    let mut subfolders = (1..).map(|number| folder.join(format!("earlier-{number}")));
    let aside = subfolders.find(|path| !path.exists()).expect("some number is free");
    fs::create_dir(&aside)?;
    names.iter().try_for_each(|name| fs::rename(folder.join(name), aside.join(name)))?;
    crate::failure::note(format_args!(
        "queens: an earlier run's files are now in {}",
        aside.display()
    ));
    Ok(())
}
