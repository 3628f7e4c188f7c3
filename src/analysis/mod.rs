//! Grids of scenarios, their figures, and the differences between them.

mod error;
mod lists;
pub(crate) mod words;

pub use error::GridError;
pub use lists::expand;

/// The most combinations in a grid.
pub const MAX_SCENARIOS: usize = 100_000;
