//! Output folders, resuming, merging and verifying, through the binary.
#![cfg(unix)]

mod folder;
mod formats;
mod merge;
mod resume;
mod sandbox;
mod signals;
mod verify;

/// A run that outlasts any test.
const ENDLESS: &str = "compare --games 1T --threads 1";
