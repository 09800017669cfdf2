//! Another program that counts, run without a shell and timed from its start to its exit.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use queens::Method;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::contender::{Halt, Run};

/// The count must be within this many bytes of the end of the output.
const KEPT_OUTPUT: usize = 1 << 20;
const LONGEST_NAME: usize = 32;
/// How much of a failed peer's output the message quotes, in characters.
const QUOTED: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Peer {
    pub name: String,
    words: Vec<String>,
}

impl Peer {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, command) = text.split_once('=').ok_or("write it as 'NAME=COMMAND {n}'")?;
        let name = name.trim();
        // A spreadsheet takes no such name for a formula.
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(|sign| sign.is_alphanumeric() || " +-./_".contains(sign))
            || name.chars().count() > LONGEST_NAME
        {
            return Err(format!(
                "a name starts with a letter or digit, and has up to {LONGEST_NAME} of them, \
                 spaces and +-./_"
            ));
        }
        if Method::from_name(name).is_some() {
            return Err(format!("{name} is the name of a method; choose another"));
        }
        let words = shlex::split(command).ok_or("the command ends inside a quotation")?;
        let peer = Peer { name: name.into(), words };
        if peer.has("{n}") { Ok(peer) } else { Err("the command needs {n} for the size".into()) }
    }

    pub fn takes_threads(&self) -> bool {
        self.has("{threads}")
    }

    fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    pub fn run(
        &self,
        size: usize,
        threads: usize,
        expected: u128,
        limit: Duration,
    ) -> Result<Run, Halt> {
        let fill = |word: &String| {
            word.replace("{n}", &size.to_string()).replace("{threads}", &threads.to_string())
        };
        time(fill(&self.words[0]).as_ref(), self.words[1..].iter().map(fill), expected, limit)
    }
}

/// Succeeds if the program does, and `expected` is one of the numbers that it prints.
pub fn time(
    program: &Path,
    arguments: impl Iterator<Item = String>,
    expected: u128,
    limit: Duration,
) -> Result<Run, Halt> {
    let began = Instant::now();
    let finished = execute(program, arguments, limit)
        .map_err(|cause| Halt::Failed(format!("could not run {}: {cause}", program.display())))?;
    let elapsed = began.elapsed();
    let (status, output) = finished.ok_or(Halt::OutOfReach)?;
    let output = String::from_utf8_lossy(&output);
    let fault = if !status.success() {
        format!("ended with {status}")
    } else if !numbers_in(&output).any(|number| number == expected) {
        format!("did not print {expected}")
    } else {
        return Ok(Run { elapsed, count: expected, used: None });
    };
    let output = output.trim();
    let start = output.char_indices().rev().take(QUOTED).last().map_or(0, |(index, _)| index);
    Err(Halt::Failed(format!("{fault}; its output ends {:?}", &output[start..])))
}

/// The exit status and both output streams, or `None` if the program was killed at `limit`.
fn execute(
    program: &Path,
    arguments: impl Iterator<Item = String>,
    limit: Duration,
) -> io::Result<Option<(ExitStatus, Vec<u8>)>> {
    let began = Instant::now();
    let (reader, writer) = io::pipe()?;
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let (sender, receiver) = channel();
    thread::Builder::new().spawn(move || sender.send(read_tail(reader)))?;
    if let Ok(output) = receiver.recv_timeout(limit) {
        // A program closes its output as it exits, so this loop is nearly always short.
        while began.elapsed() <= limit {
            if let Some(status) = child.try_wait()? {
                return Ok(Some((status, output?)));
            }
            thread::sleep(Duration::from_micros(100));
        }
    }
    kill_with_descendants(&mut child)?;
    Ok(None)
}

fn read_tail(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut tail = Vec::new();
    while reader.by_ref().take(KEPT_OUTPUT as u64).read_to_end(&mut tail)? > 0 {
        tail.drain(..tail.len().saturating_sub(KEPT_OUTPUT));
    }
    Ok(tail)
}

/// A peer may be a script, and what it left running would slow every later run.
fn kill_with_descendants(child: &mut Child) -> io::Result<()> {
    let mut system = System::new();
    let details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    child.kill()?;
    let mut parents = vec![Pid::from_u32(child.id())];
    while let Some(parent) = parents.pop() {
        for process in system.processes().values().filter(|each| each.parent() == Some(parent)) {
            process.kill();
            parents.push(process.pid());
        }
    }
    child.wait().map(drop)
}

/// The whole numbers that stand by themselves in `text`. Commas may group the thousands.
fn numbers_in(text: &str) -> impl Iterator<Item = u128> {
    let words = text.split(|sign: char| !sign.is_alphanumeric() && !".,".contains(sign));
    words.flat_map(|word| {
        let groups: Vec<&str> = word.trim_matches(['.', ',']).split(',').collect();
        let is_one_number = groups[1..].iter().all(|group| group.len() == 3);
        let numbers = if is_one_number {
            vec![groups.concat().parse()]
        } else {
            groups.into_iter().map(str::parse).collect()
        };
        numbers.into_iter().flatten()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_that_stand_alone_are_answers() {
        let text = "Q(12) = 14,200.\r\n8,92 in 0.40 s, 10ms, avx2; {\"count\":\"724\"}";
        assert_eq!(Vec::from_iter(numbers_in(text)), [12, 14_200, 8, 92, 724]);
    }

    #[test]
    fn the_end_of_a_long_output_is_kept() {
        let long = io::repeat(b' ').take(3 * KEPT_OUTPUT as u64 - 1).chain(&b"92"[..]);
        let tail = read_tail(long).unwrap();
        assert_eq!((tail.len(), tail.trim_ascii()), (KEPT_OUTPUT, &b"92"[..]));
    }
}
