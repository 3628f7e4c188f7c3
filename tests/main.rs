//! Every test, as one program, so that it is linked once. `cargo test engine::` runs a part.

mod cli;
mod engine;
mod exact;
mod input;
mod layout;
mod report;
mod runs;
mod support;
