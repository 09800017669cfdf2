//! `audit`.

use std::fs;

use queens::{Board, Method, Simd, Square};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Folder, Ran, first_lines, forged, records, resealed};

/// A folder in which the journal `q` is finished.
fn counted(board: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("{board} --journal q")).result();
    folder
}

#[test]
fn a_true_journal_passes_on_another_instruction_set() {
    for method in ["bitmask", "colour-split", "families"] {
        for maker in Simd::available() {
            let folder = counted(&format!("10 --method {method} --simd {maker}"));
            let ran = folder.run("audit q --all --json");
            assert_eq!(ran.status, Some(0), "{ran:?}");
            let object = ran.json();
            let checker = Simd::available().find(|&simd| simd != maker).unwrap_or(maker);
            assert_eq!(object["simd"][0], checker.name());
            assert_eq!(object["recomputed"], object["units"]);
            assert!(object["spot_checks"].as_u64().unwrap() > 0);
            assert_eq!(object["pairs"] == 0, method == "bitmask");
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

/// Follows the manual, and shares no code with the program's own reference.
fn value_by_definition(board: &Board, definition: &str) -> u128 {
    let lines = |name: &str| -> Vec<Vec<&str>> {
        let lines = definition.lines().map(|line| line.split(' ').collect::<Vec<_>>());
        lines.filter(|words| words[0] == name).map(|words| words[1..].to_vec()).collect()
    };
    let sets = |name| -> Vec<u32> {
        lines(name).concat().iter().map(|set| u32::from_str_radix(set, 16).unwrap()).collect()
    };
    if let [weight] = lines("weight").concat()[..] {
        return weight.parse::<u128>().unwrap() * ways(&sets("squares"), &mut Vec::new());
    }
    let lists = ["even-rows", "odd-rows", "even-columns", "odd-columns"].map(sets);
    let (terms, mut value) = (lines("term"), 0);
    for solution in board.solutions(Method::Bits).unwrap() {
        let mut halves = [0; 4];
        for queen in solution.queens().filter(|queen| (queen.row + queen.column) % 2 == 0) {
            halves[queen.row % 2] |= 1 << queen.row;
            halves[2 + queen.column % 2] |= 1 << queen.column;
        }
        for term in &terms {
            let holds = |half: usize| {
                let (start, end) = term[1 + half].split_once("..").unwrap();
                lists[half][start.parse().unwrap()..end.parse().unwrap()].contains(&halves[half])
            };
            value += u128::from((0..4).all(holds)) * term[0].parse::<u128>().unwrap();
        }
    }
    value
}

fn ways(rows: &[u32], queens: &mut Vec<usize>) -> u128 {
    let Some(&squares) = rows.get(queens.len()) else { return 1 };
    let mut count = 0;
    for column in (0..32usize).filter(|column| squares >> column & 1 == 1) {
        let mut above = queens.iter().rev().zip(1..);
        if above.all(|(&other, gap)| other != column && column.abs_diff(other) != gap) {
            queens.push(column);
            count += ways(rows, queens);
            queens.pop();
        }
    }
    count
}

#[test]
fn another_program_can_count_a_unit_from_its_definition() {
    let [odd, even] = [9, 10].map(|size| Board::new(size).unwrap());
    let one_queen = even.clone().with_queen(Square::new(0, 2)).unwrap();
    for (words, board) in [("9", &odd), ("10", &even), ("10 --queen 1,3", &one_queen)] {
        let methods = ["bitmask", "colour-split", "families"];
        for method in &methods[..2 + usize::from(board.is_open())] {
            let folder = counted(&format!("{words} --method {method}"));
            let mut units = records(&folder.read("q"));
            units.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
            for (unit, value) in units.into_iter().take(3) {
                let ran = folder.run(&format!("audit q --unit {unit}"));
                let (_, definition) = ran.result().split_once("\n\n").unwrap();
                assert_eq!(
                    value_by_definition(board, definition),
                    value,
                    "{words}, {method}: {ran:?}"
                );
            }
        }
    }
}

#[test]
fn a_budget_takes_all_that_it_can_and_passes_nothing_unchecked() {
    let folder = counted("11 --method bitmask");
    let object = folder.run("audit q --budget 1h --json").json();
    assert_eq!([&object["recomputed"], &object["passed"]], [&45.into(), &Value::Bool(true)]);
    assert_eq!(folder.run("audit q --budget 1h --sample 5 --json").json()["recomputed"], 5);

    // A unit of this board takes a minute, and its reference seconds.
    let header = "queens-journal 1 n=30 board=open method=families plan=1 units=2027412 -";
    folder.write("large", resealed(&format!("{header}\nunit 900000 1 1.0 1.0 -"), str::to_owned));
    let ran = folder.run("audit large --budget 300ms --json");
    assert_eq!((ran.status, &ran.json()["passed"]), (Some(1), &false.into()));
    ran.assert_says("the budget ended before any unit");
}

#[test]
fn a_unit_that_is_not_recorded_is_defined_all_the_same() {
    let (whole, header) = (counted("12 --method families"), Folder::new());
    header.write("q", crate::first_lines(&whole.read("q"), 1));
    let ran = header.run("audit q --unit 2 --report page.md");
    assert!(ran.status == Some(2) && ran.stdout.starts_with("even-rows"), "{ran:?}");
    assert!(whole.run("audit q --unit 2").stdout.ends_with(&ran.stdout));
    assert!(!header.path("page.md").exists());
}

#[test]
fn a_report_has_what_a_referee_needs_and_repeats_itself() {
    let folder = counted("12 --method families");
    fs::rename(folder.path("q"), folder.path("-it's a `q`")).unwrap();
    let mut audit = folder.command("audit --sample 2 --report page.md --");
    Ran::of(audit.arg("-it's a `q`")).result();
    let page = folder.read("page.md");

    let mut units = records(&folder.read("-it's a `q`"));
    units.sort_unstable();
    let sorted: String = units.iter().map(|(unit, value)| format!("{unit} {value}\n")).collect();
    let maker =
        format!("| {} | {} |", env!("CARGO_PKG_VERSION"), Simd::available().next().unwrap());
    let digest = format!("{:x}", Sha256::digest(sorted));
    for part in ["open 12 × 12", "no difference", "| 14200 |", "families, plan 3", &maker, &digest]
    {
        assert!(page.contains(part), "no `{part}` in {page}");
    }
    let subtotals = page.split("## ").find(|section| section.starts_with("Subtotals")).unwrap();
    let subtotal = |line: &str| line.rsplit('|').nth(1)?.trim().parse::<u32>().ok();
    assert_eq!(subtotals.lines().filter_map(subtotal).sum::<u32>(), 14200);

    let words = shlex::split(page.lines().last().unwrap()).unwrap();
    let again = Ran::of(folder.command("").args(&words[1..]));
    assert!(again.result().lines().all(|line| page.contains(line)), "{again:?}");
}

#[test]
fn a_report_tells_of_a_difference_and_replaces_only_a_report() {
    let folder = counted("8 --queen 1,4");
    folder.assert_refused("audit q --report q", 2, "no earlier report", "q");
    folder.run("audit q --report missing/page.md").assert_fails(2, "cannot write");
    folder.run("audit q --report page.md").result();
    assert!(folder.read("page.md").contains("    ...Q....\n"));

    folder.write("q", forged(&folder.read("q"), 0, 999));
    assert_eq!(folder.run("audit q --all --report page.md").status, Some(1));
    assert!(folder.read("page.md").contains("Do not trust this count"));
}
