//! The commands, through the binary.

mod bad_input;
mod bench;
mod coverage;
mod editions;
mod files;
mod grids;
mod hints;
mod lengths;
mod manual;
mod odds;
mod one_game;
mod published;
mod race;
mod repeatable;
mod requirements;
mod rule_sets;
mod same_dice;
mod snapshots;
mod terminal;
mod unfinished;
mod verdicts;
