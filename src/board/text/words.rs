//! The words of a title or a closing line, in a small vocabulary that the rules for prose can match.

use super::{Signs, lines::number, signs::EMPTY};

/// The first word of a group stands for the others and their plurals. `the` is left out, `b` is the
/// letter of a chess square, and `number` goes with a figure that is neither a size nor a square.
const GROUPS: &str = "\
    the a an and are as at cell fixed given in is key legend mark means of on s sign square; \
    number board case chapter code count day example exercise figure found homework level ms page \
    ex problem puzzle question second solution step task test time total way week; queen; \
    blocked block excluded forbidden hole obstacle wall; open blank empty free; no none without; \
    edge border top bottom middle black white dark light; centre center; b c d e f g h; \
    size n rows columns cols; row rank column col diagonal; each per same share; x cross crosses; \
    . dot; 4 four; 5 five; 6 six; 7 seven; 8 eight; 9 nine; 10 ten; 11 eleven; 12 twelve";
const JOINERS: [char; 4] = ['.', ':', '/', '-'];

/// `Queens on c5, 8 by 8 (1850)` is `queen b 5 8x8 number`.
pub(super) fn split(text: &str, size: usize, signs: &Signs) -> Vec<String> {
    // Q(8) is the number of solutions, and `[8][8]` the size of an array.
    let text = text.to_lowercase().replace(&format!("q({size})"), " number ");
    let text = text.replace(&format!("[{size}][{size}]"), "").replace("board of", "size");
    let mut words: Vec<String> = Vec::new();
    for word in spaced(&text, size, signs).split_whitespace() {
        let find = |word| GROUPS.split("; ").find(|group| group.split(' ').any(|it| it == word));
        let group = find(word).or_else(|| find(word.strip_suffix('s')?));
        let last = words.last().map_or("", String::as_str);
        let is_short = number(word).is_some() || pair(word, &JOINERS).is_some();
        words.push(match group.and_then(|group| group.split(' ').next()) {
            // As in `1 of 2`, a year or a date.
            _ if word == "of" && number(last).is_some() => "number".into(),
            _ if word.starts_with(|c: char| c.is_ascii_digit()) && !is_short => "number".into(),
            Some(first) if first == "the" || [last, first] == ["size", "number"] => continue,
            first => first.unwrap_or(word).into(),
        });
        if let [.., rows, by, columns] = &words[..]
            && ["x", "by"].contains(&by.as_str())
            && (rows == columns || by == "x" && number(rows).and(number(columns)).is_some())
        {
            words.splice(words.len() - 3.., [format!("{rows}x{columns}")]);
        }
    }
    words
}

/// Puts blanks round each sign, between letters and digits, and in place of the punctuation.
fn spaced(text: &str, size: usize, signs: &Signs) -> String {
    let gap = |neighbour: char| if neighbour.is_numeric() { " " } else { "" };
    let spaced = |&[first, before, mark, after]: &[char; 4]| {
        let is_in_number = before.is_numeric() && after.is_numeric();
        let is_touched = [before, after].iter().any(|&c| c.is_alphanumeric() || c == mark);
        // A piece's letter may lead a square, as in `Qb5`. A longer word, as in `board5`, may not.
        let is_file = ('a'..).take(size.max(8)).any(|file| file == mark)
            && !(first.is_alphabetic() && before.is_alphabetic());
        match mark {
            'x' | '×' | '*' if is_in_number || mark == '×' => " x ".into(),
            EMPTY => " none ".into(),
            _ if is_file && after.is_numeric() => " b ".into(),
            '#' | 'q' if after.is_numeric() => " number ".into(),
            _ if mark.is_numeric() || is_in_number && JOINERS.contains(&mark) => mark.into(),
            _ if mark.is_alphabetic() => format!("{}{mark}{}", gap(before), gap(after)),
            '.' | '_' | '-' if is_touched || before == ')' => " ".into(),
            _ => format!(" {} ", if signs.has(mark) { mark } else { ' ' }),
        }
    };
    Vec::from_iter(format!("  {text} ").chars()).array_windows().map(spaced).collect()
}

/// The numbers of a word such as `8x8` or `4/2`.
pub(super) fn pair(word: &str, joiners: &[char]) -> Option<[usize; 2]> {
    word.split_once(joiners).and_then(|(first, second)| Some([number(first)?, number(second)?]))
}
