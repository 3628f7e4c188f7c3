//! Which games a run plays, and how much of them has been played.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{MAX_GAMES, SimulateError};
use crate::scenario::Scenario;
use crate::simulate::kernel::Shape;
use crate::stats::Z_95;
use crate::tally::Tally;

/// Beside the scenarios, all that decides a run's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The games of each scenario; with a precision, the most.
    pub games: u64,
    /// The seed.
    pub seed: u64,
    /// Stop a scenario after the first whole batch at which 1,000 games have finished and the
    /// interval of its mean turns is at most ± this, or at which a capped game has left it without
    /// an interval.
    pub precision: Option<f64>,
    /// Whether to count [`Detail`](crate::tally::Detail) too.
    pub detail: bool,
    /// Play only this part of the run.
    pub shard: Option<Shard>,
}

impl Plan {
    /// This many games of each scenario, with seed 1.
    pub fn new(games: u64) -> Self {
        Self { games, seed: 1, precision: None, detail: false, shard: None }
    }

    /// Refuses a plan that cannot be played.
    pub fn check(&self) -> Result<(), SimulateError> {
        match self.precision {
            _ if !(1..=MAX_GAMES).contains(&self.games) => Err(SimulateError::Games),
            Some(precision) if !(precision > 0.0 && precision.is_finite()) => {
                Err(SimulateError::Precision)
            }
            Some(_) if self.shard.is_some() => Err(SimulateError::PrecisionInShard),
            _ => Ok(()),
        }
    }

    /// The indexes, from 0, of the games to play of the scenario at this place in its grid.
    pub fn games_of(&self, place: usize, scenario: &Scenario) -> Range<u64> {
        self.games_in_batches_of(place, Shape::of(scenario, scenario.setup().fingerprint()).batch)
    }

    pub(super) fn games_in_batches_of(&self, place: usize, batch: u64) -> Range<u64> {
        let Some(shard) = self.shard else { return 0..self.games };
        let (count, batches) = (u128::from(shard.count), u128::from(self.games.div_ceil(batch)));
        // Shards take the slices in rotation, so that scenarios of few batches spread evenly too.
        let slice = (u128::from(shard.index - 1) + place as u128) % count;
        let edge =
            |slice: u128| ((batches * slice / count) as u64).saturating_mul(batch).min(self.games);
        edge(slice)..edge(slice + 1)
    }

    /// Whether a tally of at least `fewest` finished games has the plan's precision.
    pub fn is_precise(&self, tally: &Tally, fewest: u64) -> bool {
        let half_width = half_width(tally).filter(|_| tally.finished >= fewest);
        half_width.zip(self.precision).is_some_and(|(found, wanted)| found <= wanted)
    }
}

/// The margin of the mean turns, however few the games.
pub fn half_width(tally: &Tally) -> Option<f64> {
    Some(Z_95 * (tally.turns_mean()?.sd? / (tally.finished as f64).sqrt()))
}

/// Part `index` of `count`, written `2/5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The most shards of a run.
    pub const MAX_COUNT: u64 = 1_000_000;

    /// None unless `index` is from 1 to `count`.
    pub fn new(index: u64, count: u64) -> Option<Self> {
        ((1..=count).contains(&index) && count <= Self::MAX_COUNT).then_some(Self { index, count })
    }

    /// Which part this is, from 1.
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u64 {
        self.count
    }
}

impl FromStr for Shard {
    type Err = SimulateError;

    fn from_str(text: &str) -> Result<Self, SimulateError> {
        let numbers = text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse()));
        match numbers {
            Some((Ok(index), Ok(count))) => Self::new(index, count).ok_or(SimulateError::Shard),
            _ => Err(SimulateError::Shard),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = SimulateError;

    fn try_from(text: String) -> Result<Self, SimulateError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// The tally of an unbroken range of one scenario's games.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    first: u64,
    tally: Tally,
}

impl Part {
    /// The games from index `first`, as many as the tally has.
    pub fn new(first: u64, tally: Tally) -> Self {
        Self { first, tally }
    }

    /// The counts.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The counts, without a copy.
    pub fn into_tally(self) -> Tally {
        self.tally
    }

    /// The indexes of the games, from 0.
    pub fn games(&self) -> Range<u64> {
        self.first..self.first.saturating_add(self.tally.games())
    }

    /// Whether it could have been played.
    pub fn is_consistent(&self) -> bool {
        self.games().end <= MAX_GAMES && self.tally.is_consistent()
    }

    /// Adds the games that follow. A part without games joins any other.
    pub fn join(&mut self, next: &Self) -> Result<(), SimulateError> {
        if self.games().is_empty() {
            self.clone_from(next);
        } else if !next.games().is_empty() {
            if next.first != self.games().end {
                return Err(SimulateError::PartsDoNotFit);
            }
            self.tally.merge(&next.tally)?;
        }
        Ok(())
    }
}
