//! One board's line of the table, and its comparison with the published values.

use std::time::Duration;

use queens::{Board, Classes, Count, published};

use crate::known;
use crate::sheet::{Cell, Column};

pub struct Row {
    pub size: usize,
    pub count: Count,
    /// That of the count and of the symmetric searches.
    pub time: Duration,
    pub classes: Option<Classes>,
    /// The count and the symmetric counts contradict each other, so one of them is wrong.
    pub indivisible: bool,
}

/// A computed value, and the known one that it should equal.
struct Comparison {
    what: &'static str,
    computed: u128,
    source: &'static str,
    known: u128,
}

impl Row {
    /// Nothing if no count of this board is known.
    pub fn agrees(&self) -> Option<bool> {
        let agrees = self.disagreements().next().is_none();
        (!agrees || known_count(self.size).is_some()).then_some(agrees)
    }

    pub fn disagreements(&self) -> impl Iterator<Item = String> {
        let unequal = self.comparisons().filter(|each| each.computed != each.known).map(|each| {
            let Comparison { what, computed, source, known } = each;
            format!("the {what} is {computed}, but {source} is {known}")
        });
        let indivisible = "the count does not divide into symmetry classes";
        // A known count is among the comparisons.
        let unknown = Board::new(self.size).ok().filter(|_| known_count(self.size).is_none());
        let total = self.count.solutions;
        let objection = unknown.and_then(|board| known::objection(&board, total));
        let objection = objection.map(|objection| format!("the count is {total}, but {objection}"));
        unequal.chain(objection).chain(self.indivisible.then(|| indivisible.into()))
    }

    fn comparisons(&self) -> impl Iterator<Item = Comparison> {
        let (size, count, classes) = (self.size, Some(self.count.solutions), self.classes);
        let unique = classes.map(|classes| classes.unique);
        let quarter_turn = classes.map(|classes| 2 * classes.of_two + classes.of_one);
        let half_turn = classes.zip(quarter_turn).map(|(classes, rest)| 4 * classes.of_four + rest);
        let pairs = [
            ("count", count, "the published value", published::solutions(size)),
            ("count", count, "the reported value", published::reported_solutions(size)),
            ("unique count", unique, "the published value", published::unique(size)),
            ("half-turn count", half_turn, "the published value", published::half_turn(size)),
            (
                "quarter-turn count",
                quarter_turn,
                "the published value",
                published::quarter_turn(size),
            ),
        ];
        pairs.into_iter().filter_map(|(what, computed, source, known)| {
            Some(Comparison { what, computed: computed?, source, known: known? })
        })
    }
}

fn known_count(size: usize) -> Option<u128> {
    published::solutions(size).or(published::reported_solutions(size))
}

/// What a table can do without, in that order. Its column `agrees` speaks for the known values.
pub const DISPENSABLE: [&[&str]; 2] = [
    &["published", "reported", "published_unique"],
    &["classes_of_8", "classes_of_4", "classes_of_2", "classes_of_1"],
];

/// The columns of a table that ends at the size `last`.
pub fn columns(last: usize, unique: bool) -> Vec<Column<Row>> {
    const WIDEST_COUNT: usize = 24;
    let width = known_count(last).map_or(WIDEST_COUNT, |count| count.to_string().len());
    let column = Column::<Row>::new;
    let reported =
        column("reported", |row| published::reported_solutions(row.size).map(Cell::Count));
    let mut columns = vec![
        column("n", |row| Some(Cell::Number(row.size))).shown("n", 2),
        column("count", |row| Some(Cell::Count(row.count.solutions))).shown("count", width),
        column("published", |row| published::solutions(row.size).map(Cell::Count))
            .shown("published", width),
        if published::solutions(last).is_some() {
            reported
        } else {
            reported.shown("reported", width)
        },
    ];
    if unique {
        columns.extend([
            column("unique", |row| Some(Cell::Count(row.classes?.unique))).shown("unique", width),
            column("published_unique", |row| published::unique(row.size).map(Cell::Count))
                .shown("published", width),
            column("classes_of_8", |row| Some(Cell::Count(row.classes?.of_eight)))
                .shown("of 8", width),
            column("classes_of_4", |row| Some(Cell::Count(row.classes?.of_four)))
                .shown("of 4", width / 2),
            column("classes_of_2", |row| Some(Cell::Count(row.classes?.of_two)))
                .shown("of 2", width / 4),
            column("classes_of_1", |row| Some(Cell::Count(row.classes?.of_one))).shown("of 1", 0),
        ]);
    }
    columns.extend([
        column("agrees", |row| row.agrees().map(Cell::Verdict)).shown("agrees", 0),
        column("seconds", |row| Some(Cell::Seconds(row.time.as_secs_f64()))).shown("time", 9),
        column("method", |row| Some(Cell::Name(row.count.method.name().into()))),
        column("threads", |row| Some(Cell::Number(row.count.threads))),
        column("simd", |row| Some(Cell::Name(row.count.simd.name().into()))),
    ]);
    columns
}

#[cfg(test)]
mod tests {
    use queens::{Board, Counter};

    use super::*;

    #[test]
    fn classes_that_contradict_a_right_count_are_a_disagreement() {
        let count = Counter::new(Board::new(8).unwrap()).count().unwrap();
        let row = |size, indivisible| Row {
            size,
            count,
            time: Duration::ZERO,
            classes: None,
            indivisible,
        };
        assert_eq!([row(8, false).agrees(), row(8, true).agrees()], [Some(true), Some(false)]);
        let mut beyond = [row(30, false), row(30, true), row(30, false)];
        beyond[..2].iter_mut().for_each(|row| row.count.solutions = 96);
        assert_eq!(beyond.map(|row| row.agrees()), [None, Some(false), Some(false)]);
    }
}
