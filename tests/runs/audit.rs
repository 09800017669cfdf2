//! `audit`.

use queens::Simd;

use crate::{Folder, Ran, first_lines, forged, records};

/// A folder in which the journal `q` is finished.
fn counted(board: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("{board} --journal q")).result();
    folder
}

#[test]
fn a_true_journal_passes_on_another_instruction_set() {
    for method in ["bitmask", "colour-split"] {
        for maker in Simd::available() {
            let folder = counted(&format!("10 --method {method} --simd {maker}"));
            let ran = folder.run("audit q --all --json");
            assert_eq!(ran.status, Some(0), "{ran:?}");
            let object = ran.json();
            let checker = Simd::available().find(|&simd| simd != maker).unwrap_or(maker);
            assert_eq!(object["simd"][0], checker.name());
            assert_eq!(object["recomputed"], object["units"]);
            assert!(object["spot_checks"].as_u64().unwrap() > 0);
            assert_eq!([&object["count"], &object["published"]], ["724", "724"]);
        }
    }
}

#[test]
fn a_false_value_under_a_true_checksum_is_caught() {
    for method in ["bitmask", "colour-split"] {
        // No published value can give this one away.
        let folder = counted(&format!("10 --block 1,1 --method {method}"));
        let (unit, value) = *records(&folder.read("q")).last().unwrap();
        folder.write("q", forged(&folder.read("q"), unit, value + 8));
        for selection in ["--all".into(), format!("--unit {unit}")] {
            let ran = folder.run(&format!("audit q {selection}"));
            assert_eq!(ran.status, Some(1), "{ran:?}");
            assert!(ran.stdout.contains(&format!("unit {unit} is {value}, but line")), "{ran:?}");
        }

        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::of(folder.command("audit q --all").stdout(writer)).assert_fails(1, "a difference");
    }
}

#[test]
fn the_total_is_compared_with_the_published_one() {
    let folder = counted("10 --method bitmask");
    assert!(folder.run("audit q").result().ends_with("724 equals the published value"));
    folder.write("q", forged(&folder.read("q"), 7, 1000));
    let ran = folder.run("audit q --unit 8");
    assert_eq!(ran.status, Some(1));
    assert!(ran.stdout.contains("differs from the published value 724"), "{ran:?}");
}

#[test]
fn a_sample_says_its_share_and_follows_its_seed() {
    let folder = counted("10 --method bitmask");
    folder.write("q", first_lines(&folder.read("q"), 22));
    let ran = folder.run("audit q --sample 9 --seed 5");
    assert!(
        ran.result().starts_with("recomputed 9 of 20 recorded units with seed 5, 2"),
        "{ran:?}"
    );
    assert!(ran.result().contains("unfinished"));

    // With every value false, the differences show which units were chosen.
    let text = folder.read("q");
    let all_false = records(&text).iter().fold(text, |text, &(unit, _)| forged(&text, unit, 999));
    folder.write("q", all_false);
    let chosen = |seed| {
        let object = folder.run(&format!("audit q --sample 9 --seed {seed} --json")).json();
        assert!((object["fraction"].as_f64().unwrap() - 0.25).abs() < 1e-9);
        object["differences"].as_array().unwrap().clone()
    };
    assert_eq!(chosen(5).len(), 9);
    assert_eq!(chosen(5), chosen(5));
    assert_ne!(chosen(5), chosen(6));
}

#[test]
fn an_audit_of_nothing_is_refused() {
    let folder = counted("8");
    folder.run("audit q --sample 0").assert_fails(2, "from 1");
    folder.run("audit q --unit 1000").assert_fails(2, "unit 1000 is not recorded");
    folder.run("audit q --all --unit 1").assert_fails(2, "cannot be used with");
    folder.write("q", first_lines(&folder.read("q"), 2));
    folder.run("audit q --all").assert_fails(1, "nothing yet");
}
