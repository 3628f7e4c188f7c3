//! Why a scan or a search gives no result.

use ladders_engine::board::BoardError;
use ladders_engine::exact::SolveError;
use ladders_engine::scenario::SetupError;
use ladders_engine::simulate::SimulateError;
use ladders_engine::text::thousands;

use super::MAX_CHANGES;
use crate::analysis::GridError;
use crate::output::TableError;

const NARROW: &str = "narrow it with --from and --to, such as --from 20-29";

/// Why an [`Impact`](super::Impact) or a [`Design`](super::Design) gives no result.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum LayoutError {
    #[error("the scan was cancelled")]
    Cancelled,
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Simulate(SimulateError),
    #[error(
        "a scan is limited to {} changes, and this one has {}; {NARROW}",
        thousands(MAX_CHANGES),
        thousands(*changes)
    )]
    TooManyChanges { changes: u64 },
    #[error(
        "{} changed boards are too many to solve, and simulating them would take over {} rolls, \
         the limit of a scan; {NARROW}",
        thousands(*changes),
        thousands(*limit)
    )]
    TooMuchWork { changes: u64, limit: u64 },
    #[error(
        "{}; --turns needs exact figures, so ask for fewer squares, fewer players or simpler rules, \
         or bound turns_mean with --require",
        without_advice(.0)
    )]
    Unsolvable(SolveError),
    /// No board can be what was asked for; the text says why.
    #[error("{0}")]
    Impossible(String),
    #[error(transparent)]
    Grid(GridError),
    #[error(transparent)]
    Requirement(#[from] TableError),
}

/// The solver advises simulating, which a design cannot do.
fn without_advice(error: &SolveError) -> String {
    error.to_string().split(';').take(1).collect()
}

impl From<GridError> for LayoutError {
    fn from(error: GridError) -> Self {
        match error {
            GridError::Impossible { reason, .. } => Self::Setup(reason),
            error => Self::Grid(error),
        }
    }
}

impl From<SimulateError> for LayoutError {
    fn from(error: SimulateError) -> Self {
        match error {
            SimulateError::Cancelled => Self::Cancelled,
            error => Self::Simulate(error),
        }
    }
}
