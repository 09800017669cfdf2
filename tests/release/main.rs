//! Programs and scripts that were written against release 0.1.0 keep working.
//!
//! These tests name everything that the release offers. A later version may add to it, so they
//! tolerate new items, options and keys. A change that needs an edit here breaks its users.

#[cfg(feature = "cli")]
mod command;
mod library;
