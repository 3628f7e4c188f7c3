//! Every test, as one program, so that it is linked once. `cargo test cli::` runs a part.

mod cli;
mod input;
mod layout;
mod report;
mod runs;
mod support;
