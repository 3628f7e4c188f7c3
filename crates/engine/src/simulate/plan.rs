//! Which games a run plays, and how much of them has been played.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::kernel::Shape;
use super::simd::Kernel;
use crate::scenario::{Scenario, Setup};
use crate::stats::{Interval, PairedMeasure, Z_95};
use crate::tally::{Overflow, PairTally, Tally, Within};
use crate::threads::MAX_THREADS;

/// Paired games are shared out among shards and threads in batches of this many.
pub(super) const PAIRED_BATCH: u64 = 4_096;
/// The most games of one scenario.
pub const MAX_GAMES: u64 = 1_000_000_000_000_000;
/// The finished games that a precision needs: fewer can agree by chance, and show no deviation.
pub const FEWEST_FOR_PRECISION: u64 = 1_000;

/// Why a simulation gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum SimulateError {
    #[error("the run was cancelled")]
    Cancelled,
    #[error("games are numbered from 1 to {MAX_GAMES}")]
    Games,
    #[error("a run has 1 to {MAX_THREADS} threads")]
    Threads,
    #[error("the threads could not be started ({0}); ask for fewer")]
    Spawn(String),
    #[error("this CPU has no {} kernel, as it lacks {}; use auto, or scalar", .0, .0.lacking())]
    Kernel(Kernel),
    #[error("a precision is a number above 0, such as 0.01")]
    Precision,
    #[error(
        "a shard cannot stop at a precision, which needs all the games; give a number of games"
    )]
    PrecisionInShard,
    #[error("a shard is I/N with I from 1 to N and N up to {}, such as 2/5", Shard::MAX_COUNT)]
    Shard,
    #[error("the games already played overlap, leave a gap or belong to another run")]
    PartsDoNotFit,
    #[error("a pair names a scenario that the grid does not have")]
    Pair,
    #[error(transparent)]
    Overflow(#[from] Overflow),
}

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
    /// Whether game K has the same throws in every scenario that has the same dice. These are other
    /// games than those of a plain run. A precision then stops all scenarios together, once the
    /// difference in turns of every contrast has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paired: bool,
}

impl Plan {
    /// This many games of each scenario, with seed 1.
    pub fn new(games: u64) -> Self {
        Self { games, seed: 1, precision: None, detail: false, shard: None, paired: false }
    }

    /// A shard plays the same games of all paired scenarios.
    pub(super) fn paired_games(&self) -> Range<u64> {
        self.games_in_batches_of(0, PAIRED_BATCH)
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
}

/// The margin of the mean turns, however few the games.
pub fn half_width(tally: &Tally) -> Option<f64> {
    Some(Z_95 * (tally.turns_mean()?.sd? / (tally.finished as f64).sqrt()))
}

/// A scenario of a paired grid, and the one that it is set against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// The scenario's place in the grid.
    pub scenario: usize,
    /// The baseline's place.
    pub baseline: usize,
    /// Lengths to count games against: the scenario's, and then the baseline's.
    pub within: Option<[Within; 2]>,
}

impl Pair {
    /// Its tally of no games; none if the two have different dice, and so share no throws.
    pub(super) fn blank_tally(&self, setups: &[Setup]) -> Option<PairTally> {
        let (ours, theirs) = (setups[self.scenario].rules(), setups[self.baseline].rules());
        if ours.dice != theirs.dice {
            return None;
        }
        let earn_alike = ours.again == theirs.again
            || ours.dice_sets().chain(theirs.dice_sets()).all(|dice| {
                dice.rolls()
                    .into_iter()
                    .all(|roll| ours.earns(dice, roll) == theirs.earns(dice, roll))
            });
        let seats_get_same_throws = ours.players == theirs.players && earn_alike;
        Some(PairTally {
            baseline: self.baseline,
            winner_changed: seats_get_same_throws.then_some(0),
            within: self.within,
            ..PairTally::default()
        })
    }
}

/// Whether paired scenarios with these tallies may stop: the interval of every pair's difference in
/// turns is at most ± `precision`. Where there is no pair, that of every mean must be.
///
/// A scenario with a capped game or with no finished one has no interval that more games could
/// narrow, and keeps nobody waiting.
pub fn are_pairs_precise(precision: f64, pairs: &[Pair], tallies: &[&Tally]) -> bool {
    let has_interval = |tally: &Tally| tally.capped == 0 && tally.finished > 0;
    let is_precise = |margin: Option<f64>, finished: u64| {
        finished >= FEWEST_FOR_PRECISION && margin.is_some_and(|margin| margin <= precision)
    };
    if pairs.is_empty() {
        return tallies
            .iter()
            .all(|tally| !has_interval(tally) || is_precise(half_width(tally), tally.finished));
    }
    pairs.iter().all(|pair| {
        let (Some(ours), Some(theirs)) = (tallies.get(pair.scenario), tallies.get(pair.baseline))
        else {
            return false;
        };
        if !has_interval(ours) || !has_interval(theirs) {
            return true;
        }
        let game_by_game =
            ours.pair(pair.baseline).and_then(|pair| pair.interval(PairedMeasure::Turns));
        let interval =
            game_by_game.or_else(|| ours.turns_mean()?.difference_interval(theirs.turns_mean()?));
        is_precise(interval.map(Interval::margin), ours.finished.min(theirs.finished))
    })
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
    pub(crate) const MAX_COUNT: u64 = 1_000_000;

    /// None unless `index` is from 1 to `count`.
    pub fn new(index: u64, count: u64) -> Option<Self> {
        ((1..=count).contains(&index) && count <= Self::MAX_COUNT).then_some(Self { index, count })
    }

    /// Which part this is, from 1.
    #[doc(hidden)]
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many parts there are.
    #[doc(hidden)]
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

/// Cuts a range of games where batches meet.
pub(super) fn batches(games: Range<u64>, batch: u64) -> impl Iterator<Item = Range<u64>> {
    let numbers = games.start / batch..games.end.div_ceil(batch);
    let cut = move |n: u64| (n * batch).max(games.start)..((n + 1) * batch).min(games.end);
    numbers.map(cut).filter(|games| !games.is_empty())
}

/// The indexes, from 0, of the games to play of the scenario at this place in its grid.
pub fn games_of(plan: &Plan, place: usize, scenario: &Scenario) -> Range<u64> {
    if plan.paired {
        return plan.paired_games();
    }
    plan.games_in_batches_of(place, Shape::of(scenario, scenario.setup().fingerprint()).batch)
}

/// Whether a tally of at least `fewest` finished games has the plan's precision.
pub fn is_precise(plan: &Plan, tally: &Tally, fewest: u64) -> bool {
    let half_width = half_width(tally).filter(|_| tally.finished >= fewest);
    half_width.zip(plan.precision).is_some_and(|(found, wanted)| found <= wanted)
}

/// Refuses a plan that cannot be played.
pub fn check_plan(plan: &Plan) -> Result<(), SimulateError> {
    match plan.precision {
        _ if !(1..=MAX_GAMES).contains(&plan.games) => Err(SimulateError::Games),
        Some(precision) if !(precision > 0.0 && precision.is_finite()) => {
            Err(SimulateError::Precision)
        }
        Some(_) if plan.shard.is_some() => Err(SimulateError::PrecisionInShard),
        _ => Ok(()),
    }
}
