//! Tests of `table`, `bench`, `score`, `completions`, `man` and the script that writes `results/`.
#![cfg(feature = "cli")]

mod bench;
#[path = "../common/mod.rs"]
mod common;
mod journals;
mod manual;
#[cfg(unix)]
mod peers;
#[cfg(target_os = "linux")]
mod results_script;
mod score;
#[path = "../common/sealing.rs"]
mod sealing;
mod table;

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use sealing::resealed;

const QUEENS: &str = env!("CARGO_BIN_EXE_queens");

struct Finished {
    status: i32,
    stdout: String,
    stderr: String,
}

fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().unwrap();
    Finished { status, stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The command with the words of `line`, split as a shell would.
fn queens(line: &str) -> Command {
    let mut command = Command::new(QUEENS);
    command.args(shlex::split(line).unwrap()).envs(common::STATE);
    command
}

/// The output of a command that must succeed, and say nothing on standard error.
fn output(command: &mut Command) -> String {
    let Finished { status, stdout, stderr } = finish(command);
    assert_eq!((status, stderr.as_str()), (0, ""), "{command:?}");
    stdout
}

fn assert_refused(line: &str, cause: &str) {
    let Finished { status, stdout, stderr } = finish(&mut queens(line));
    assert_eq!((status, stdout.as_str(), stderr.lines().count()), (2, "", 1), "{line}: {stderr}");
    assert!(stderr.contains(cause), "{line}: {stderr}");
}

type Record = HashMap<String, String>;

fn records(csv: &str) -> Vec<Record> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The values under `keys` in each record, separated by spaces.
fn fields(records: &[Record], keys: &[&str]) -> Vec<String> {
    let line = |record: &Record| Vec::from_iter(keys.iter().map(|&key| &*record[key])).join(" ");
    records.iter().map(line).collect()
}

fn number(record: &Record, key: &str) -> f64 {
    record[key].parse().unwrap()
}

fn assert_close(value: f64, expected: f64) {
    assert!((value / expected - 1.0).abs() < 1e-9, "{value} is not {expected}");
}

fn read(folder: impl AsRef<Path>, name: &str) -> String {
    std::fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    let tables = ["text", "csv", "json", "bfile"].map(|form| format!("table 8 --format {form}"));
    for line in tables.iter().map(String::as_str).chain(["bench", "man", "completions bash"]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        output(queens(line).stdout(writer));
    }
}
