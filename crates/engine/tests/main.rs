//! Every test of the engines, as one program, so that it is linked once.
//! `cargo test -p ladders-engine exact::` runs a part.

mod engine;
mod exact;
mod support;
