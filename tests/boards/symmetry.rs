use std::collections::BTreeSet;

use queens::{Board, Counter, Error, Symmetry, published};

use crate::{assert_refused, oracle, output};

fn counter(size: usize) -> Counter<'static> {
    Counter::new(Board::new(size).unwrap())
}

#[test]
fn symmetric_counts_are_the_published_ones() {
    let count = |size, symmetry| Some(counter(size).symmetric(symmetry).unwrap().solutions);
    for size in 1..=20 {
        assert_eq!(count(size, Symmetry::HalfTurn), published::half_turn(size), "n = {size}");
    }
    for size in 1..=32 {
        assert_eq!(count(size, Symmetry::QuarterTurn), published::quarter_turn(size), "n = {size}");
    }
}

#[test]
fn unique_counts_are_the_published_ones() {
    for size in 1..=20 {
        let classes = counter(size).classes(published::solutions(size).unwrap()).unwrap();
        assert_eq!(Some(classes.unique), published::unique(size), "n = {size}");
    }
}

/// n = 0 and 1 have a class of one, 4 and 5 a class of two, and 6 a class of four.
#[test]
fn classes_and_the_unique_list_agree_with_the_images_of_each_solution() {
    for size in 0..=9 {
        let solutions = oracle::solutions(&Board::new(size).unwrap());
        let class = |solution: &Vec<usize>| BTreeSet::from_iter(oracle::images(solution));
        let expected: BTreeSet<_> = solutions.iter().map(class).collect();
        let with = |members| expected.iter().filter(|class| class.len() == members).count() as u128;

        let classes = counter(size).classes(solutions.len() as u128).unwrap();
        let found = [classes.of_eight, classes.of_four, classes.of_two, classes.of_one];
        assert_eq!(found, [8, 4, 2, 1].map(with), "n = {size}");
        assert_eq!(classes.unique, expected.len() as u128);

        let solution = |line| serde_json::from_str::<Vec<usize>>(line).unwrap();
        let from_zero = |columns: Vec<usize>| columns.iter().map(|column| column - 1).collect();
        let text = output(&format!("list {size} --unique --format jsonl"));
        let listed: Vec<Vec<usize>> = text.lines().map(solution).map(from_zero).collect();
        assert!(listed.iter().eq(expected.iter().filter_map(BTreeSet::first)), "n = {size}");
    }
}

#[test]
fn a_wrong_total_does_not_divide_into_classes() {
    for total in [0, 91, 96] {
        assert!(matches!(counter(8).classes(total), Err(Error::ImpossibleTotal { .. })));
    }
}

#[test]
fn symmetry_needs_an_open_board() {
    for line in ["8 --unique", "8 --classes", "8 --symmetric half-turn", "list 8 --unique"] {
        assert_refused(&format!("{line} --block 1,1"), "", "without fixed queens");
    }
}
