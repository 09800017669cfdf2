//! A row of cells, and the board that rows make.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::Signs;
use super::lines::Line;
use super::signs::{EMPTY, Meaning};
use crate::{Board, Error, Square};

/// A board, and the indices of the lines that it takes.
pub(super) type Found = Result<(Board, Range<usize>), Error>;

pub(super) struct Row<'a> {
    pub line: &'a Line,
    /// One sign for each cell.
    pub cells: String,
}

impl Row<'_> {
    pub fn width(&self) -> usize {
        self.cells.chars().count()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.chars().all(|sign| sign == EMPTY)
    }
}

/// The median, so that an error blames the odd row out.
pub(super) fn usual_width<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Option<usize> {
    let mut widths: Vec<usize> = rows.into_iter().map(Row::width).collect();
    widths.sort_unstable();
    widths.get(widths.len().saturating_sub(1) / 2).copied()
}

pub(super) fn to_board(rows: &[Row], signs: &Signs) -> Found {
    check_signs(rows, signs)?;
    check_shape(rows)?;
    let mut board = Board::new(rows.len()).map_err(|error| rows[0].line.error(error))?;
    for (row, Row { cells, .. }) in rows.iter().enumerate() {
        for (column, sign) in cells.chars().enumerate() {
            board = match signs.meaning(sign) {
                Some(Meaning::Queen) => board.with_queen(Square { row, column })?,
                Some(Meaning::Blocked) => board.with_blocked(Square { row, column })?,
                _ => board,
            };
        }
    }
    Ok((board, rows[0].line.index..rows[rows.len() - 1].line.index + 1))
}

fn check_signs(rows: &[Row], signs: &Signs) -> Result<(), Error> {
    let Some(first) = rows.iter().find(|row| !signs.has_all(&row.cells)) else { return Ok(()) };
    if first.line.has_word(signs) {
        return Err(first
            .line
            .error("this is no row of a board; give one board, with no text between its rows"));
    }
    let mut counts = BTreeMap::<char, usize>::new();
    for sign in rows.iter().flat_map(|row| row.cells.chars()).filter(|&sign| !signs.has(sign)) {
        *counts.entry(sign).or_default() += 1;
    }
    let mut unknown: Vec<char> = counts.keys().copied().collect();
    unknown.sort_by_key(|sign| Reverse(counts[sign]));
    Err(Error::UnknownSigns { line: first.line.number, signs: unknown })
}

fn check_shape(rows: &[Row]) -> Result<(), Error> {
    let (Some(last), Some(width)) = (rows.last(), usual_width(rows)) else {
        return Err(Error::Picture { line: 1, cause: "the picture is empty".into() });
    };
    if let Some(row) = rows.iter().find(|row| row.width() != width) {
        let cause = format!("this row is {} wide, but others are {width} wide", row.width());
        return Err(row.line.error(cause));
    }
    if rows.len() != width {
        let mut cause = format!("the picture is not square: {width} wide and {} high", rows.len());
        if rows.len() > width && last.is_empty() && !last.line.text.contains('|') {
            cause += "; empty rows count too, so take out any spare ones";
        }
        return Err(rows.get(width).unwrap_or(last).line.error(cause));
    }
    Ok(())
}
