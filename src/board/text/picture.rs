//! Finds the rows of a picture among its titles, rules, labels and frames.

use super::lines::{FEWEST_SIGNS, Line, SEPARATORS, is_cell, marks};
use super::rows::{Found, Row, to_board, usual_width};
use super::signs::EMPTY;
use super::{Signs, labels, title};

pub(super) fn read(lines: &[Line], signs: &Signs) -> Found {
    let (board, body) = read_rows(lines, signs)?;
    let size = board.size();
    // A line as short as `210` or `ABC` may be a count or a title.
    for line in lines.iter().filter(|line| line.text.trim().len() > labels::FEWEST_CERTAIN) {
        if let Some(count) = labels::heading(line).filter(|&count| count != size) {
            return Err(line.error(format_args!(
                "{count} columns are labelled, but the board is {size} × {size}"
            )));
        }
    }
    Ok((board, body))
}

fn read_rows(lines: &[Line], signs: &Signs) -> Found {
    let heading = lines.iter().position(|line| labels::heading(line).is_some());
    let is_decoration = |line: &Line| line.is_rule(signs) || labels::heading(line).is_some();
    let lines: Vec<&Line> = lines.iter().filter(|line| !is_decoration(line)).collect();

    let written = rows(&lines, None, signs);
    let Some((separator, parted_lines)) = separator(&lines, signs) else {
        return to_board(&written, signs);
    };
    let mut parted = rows(&lines, Some(separator), signs);
    // Separators may also indent, pad or end each row alike. So they make no empty cells in a
    // picture that draws its open squares and is whole without them.
    let draws_open = written.iter().any(|row| open_signs(row, signs).next().is_some());
    let has_width = |width| written.iter().all(|row| row.width() == width);
    let is_square = has_width(written.len());
    let gaps = |row: &Row| Vec::from_iter(row.cells.chars().map(|sign| sign == EMPTY));
    let is_padded = parted.array_windows().all(|[above, below]| gaps(above) == gaps(below));
    if draws_open
        && (is_square
            || is_padded && written.len() >= parted_lines && has_width(written[0].width()))
    {
        return to_board(&written, signs);
    }
    if separator != '|' {
        drop_spare_rows(&mut parted, heading);
    }
    match to_board(&parted, signs) {
        // A picture with no open square at all may be padded with tabs too.
        Err(_) if separator == '\t' && is_square && 2 * written.len() > parted_lines => {
            to_board(&written, signs)
        }
        parted => parted,
    }
}

/// A spreadsheet may save empty rows below the board. They can be told from the board's own only
/// if its top is certain: a row that is not empty, or the row under the labels.
fn drop_spare_rows(rows: &mut Vec<Row>, heading: Option<usize>) {
    let Some(top) = rows.first() else { return };
    let is_certain = !top.is_empty() || heading.is_some_and(|index| index + 1 == top.line.index);
    let size = top.width();
    if is_certain && size > 1 && rows.iter().skip(size).all(Row::is_empty) {
        rows.truncate(size);
    }
}

/// The separator that parts most of the lines into single cells, and the number of those lines.
fn separator(lines: &[&Line], signs: &Signs) -> Option<(char, usize)> {
    let body: Vec<_> = lines.iter().filter(|line| !line.has_word(signs)).collect();
    let parted = |separator| {
        let parts = |text: &str| text.contains(separator) && text.split(separator).all(is_cell);
        (separator, body.iter().filter(|line| parts(&line.text)).count())
    };
    SEPARATORS.into_iter().map(parted).find(|(_, lines)| 2 * lines > body.len())
}

/// The picture's rows, without their labels and their frame.
fn rows<'a>(lines: &[&'a Line], separator: Option<char>, signs: &Signs) -> Vec<Row<'a>> {
    let rows = lines.iter().map(|line| Row { line, cells: cells(line, separator) });
    let mut rows: Vec<Row> = rows.filter(|row| !row.cells.is_empty()).collect();
    drop_underlines(&mut rows, signs);
    drop_title_and_closing(&mut rows, signs);

    // Empty rows below the last label are spare.
    let filled = rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1);
    let filled = if filled < labels::FEWEST_CERTAIN { rows.len() } else { filled };
    let left = labels::strip_left(&mut rows[..filled]);
    if left {
        rows.truncate(filled);
    }
    let right = labels::strip_right(&mut rows);
    // A bar at each end is a frame, unless the empty cells outside it make the picture square. A
    // label takes the place of such a cell.
    let is_square = rows.iter().all(|row| row.width() == rows.len());
    let is_framed =
        |row: &Row| (left || row.cells.starts_with(EMPTY)) && (right || row.cells.ends_with(EMPTY));
    if separator == Some('|') && (left || right || !is_square) && rows.iter().all(is_framed) {
        for row in &mut rows {
            let end = row.width() - usize::from(!right);
            row.cells = row.cells.chars().take(end).skip(usize::from(!left)).collect();
        }
        labels::strip_left(&mut rows);
        labels::strip_right(&mut rows);
    }
    rows
}

fn cells(line: &Line, separator: Option<char>) -> String {
    let cell = |marks: String| if marks.is_empty() { EMPTY.into() } else { marks };
    match separator.filter(|&separator| line.text.contains(separator)) {
        Some(separator) => line.text.split(separator).map(marks).map(cell).collect(),
        None => line.marks.clone(),
    }
}

