//! Tests of `count`, `merge` and `audit`, and of the journals under them.
#![cfg(feature = "cli")]

mod audit;
#[cfg(unix)]
mod autosave;
mod confirmation;
mod count;
mod damage;
mod doubts;
mod estimate;
mod fixtures;
mod gpus;
#[cfg(unix)]
mod interruptions;
mod journals;
#[cfg(target_os = "linux")]
mod limits;
mod merge;
#[path = "../common/sealing.rs"]
mod sealing;
mod squares;
mod status;
mod symmetry;
#[cfg(unix)]
mod tampering;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use sealing::resealed;
use serde_json::Value;
use tempfile::TempDir;

const QUEENS: &str = env!("CARGO_BIN_EXE_queens");

/// A temporary folder to run the command in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Folder(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, words: &str) -> Command {
        self.command_under(&[], words)
    }

    /// The command as the last arguments of a `wrapper`, such as `taskset`.
    fn command_under(&self, wrapper: &[&str], words: &str) -> Command {
        let mut words = wrapper.iter().copied().chain([QUEENS]).chain(words.split_whitespace());
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(&self.0).env_remove("RAYON_NUM_THREADS");
        command.envs(["XDG_STATE_HOME", "LOCALAPPDATA"].map(|name| (name, self.path("state"))));
        command
    }

    fn run(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// Checks that `words` fail with one line that has `cause` in it, and leave `file` as it was.
    #[track_caller]
    fn assert_refused(&self, words: &str, status: i32, cause: &str, file: &str) {
        let before = fs::read(self.path(file)).unwrap();
        self.run(words).assert_fails(status, cause);
        assert_eq!(fs::read(self.path(file)).unwrap(), before, "{words}");
    }
}

fn run(words: &str) -> Ran {
    Folder::new().run(words)
}

/// What a command left behind.
#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    /// The standard output of a success, without its last line feed.
    #[track_caller]
    fn result(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.stdout.strip_suffix('\n').unwrap_or(&self.stdout)
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    fn assert_says(&self, text: &str) {
        assert!(self.stderr.contains(text), "no `{text}` in {self:?}");
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, cause: &str) {
        let found = (self.status, &*self.stdout, self.stderr.lines().count());
        assert_eq!(found, (Some(status), "", 1), "{self:?}");
        self.assert_says(cause);
    }
}

/// The whole records of a journal, as pairs of unit and value, in the order of the file.
fn records(journal: &str) -> Vec<(usize, u128)> {
    let lines = journal.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    let record = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        ["unit", unit, value, ..] => Some((unit.parse().unwrap(), value.parse().unwrap())),
        _ => None,
    };
    lines.filter_map(record).collect()
}

/// The journal with a false value for `unit`, under a checksum that fits.
fn forged(journal: &str, unit: usize, value: u128) -> String {
    resealed(journal, |text| match text.strip_prefix(&format!("unit {unit} ")) {
        Some(rest) => format!("unit {unit} {value} {}", rest.split_once(' ').unwrap().1),
        None => text.into(),
    })
}

/// A journal of `board` that claims `value(unit)` for every unit, with nothing computed.
fn made_up(board: &str, value: impl Fn(u64) -> u128) -> String {
    let folder = Folder::new();
    folder.run(&format!("{board} --shard 1000000/1000000 --journal q")).result();
    assert_eq!(records(&folder.read("q")), [], "the last of so many shards is empty");
    let units = folder.run("merge q --json").json()["units"].as_u64().unwrap();
    let lines = (0..units).map(|unit| format!("unit {unit} {} 1 1 -\n", value(unit)));
    resealed(&(folder.read("q") + &String::from_iter(lines)), str::to_owned)
}

fn first_lines(text: &str, count: usize) -> String {
    text.split_inclusive('\n').take(count).collect()
}
