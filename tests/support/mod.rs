//! What the tests and the benchmarks share.

#![allow(dead_code, reason = "the benchmarks use only a part")]

#[path = "../../crates/engine/tests/support/mod.rs"]
mod engine;
pub mod harness;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::process::Command;

#[allow(unused_imports, reason = "one benchmark uses none")]
pub use engine::*;

/// The binary, with these arguments.
pub fn ladders(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let path: Option<&str> = option_env!("CARGO_BIN_EXE_ladders");
    let mut command = Command::new(path.expect("cargo builds the binary for tests"));
    command.args(args);
    command
}

/// Each row of a CSV text, by column name.
pub fn read_csv(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}
