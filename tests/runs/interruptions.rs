//! Runs that a signal or a full disk ends.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixDatagram, UnixStream};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::{Folder, Ran, made_up, records};

/// Hours of work in units of a fraction of a second.
pub const ENDLESS: &str = "20 --method bitmask --threads 1";
/// No step of these tests takes this long, however busy the machine.
const HUNG: Duration = Duration::from_secs(60);

pub fn start(folder: &Folder, words: &str) -> Child {
    folder.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn recorded_in(folder: &Folder, journal: &str) -> usize {
    records(&fs::read_to_string(folder.path(journal)).unwrap_or_default()).len()
}

fn recorded(folder: &Folder) -> usize {
    recorded_in(folder, "q")
}

/// Waits until `journal` has more than `before` records, or the count has ended.
fn await_record(folder: &Folder, journal: &str, before: usize, child: &mut Child) {
    let began = Instant::now();
    while recorded_in(folder, journal) <= before && child.try_wait().unwrap().is_none() {
        if began.elapsed() > HUNG {
            child.kill().unwrap();
            panic!("{journal} gained no record");
        }
        sleep(Duration::from_millis(5));
    }
}

fn raise(child: &Child, signal: &str) {
    let kill = format!("kill -{signal} {}", child.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
}

fn send(child: Child, signal: &str) -> Ran {
    raise(&child, signal);
    child.wait_with_output().unwrap().into()
}

/// Starts a count, and sends it `signal` once it has added a record to `journal`.
pub fn interrupt_at(folder: &Folder, words: &str, journal: &str, signal: &str) -> Ran {
    let before = recorded_in(folder, journal);
    let mut child = start(folder, words);
    await_record(folder, journal, before, &mut child);
    send(child, signal)
}

fn interrupt(folder: &Folder, words: &str, signal: &str) -> Ran {
    interrupt_at(folder, &format!("{words} --journal q"), "q", signal)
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
fn a_long_count_logs_its_progress_and_its_projected_time() {
    let folder = Folder::new();
    let mut child = start(&folder, "23 -m bitmask -t 1 --progress plain --no-journal");
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next();
    let notice = lines.take(5).find(|line| line.contains("projected"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.unwrap().contains("% done after"));
    assert!(notice.unwrap().ends_with("on 1 thread") && !folder.path("state").exists());
}

/// A stream on which every write stalls, as on a full pipe, for as long as its other end is kept.
fn stalled() -> (OwnedFd, UnixStream) {
    let (mut writer, reader) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(&[b'.'; 4096]).is_ok() {}
    writer.set_nonblocking(false).unwrap();
    (writer.into(), reader)
}

fn status_after_sigterm(mut child: Child) -> Option<i32> {
    raise(&child, "TERM");
    let began = Instant::now();
    while child.try_wait().unwrap().is_none() && began.elapsed() < HUNG {
        sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap().code()
}

#[test]
fn records_and_signals_do_not_wait_for_standard_error() {
    // These have a warning before the run, and a notice and progress during it.
    let (folder, (stream, _reader)) = (Folder::new(), stalled());
    let journal = "state/queens/count-20-bitmask.journal";
    let mut command = folder.command(&format!("{ENDLESS} --memory 1000TB --progress plain"));
    let mut child = command.stderr(stream).spawn().unwrap();
    for _ in 0..3 {
        await_record(&folder, journal, recorded_in(&folder, journal), &mut child);
    }
    assert_eq!(status_after_sigterm(child), Some(143));
}

#[test]
fn a_signal_does_not_wait_for_standard_output() {
    for (words, journal) in
        [("12 --journal q", "q"), ("table 12..12 --journal . --format bfile", "12.journal")]
    {
        let (folder, (stream, _reader)) = (Folder::new(), stalled());
        let mut child = folder.command(words).stdout(stream).stderr(Stdio::null()).spawn().unwrap();
        await_record(&folder, journal, 54, &mut child);
        assert_eq!(status_after_sigterm(child), Some(143), "{words}");
    }
}

/// A thread's CPU time cannot exceed the time for which it was allowed to run.
#[test]
fn a_pause_is_no_core_time() {
    let (folder, began) = (Folder::new(), Instant::now());
    let mut child = start(&folder, &format!("{ENDLESS} --journal q"));
    await_record(&folder, "q", 0, &mut child);
    raise(&child, "STOP");
    let pause = Duration::from_millis(500);
    sleep(pause);
    let before = recorded(&folder);
    raise(&child, "CONT");
    await_record(&folder, "q", before + 1, &mut child);
    assert_eq!(status_after_sigterm(child), Some(143));
    let awake = (began.elapsed() - pause).as_secs_f64();
    let core_time = folder.run("merge q --json").json()["core_seconds"].as_f64().unwrap();
    assert!(0.0 < core_time && core_time < awake, "{core_time} s of {awake} s");
}

#[test]
fn a_stopped_score_gives_what_it_has_measured() {
    // The notice of too little memory comes as the clock starts. Nothing shows when the first timed
    // run ends, so on a busy machine the signal must come later. A round is a sixth of the time, or of
    // about a minute if that is less, so the last try has room for tasks that overrun by 40 s.
    let stop_after = |seconds: u64| {
        let words = format!("score -t 64 --memory 600MB --json --time {}", 2 * seconds);
        let folder = Folder::new();
        let mut child = start(&folder, &words);
        let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("memory for only")));
        sleep(Duration::from_secs(seconds));
        (2 * seconds, send(child, "INT"))
    };
    let mut tries = [2, 8, 64].into_iter().map(stop_after);
    let (asked, ran) = tries.find(|(_, ran)| !ran.stdout.is_empty()).unwrap();
    assert_eq!(ran.status, Some(130));
    ran.assert_says("stopped, so this is the score of");
    assert!(ran.json()["score"].as_f64() > Some(0.0) && ran.json()["seconds"] != asked as f64);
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
    for _ in (0..15_000).take_while(|_| !folder.read("q").contains("\ndoubt ")) {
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
