use crate::*;

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let script = output(&mut queens(&format!("completions {shell}")));
        assert!(script.contains("estimate") && script.contains("time-limit"), "{shell}");
    }
    assert_refused("completions csh", "possible values: bash");
}

#[test]
fn the_one_manual_page_covers_every_command() {
    let page = output(&mut queens("man"));
    assert_eq!(page.lines().filter(|line| line.starts_with(".TH")).count(), 1);
    for part in [".SH NAME", ".SH QUEENS COUNT", ".SH QUEENS BENCH", r"\-\-time\-limit"] {
        assert!(page.contains(part), "{part}");
    }
}
