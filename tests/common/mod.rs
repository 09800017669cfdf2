//! Keeps the command away from the journals in the user's own folder for state.

/// The variables that name that folder, on Unix and on Windows.
pub const STATE: [(&str, &str); 2] = [
    ("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR")),
    ("LOCALAPPDATA", env!("CARGO_TARGET_TMPDIR")),
];