/// A line of underscores is a rule if the rows have another sign for an open square, are a square
/// without any underscore, or have bars where it has none.
fn drop_underlines(rows: &mut Vec<Row>, signs: &Signs) {
    let is_underline = |row: &Row| row.cells.chars().all(|sign| sign == '_');
    let has_bar = |row: &Row| row.line.text.contains('|');
    let others: Vec<&Row> =
        rows.iter().filter(|row| is_likely(row, signs) && !is_underline(row)).collect();
    let is_foreign = others.iter().any(|row| open_signs(row, signs).any(|sign| sign != '_'))
        || usual_width(others.iter().copied()) == Some(others.len())
            && others.iter().all(|row| !row.cells.contains('_'));
    let bars = rows.iter().any(|row| has_bar(row) && is_likely(row, signs));
    rows.retain(|row| !(is_underline(row) && (is_foreign || bars && !has_bar(row))));
}

/// Keeps everything from the first line that looks like a row to the last.
fn drop_title_and_closing(lines: &mut Vec<Row>, signs: &Signs) {
    let likely: Vec<&Row> = lines.iter().filter(|row| is_likely(row, signs)).collect();
    let Some(width) = usual_width(likely.iter().copied()).or(usual_width(&*lines)) else { return };
    let is_sound = |row: &&Row| row.width() == width && signs.has_all(&row.cells);
    let is_whole = lines.iter().filter(is_sound).count() >= width;
    let looks_like_row = |row: &Row| {
        // Until the picture is whole, a number before empty cells may be the label of a row.
        let states_size =
            || (is_whole || !row.cells.contains(EMPTY)) && title::stated_size(row.line).is_some();
        if signs.has_all(&row.cells) {
            row.width() == width || !states_size()
        } else if is_whole && states_size() || is_padded_text(row, is_whole) {
            false
        } else if is_row_with_remark(row, width, signs) {
            true
        } else if is_whole && is_short_of_signs(row, width, signs) {
            false
        } else if row.width() == width {
            // A banner of one sign is no row of a picture that is high enough without it.
            let is_doubtful = row.cells.chars().all(|sign| signs.is_doubtful(sign));
            let is_banner = row.cells.chars().all(|sign| row.cells.starts_with(sign));
            let is_needed =
                likely.is_empty() || is_doubtful && (!is_banner || likely.len() < width);
            is_needed || is_likely(row, signs) || is_mostly_signs(row, signs) && !states_size()
        } else {
            count_signs(row, signs) >= FEWEST_SIGNS && is_likely(row, signs) && !states_size()
        }
    };
    let first = lines.iter().position(looks_like_row).unwrap_or(0);
    let last = lines.iter().rposition(looks_like_row).unwrap_or(0);
    lines.truncate(last + 1);
    lines.drain(..first);
}

/// Whether a line is one field of text that a spreadsheet has padded, as `Ex 1,,,` is. Until the
/// picture is whole, a field such as `1.` or `a:` may be a label.
fn is_padded_text(row: &Row, is_whole: bool) -> bool {
    let Some((field, _)) = row.line.text.split_once(SEPARATORS) else { return false };
    let is_name =
        field.contains(char::is_alphabetic) && field.matches(char::is_alphanumeric).count() > 1;
    row.cells.trim_end_matches(EMPTY) == marks(field) && (is_name || is_whole && !is_cell(field))
}

/// Whether a line starts with a row, as `...Q.... <- given` does. The remark may take the last
/// cell, or start with a sign. A banner, such as `.... Title ....`, ends as it starts.
fn is_row_with_remark(row: &Row, width: usize, signs: &Signs) -> bool {
    let start: String = row.cells.chars().take_while(|&sign| signs.has(sign)).collect();
    let count = start.chars().count();
    count > FEWEST_SIGNS && count.abs_diff(width) <= 1 && !row.cells.ends_with(&start)
}

/// Whether a line has too few signs to be a mistyped row of this `width`, as `Ex. 1` has.
fn is_short_of_signs(row: &Row, width: usize, signs: &Signs) -> bool {
    let known = count_signs(row, signs);
    let doubtful = row.cells.chars().filter(|&sign| signs.is_doubtful(sign)).count();
    let fills_row = known + doubtful.max(1) >= width || row.width() == width && 2 * known > width;
    known < row.width() && !fills_row
}

fn is_likely(row: &Row, signs: &Signs) -> bool {
    is_mostly_signs(row, signs) && !row.line.has_word(signs)
}

/// The doubtful signs count neither way, since they make both rows and banners.
fn is_mostly_signs(row: &Row, signs: &Signs) -> bool {
    let others = row.cells.chars().filter(|&sign| !signs.has(sign) && !signs.is_doubtful(sign));
    count_signs(row, signs) > others.count()
}

fn count_signs(row: &Row, signs: &Signs) -> usize {
    row.cells.chars().filter(|&sign| signs.has(sign)).count()
}

/// The signs that are written for open squares. A full stop in a title is none.
fn open_signs(row: &Row, signs: &Signs) -> impl Iterator<Item = char> {
    let written = if is_likely(row, signs) { &row.line.marks[..] } else { "" };
    written.chars().filter(|&sign| signs.draws_open(sign))
}
