//! Why a grid is refused, and the limits on its size.

use ladders_engine::rules::{Rule, RuleError};
use ladders_engine::text::excerpt;
use ladders_engine::text::thousands;

/// The most combinations in a grid.
pub const MAX_SCENARIOS: usize = 100_000;

/// Why a grid cannot be made. The message says what to give instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GridError(String);

impl GridError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// What is wrong with the value of a flag.
    pub(super) fn of(flag: &str, value: &str, advice: &str) -> Self {
        Self(format!("--{flag} {:?}: {advice}", excerpt(value)))
    }

    /// `longest` is the rule with the most values; none if there are more boards.
    pub(super) fn too_large(combinations: u128, longest: Option<Rule>) -> Self {
        Self(format!(
            "a grid is limited to {} scenarios, and this one has {}; shorten the list of {}",
            thousands(MAX_SCENARIOS as u64),
            if combinations == u128::MAX { "over 10^38".into() } else { thousands(combinations) },
            longest.map_or("boards".into(), |rule| format!("--{}", rule.flag()))
        ))
    }
}

impl From<RuleError> for GridError {
    fn from(error: RuleError) -> Self {
        Self(error.to_string())
    }
}
