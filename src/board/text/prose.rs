//! What a title or a closing line may say: nothing that would make another board of this one.

use super::lines::{Kind, Line, number};
use super::signs::Meaning;
use super::{Signs, notation};
use crate::{Board, Error};

/// Words that add nothing to a size or a legend.
const FILLERS: &str = "a an the of is board problem size n legend key signs marks means square";
const QUEENS: &str = "queen queens";
const BLOCKS: &str = "block blocks blocked forbidden obstacle obstacles hole holes wall walls";
const PLACES: &str = "corner corners centre center middle edge diagonal top bottom first last";
/// Words that go with a number which is no square.
const COUNTED: &str = "board case example exercise no of problem puzzle solution solutions test";

/// Checks the lines around the `board`, which starts on the line `top`.
pub(super) fn check(lines: &[Line], top: usize, board: &Board, signs: &Signs) -> Result<(), Error> {
    let size = board.size();
    let has_size = lines.iter().any(|line| line.number < top && line.cells == size.to_string());
    for (index, line) in lines.iter().enumerate() {
        let words = words(&line.text.replace(&format!("[{size}][{size}]"), ""), signs);
        let words = Vec::from_iter(words.iter().map(String::as_str));
        // A number that is in no list is a count below the board, or next to the right size. Only
        // on the first line is `8,8` a size and not a square.
        let is_number = |line: &Line| number(&line.cells).is_some();
        let is_listed = lines.get(index + 1).is_some_and(is_number) || line.text.starts_with(' ');
        let is_count =
            is_number(line) && (line.number > top && !is_listed || has_size && index < 2);
        let is_first = index == 0 && line.number < top;
        let stated = stated_size(line, &words, is_first, board).filter(|_| !is_count);
        if notation::is_board(line, signs) {
            return Err(line.error("this is a second board; give one at a time"));
        } else if line.kind == Kind::Row && !line.cells.is_empty() {
            return Err(line.error("this is like a row, but another line holds the board"));
        } else if let Some([rows, columns]) = stated.filter(|&sides| sides != [size; 2]) {
            let cause = format!("the size is given as {rows} × {columns}");
            return Err(line.error(format_args!("{cause}, but the board is {size} × {size}")));
        } else if let Some(sign) = explained_sign(&words, signs) {
            let cause = format!("this line may give {sign:?} a meaning");
            return Err(Error::DoubtfulSigns { line: line.number, cause, readings: Vec::new() });
        } else if (stated.is_none() || words.len() > 2) && names_squares(&words, board, signs) {
            return Err(line.error("this line may name squares; draw any on the board instead"));
        }
    }
    Ok(())
}

/// The size that a line states by itself, or another than the board's that it gives in a sentence.
/// There, a smaller one may be that of a part of the board, or the number of its fixed queens.
fn stated_size(line: &Line, words: &[&str], pair: bool, board: &Board) -> Option<[usize; 2]> {
    let size = board.size();
    let square = |side| Some([number(side)?; 2]);
    let is_numbering = matches!(words, ["board", _])
        || line.text.trim().trim_start_matches("# ").starts_with(['#', '(', '=', '*'])
        || line.text.contains(['.', ')']);
    let alone = match Vec::from_iter(words.iter().filter(|word| !is_in(FILLERS, word)))[..] {
        [count, &"queens"] if number(count) == Some(board.queens().count()) => None,
        [side] | [side, &"queens"] => sides(side).or(square(side).filter(|_| !is_numbering)),
        [rows, columns] if pair => number(rows).zip(number(columns)).map(Into::into),
        _ => None,
    };
    let is_larger = |&[rows, columns]: &[usize; 2]| rows.max(columns) > size;
    let mut within = (0..words.len()).filter_map(|at| match words[at..] {
        ["n" | "size", side, ..] | [side, "board", ..] => sides(side).or(square(side)),
        [side, "queens", ..] => sides(side).or(square(side)).filter(is_larger),
        _ => sides(words[at]).filter(is_larger),
    });
    alone.or(within.find(|&sides| sides != [size; 2]))
}

