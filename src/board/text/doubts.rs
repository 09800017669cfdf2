//! Pictures that are square and well drawn, and may still mean another board than they seem to.

use super::lines::{Line, cells, is_mark};
use super::signs::{Meaning::*, Signs};
use crate::{Board, Error, Square};

/// A cross is a blocked square, but some people draw queens or open squares with it.
pub(super) fn check_crosses(rows: &[Line], board: &Board, signs: &Signs) -> Result<(), Error> {
    let crosses = |cases: &str| Vec::from_iter(cells(rows).filter(|cell| cases.contains(cell.1)));
    let may_be_queens = |cases| {
        let crosses = crosses(cases);
        let stand_in = cases == "X" && !crosses.is_empty() && board.queens().next().is_none();
        (stand_in || crosses.len() == board.size())
            && crosses.iter().all(|a| crosses.iter().all(|b| !a.0.attacks(b.0)))
    };
    let is_full = !cells(rows).any(|cell| signs.meaning(cell.1) == Some(Open));
    let is_mixed = !crosses("x").is_empty() && !crosses("X").is_empty();
    let (other, readings): (_, &[&str]) = match (is_full, is_mixed) {
        _ if signs.is_given('x') || crosses("xX").is_empty() => return Ok(()),
        (true, false) => ("open", &["open=x"]),
        (true, true) => ("open", &["open=x,queen=X", "open=x,blocked=X", "open=X,blocked=x"]),
        (_, true) if may_be_queens("X") => ("queens", &["queen=X,blocked=x"]),
        (_, true) if may_be_queens("x") => ("queens", &["queen=x,blocked=X"]),
        _ if may_be_queens("X") || may_be_queens("xX") => ("queens", &["queen=X"]),
        _ => return Ok(()),
    };
    let cause = format!("the crosses may be {other} or blocked");
    let readings = readings.iter().chain(&["blocked=x"]).map(|&signs| signs.into()).collect();
    Err(Error::DoubtfulSigns { line: rows[crosses("xX")[0].0.row].number, cause, readings })
}

/// Where blanks or words stand for the open squares, the other signs may make a smaller square.
pub(super) fn check_open(top: &Line, board: &Board, text: &str, prose: usize) -> Result<(), Error> {
    let is_spaced = text.lines().filter(|line| !line.contains(is_mark)).count() > 1
        || text.lines().any(|line| line.starts_with([' ', '\t']));
    let is_alone = !is_spaced && prose <= 2 && !top.is_empty() && !top.text.contains('\t');
    let is_full = board.queens().chain(board.blocked()).count() == board.size().pow(2);
    if is_spaced && is_full || board.size() == 1 && !is_alone {
        return Err(top.error("blanks or words may stand for open squares; draw those as dots"));
    }
    Ok(())
}

/// A border of one sign round open squares may be a frame, unless it may be open as they are.
pub(super) fn check_border(rows: &[Line], signs: &Signs) -> Result<(), Error> {
    let is_edge = |at: Square| [at.row, at.column].iter().any(|&i| i == 0 || i + 1 == rows.len());
    let (border, inside): (Vec<_>, Vec<_>) = cells(rows).partition(|cell| is_edge(cell.0));
    let (sign, is) = (border[0].1, |sign, meaning| signs.meaning(sign) == Some(meaning));
    let goes_on = (is(sign, Open) || !signs.has(sign)) && inside.iter().any(|cell| cell.1 == sign);
    let is_ring = border.iter().all(|c| c.1 == sign) || border.iter().all(|c| is(c.1, Blocked));
    if is_ring && !goes_on && inside.iter().any(|cell| is(cell.1, Open)) {
        return Err(rows[0].error("the border may be a frame; take it off if so, or else use FEN"));
    }
    Ok(())
}
