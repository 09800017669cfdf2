//! The file of an audit's page for a referee.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use queens::journal::Records;

use super::against::DISAGREES;
use super::findings::Findings;
use super::page::{self, DISTRUST, TITLE};
use crate::failure::{Failure, Outcome};
use crate::result_file;

/// No more of an earlier page is read.
const LONGEST: u64 = 1 << 28;

/// A file that may be written over.
pub struct Report<'a>(&'a Path);

impl<'a> Report<'a> {
    /// Finds out before the audit that its page can be written, and would replace only another such.
    /// One that tells of a difference stays until the `records` have no doubt, and have settled each unit
    /// that it names. If that was a difference from another count, the new audit must be one that `compares`.
    pub fn reserve(path: &'a Path, records: &Records, compares: bool) -> Result<Self, Failure> {
        let (name, mut start) = (path.display(), Vec::new());
        let read = |file| File::open(file)?.take(LONGEST).read_to_end(&mut start);
        result_file::check(path)
            .and_then(|earlier| earlier.map(read).transpose())
            .map_err(|cause| Failure::usage(format!("cannot write {name}: {cause}")))?;
        if !start.starts_with(TITLE.as_bytes()) && !TITLE.as_bytes().starts_with(&start) {
            return Err(Failure::usage(format!(
                "{name} is no earlier report, so it is kept; name another file"
            )));
        }
        let page = String::from_utf8_lossy(&start);
        let words = Vec::from_iter(page.split_whitespace());
        let named = words.windows(2).filter(|pair| pair[0] == "unit");
        let named: Vec<usize> = named.filter_map(|pair| pair[1].parse().ok()).collect();
        // A page that names no unit tells of a wrong total, which only a whole count can speak to.
        let is_settled = || {
            let is_whole = records.recorded() == records.units();
            records.doubts().len() == 0
                && named.iter().all(|&unit| records.has_settled(unit))
                && (is_whole || !named.is_empty())
                && (compares || !page.contains(DISAGREES))
        };
        if page.contains(DISTRUST) && !is_settled() {
            return Err(Failure::failed(format!(
                "{name} tells of a difference that is not settled, so it is kept; resume the count, \
                 or name another file"
            )));
        }
        Ok(Report(path))
    }

    pub fn write(self, findings: &Findings, command: &[String]) -> Outcome {
        // Another audit may have written to it meanwhile.
        Self::reserve(self.0, &findings.records, findings.against.is_some())?;
        result_file::replace(self.0, &page::write(findings, command)?)
    }
}
