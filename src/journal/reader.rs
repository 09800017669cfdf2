//! Reads one file as a journal, a line at a time, whatever a crash or a copy has done to it.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::header::{Header, MAGIC};
use super::line::{Record, Seal};
use super::{JournalError, Place};

/// More than any line of a journal has. No more of a file is held at once.
const LINE_LIMIT: usize = 4096;

/// How a file ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ending {
    pub length: u64,
    /// The bytes to keep: all but a torn last line, and none unless there is a header.
    pub kept: u64,
    pub lacks_line_feed: bool,
}

/// How many more bytes of junk than of intact lines may yet come.
#[derive(Clone, Copy, Debug)]
pub(super) struct JunkAllowance(u64);

impl JunkAllowance {
    pub const FIRST: Self = JunkAllowance(4 << 20);
    /// A damaged line takes memory to remember, however short it is.
    const LEAST_LINE: u64 = 64;
}

/// A line after the first.
pub(super) enum Line<'a> {
    /// Its text, without the checksum.
    Intact(&'a str),
    /// The header again, where journals were joined end to end.
    Header,
    Damaged {
        was_record: bool,
    },
}

pub(super) struct Reader<'a, R> {
    pub path: &'a Path,
    pub ending: Ending,
    source: BufReader<R>,
    piece: Vec<u8>,
    line: usize,
}

impl<'a, R: Read> Reader<'a, R> {
    pub fn new(file: R, path: &'a Path) -> Self {
        let (source, ending) = (BufReader::new(file), Ending::default());
        Reader { path, ending, source, piece: Vec::new(), line: 0 }
    }

    /// The first line that is not empty. `None` if there is none, or the file is cut off within it.
    pub fn header(&mut self) -> Result<Option<Header>, JournalError> {
        while self.ending.length < JunkAllowance::FIRST.0 {
            self.line += 1;
            let whole = self.read_piece()?;
            let line = String::from_utf8_lossy(&self.piece);
            match Header::parse(tidy(&line), self.path) {
                Ok(header) => {
                    self.keep(whole);
                    return Ok(Some(header));
                }
                Err(_) if whole && tidy(&line).is_empty() => {}
                Err(JournalError::NotAJournal(_) | JournalError::DamagedHeader(_))
                    if is_torn_header(&self.piece) =>
                {
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        }
        Err(JournalError::NotAJournal(self.path.into()))
    }

    /// Calls `visit` with the number of each further line that is not empty, and what it is.
    pub fn for_each_line<E: From<JournalError>>(
        &mut self,
        header: &Header,
        JunkAllowance(allowance): &mut JunkAllowance,
        mut visit: impl FnMut(usize, Line) -> Result<(), E>,
    ) -> Result<(), E> {
        let (seal, first) = (header.seal(), Seal::default().close(header));
        // A running count may yet finish a line that lacks its end, so nothing is read after one.
        while !self.ending.lacks_line_feed {
            self.line += 1;
            let mut whole = self.read_piece()?;
            while !whole && self.piece.len() == LINE_LIMIT {
                whole = self.read_piece()?;
            }
            let bytes = self.ending.length - self.ending.kept;
            let line = str::from_utf8(&self.piece).ok().filter(|_| bytes <= LINE_LIMIT as u64);
            let line = line.map(tidy);
            let text = line.and_then(|line| seal.open(line));
            if text.is_none() {
                self.refuse_other_header(header)?;
                if !whole {
                    break;
                }
            }

            let idle = line.is_some_and(|line| line.is_empty() || line == first.trim_end());
            let weight = if idle { bytes } else { bytes.max(JunkAllowance::LEAST_LINE) };
            let left = if text.is_some() {
                Some(*allowance + weight)
            } else {
                allowance.checked_sub(weight)
            };
            let junk = || JournalError::MostlyJunk { path: self.path.into(), line: self.line };
            *allowance = left.ok_or_else(junk)?;
            match (text, line) {
                (Some(text), _) => visit(self.line, Line::Intact(text))?,
                (None, Some("")) => {}
                _ if idle => visit(self.line, Line::Header)?,
                _ => {
                    let was_record = line.is_some_and(Record::has_shape_of);
                    visit(self.line, Line::Damaged { was_record })?;
                }
            }
            self.keep(whole);
        }
        Ok(())
    }

    /// It may begin in the middle of a line, since the journal before it may end in a torn one.
    fn refuse_other_header(&self, own: &Header) -> Result<(), JournalError> {
        let line = String::from_utf8_lossy(&self.piece);
        let rest = line.rfind(MAGIC).map(|start| tidy(&line[start..]));
        let Some(rest) = rest.filter(|rest| Seal::default().open(rest).is_some()) else {
            return Ok(());
        };
        let (other, path) = (Header::parse(rest, self.path)?, self.path.into());
        if other == *own {
            return Ok(());
        }
        Err(JournalError::Joined {
            place: Place { path, line: self.line },
            counts: own.contrast(&other),
        })
    }

    /// Reads up to the limit, and says whether that reached a line feed.
    fn read_piece(&mut self) -> Result<bool, JournalError> {
        self.piece.clear();
        let read = self.source.by_ref().take(LINE_LIMIT as u64).read_until(b'\n', &mut self.piece);
        let read = read.map_err(|cause| JournalError::Open { path: self.path.into(), cause })?;
        self.ending.length += read as u64;
        Ok(self.piece.ends_with(b"\n"))
    }

    fn keep(&mut self, whole: bool) {
        self.ending = Ending { kept: self.ending.length, lacks_line_feed: !whole, ..self.ending };
    }
}

/// Takes off what editors add: a byte-order mark, a carriage return and spaces.
fn tidy(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

/// Whether `bytes` are the start of a header and no more, so that starting afresh loses nothing.
fn is_torn_header(bytes: &[u8]) -> bool {
    bytes.len() < LINE_LIMIT
        && bytes.iter().zip(MAGIC.as_bytes()).all(|(byte, magic)| byte == magic)
        && !bytes.iter().any(u8::is_ascii_control)
}
