//! Tests of the textbook methods, listing, tracing, symmetry, restricted boards and their pictures.
#![cfg(feature = "cli")]

mod ambiguity;
#[path = "../common/mod.rs"]
mod common;
mod forms;
mod listing;
mod manual;
mod oracle;
mod pictures;
mod restricted;
mod squares;
mod surroundings;
mod symmetry;
mod textbook;
mod trace;

use std::io::Write;
use std::process::{Command, Stdio};

use queens::{Board, Counter, Method};

/// The command with the words of `line`, and no setting that would colour its output.
fn queens(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    command.args(line.split_whitespace()).envs(common::STATE);
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The exit status, standard output and standard error.
fn run(command: &mut Command, input: &[u8]) -> (i32, String, String) {
    let mut child = command.spawn().unwrap();
    // A command that refuses its input may not read it all.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// Standard output and standard error of a command that must succeed.
fn outputs(line: &str, input: &str) -> (String, String) {
    let (status, stdout, stderr) = run(&mut queens(line), input.as_bytes());
    assert_eq!(status, 0, "{line}: {stderr}");
    (stdout, stderr)
}

fn output(line: &str) -> String {
    outputs(line, "").0
}

fn assert_refused(line: &str, input: &str, cause: &str) {
    let (status, stdout, stderr) = run(&mut queens(line), input.as_bytes());
    assert_eq!((status, stdout.as_str(), stderr.lines().count()), (2, "", 1), "{line}: {stderr}");
    assert!(stderr.contains(cause), "{line}: {stderr}lacks {cause:?}");
}

fn count(board: &Board, method: Method) -> u128 {
    Counter::new(board.clone()).method(method).count().unwrap().solutions
}

fn list(board: &Board, method: Method) -> Vec<Vec<usize>> {
    board.solutions(method).unwrap().map(|solution| solution.columns().collect()).collect()
}
