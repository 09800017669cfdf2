use crate::*;

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let script = output(&mut queens(&format!("completions {shell}")));
        assert!(script.contains("estimate") && script.contains("time-limit"), "{shell}");
    }
    assert_refused("completions csh", "possible values: bash");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_the_short_form_and_no_hidden_command() {
    let script = output(&mut queens("completions bash"));
    for (words, expected) in [
        ("12 --jour", "--journal\n"),
        ("12 --method bitm", "bitmask\n"),
        ("--vers", "--version\n"),
        ("aud", "audit\n"),
        ("fol", "\n"),
    ] {
        let press_tab = format!(
            r#"{script}
            COMP_WORDS=(queens {words}) COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _queens queens "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        assert_eq!(output(Command::new("bash").args(["-c", &press_tab])), expected);
    }
}

#[test]
fn the_help_of_a_peer_shows_its_placeholder() {
    for line in ["bench -h", "bench --help", "man"] {
        let help = output(queens(line).env_remove("CLICOLOR_FORCE"));
        assert_eq!(help.matches("{n}").count(), 2, "{help}");
    }
}

#[test]
fn the_help_offers_the_methods_that_a_command_takes() {
    for line in ["count 4", "estimate 4 --samples 1", "list 4", "squares 4", "table 4"] {
        let help = output(&mut queens(&format!("{line} -h")));
        let offer = help.split_once("--method <").unwrap().1.split_once("values:").unwrap().1;
        let offered = Vec::from_iter(offer.split_once(']').unwrap().0.split(',').map(str::trim));
        let is_taken = |name: &&str| finish(&mut queens(&format!("{line} -m {name}"))).status == 0;
        let names = queens::Method::ALL.iter().map(|method| method.name());
        assert_eq!(offered, Vec::from_iter(names.filter(is_taken)), "{line}");
    }
}

#[test]
fn the_one_manual_page_covers_every_command() {
    let page = output(&mut queens("man"));
    assert_eq!(page.lines().filter(|line| line.starts_with(".TH")).count(), 1);
    for part in [
        ".B queens <N>",
        ".B queens table [OPTIONS] [RANGE]",
        ".SH QUEENS COUNT",
        ".SH QUEENS BENCH",
        r"\-\-time\-limit",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

fn check_examples(page: &str) {
    let cases = trycmd::TestCases::new();
    common::STATE.iter().fold(&cases, |cases, &(name, path)| cases.env(name, path)).case(page);
}

#[test]
fn the_examples_in_the_readme_hold() {
    check_examples("README.md");
}

#[test]
fn the_page_of_commands_names_each_one_and_its_examples_hold() {
    let page = read("docs", "commands.md");
    let man = output(&mut queens("man"));
    for command in man.lines().filter_map(|line| line.strip_prefix(".SH QUEENS ")) {
        assert!(page.contains(&format!("`{}", command.to_lowercase())), "{command}");
    }
    check_examples("docs/commands.md");
}
