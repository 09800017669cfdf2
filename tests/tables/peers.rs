use tempfile::tempdir;

use crate::bench::bench;
use crate::*;

#[test]
fn a_peer_is_timed_beside_the_methods_on_one_thread_and_on_the_most() {
    let peer = format!("--peer 'twin=\"{QUEENS}\" {{n}} --json --threads {{threads}}'");
    let (folder, _) =
        bench(&format!("--parts peers --methods bitmask --sizes 8 --threads 4 {peer}"));
    let rows = records(&read(&folder, "peers.csv"));
    let expected = ["1 twin 92", "1 bitmask 92", "4 twin 92", "4 bitmask 92"];
    assert_eq!(fields(&rows, &["threads", "program", "count"]), expected);
    let speed_up = number(&rows[2], "median_seconds") / number(&rows[3], "median_seconds");
    assert_close(number(&rows[3], "speed_up"), speed_up);
    assert!(read(&folder, "peers.svg").contains("twin, 4 threads"));
}

#[test]
fn a_peer_that_fails_is_reported_and_the_other_results_are_kept() {
    let folder = tempdir().unwrap();
    let mut command =
        queens("bench --parts peers --methods bits --sizes 8..9 --time-limit 1h -o .");
    for peer in ["stuck=echo {n} 92", "crash=sh -c 'echo 92; exit 3' {n}", "absent=./absent {n}"] {
        command.args(["--peer", peer]);
    }
    let Finished { status, stderr, .. } = finish(command.current_dir(&folder));
    assert_eq!(status, 1);
    for cause in [
        "stuck at n = 9 on 1 thread did not print 352; its output ends \"9 92\"",
        "crash at n = 8 on 1 thread ended with exit status: 3",
        "could not run ./absent",
        "3 runs gave a wrong count or none",
    ] {
        assert!(stderr.contains(cause), "{stderr}");
    }
    let rows = records(&read(&folder, "peers.csv"));
    assert_eq!(fields(&rows, &["n", "program"]), ["8 stuck", "8 bits", "9 bits"]);
}

#[test]
fn a_peer_that_never_ends_is_dropped_even_if_it_closes_its_output() {
    let mut command = queens("bench --parts peers --methods bits --sizes 23 --time-limit 200ms");
    command.args(["--peer", "slow=sh -c 'sleep 3600; echo {n}'"]);
    command.args(["--peer", "mute=sh -c 'exec sleep 3600 >&- 2>&-' {n}"]);
    let Finished { status, stderr, .. } = finish(&mut command);
    assert_eq!((status, stderr.lines().count()), (1, 3));
    assert!(stderr.contains("mute at n = 23 on 1 thread exceeded the time limit"), "{stderr}");
    assert!(stderr.contains("nothing was in reach"), "{stderr}");
}
