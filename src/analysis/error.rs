//! Why a grid or a study is refused.

use ladders_engine::rules::{Rule, RuleError};
use ladders_engine::scenario::SetupError;
use ladders_engine::text::thousands;

use super::MAX_SCENARIOS;

/// Why a grid cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A rule has no such value.
    #[error(transparent)]
    Value(#[from] RuleError),
    /// A range is not well formed.
    #[error("--{} {value:?}: {advice}", rule.flag())]
    Range {
        /// The rule.
        rule: Rule,
        /// The start of what was given.
        value: String,
        /// What a range looks like.
        advice: &'static str,
    },
    /// There are more than [`MAX_SCENARIOS`] combinations.
    #[error(
        "a grid is limited to {} scenarios, and this one has {}; shorten the list of {}",
        thousands(MAX_SCENARIOS as u64),
        if *combinations == u128::MAX { "over 10^38".into() } else { thousands(*combinations) },
        longest.map_or("boards".into(), |rule| format!("--{}", rule.flag()))
    )]
    TooLarge {
        /// How many there are.
        combinations: u128,
        /// The rule with the most values; none if there are more boards.
        longest: Option<Rule>,
    },
    /// There is no board.
    #[error("a grid needs at least one board")]
    NoBoards,
    /// No combination can be played.
    #[error("nothing can be played on {board}: {reason}")]
    Impossible {
        /// The board of the first combination.
        board: String,
        /// What is wrong with that combination.
        reason: SetupError,
    },
    /// No scenario has the baseline's label.
    #[error("--baseline {label:?}: {advice}")]
    Baseline {
        /// What was given.
        label: String,
        /// The labels that there are.
        advice: String,
    },
    /// The time of a roll is out of range.
    #[error("--roll-seconds: give a number from 0.001 to 86,400, such as 6")]
    RollSeconds,
    /// A length is in minutes, and the time of a roll is not given.
    #[error("--within {minutes}min needs the time that a roll takes, such as --roll-seconds 6")]
    NoRollSeconds {
        /// The length.
        minutes: u64,
    },
}
