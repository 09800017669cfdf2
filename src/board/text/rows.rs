//! Rows of cells, and the board that they make.

use std::collections::BTreeMap;

use super::Signs;
use super::lines::{Line, has_word};
use super::signs::Meaning;
use crate::{Board, Error, Square};

pub(super) fn is_square(rows: &[Line]) -> bool {
    !rows.is_empty() && rows.iter().all(|row| row.width() == rows.len())
}

/// Every cell, in reading order.
pub(super) fn cells(rows: &[Line]) -> impl Iterator<Item = (Square, char)> {
    rows.iter().enumerate().flat_map(|(row, Line { cells, .. })| {
        cells.chars().enumerate().map(move |(column, sign)| (Square { row, column }, sign))
    })
}

pub(super) fn to_board(rows: &[Line], signs: &Signs) -> Result<Board, Error> {
    if let Some(text) = rows.iter().find(|row| has_word(&row.cells, signs)) {
        return Err(text.error("this is no row of a board; give one board, with no text in it"));
    }
    if let Some(first) = rows.iter().find(|row| !signs.has_all(&row.cells)) {
        let mut counts = BTreeMap::<char, isize>::new();
        cells(rows).for_each(|(_, sign)| *counts.entry(sign).or_default() += 1);
        let mut unknown = Vec::from_iter(counts.keys().copied().filter(|&sign| !signs.has(sign)));
        unknown.sort_by_key(|sign| -counts[sign]);
        return Err(Error::UnknownSigns { line: first.number, signs: unknown });
    }
    let none = Error::Picture { line: 1, cause: "the text is empty or has no board".into() };
    let last = rows.last().ok_or(none)?;
    // The median, so that an error blames the odd row out.
    let mut widths = Vec::from_iter(rows.iter().map(Line::width));
    let width = *widths.select_nth_unstable((rows.len() - 1) / 2).1;
    if let Some(row) = rows.iter().find(|row| row.width() != width) {
        let odd = row.width();
        return Err(row.error(format_args!("this row is {odd} wide, but others are {width} wide")));
    }
    if !is_square(rows) {
        let is_long = rows.len() > width && last.is_empty() && !last.text.contains('|');
        let hint = if is_long { "; empty rows count too, so take out any spare ones" } else { "" };
        let cause = format!("the picture is not square: {width} wide and {} high", rows.len());
        return Err(rows.get(width).unwrap_or(last).error(cause + hint));
    }
    let board = Board::new(width).map_err(|error| rows[0].error(error))?;
    cells(rows).try_fold(board, |board, (square, sign)| match signs.meaning(sign) {
        Some(Meaning::Queen) => board.with_queen(square),
        Some(Meaning::Blocked) => board.with_blocked(square),
        _ => Ok(board),
    })
}
