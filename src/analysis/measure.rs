//! What scenarios differ in, and what is measured of them.

use crate::exact::Solution;
use crate::rules::Rule;
use crate::stats::{Interval, Mean, Share};
use crate::tally::Tally;

/// A direction in which the scenarios of a grid differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Axis {
    /// The board.
    Board,
    /// One of the rules.
    Rule(Rule),
}

impl Axis {
    /// The axis's column in result files, such as `board` or `again_limit`.
    pub fn name(self) -> String {
        match self {
            Self::Board => "board".into(),
            Self::Rule(rule) => rule.column(),
        }
    }
}

/// A figure by which scenarios are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// The mean turns of finished games.
    Turns,
    /// Their mean rounds.
    Rounds,
    /// Their mean rolls.
    Rolls,
    /// Their mean stalls.
    Stalls,
    /// The share of them that the first seat won.
    FirstSeat,
    /// The share of all games that finished.
    Finish,
    /// The share of all games won within [`Request::within`](super::Request::within) turns.
    Within,
}

impl Measure {
    /// Every measure, in the order of `comparison.csv`.
    pub const ALL: &[Self] = &[
        Self::Turns,
        Self::Rounds,
        Self::Rolls,
        Self::Stalls,
        Self::FirstSeat,
        Self::Finish,
        Self::Within,
    ];

    /// The measure's column in `summary.csv`, such as `turns_mean`.
    pub fn column(self) -> &'static str {
        match self {
            Self::Turns => "turns_mean",
            Self::Rounds => "rounds_mean",
            Self::Rolls => "rolls_mean",
            Self::Stalls => "stalls_mean",
            Self::FirstSeat => "first_seat_share",
            Self::Finish => "finish_share",
            Self::Within => "within_share",
        }
    }

    pub(crate) fn is_share(self) -> bool {
        matches!(self, Self::FirstSeat | Self::Finish | Self::Within)
    }

    pub(super) fn sampled(self, tally: &Tally, within: Option<u64>) -> Option<Sample> {
        // The cap cuts off the longest games, so an interval of the rest would mislead.
        let mean =
            |mean| if tally.capped > 0 { Sample::CutShort(mean) } else { Sample::Mean(mean) };
        match self {
            Self::Turns => tally.turns_mean().map(mean),
            Self::Rounds => tally.rounds_mean().map(mean),
            Self::Rolls => tally.rolls_mean().map(mean),
            Self::Stalls => tally.stalls_mean().map(mean),
            Self::FirstSeat => tally.seat_share(1).map(Sample::Share),
            Self::Finish => tally.finish_share().map(Sample::Share),
            Self::Within => tally.within_share(within?).map(Sample::Share),
        }
    }

    pub(super) fn solved(self, solution: &Solution) -> Option<f64> {
        match self {
            Self::Turns => solution.turns_mean,
            Self::Rounds => solution.rounds_mean,
            Self::Rolls => solution.rolls_mean,
            Self::Stalls => solution.stalls_mean,
            Self::FirstSeat => solution.seat_shares.first().copied(),
            Self::Finish => Some(solution.finish_share),
            Self::Within => solution.within_share,
        }
    }
}

/// A figure, simulated or exact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// Its 95% interval; none if it is exact, or a mean of under 30 games or beside capped ones.
    pub interval: Option<Interval>,
}

impl Estimate {
    pub(super) fn bare(value: f64) -> Self {
        Self { value, interval: None }
    }
}

/// A measure of games that were played.
#[derive(Clone, Copy)]
pub(super) enum Sample {
    Mean(Mean),
    CutShort(Mean),
    Share(Share),
}

impl Sample {
    pub fn estimate(self) -> Estimate {
        match self {
            Self::Mean(mean) => Estimate { value: mean.value, interval: mean.interval() },
            Self::CutShort(mean) => Estimate::bare(mean.value),
            Self::Share(share) => Estimate { value: share.value, interval: Some(share.interval()) },
        }
    }

    pub fn difference_interval(self, baseline: Self) -> Option<Interval> {
        match (self, baseline) {
            (Self::Mean(ours), Self::Mean(theirs)) => ours.difference_interval(theirs),
            (Self::Share(ours), Self::Share(theirs)) => Some(ours.difference_interval(theirs)),
            _ => None,
        }
    }
}
