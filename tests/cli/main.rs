//! The commands, through the binary.

mod bad_input;
mod bench;
mod coverage;
mod editions;
mod files;
mod grids;
mod harness;
mod lengths;
mod odds;
mod one_game;
mod published;
mod race;
mod repeatable;
mod requirements;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod unfinished;
