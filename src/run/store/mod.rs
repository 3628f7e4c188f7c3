//! Runs on disk: the output folder, `run.json` and checkpoints.

pub mod disk;
pub mod envelope;
pub mod error;
pub mod folder;
pub mod lock;
pub mod manifest;
pub mod names;
mod own_rules;
pub mod record;
pub mod replace;
pub mod run;
pub mod validate;
