//! Sparse Markov chains of any kind: numbering their states, eliminating them, and counting the
//! work.

mod arithmetic;
mod error;
mod factor;
mod interner;
mod work;

pub(crate) use arithmetic::{Number, add_scaled, dot, total};
pub use error::SolveError;
pub(crate) use factor::Factors;
pub(crate) use interner::Interner;
pub use work::Progress;
pub(crate) use work::{MAX_EDGES, MAX_FILL, MAX_STATES, MAX_WORK, Work, if_affordable};
