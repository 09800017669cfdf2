use crate::{assert_refused, output};

fn actions(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.strip_prefix("Step ")?.split_once(": ")?.1)).collect()
}

#[test]
fn eight_queens_begin_as_in_the_textbooks() {
    let expected = [
        "place queen 1 in row 1",
        "place queen 2 in row 3",
        "place queen 3 in row 5",
        "place queen 4 in row 2",
        "place queen 5 in row 4",
        "column 6 is a dead end",
        "move queen 5 from row 4 to row 8",
        "column 6 is a dead end",
        "no safe row for queen 5 after row 8, so step back",
        "move queen 4 from row 2 to row 7",
    ];
    let text = output("trace 8 --steps 10");
    assert_eq!(actions(&text), expected);
    assert!(text.ends_with("Stopped after 10 steps, with 0 solutions.\n"));
}

#[test]
fn each_rejected_square_has_its_reason() {
    let dead_end = "\
Step 3: column 3 is a dead end
 1  Q . - -   1,3 is on the row of 1,1
 2  . . / .   2,3 is on the anti-diagonal of 3,2
 3  . Q \\ -   3,3 is on the diagonal of 1,1
 4  . . \\ \\   4,3 is on the diagonal of 3,2
";
    let text = output("trace 4");
    assert!(text.contains(dead_end), "{text}");
}

#[test]
fn the_trace_ends_at_the_first_solution_or_with_the_whole_tree() {
    let first = output("trace 8");
    assert_eq!(actions(&first).last(), Some(&"place queen 8 in row 4, which gives solution 1"));

    let all = output("trace 8 --all");
    let placed = |action: &&str| action.starts_with("place") || action.starts_with("move");
    assert_eq!(actions(&all).into_iter().filter(placed).count(), 2_056);
    assert!(all.ends_with("with 92 solutions.\n"));

    assert_eq!(output("trace 0"), "Solved after 0 steps, with 1 solution.\n");
    assert!(output("trace 3").ends_with("with 0 solutions.\n"));
}

#[test]
fn levels_count_the_nodes_from_the_root() {
    let expected = "0 1\n1 8\n2 42\n3 140\n4 344\n5 568\n6 550\n7 312\n8 92\n";
    assert_eq!(output("trace 8 --levels"), expected);
    assert_eq!(output("trace 0 --levels"), "0 1\n");
    assert_refused("trace 19 --levels", "", "up to 18");
}

#[test]
fn a_delay_changes_nothing_in_a_pipe() {
    assert_eq!(output("trace 4 --delay 200ms"), output("trace 4"));
    assert_refused("trace 4 --delay soon", "", "--delay");
}
