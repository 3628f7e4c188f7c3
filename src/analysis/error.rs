//! Why a grid or a study is refused.

use ladders_engine::rules::{Rule, RuleError};
use ladders_engine::scenario::SetupError;
use ladders_engine::text::thousands;

/// The most combinations in a grid.
pub const MAX_SCENARIOS: usize = 100_000;
/// The most cells in the boards' own columns of `boards.csv`, empty ones included.
pub const MAX_OWN_CELLS: u64 = 200_000_000;

/// Why a grid cannot be made. The messages say what each means.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum GridError {
    #[error(transparent)]
    Value(#[from] RuleError),
    #[error("--{} {value:?}: {advice}", rule.flag())]
    Range { rule: Rule, value: String, advice: &'static str },
    #[error(
        "a grid is limited to {} scenarios, and this one has {}; shorten the list of {}",
        thousands(MAX_SCENARIOS as u64),
        if *combinations == u128::MAX { "over 10^38".into() } else { thousands(*combinations) },
        longest.map_or("boards".into(), |rule| format!("--{}", rule.flag()))
    )]
    TooLarge { combinations: u128, longest: Option<Rule> },
    #[error(
        "{} boards with {} different columns of their own would make a boards.csv of over {} \
         cells; give the boards the same keys, or leave those keys out",
        thousands(*boards), thousands(*columns), thousands(MAX_OWN_CELLS)
    )]
    TooManyOwnColumns { boards: u64, columns: u64 },
    #[error(
        "--{} is also given by the set {set:?} of --rules; a flag holds for every set, so leave \
         it out of the one or the other", rule.flag()
    )]
    RuleGivenTwice { rule: Rule, set: String },
    #[error("a grid needs at least one board")]
    NoBoards,
    #[error("nothing can be played on {board}: {reason}")]
    Impossible { board: String, reason: SetupError },
    #[error("--baseline {label:?}: {advice}")]
    Baseline { label: String, advice: String },
    #[error("--roll-seconds: give a number from 0.001 to 86,400, such as 6")]
    RollSeconds,
    #[error("--within {minutes}min needs the time that a roll takes, such as --roll-seconds 6")]
    NoRollSeconds { minutes: u64 },
}
