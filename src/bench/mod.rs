//! The benchmark suite and its gate. It serves the command line and `benches/`, and is no part of
//! the library's interface.

pub(crate) mod baseline;
pub(crate) mod cases;
pub(crate) mod report;
pub(crate) mod rounds;
pub(crate) mod sample;
mod textbook;
pub(crate) mod verdict;

pub use textbook::Textbook;
