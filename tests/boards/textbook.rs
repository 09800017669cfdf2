use queens::{Board, Counter, Method, published};

use crate::{assert_refused, count, list, oracle, output};

/// Each method with each size up to `largest`, or to 6 for brute force.
fn cases(largest: usize) -> impl Iterator<Item = (Method, Board)> {
    Method::ALL.iter().flat_map(move |&method| {
        let largest = if method == Method::BruteForce { 6 } else { largest };
        (0..=largest).map(move |size| (method, Board::new(size).unwrap()))
    })
}

#[test]
fn every_method_gives_the_published_counts() {
    for (method, board) in cases(10) {
        let size = board.size();
        assert_eq!(Some(count(&board, method)), published::solutions(size), "{method}, n = {size}");
    }
}

#[test]
fn every_textbook_method_lists_each_solution_once() {
    for (method, board) in cases(9).filter(|(method, _)| method.is_textbook()) {
        let mut solutions = list(&board, method);
        assert!(solutions.iter().all(|solution| oracle::is_solution(solution, board.size())));
        solutions.sort();
        assert_eq!(solutions, oracle::solutions(&board), "{method}, n = {}", board.size());
    }
}

#[test]
fn mirror_follows_each_solution_with_its_image_and_ends_with_the_middle_column() {
    let solutions = list(&Board::new(5).unwrap(), Method::Mirror);
    let (halves, middle) = solutions.split_at(8);
    for pair in halves.chunks(2) {
        assert!(pair[0][0] < 2);
        assert!(pair[0].iter().zip(&pair[1]).all(|(column, image)| column + image == 4));
    }
    assert_eq!(middle, [[2, 0, 3, 1, 4], [2, 4, 1, 3, 0]]);
}

#[test]
fn a_textbook_method_runs_on_one_thread() {
    let counter = Counter::new(Board::new(8).unwrap()).method(Method::Array).threads(4);
    assert_eq!(counter.count().unwrap().threads, 1);
}

#[test]
fn a_method_that_cannot_serve_says_what_to_use() {
    assert_refused("9 --method brute-force", "", "up to 8, not 9; use the method auto");
    assert_refused("list 9 --method brute-force", "", "up to 8, not 9; use the method auto");
    assert_refused("31 --method colour-split", "", "up to 30, not 31; use the method auto");
    assert_refused("list 8 --method bitmask", "", "to list, use the method auto or bits");
    assert_refused(
        "8 --queen 1,1 --method families",
        "",
        "use the method auto, bitmask or colour-split",
    );
    assert_refused("list 8 --method colour-split", "", "to list, use the method auto or bits");
}

#[test]
fn methods_gives_each_with_its_limit() {
    let text = output("methods");
    let json: serde_json::Value = serde_json::from_str(&output("methods --json")).unwrap();
    assert_eq!(text.lines().count(), 1 + Method::ALL.len());
    for (index, (method, line)) in Method::ALL.iter().zip(text.lines().skip(1)).enumerate() {
        let lists = Board::new(4).unwrap().solutions(*method).is_ok();
        let words: Vec<&str> = line.split_whitespace().take(3).collect();
        let limit = method.max_size().to_string();
        assert_eq!(words, [method.name(), &limit, if lists { "yes" } else { "no" }]);
        assert_eq!(json[index]["method"], method.name());
        assert_eq!(json[index]["lists"], lists);
    }
}
