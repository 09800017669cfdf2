//! Programs and scripts that were written against releases 0.1.0 and 0.2.2 keep working.
//!
//! These tests name what the releases' docs show. They tolerate new items, options and keys. A
//! change that needs an edit here breaks its users.

#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;
mod library;
