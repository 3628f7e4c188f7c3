//! The commands, through the binary.

mod bad_input;
mod bench;
mod coverage;
mod files;
mod grids;
mod harness;
mod one_game;
mod published;
mod repeatable;
mod requirements;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod unfinished;
