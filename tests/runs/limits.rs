//! Limits on threads and memory. `tests/system.sh` has those that need root to set up.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Folder, Ran, run};

/// The first line that a long count has to say under a `wrapper`.
fn first_notice(wrapper: &[&str], words: &str) -> String {
    let folder = Folder::new();
    let mut command = folder.command_under(wrapper, &format!("{words} --progress plain"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    line.unwrap().unwrap()
}

#[test]
fn fewer_threads_than_were_asked_for_have_their_true_reason() {
    for words in ["14 -t 4096", "14 -t 4096 --memory 300MB"] {
        let ran = run(&format!("{words} --json"));
        let threads = &ran.json()["threads"];
        assert_eq!(ran.stderr, format!("queens: there is work for only {threads} threads\n"));
    }
    run("17 -t 4096 --memory 30MB").assert_says("there is memory for only");

    // These are what would keep a signal from stopping the run in time.
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    let core = allowed.split(|sign: char| !sign.is_ascii_digit()).next().unwrap();
    let notice = first_notice(&["taskset", "-c", core], "24 -m bitmask -t 4096");
    assert_eq!(notice, "queens: using 64 threads, since more would only crowd the cores");
}

#[test]
fn memory_beyond_what_is_free_is_granted_with_a_warning() {
    let ran = run("12 --memory 1000TB");
    assert_eq!((ran.result(), ran.stderr.lines().count()), ("14200", 1));
    ran.assert_says("--memory allows 1.0 PB, but only");
    run("squares 4 --memory 1000TB").assert_says("--memory allows");
    assert_eq!(run("12 --memory 10MB").stderr, "");
}

#[test]
fn a_limit_on_addresses_is_obeyed_or_refused() {
    for option in ["-v", "-d"] {
        let under = |kilobytes: u32, words| {
            let limit = format!(r#"ulimit {option} {kilobytes} && exec "$0" "$@""#);
            Ran::of(&mut Folder::new().command_under(&["sh", "-c", &limit], words))
        };
        let ran = under(400_000, "17 -t 64");
        assert_eq!(ran.result(), "95815104");
        ran.assert_says("there is memory for only 2 threads");
        under(400_000, "28 -m colour-split").assert_fails(1, "even on one thread");
        under(250_000, "estimate 30 -t 64").assert_fails(1, "even on one thread");
        // A probe of this board fits only if no addresses are set aside for a second thread.
        assert_eq!(under(400_000, "estimate 25 -t 64 --samples 1 --json").json()["threads"], 64);
        assert_eq!(under(60_000, "10").result(), "724");
    }
}