/// A sign that the line speaks of, unless its meaning was given or the line only repeats that.
fn explained_sign(words: &[&str], signs: &Signs) -> Option<char> {
    let sign = |word: &str| match word {
        "cross" | "crosses" | "xs" => Some('x'),
        "dot" | "dots" => Some('.'),
        _ => word.parse().ok().filter(|&sign| signs.has(sign)),
    };
    let names = |word: &str, name: &str| match sign(word).and_then(|sign| signs.meaning(sign)) {
        Some(Meaning::Open) => is_in("open empty free", name),
        Some(Meaning::Queen) => is_in(QUEENS, name),
        meaning => meaning.is_some() && is_in(BLOCKS, name),
    };
    let words = Vec::from_iter(words.iter().copied().filter(|word| !is_in(FILLERS, word)));
    let agrees = |pair: &[&str]| matches!(*pair, [a, b] if names(a, b) || names(b, a));
    let is_harmless = words.chunks(2).all(agrees) || words.iter().all(|word| sign(word).is_some());
    words.into_iter().filter_map(sign).find(|&sign| !is_harmless && !signs.is_given(sign))
}

/// Whether the words name a square, as `b5`, `4,2` and `row 4` do, or speak of queens or blocks with
/// a number or a place that the board does not explain.
fn names_squares(words: &[&str], board: &Board, signs: &Signs) -> bool {
    let shown = [board.size(), board.queens().count(), board.blocked().count()];
    let is_index = |word: &str| number(word).is_some_and(|index| index <= Board::MAX_SIZE);
    let has = |list| words.iter().any(|word| is_in(list, word));
    let is_legend = words.iter().any(|word| word.parse().is_ok_and(|sign| signs.has(sign)));
    let has_pieces = !is_legend && (has(QUEENS) || has(BLOCKS));
    let is_file = |file: u8| (b'a'..b'a' + board.size().max(8) as u8).contains(&file);
    let is_chess = |w: &str| w.bytes().next().is_some_and(is_file) && is_index(&w[1..]);
    let is_square = |w: &str| is_chess(w) || w.strip_prefix(['q', 'x']).is_some_and(is_chess);
    let is_axis = |w: &str| is_index(w.trim_start_matches(['q', 'x'])) || is_in("b c d e f g h", w);
    let names_one = |&[before, word, after]: &[&str; 3]| {
        let is_pair = is_axis(before) && is_index(word) && after != "queens"
            || is_in("row rows column columns at", before) && is_axis(word);
        let has_number = word.split(|c: char| !c.is_numeric()).any(|run| number(run).is_some());
        let is_shown = sides(word).is_some() || number(word).is_some_and(|n| shown.contains(&n));
        let is_other = has_number && !is_shown && !is_in(COUNTED, before) && after != "solutions";
        is_pair || is_square(word) || is_other && has_pieces
    };
    let is_excused = has("no without 0") || words.iter().any(|word| sides(word).is_some());
    let is_unshown = has(BLOCKS) && shown[2] == 0 || has(PLACES) && shown[1] + shown[2] == 0;
    [&[""], words, &[""]].concat().array_windows().any(names_one)
        || has_pieces && !is_excused && (is_unshown || has(PLACES) && has("is are in on at"))
}

/// The words in small letters. A sign that stands by itself is one, and so are a date and `8 x 8`.
fn words(text: &str, signs: &Signs) -> Vec<String> {
    let letters = Vec::from_iter(format!(" {text} ").to_lowercase().chars());
    let spaced = |&[before, mark, after]: &[char; 3]| {
        let is_in_number = before.is_ascii_digit() && after.is_ascii_digit();
        let is_touched = [before, after].iter().any(|&c| c.is_alphanumeric() || c == mark);
        match mark {
            '×' | '*' if is_in_number || mark == '×' => " x ".into(),
            '.' | ':' | '/' | '-' if is_in_number => mark.into(),
            '.' | '_' | '-' if is_touched || before == ')' => " ".into(),
            _ if mark.is_alphanumeric() => mark.into(),
            _ => format!(" {} ", if signs.has(mark) { mark } else { ' ' }),
        }
    };
    let mut words: Vec<String> = Vec::new();
    for word in String::from_iter(letters.array_windows().map(spaced)).split_whitespace() {
        words.push(word.into());
        if let [.., rows, by, columns] = &words[..]
            && is_in("x by", by)
            && (rows == columns || number(rows).and(number(columns)).is_some())
        {
            words.splice(words.len() - 3.., [format!("{rows}x{columns}")]);
        }
    }
    words
}

fn sides(word: &str) -> Option<[usize; 2]> {
    word.split_once('x').and_then(|(rows, columns)| Some([number(rows)?, number(columns)?]))
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}
