//! What the solver returns.

/// A distribution's rows end where at most this share of the finished games is left.
pub(super) const UNLISTED: f64 = 1e-12;

/// The figures that are wanted beside the means.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wanted {
    pub turns: bool,
    pub stalls: bool,
    pub rolls: bool,
    pub detail: bool,
    pub within: Option<u64>,
}

/// The exact figures of a scenario. They know no cap on rolls. Means and seat shares are over
/// finished games, and absent if no game finishes. Serde keeps only the means and shares.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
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
    /// The share of all games won within the turns given to [`Solver::within`](super::Solver::within),
    /// if the solver could follow the game that far.
    pub within_share: Option<f64>,
    /// All games by their turns; absent if only means were asked for.
    #[serde(skip)]
    pub turns: Option<Distribution>,
    /// Finished games by their stalls; absent if not asked for, or if games are too long for it.
    #[serde(skip)]
    pub stalls: Option<Distribution>,
    /// The share of finished games with a stall; absent where `stalls` is.
    #[serde(skip)]
    pub stalled_share: Option<f64>,
    /// The squares and jumps, where they were asked for and some game finishes.
    #[serde(skip)]
    pub detail: Option<Detail>,
    /// All games by their rolls; absent if not asked for, or if games are too long for it.
    #[serde(skip)]
    pub rolls: Option<Distribution>,
}

impl Solution {
    pub(super) fn unwinnable(wanted: &Wanted) -> Self {
        Self {
            stuck_share: 1.0,
            within_share: wanted.within.map(|_| 0.0),
            turns: wanted.turns.then(Distribution::default),
            stalls: wanted.stalls.then(Distribution::default),
            rolls: wanted.rolls.then(Distribution::default),
            ..Self::default()
        }
    }

    /// From each seat's wins, on any scale.
    pub(super) fn set_seat_shares(&mut self, wins: &[f64]) {
        let all: f64 = wins.iter().sum();
        self.seat_shares = wins.iter().map(|wins| wins / all).collect();
    }

    /// Sets the distribution of rolls, if it is wanted: that of turns where they are the same, or
    /// else the one that `solve` finds for finished games.
    pub(super) fn set_rolls<E>(
        &mut self,
        wanted: &Wanted,
        are_turns: bool,
        solve: impl FnOnce() -> Result<Option<Distribution>, E>,
    ) -> Result<(), E> {
        if are_turns {
            self.rolls_mean = self.turns_mean;
            self.rolls = self.turns.clone().filter(|_| wanted.rolls);
        }
        if wanted.rolls && self.rolls.is_none() {
            let whole = self.finish_share;
            self.rolls = solve()?.map(|Distribution { rows, beyond }| {
                let shares = rows.into_iter().map(|(rolls, share)| (rolls, share * whole));
                Distribution::new(shares, beyond * whole, whole)
            });
        }
        Ok(())
    }

    pub(super) fn set_stalls(&mut self, stalls: Option<Distribution>) {
        self.stalled_share = stalls.as_ref().map(|stalls| {
            let stalled = stalls.rows.iter().filter(|row| row.0 > 0);
            stalled.fold(stalls.beyond, |sum, row| sum + row.1).min(1.0)
        });
        self.stalls = stalls;
    }
}

/// Where tokens rest and which jumps they take, as means a finished game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    /// For each square from 0, the rolls that end with the mover's token there.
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
    /// The shares and `beyond` add up to `whole`.
    pub(super) fn new(
        shares: impl IntoIterator<Item = (u64, f64)>,
        mut beyond: f64,
        whole: f64,
    ) -> Self {
        let mut rows: Vec<(u64, f64)> = shares.into_iter().filter(|row| row.1 > 0.0).collect();
        while let Some(row) = rows.pop_if(|row| beyond + row.1 <= UNLISTED * whole) {
            beyond += row.1;
        }
        rows.shrink_to_fit();
        Self { rows, beyond }
    }

    /// Each value that has a share, with that share, in rising order. Past 32,767 a row is a
    /// [bucket](crate::tally::Histogram::bucket), listed under its highest value.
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
        // A bucket's share is spread over its values: those that differ only past the 15th bit.
        let height = |&(value, share): &(u64, f64)| match value {
            ..32_768 => share,
            _ => share / (1_u64 << (value.ilog2() - 14)) as f64,
        };
        let most = self.rows.iter().map(height).fold(0.0, f64::max);
        let first = self.rows.iter().find(|row| height(row) >= most * (1.0 - TIE))?;
        (self.beyond <= most.max(UNLISTED)).then_some(first.0)
    }
}

/// Shares this close, relatively, are equal but for rounding.
const TIE: f64 = 1e-13;
