use std::io::{BufRead, BufReader};

use queens::{Board, Method};

use crate::{assert_refused, list, oracle, output, outputs, queens, run};

#[test]
fn lines_are_in_lexicographic_order_and_counted_from_one() {
    assert!(output("list 8 --format line").starts_with("1 5 8 6 3 7 2 4\n"));
    // n = 11 is long enough to be buffered.
    for size in [8, 11] {
        let column = |word: &str| word.parse::<usize>().unwrap() - 1;
        let text = output(&format!("list {size} --format line"));
        let lines: Vec<Vec<_>> = text.lines().map(|l| l.split(' ').map(column).collect()).collect();
        assert_eq!(lines, oracle::solutions(&Board::new(size).unwrap()));
    }
}

#[test]
fn each_format_has_its_form_and_only_some_have_a_total() {
    let boards = "Solution 1\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n\n\
                  Solution 2\n. . Q .\nQ . . .\n. . . Q\n. Q . .\n\n";
    for (options, stdout, stderr) in [
        ("", boards, "2 solutions\n"),
        ("--format line", "2 4 1 3\n3 1 4 2\n", ""),
        ("--format pairs", "1,2 2,4 3,1 4,3\n1,3 2,1 3,4 4,2\n", "2 solutions\n"),
        ("--format jsonl", "[2,4,1,3]\n[3,1,4,2]\n", ""),
        ("--json --limit 1", "[2,4,1,3]\n", ""),
        ("--format pairs --limit 1", "1,2 2,4 3,1 4,3\n", "1 solution, stopped at the limit\n"),
        ("--format line --limit 0", "", ""),
    ] {
        assert_eq!(outputs(&format!("list 4 {options}"), ""), (stdout.into(), stderr.into()));
    }
    assert_eq!(outputs("list 3", ""), ("".into(), "0 solutions\n".into()));
    assert_refused("list 4 --limit -1", "", "a whole number");
}

#[test]
fn colour_brings_glyphs_unless_no_color_is_set() {
    let mut command = queens("list 4");
    let (_, coloured, _) = run(command.env("CLICOLOR_FORCE", "1"), b"");
    assert!(coloured.contains('\x1b') && coloured.matches('♛').count() == 8);
    assert_eq!(run(command.env("NO_COLOR", "1"), b"").1, output("list 4"));
}

#[test]
fn a_sheet_draws_every_queen_and_asks_for_a_limit_when_it_is_long() {
    let queens = |line| output(line).matches(r##" href="#queen" xlink:href="#queen""##).count();
    assert_eq!(queens("list 8 --format svg"), 92 * 8);
    assert_eq!(queens("list 10 --format svg --limit 600"), 600 * 10);
    assert_eq!(queens("list 3 --format svg"), 0);
    assert_refused("list 10 --format svg", "", "--limit");
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    for line in ["list 20", "list 20 --format line", "trace 20 --all"] {
        let mut child = queens(line).spawn().unwrap();
        assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(10).count(), 10);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
    }
}

#[test]
fn the_iterator_is_lazy_and_ends_for_good() {
    let first = Board::new(25).unwrap().solutions(Method::Auto).unwrap().next().unwrap();
    assert!(oracle::is_solution(&first.columns().collect::<Vec<_>>(), 25));

    let mut solutions = Board::new(6).unwrap().solutions(Method::Flags).unwrap();
    assert_eq!(solutions.by_ref().count(), 4);
    assert_eq!(solutions.next(), None);
    assert_eq!(list(&Board::new(0).unwrap(), Method::Auto), [[0; 0]]);
}
