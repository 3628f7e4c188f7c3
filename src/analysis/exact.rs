//! What the solver returns.

use crate::scenario::{Scenario, Setup};

/// The exact figures of a scenario. They know no cap on rolls. Means and seat shares are over
/// finished games, and absent if no game finishes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The chance that somebody wins.
    pub finish_share: f64,
    /// The chance that nobody ever does.
    pub stuck_share: f64,
    /// The mean turns, of all seats together.
    pub turns_mean: Option<f64>,
    /// Their standard deviation.
    pub turns_sd: Option<f64>,
    /// The fewest turns in which a game can be won.
    pub turns_min: Option<u64>,
    /// The mean rounds.
    pub rounds_mean: Option<f64>,
    /// The mean rolls.
    pub rolls_mean: Option<f64>,
    /// The mean stalls.
    pub stalls_mean: Option<f64>,
    /// Each seat's share of the wins, the first seat first; empty if no game finishes.
    pub seat_shares: Vec<f64>,
    /// The share of all games won within the turns given to [`Solver::within`](super::Solver),
    /// if the solver could follow the game that far.
    pub within_share: Option<f64>,
    /// All games by their turns; absent if only means were asked for.
    pub turns: Option<Distribution>,
    /// Finished games by their stalls; absent if only means were asked for.
    pub stalls: Option<Distribution>,
    /// The share of finished games with a stall; absent if only means were asked for.
    pub stalled_share: Option<f64>,
    /// The squares and jumps, where they were asked for and some game finishes.
    pub detail: Option<Detail>,
}

/// Where tokens rest and which jumps they take, as means a finished game.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// For each [`Square`] from 0, the rolls that end with the mover's token there.
    pub rests: Vec<f64>,
    /// How often each jump is taken, in the order of [`Board::jumps`](crate::Board::jumps).
    pub jump_uses: Vec<f64>,
}

/// The chances of a count, such as the turns of a game, as far as the solver followed them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    rows: Vec<(u64, f64)>,
    beyond: f64,
}

impl Distribution {
    pub(super) fn new(shares: impl IntoIterator<Item = (u64, f64)>, beyond: f64) -> Self {
        Self { rows: shares.into_iter().filter(|row| row.1 > 0.0).collect(), beyond }
    }

    /// Each value that has a share, with that share, in rising order.
    pub fn rows(&self) -> &[(u64, f64)] {
        &self.rows
    }

    /// The share of games that finish with a value past the last row.
    pub fn beyond(&self) -> f64 {
        self.beyond
    }

    /// The share of the rows up to `value`.
    pub fn share_up_to(&self, value: u64) -> f64 {
        self.rows.iter().take_while(|row| row.0 <= value).fold(0.0, |sum, row| sum + row.1)
    }

    /// The least value whose cumulative share reaches `per_mille` thousandths; none if no row does.
    pub fn percentile(&self, per_mille: u32) -> Option<u64> {
        let wanted = f64::from(per_mille) / 1000.0 * (1.0 - TIE);
        let mut seen = 0.0;
        self.rows.iter().find_map(|&(value, share)| {
            seen += share;
            (seen >= wanted).then_some(value)
        })
    }

    /// The least of the likeliest values; none if a likelier one could lie past the last row.
    pub fn mode(&self) -> Option<u64> {
        let most = self.rows.iter().fold(0.0, |most, row| row.1.max(most));
        let first = self.rows.iter().find(|row| row.1 >= most * (1.0 - TIE))?;
        (self.beyond <= most).then_some(first.0)
    }
}

/// Shares this close, relatively, are equal but for rounding.
const TIE: f64 = 1e-13;

/// Why a scenario is not solved.
#[derive(Debug, thiserror::Error)]
#[error("the solver is not built yet")]
pub struct SolveError;
#[derive(Clone, Copy)]
pub struct Solver;
impl Solver {
    pub fn new() -> Self {
        Self
    }
    pub fn detail(self, _: bool) -> Self {
        self
    }
    pub fn within(self, _: u64) -> Self {
        self
    }
    pub fn solve(self, _: &Scenario) -> Result<Solution, SolveError> {
        Err(SolveError)
    }
}
pub fn fits(_: &Setup) -> Result<(), SolveError> {
    Err(SolveError)
}
pub fn mean_fraction(_: &Scenario) -> Result<Option<String>, SolveError> {
    Err(SolveError)
}
pub fn solve_if_cheap(_: &Scenario, _: u64, _: Option<u64>) -> Option<Solution> {
    None
}
pub fn cap_risk(_: &Scenario) -> Option<f64> {
    None
}
