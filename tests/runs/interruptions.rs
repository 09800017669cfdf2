//! Runs that a signal or a full disk ends.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixDatagram;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::{Folder, Ran, made_up, records};

/// Hours of work in units of a fraction of a second.
const ENDLESS: &str = "20 --method bitmask --threads 1";

fn start(folder: &Folder, words: &str) -> Child {
    folder.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn recorded(folder: &Folder) -> usize {
    records(&fs::read_to_string(folder.path("q")).unwrap_or_default()).len()
}

/// Starts a count, and sends it `signal` once it has added a record to the journal `q`.
fn interrupt(folder: &Folder, words: &str, signal: &str) -> Ran {
    let before = recorded(folder);
    let mut child = start(folder, &format!("{words} --journal q"));
    while recorded(folder) == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    send(child, signal)
}

fn send(child: Child, signal: &str) -> Ran {
    let kill = format!("kill -{signal} {}", child.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_signal_keeps_the_work_and_says_how_to_go_on() {
    let folder = Folder::new();
    for (shard, signal, status) in [("", "INT", 130), ("--shard 1/2", "TERM", 143)] {
        let ran = interrupt(&folder, &format!("{ENDLESS} {shard}"), signal);
        assert_eq!((ran.status, &*ran.stdout), (Some(status), ""));
        ran.assert_says("run the same command to resume");
        folder.run("merge q").assert_fails(1, &format!("({} of ", recorded(&folder)));
    }
}

/// The slowest instruction set keeps the run going for seconds after its first record.
#[test]
fn a_killed_count_resumes() {
    for (count, solutions) in [
        ("16 -m bitmask", "14772512"),
        ("18 -m colour-split", "666090624"),
        ("18 -m families", "666090624"),
    ] {
        let folder = Folder::new();
        for threads in 1..=2 {
            let ran = interrupt(&folder, &format!("{count} --simd portable -t {threads}"), "KILL");
            assert_eq!((ran.status, &*ran.stdout), (None, ""), "{count} was not killed");
        }
        let kept = recorded(&folder);
        let ran = folder.run(&format!("{count} --journal q"));
        assert_eq!(ran.result(), solutions);
        ran.assert_says(&format!("which holds {kept} of"));
        assert!((2..recorded(&folder)).contains(&kept), "{count}");
    }
}

/// A limit on the size of files stands in for the disk.
#[test]
fn a_full_disk_leaves_the_journal_usable() {
    let folder = Folder::new();
    let limited = ["sh", "-c", r#"ulimit -f 1 && exec "$0" "$@""#];
    let ran = Ran::of(&mut folder.command_under(&limited, "12 --method bitmask --journal q"));
    ran.assert_fails(1, "cannot write q");
    assert!(recorded(&folder) > 0);
    let ran = folder.run("12 --journal q");
    assert_eq!((ran.result(), ran.stderr.lines().count()), ("14200", 1));

    Ran::of(&mut folder.command_under(&limited, "merge q -o r")).assert_fails(1, "cannot write r");
    assert_eq!(folder.run("merge q -o r").result(), folder.run("merge r").result());
}

#[test]
fn a_long_count_logs_its_progress_and_suggests_a_journal() {
    let folder = Folder::new();
    let mut child = start(&folder, "23 --method bitmask --threads 1 --progress plain");
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next();
    let notice = lines.take(5).find(|line| line.contains("projected"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.unwrap().contains("% done after"));
    assert!(notice.unwrap().contains("--journal FILE"));
}

#[test]
fn each_line_of_standard_error_is_one_write() {
    // A datagram socket keeps the writes apart.
    let (reader, writer) = UnixDatagram::pair().unwrap();
    let folder = Folder::new();
    let mut command = folder.command("10 --shard 1/2 --journal q --time");
    assert!(command.stderr(OwnedFd::from(writer)).status().unwrap().success());
    reader.set_nonblocking(true).unwrap();
    let mut buffer = [0; 1000];
    let write = || reader.recv(&mut buffer).ok().map(|length| buffer[..length].ends_with(b"\n"));
    assert_eq!(Vec::from_iter(std::iter::from_fn(write)), [true, true]);
}

#[test]
fn a_signal_ends_an_audit_with_what_it_has_found() {
    let folder = Folder::new();
    // Hours of units, all with a false value. The first recount leaves a mark.
    folder.write("q", made_up("20 -m bitmask", |_| 1));
    let child = start(&folder, "audit q --all --threads 1 --report page.md");
    while !folder.read("q").contains("\ndoubt ") {
        std::thread::sleep(Duration::from_millis(20));
    }
    let ran = send(child, "INT");
    assert_eq!(ran.status, Some(1), "{ran:?}");
    for text in [ran.stdout, folder.read("page.md")] {
        assert!(
            text.contains("of q says 1\n") && text.contains("stopped before its end"),
            "{text}"
        );
    }
}

#[test]
fn a_stopped_audit_does_not_pass() {
    let folder = Folder::new();
    // A unit takes minutes.
    folder.write("q", crate::first_lines(&made_up("24 -m bitmask", |_| 1), 1000));
    let mut child =
        start(&folder, "audit q --simd portable --progress plain --json --report page.md");
    BufReader::new(child.stderr.as_mut().unwrap()).lines().next();
    let ran = send(child, "TERM");
    assert_eq!((ran.status, &ran.json()["passed"]), (Some(143), &false.into()), "{ran:?}");
    assert!(folder.read("page.md").contains("**The audit was stopped."));
}

#[test]
fn a_report_is_replaced_whole_or_not_at_all() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.run("12 --method families --journal q").result();
    symlink("page.md", folder.path("link")).unwrap();
    folder.run("audit q --seed 1 --report link").result();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("page.md"), mode("q"));
    fs::set_permissions(folder.path("page.md"), fs::Permissions::from_mode(0o640)).unwrap();

    let (page, limited) =
        (folder.read("page.md"), ["sh", "-c", r#"ulimit -f 1 && exec "$0" "$@""#]);
    for name in ["link", "new.md"] {
        let ran = Ran::of(&mut folder.command_under(&limited, &format!("audit q --report {name}")));
        assert_eq!(ran.status, Some(1), "{ran:?}");
        ran.assert_says(&format!("cannot write {name}"));
    }
    assert_eq!((folder.read("page.md"), fs::read_dir(folder.path("")).unwrap().count()), (page, 3));

    folder.run("audit q --seed 2 --report link").result();
    assert!(folder.read("page.md").contains("--seed 2") && folder.path("link").is_symlink());
    assert_eq!(mode("page.md"), 0o640);

    folder.write("log", "Dear diary\n");
    let log = fs::File::options().append(true).open(folder.path("log")).unwrap();
    Ran::of(folder.command("audit q --report /dev/stdout").stdout(log)).result();
    assert!(folder.read("log").starts_with("Dear diary\nrecomputed"));
    assert!(folder.read("log").contains("# Audit of"));
}
