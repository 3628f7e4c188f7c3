//! Sparse Markov chains of any kind: numbering their states, eliminating them, and counting the
//! work.

mod arithmetic;
mod error;
mod factor;
mod interner;
mod work;

pub use arithmetic::{Number, add_scaled, dot, total};
pub use error::SolveError;
pub use factor::Factors;
pub use interner::Interner;
pub use work::Progress;
pub use work::{MAX_EDGES, MAX_FILL, MAX_STATES, MAX_WORK, Work, if_affordable};
