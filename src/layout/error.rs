//! Why a scan or a search gives no result.

use ladders_engine::board::BoardError;
use ladders_engine::exact::SolveError;
use ladders_engine::scenario::SetupError;
use ladders_engine::simulate::SimulateError;

use crate::analysis::GridError;
use crate::tabular::TableError;

/// Why an [`Impact`](super::Impact) or a [`Design`](super::Design) gives no result.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LayoutError {
    /// The monitor cancelled a scan.
    #[error("the scan was cancelled")]
    Cancelled,
    /// It cannot be done. The text says why, and what to ask for instead.
    #[error("{0}")]
    Refused(String),
}

impl LayoutError {
    pub(super) fn refused(reason: impl ToString) -> Self {
        Self::Refused(reason.to_string())
    }

    pub(super) fn unsolvable(error: &SolveError) -> Self {
        // After its semicolon the solver advises simulating, which a search for a length cannot do.
        let text = error.to_string();
        let cause = text.split(';').next().unwrap_or_default();
        Self::Refused(format!(
            "{cause}; --turns needs exact figures, so ask for fewer squares, fewer players or \
             simpler rules, or bound turns_mean with --require"
        ))
    }
}

macro_rules! refused_for {
    ($($cause:ty),*) => {
        $(impl From<$cause> for LayoutError {
            fn from(cause: $cause) -> Self {
                Self::refused(cause)
            }
        })*
    };
}
refused_for!(BoardError, SetupError, GridError, TableError);

impl From<SimulateError> for LayoutError {
    fn from(error: SimulateError) -> Self {
        match error {
            SimulateError::Cancelled => Self::Cancelled,
            error => Self::refused(error),
        }
    }
}
