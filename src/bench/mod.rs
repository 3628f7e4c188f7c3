//! The benchmark suite and its verdict. It serves the command line and `benches/`, and is no part
//! of the library's interface.

mod answer;
mod baseline;
mod cases;
mod contestant;
mod figures;
mod measure;
mod textbook;
mod verdict;

pub use baseline::Baseline;
pub use cases::{Case, SUITE, SUITE_VERSION, Task};
pub use contestant::Contestant;
pub use figures::{Figures, Runs};
pub use measure::{Order, Setting, Size, measure};
pub use textbook::Textbook;
pub use verdict::{Judgement, Verdict, judge};

/// Why a benchmark could not be run.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum BenchError {
    #[error(transparent)]
    Simulate(#[from] ladders_engine::simulate::SimulateError),
    #[error("{program} {problem}; --against takes a ladders binary, or a file made by --save")]
    Program { program: String, problem: String },
    #[error("{file} {problem}; make a new one with --save")]
    Baseline { file: String, problem: String },
    #[error("this board and these rules cannot be timed: {0}")]
    Own(String),
    #[error(transparent)]
    Solve(#[from] ladders_engine::exact::SolveError),
}
