//! Reads one file as a journal, whatever a crash or a copy has done to it.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::JournalError;
use super::header::{Header, MAGIC};
use super::line::Seal;

/// Longer than any header, so that a file that is no journal is refused without being read whole.
const HEADER_LIMIT: u64 = 4096;

/// A file's bytes, and what its first line says.
pub(super) struct Contents {
    pub path: PathBuf,
    /// `None` if the file is empty, or was cut off within its first line.
    pub header: Option<Header>,
    /// The file up to the end of its last line that was written in full.
    pub bytes: Vec<u8>,
}

impl Contents {
    pub fn read(mut file: impl Read, path: &Path) -> Result<Self, JournalError> {
        let unreadable = |cause| JournalError::Open { path: path.into(), cause };
        let mut bytes = Vec::new();
        file.by_ref().take(HEADER_LIMIT).read_to_end(&mut bytes).map_err(unreadable)?;
        let first = lines(&bytes).next().unwrap_or_default();
        let header = match Header::parse(tidy(&first), path) {
            Ok(header) => header,
            Err(JournalError::NotAJournal(_) | JournalError::DamagedHeader(_))
                if is_torn_header(&bytes) =>
            {
                return Ok(Contents { path: path.into(), header: None, bytes: Vec::new() });
            }
            Err(error) => return Err(error),
        };

        file.read_to_end(&mut bytes).map_err(unreadable)?;
        if let Some(last_break) = bytes.iter().rposition(|&byte| byte == b'\n') {
            let tail = String::from_utf8_lossy(&bytes[last_break..]);
            if header.seal().open(tidy(&tail)).is_none() {
                bytes.truncate(last_break + 1);
            }
        }
        Ok(Contents { path: path.into(), header: Some(header), bytes })
    }

    /// Calls `visit` with the number of each line but the header, and its text if that is intact.
    pub fn for_each_line<E>(
        &self,
        mut visit: impl FnMut(usize, Option<&str>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(header) = &self.header else { return Ok(()) };
        // The header comes again where journals were joined end to end.
        let (seal, first) = (header.seal(), Seal::default().close(header));
        for (number, line) in (1..).zip(lines(&self.bytes)).skip(1) {
            let line = tidy(&line);
            if !line.is_empty() && line != first.trim_end() {
                visit(number, seal.open(line))?;
            }
        }
        Ok(())
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    bytes.split(|&byte| byte == b'\n').map(String::from_utf8_lossy)
}

/// Takes off what editors add: a byte-order mark, a carriage return and spaces.
fn tidy(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

/// Whether `bytes` are the start of a header and no more, so that starting afresh loses nothing.
fn is_torn_header(bytes: &[u8]) -> bool {
    (bytes.len() as u64) < HEADER_LIMIT
        && bytes.iter().zip(MAGIC.as_bytes()).all(|(byte, magic)| byte == magic)
        && !bytes.iter().any(u8::is_ascii_control)
}
