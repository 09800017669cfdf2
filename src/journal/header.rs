//! A journal's first line, which says what is counted and how it is cut into units.

use std::fmt;
use std::path::Path;

use super::JournalError;
use super::line::{Seal, field};
use crate::methods::Parts;
use crate::{Board, Error, Method, Square};

/// How every journal starts.
pub(super) const MAGIC: &str = "queens-journal ";
pub(super) const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub board: Board,
    pub method: Method,
    pub version: u32,
    pub units: usize,
}

impl Header {
    /// Reads the first line of the file at `path`.
    pub fn parse(line: &str, path: &Path) -> Result<Self, JournalError> {
        let rest = line.strip_prefix(MAGIC).ok_or(JournalError::NotAJournal(path.into()))?;
        let format = rest.split(' ').next().and_then(|format| format.parse().ok());
        if let Some(format) = format.filter(|&format| format > FORMAT) {
            return Err(JournalError::NewerFormat { path: path.into(), format });
        }
        let text = Seal::default().open(line).ok_or(JournalError::DamagedHeader(path.into()))?;
        let header = Self::from_fields(text).filter(|header| header.to_string() == text);
        header.ok_or(JournalError::UnknownPlan(path.into()))
    }

    fn from_fields(text: &str) -> Option<Self> {
        Some(Header {
            board: board_from(field(text, "n")?, &field::<String>(text, "board")?)?,
            method: Method::from_name(&field::<String>(text, "method")?)?,
            version: field(text, "plan")?,
            units: field(text, "units")?,
        })
    }

    /// The seal of every later line, which makes it invalid under any other header.
    pub(super) fn seal(&self) -> Seal {
        Seal::after(&self.to_string())
    }

    /// The method with the plan that the journal at `path` follows, if this version has it.
    pub fn parts(&self, path: &Path) -> Result<Parts, Error> {
        let known = (1..=self.method.newest_plan()).contains(&self.version);
        let parts = known.then(|| self.method.parts(&self.board, self.version)).transpose()?;
        let parts = parts.filter(|parts| parts.plan.units() == self.units);
        parts.ok_or_else(|| JournalError::UnknownPlan(path.into()).into())
    }

    /// Both counts in words, by what sets them apart.
    pub fn contrast(&self, other: &Header) -> [String; 2] {
        if self.board != other.board {
            return contrast_boards(&self.board, &other.board);
        }
        [self, other].map(|Header { method, version, units, .. }| {
            format!("{method} with plan {version} ({units} units)")
        })
    }
}

/// The line without its checksum.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { board, method, version, units } = self;
        let (size, board) = (board.size(), board_text(board));
        write!(
            f,
            "{MAGIC}{FORMAT} n={size} board={board} method={method} plan={version} units={units}"
        )
    }
}

/// Two different boards in words that differ too.
pub(super) fn contrast_boards(first: &Board, second: &Board) -> [String; 2] {
    let describe = |board: &Board, article| match board.size() {
        size if board.is_open() => format!("the open {size} × {size} board"),
        size => format!("{article} restricted {size} × {size} board"),
    };
    let alike = describe(first, "a") == describe(second, "a");
    [describe(first, "a"), describe(second, if alike { "a differently" } else { "a" })]
}

/// `open`, or the rows of the board's picture with slashes between them.
fn board_text(board: &Board) -> String {
    if board.is_open() {
        return "open".into();
    }
    board.to_string().replace('\n', "/")
}

fn board_from(size: usize, text: &str) -> Option<Board> {
    let mut board = Board::new(size).ok()?;
    for (row, signs) in text.split('/').enumerate() {
        for (column, sign) in signs.chars().enumerate() {
            board = match sign {
                'Q' => board.with_queen(Square { row, column }).ok()?,
                'x' => board.with_blocked(Square { row, column }).ok()?,
                _ => board,
            };
        }
    }
    Some(board)
}
