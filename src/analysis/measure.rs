//! What scenarios differ in, and what is measured of them.

use ladders_engine::exact::Solution;
use ladders_engine::rules::Rule;
use ladders_engine::stats::{Interval, Mean, Share};
use ladders_engine::tally::{Sums, Tally};

use super::unit::Limit;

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
    /// The share of all games won within [`Request::within`](super::Request::within).
    Within,
    /// The mean minutes of finished games, at
    /// [`Request::roll_seconds`](super::Request::roll_seconds).
    Minutes,
    /// Their mean changes of the lead. It and those below are of the [`Race`](crate::tally::Race).
    LeadChanges,
    /// The mean of the winner's greatest deficit, in squares.
    Comeback,
    /// The share of finished games won from a quarter of the goal behind.
    ComebackShare,
    /// The mean squares that the nearest other token had left at the win.
    Margin,
    /// The share of finished games in which that was at most the highest total of the dice.
    Close,
    /// The share of finished games that left a token with over two thirds of the way to go.
    Stranded,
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
        Self::Minutes,
        Self::LeadChanges,
        Self::Comeback,
        Self::ComebackShare,
        Self::Margin,
        Self::Close,
        Self::Stranded,
    ];

    /// The measures of the race, which only games with detail have.
    pub(crate) const RACE: &[Self] = Self::ALL.split_at(Self::LeadChanges as usize).1;

    /// The measure's column in `summary.csv` or `race.csv`, such as `turns_mean`.
    pub fn column(self) -> &'static str {
        match self {
            Self::Turns => "turns_mean",
            Self::Rounds => "rounds_mean",
            Self::Rolls => "rolls_mean",
            Self::Stalls => "stalls_mean",
            Self::FirstSeat => "first_seat_share",
            Self::Finish => "finish_share",
            Self::Within => "within_share",
            Self::Minutes => "minutes_mean",
            Self::LeadChanges => "lead_changes_mean",
            Self::Comeback => "comeback_mean",
            Self::ComebackShare => "comeback_share",
            Self::Margin => "margin_mean",
            Self::Close => "close_share",
            Self::Stranded => "stranded_share",
        }
    }

    pub(crate) fn is_share(self) -> bool {
        self.column().ends_with("_share")
    }

    pub(super) fn sampled(self, tally: &Tally, asked: Asked) -> Option<Sample> {
        // The cap cuts off the longest games, so an interval of the rest would mislead.
        let mean =
            |mean| if tally.capped > 0 { Sample::CutShort(mean) } else { Sample::Mean(mean) };
        let per_game = |sums: Sums| Mean::of(sums, tally.finished).map(mean);
        let share = |games| Share::of(games, tally.finished).map(Sample::Share);
        match self {
            Self::Turns => tally.turns_mean().map(mean),
            Self::Rounds => tally.rounds_mean().map(mean),
            Self::Rolls => tally.rolls_mean().map(mean),
            Self::Stalls => tally.stalls_mean().map(mean),
            Self::FirstSeat => tally.seat_share(1).map(Sample::Share),
            Self::Finish => tally.finish_share().map(Sample::Share),
            Self::Within => match asked.within? {
                Limit::Turns(turns) => tally.within_share(turns).map(Sample::Share),
                Limit::Rolls(rolls) => tally.within_rolls_share(rolls).map(Sample::Share),
            },
            Self::Minutes => Some(mean(tally.rolls_mean()?.times(asked.minutes(1.0)?))),
            Self::LeadChanges => per_game(tally.race()?.lead_changes),
            Self::Comeback => per_game(tally.race()?.comeback),
            Self::ComebackShare => share(tally.race()?.comeback_games),
            Self::Margin => per_game(tally.race()?.margin),
            Self::Close => share(tally.race()?.close_games),
            Self::Stranded => share(tally.race()?.stranded_games),
        }
    }

    pub(super) fn solved(self, solution: &Solution, asked: Asked) -> Option<f64> {
        match self {
            Self::Turns => solution.turns_mean,
            Self::Rounds => solution.rounds_mean,
            Self::Rolls => solution.rolls_mean,
            Self::Stalls => solution.stalls_mean,
            Self::FirstSeat => solution.seat_shares.first().copied(),
            Self::Finish => Some(solution.finish_share),
            Self::Within => solution.within_share,
            Self::Minutes => asked.minutes(solution.rolls_mean?),
            _ => None,
        }
    }
}

/// What a request adds to one scenario's measures.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Asked {
    pub within: Option<Limit>,
    pub roll_seconds: Option<f64>,
}

impl Asked {
    pub fn minutes(self, rolls: f64) -> Option<f64> {
        Some(rolls * self.roll_seconds? / 60.0)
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
