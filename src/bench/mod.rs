//! The benchmark suite and its gate.

pub mod baseline;
pub mod cases;
pub mod report;
pub mod rounds;
pub mod sample;
pub mod verdict;
