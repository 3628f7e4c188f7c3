//! Why a run was not carried out.

use ladders_engine::simulate::SimulateError;

use crate::analysis::{Unsolved, at_most_a_few};
use crate::output::TableError;
use crate::run::store::error::StoreError;

/// Why a [`Runner`](super::Runner) stopped short. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The monitor was cancelled. The run keeps what was complete, and can be computed again.
    #[error("the run was cancelled")]
    Cancelled,
    /// The plan, threads or kernel cannot be played.
    #[error(transparent)]
    Simulate(#[from] SimulateError),
    /// A requirement cannot be read, or names a column that the study lacks.
    #[error(transparent)]
    Requirement(#[from] TableError),
    /// These scenarios are beyond the solver. Any others that were solved keep their figures.
    #[error("{}", at_most_a_few(.0.iter().map(Unsolved::to_string).collect()).join("\n"))]
    Unsolved(Vec<Unsolved>),
    /// A run cannot be saved before it is computed.
    #[error("the run has no results to save yet; compute it first")]
    NotComputed,
    /// A folder or a stored file cannot be used.
    #[error(transparent)]
    Store(Box<dyn std::error::Error + Send + Sync>),
}

impl From<StoreError> for RunError {
    fn from(error: StoreError) -> Self {
        Self::Store(error.into())
    }
}
