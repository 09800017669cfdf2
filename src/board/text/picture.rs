//! A picture: one row a line, with each cell drawn or parted from the next by a separator.

use super::lines::{Kind, Line, SEPARATORS, has_word, is_cell, is_square, marks};
use super::{Signs, doubts, labels, notation, signs::EMPTY};
use crate::Error;

/// The rows without their labels and bars, and whether those labels are as in chess.
type Cut = (Vec<Line>, bool);

/// Takes the picture out of `lines`: all from its first row to its last, and its rules and labels.
pub(super) fn take(lines: &mut Vec<Line>, signs: &Signs) -> Result<Cut, Error> {
    let is_row = |line: &Line| line.kind == Kind::Row && !notation::is_board(line, signs);
    let is_bare = |line: &Line| !has_word(&line.text, signs);
    // Underscores are a rule where the rows have another sign for an open square, or have bars.
    let is_foreign = |row: &Line| signs.draws_open(&row.cells.replace('_', ""));
    if lines.iter().any(|row| is_row(row) && (is_foreign(row) || row.text.contains('|'))) {
        lines.retain(|line| !line.text.trim_matches([' ', '_']).is_empty());
    }
    // Where the rows have labels, `8,,,` is an empty row and not a size.
    let is_parted = |line: &Line| is_bare(line) && line.text.contains(SEPARATORS);
    let labelled = lines.iter().filter(|l| is_parted(l) && l.cells.starts_with(char::is_numeric));
    let has_labels = labelled.count() >= labels::FEWEST_CERTAIN;
    let span = |is_part: &dyn Fn(&Line) -> bool| {
        let end = lines.iter().rposition(is_part).map_or(0, |last| last + 1);
        lines.iter().position(is_part).unwrap_or(0)..end
    };
    let mut body = span(&|line| is_row(line) || has_labels && is_parted(line));
    let has_heading = body.start > 0 && labels::heading(&lines[body.start - 1].text).is_some();
    let (mut rows, mut is_as_chess) = cut_best(&lines[body.clone()], has_heading, signs)?;
    // Rows such as `----` and `####` look like rules and banners, but may complete the square.
    let widest = span(&|line| is_row(line) || is_bare(line));
    if rows.is_empty() || !is_square(&rows) && is_square(&lines[widest.clone()]) {
        (rows, body) = (lines[widest.clone()].to_vec(), widest);
    }
    if is_square(&rows) {
        doubts::check_border(&rows, signs)?;
        is_as_chess &= labels::check_columns(lines, rows.len())?;
    }
    lines.drain(body);
    lines.retain(|line| line.kind != Kind::Decoration);
    Ok((rows, is_as_chess))
}

/// Separators part the cells, unless they only pad a picture that draws every square.
fn cut_best(body: &[Line], has_heading: bool, signs: &Signs) -> Result<Cut, Error> {
    let lines = Vec::from_iter(body.iter().filter(|line| line.kind != Kind::Decoration));
    let drawn = cut(&lines, None);
    let parts = |mark: char, text: &str| text.contains(mark) && text.split(mark).all(is_cell);
    let count = |mark| lines.iter().filter(|line| parts(mark, &line.text)).count();
    let separator = SEPARATORS.into_iter().find(|&mark| 2 * count(mark) > lines.len());
    let Some(separator) = separator else { return Ok(drawn) };
    let (mut parted, is_as_chess) = cut(&lines, Some(separator));
    // A spreadsheet may save empty rows below the board. They can be told from the board's own only
    // if its top is certain: a row that is not empty, or the row under the labels.
    let (size, has_top) = (parted[0].width(), has_heading || !parted[0].is_empty());
    let are_spare = parted.iter().skip(size).all(|row| marks(&row.text).is_empty());
    if has_top && size > 1 && separator != '|' && are_spare {
        parted.truncate(size);
    }
    let has_no_gap = |row: &Line| !row.cells.trim_matches(EMPTY).contains(EMPTY);
    let is_ended = |row: &Line| !row.is_empty() && row.cells.ends_with(EMPTY);
    let is_padded = drawn.0.iter().any(|row| signs.draws_open(&row.cells))
        && (separator == '\t' || parted.iter().all(has_no_gap))
        && (is_square(&drawn.0) || parted.iter().all(is_ended));
    if is_padded && separator != '\t' && is_square(&parted) && parted.len() > drawn.0.len() {
        return Err(parted[0].error("empty cells may be a margin here; draw every open square"));
    }
    Ok(if is_padded { drawn } else { (parted, is_as_chess) })
}

fn cut(lines: &[&Line], separator: Option<char>) -> Cut {
    let cell = |marks: String| if marks.is_empty() { EMPTY.into() } else { marks };
    let row = |&line: &&Line| match separator.filter(|&mark| line.text.contains(mark)) {
        Some(mark) => line.with_cells(line.text.split(mark).map(marks).map(cell).collect()),
        None => line.clone(),
    };
    let mut rows = Vec::from_iter(lines.iter().map(row).filter(|row| !row.cells.is_empty()));
    let mut sides = Vec::from(labels::strip(&mut rows));
    // A bar at each end is a frame, unless the empty cells outside it make the picture square and
    // are as wide as the others, as those of `| Q |` are not. A label takes the place of such a cell.
    let (left, right) = (sides[0].is_some(), sides[1].is_some());
    let unframed = |row: &Line| {
        let cells = if left { &row.cells } else { row.cells.strip_prefix(EMPTY)? };
        Some(row.with_cells(if right { cells } else { cells.strip_suffix(EMPTY)? }.into()))
    };
    let is_framed = left || right || lines.iter().any(|line| line.text.starts_with("| "));
    if separator == Some('|') && (is_framed || !is_square(&rows)) {
        rows = rows.iter().map(unframed).collect::<Option<_>>().unwrap_or(rows);
        sides.extend(labels::strip(&mut rows));
    }
    (rows, !sides.contains(&Some(false)))
}
