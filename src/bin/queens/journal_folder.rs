//! Where a command that makes several counts keeps their journals.

use std::fs;
use std::path::PathBuf;

use queens::Method;

use crate::autosave::AutosaveOptions;
use crate::failure::{Failure, Outcome};
use crate::options::fast_methods;
use crate::{human, interrupt};

#[derive(clap::Args)]
pub struct FolderOptions {
    /// Keep a journal for each count in this folder; the same command resumes from them
    #[arg(long = "journal", id = "journal", value_name = "DIR", conflicts_with = "no_journal")]
    pub folder: Option<PathBuf>,

    #[command(flatten)]
    pub autosave: AutosaveOptions,
}

impl FolderOptions {
    /// Makes the folder, if one was given, and has signals stop the counts in good order.
    pub fn prepare(&self, method: Method) -> Outcome {
        let Some(folder) = &self.folder else { return Ok(()) };
        if method.is_textbook() {
            let fast = human::one_of(fast_methods());
            return Err(Failure::usage(format_args!(
                "--journal needs the method {fast}, not {method}"
            )));
        }
        fs::create_dir_all(folder).map_err(|cause| {
            Failure::usage(format_args!("cannot make the folder {}: {cause}", folder.display()))
        })?;
        interrupt::catch()
    }
}
