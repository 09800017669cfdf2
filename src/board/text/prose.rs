//! What a title or a closing line may say. Each number, sign and place in it must be explained, by
//! the board or the words beside it. So `Zeile 3 gesperrt` is refused, though its words are unknown.

use super::lines::{Kind, Line, number};
use super::signs::{NAMES, QUEEN, Signs};
use super::{notation, words, words::pair};
use crate::{Board, Error, Square};

/// Checks the lines around the `board`, whose first row is `top`.
pub(super) fn check(lines: &[Line], top: &Line, board: &Board, signs: &Signs) -> Result<(), Error> {
    let (size, is_above) = (board.size(), |line: &Line| line.number < top.number);
    let has_size = lines.iter().any(|line| is_above(line) && line.cells == size.to_string());
    for (index, line) in lines.iter().enumerate() {
        let words = words::split(&line.text, size, signs);
        let words = Vec::from_iter(words.iter().map(String::as_str));
        // A number alone is the size, unless it counts solutions below the board or boards beside
        // the size, or is a heading such as `(1)`. Only as the first line is `8,8` a size too.
        let is_listed = lines.get(index + 1).is_some_and(|next| number(&next.cells).is_some());
        let is_total = !is_above(line) && !is_listed && !line.text.starts_with(' ');
        let is_count = is_total || has_size && index < 2 || line.text.contains([')', '.', '=']);
        let alone = match words[..] {
            [one] => number(one).map(|side| [if is_count { size } else { side }; 2]),
            [a, b] if index == 0 && is_above(line) => number(a).zip(number(b)).map(Into::into),
            _ => None,
        };
        if notation::is_board(line, signs) {
            return Err(line.error("this is a second board; give one at a time"));
        } else if line.kind == Kind::Row && !line.cells.is_empty() {
            return Err(line.error("this is like a row, but another line holds the board"));
        } else if let Some([rows, columns]) = other_size(alone, &words, board) {
            let cause = format!("the size is given as {rows} × {columns}");
            return Err(line.error(format_args!("{cause}, but the board is {size} × {size}")));
        } else if alone.is_none() && names_squares(&words, top, board, signs) {
            return Err(line.error("this line may name squares; draw any, and take the line out"));
        } else if let Some(sign) = redefined_sign(&words, signs) {
            let cause = format!("this line may give {sign:?} a meaning");
            return Err(Error::DoubtfulSigns { line: line.number, cause, readings: Vec::new() });
        }
    }
    Ok(())
}

/// A size that is not the board's. `Centre 2x2 blocked` may be that of its blocked squares.
fn other_size(alone: Option<[usize; 2]>, words: &[&str], board: &Board) -> Option<[usize; 2]> {
    let blocked = if words.contains(&"blocked") { board.blocked().count() } else { 0 };
    let sides = words.iter().filter_map(|word| pair(word, &['x'])).filter(|[a, b]| a * b > blocked);
    let sizes = words.array_windows().filter_map(|two| match *two {
        ["size", side] => number(side),
        [side, "queen"] => number(side).filter(|&side| side > board.size()),
        _ => None,
    });
    sides.chain(sizes.map(|side| [side; 2])).chain(alone).find(|&sides| sides != [board.size(); 2])
}

/// Whether some word is unexplained. Each arm of the match tells when its kind of word is harmless.
fn names_squares(words: &[&str], top: &Line, board: &Board, signs: &Signs) -> bool {
    let (size, has) = (board.size(), |word: &str| words.contains(&word));
    let [queens, blocked] = [board.queens().count(), board.blocked().count()];
    let is_legend = words.iter().any(|word| signs.of(word).is_some());
    let is_heading = words.len() == 2 && number(words[0]).is_none();
    let is_numbered = (has("number") || is_heading) && !has("queen") && !has("blocked");
    let is_on = |at: &Square, on: [usize; 2]| on.contains(&at.row) && on.contains(&at.column);
    let blocks = |lines| board.blocked().filter(|at| has("blocked") && is_on(at, lines)).count();
    ![&[""], words, &[""]].concat().array_windows().all(|&[before, word, after]| {
        let is_beside = |other| before == other || after == other;
        let is_figure = word.starts_with(char::is_numeric);
        // `4,2` is a square, but `n = 8, 2 solutions` and `Puzzle 3: 8 queens` have none.
        let is_pair = number(before).is_some_and(|first| first != size || after != "number");
        match (word, number(word)) {
            (_, Some(..=32)) if before == "b" || is_pair && after != "queen" => false,
            _ if is_figure && (is_beside("number") || signs.of(word).is_some()) => true,
            (_, Some(n)) if is_beside("queen") && n == queens => true,
            (_, Some(n)) if is_beside("blocked") => n == blocked,
            (_, Some(33..)) => before != "queen" || has(&size.to_string()),
            // Above a solution's numbers, `Brett 9` may be a larger board that they only begin.
            (_, Some(n)) if after == "b" || n > size && top.cells.contains(QUEEN) => false,
            (_, Some(n)) => n == size || is_numbered || before == "no",
            _ if is_figure => is_numbered || word.contains('x'),
            // A row whose cells are words, as in `True False False False`.
            _ if before == word && word == after => word == "number",
            ("open", _) => is_legend || after != "queen" && after != "blocked",
            ("blocked", _) => is_legend || blocked > 0 || is_beside("no") || is_beside("0"),
            ("corner", _) => blocks([0, size - 1]) > 0,
            ("corners", _) => blocks([0, size - 1]) == 4,
            ("centre", _) => blocks([(size - 1) / 2, size / 2]) > 0,
            // The puzzle's own rule, as in `one queen in each row`.
            ("row", _) => has("each") || words.windows(2).any(|two| two == ["no", "two"]),
            _ => word != "edge",
        }
    })
}

/// A sign that the line speaks of, unless its meaning was given or the line only repeats that.
fn redefined_sign(words: &[&str], signs: &Signs) -> Option<char> {
    let is_telling = |word: &&str| *word != "number" && pair(word, &['x']).is_none();
    let legend = Vec::from_iter(words.iter().copied().filter(is_telling));
    let names = |a: &str, b: &str| signs.of(b).is_some_and(|its| NAMES.contains(&(a, its)));
    let agrees = |two: &[&str]| matches!(*two, [a, b] if names(a, b) || names(b, a));
    let is_harmless = legend.chunks(2).all(agrees) || words.iter().all(|w| signs.of(w).is_some());
    let mut spoken = words.iter().filter_map(|word| word.parse().ok()).filter(|_| !is_harmless);
    spoken.find(|&sign| signs.has(sign) && !signs.is_given(sign))
}
