//! The benchmark suite and its verdict. It serves the command line and `benches/`, and is no part
//! of the library's interface.

mod cases;
mod measure;
mod textbook;

pub use cases::{Case, SUITE, SUITE_VERSION};
pub use measure::{Sample, Stopwatch};
