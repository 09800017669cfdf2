//! The examples and pictures in the manual are what the program prints.

use std::fs::read_to_string;

use queens::{Board, Square};

use crate::output;

#[test]
fn the_examples_hold() {
    let cases = trycmd::TestCases::new();
    crate::common::STATE.iter().fold(&cases, |cases, &(name, path)| cases.env(name, path));
    cases.case("docs/methods.md").case("docs/boards.md");
    // trycmd would turn this example's backslashes into slashes.
    let page = read_to_string("docs/methods.md").unwrap();
    assert!(page.contains(&output("trace 4 --steps 4")));
}

#[test]
fn each_form_of_a_board_file_shows_the_same_board() {
    let page = read_to_string("docs/boards.md").unwrap();
    let forms = page.split("```board").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let boards: Vec<Board> = forms.map(|form| form.parse().unwrap()).collect();
    let board = Board::new(4).unwrap().with_queen(Square::new(0, 1)).unwrap();
    assert_eq!(boards, vec![board.with_blocked(Square::new(3, 3)).unwrap(); 5]);
}

/// Each picture's Markdown title is the command that draws it.
#[test]
fn the_pictures_are_current() {
    let pages = ["docs/methods.md", "docs/boards.md"].map(|page| read_to_string(page).unwrap());
    let links = pages.iter().flat_map(|page| page.split("](pictures/").skip(1));
    let pictures: Vec<_> =
        links.filter_map(|link| link.lines().next()?.split_once(" \"queens ")).collect();
    assert_eq!(pictures.len(), 5);
    for (name, command) in pictures {
        let picture = read_to_string(format!("docs/pictures/{name}")).unwrap();
        assert_eq!(output(command.trim_end_matches("\")")), picture, "{name}");
    }
}
