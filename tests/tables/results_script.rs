use std::fs;
use std::os::unix::fs::PermissionsExt;

use tempfile::tempdir;

use crate::*;

/// Stands in for `queens estimate`, which is too slow here at n = 30, and passes the rest on.
const WRAPPER: &str = r#"#!/usr/bin/env bash
[[ $1 == estimate ]] || exec "$REAL" "$@"
echo '{"n": '"$2"', "count": 2.344e17, "count_low": 2.3e17, "count_high": 2.4e17,
  "core_seconds": 259200, "core_seconds_low": 9000, "core_seconds_high": 1e8,
  "memory_bytes": 4e9, "threads": 2, "published": "1234567", "reported": null}'
"#;

#[test]
#[ignore = "needs jq"]
fn the_script_writes_every_part_and_keeps_the_old_one_when_a_run_fails() {
    let folder = tempdir().unwrap();
    let wrapper = folder.path().join("wrapper");
    fs::write(&wrapper, WRAPPER).unwrap();
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    let other = r#"{"version": 2, "score": 12345.6, "single_thread_score": 1000, "threads": 16,
        "program_version": "9.9", "spread": 0.031, "seconds": 60,
        "projected_seconds": 81000, "simd": "neon", "gpus": [{"name": "Card"}], "machine": {"cpu": "A|<b>"}}"#;
    fs::create_dir_all(folder.path().join("my results/others")).unwrap();
    fs::write(folder.path().join("my results/others/a.json"), format!("\u{feff}{other}")).unwrap();
    let run_beside = |peer_name, parts: &[&str], peer_command| {
        let options = "--methods bitmask --sizes 8 --time-limit 1h";
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/results.sh"));
        script.args(parts).current_dir(&folder).envs([
            ("QUEENS", "./wrapper"),
            ("REAL", QUEENS),
            ("RESULTS", "my results"),
            ("JOURNALS", "my journals"),
            ("LAST", "11"),
            ("ROWS", "8 7 8"),
            ("SCORE_TIME", "200ms"),
            ("BENCH_OPTIONS", options),
            ("PEER_OPTIONS", options),
            ("PEER_NAME", peer_name),
            ("PEER_COMMAND", peer_command),
            ("PEER_DESCRIPTION", "100% `echo`"),
        ]);
        (finish(&mut script), read(&folder, "my results/README.md"))
    };
    let run = |parts: &[&str], peer_command| run_beside("other", parts, peer_command);

    assert_eq!(run_beside("first/one", &["peers"], "echo {n} 92").0.status, 0);
    let (finished, readme) = run(&[], "echo {n} 92");
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    for text in [
        "| 11 | 2,680 | 341 | yes |",
        "queens table 0..11 --unique --journal journals --json",
        "| 12 | ≈ 2.34 (2.3 to 2.4) × 10<sup>17</sup> | 1,234,567 | - | ≈ 3 days (2.5 h to 3.17 years) |",
        "≈ 4 GB on 2 threads",
        "queens audit published/journals/11.journal --budget 30min",
        "| 3 or 5 | 6 |\n| 4 | 6 |\n\n[Row 8](rows/8.csv) took",
        "| 4 or 5 | 18 |",
        "(peers/first-one/peers.svg)",
        "queens estimate 30",
        "| A  b  + Card | neon | 9.9 | 16 | 12346 | 3% | 1000 | ≈ 22.5 h |",
        "queens score --time 200ms --json",
        "(bench/threads.svg)",
        "**other:** 100% `echo`",
        "--peer 'other=echo {n} 92'",
    ] {
        assert!(readme.contains(text), "{text} is not in {readme}");
    }
    assert_eq!(read(&folder, "my results/rows/8.csv"), "4,8,16,18,18,16,8,4\n");
    let terms = read(&folder, "my results/rows/b059963.txt");
    assert!(terms.lines().map(|term| term[..2].parse::<u8>().unwrap()).eq(22..=36), "{terms}");
    assert!(read(&folder, "my results/audit/report.md").contains("2680"));
    assert!(folder.path().join("my journals/11.journal").exists());

    let (finished, after_failure) = run(&["peers"], "echo {n} 93");
    assert_eq!((finished.status, after_failure), (1, readme));

    let moved = resealed(&read(&folder, "my journals/11.journal"), |line| {
        if !line.starts_with("sitting ") {
            return line.into();
        }
        line.replace(" cpu=", " cpu=0-Far-").replace(" threads=", " threads=0 was=")
            + " gpus=0:A,1:B"
    });
    fs::write(folder.path().join("my journals/11.journal"), moved).unwrap();
    finish(queens("12 --shard 1/2 --journal 'my journals/12.journal'").current_dir(&folder));
    assert!(folder.path().join("my journals/12.journal").exists());
    finish(
        queens("11 --simd portable --journal 'my journals/11-again.journal'").current_dir(&folder),
    );
    let (_, readme) = run(&["counts", "audit"], "");
    assert!(
        readme.contains("audit published/journals/11.journal published/journals/11-again.journal")
    );
    assert!(readme.contains("| bitmask | none: GPU |"), "{readme}");
    let (_, cpus) = readme.split_once("whose CPUs are: 0-Far-").unwrap();
    let cpus = cpus.lines().next().unwrap();
    assert!(cpus.contains(" with A,B at n = 11; ") && cpus.ends_with(" at n = 0 to 10."), "{cpus}");

    // A checkout has the published second run, but no copy among its own journals.
    let second_run = read(&folder, "my journals/11-again.journal");
    fs::remove_file(folder.path().join("my journals/11-again.journal")).unwrap();
    assert_eq!(run(&["counts"], "").0.status, 0);

    let mut unpack = Command::new("tar");
    unpack.args(["-xf", "my results/counts/journals.tar.xz"]).current_dir(&folder);
    assert_eq!(finish(&mut unpack).status, 0);
    assert_eq!(output(queens("merge journals/11.journal").current_dir(&folder)).trim(), "2680");
    assert_eq!(read(&folder, "journals/11-again.journal"), second_run);
    assert!(!folder.path().join("journals/12.journal").exists());

    let journal = read(&folder, "my journals/11.journal").replace("program=", "program=9");
    fs::write(folder.path().join("my journals/11.journal"), journal).unwrap();
    let (finished, _) = run(&["counts"], "");
    assert!(finished.status == 2 && finished.stderr.contains("times of another version"));

    let changed = [("12345.6", "-5"), ("60", "5")].map(|(from, to)| other.replace(from, to));
    for text in [b"\xff\xfe{\0}\0", &b""[..], changed[0].as_bytes(), changed[1].as_bytes()] {
        fs::write(folder.path().join("my results/others/b.json"), text).unwrap();
        let (finished, _) = run(&["readme"], "");
        assert!(finished.status == 2 && finished.stderr.contains("b.json is not the score"));
    }
}
