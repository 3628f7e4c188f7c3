//! Integer counts of games. They add up to the same result in any order.

mod histogram;

use num_traits::CheckedAdd;
use serde::{Deserialize, Serialize};

pub use histogram::Histogram;
pub use histogram::SIGNIFICANT_DIGITS;

/// Tallies whose sum does not fit; no run that was really played gets there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tallies are too large to add up")]
pub struct Overflow;

fn add<T: CheckedAdd>(a: T, b: T) -> Result<T, Overflow> {
    a.checked_add(&b).ok_or(Overflow)
}

fn add_each<T: CheckedAdd + Copy + Default>(a: &[T], b: &[T]) -> Result<Vec<T>, Overflow> {
    let at = |list: &[T], index: usize| list.get(index).copied().unwrap_or_default();
    (0..a.len().max(b.len())).map(|index| add(at(a, index), at(b, index))).collect()
}

/// The sums from which a measure's mean and deviation follow exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    /// The sum of the values.
    pub sum: u128,
    /// The sum of their squares.
    pub squares: u128,
}

impl Sums {
    #[inline]
    pub fn record(&mut self, value: u64, games: u64) {
        let sum = u128::from(value) * u128::from(games);
        self.sum += sum;
        self.squares += sum * u128::from(value);
    }

    fn merged(self, other: Self) -> Result<Self, Overflow> {
        Ok(Self { sum: add(self.sum, other.sum)?, squares: add(self.squares, other.squares)? })
    }
}

/// The shortest or longest finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extreme {
    /// Its length.
    pub turns: u64,
    /// Its number, from 1; the lowest on a tie.
    pub game: u64,
}

impl Extreme {
    pub fn shorter(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by_key(|extreme| (extreme.turns, extreme.game))
    }

    pub fn longer(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by_key(|extreme| (!extreme.turns, extreme.game))
    }
}

/// How the lead went, over finished games and up to the roll that took the winner home. A token's
/// distance is the squares between it and the goal. The standings are read after each round, and
/// at the win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Race {
    /// The readings at which one seat alone was nearest, and another than the last such seat.
    pub lead_changes: Sums,
    /// The winner's greatest deficit at any reading.
    pub comeback: Sums,
    /// The games in which that deficit reached a quarter of the goal.
    pub comeback_games: u64,
    /// The least distance of any other token at the win.
    pub margin: Sums,
    /// The games in which that margin was at most the highest total of the dice.
    pub close_games: u64,
    /// The games in which some token had over two thirds of the way to go at the win.
    pub stranded_games: u64,
}

impl Race {
    fn merged(&self, other: &Self) -> Result<Self, Overflow> {
        Ok(Self {
            lead_changes: self.lead_changes.merged(other.lead_changes)?,
            comeback: self.comeback.merged(other.comeback)?,
            comeback_games: add(self.comeback_games, other.comeback_games)?,
            margin: self.margin.merged(other.margin)?,
            close_games: add(self.close_games, other.close_games)?,
            stranded_games: add(self.stranded_games, other.stranded_games)?,
        })
    }

    fn fits(&self, finished: u64) -> bool {
        self.comeback_games.max(self.close_games).max(self.stranded_games) <= finished
    }
}

/// The sum of counts that a tally may lack. It is of all the games, or there is none.
fn merged_if_whole<'a, T: Clone + 'a>(
    [ours, theirs]: [&'a Tally; 2],
    counts: impl Fn(&'a Tally) -> Option<&'a T>,
    merged: impl Fn(&T, &T) -> Result<T, Overflow>,
) -> Result<Option<T>, Overflow> {
    match (counts(ours), counts(theirs)) {
        (Some(a), Some(b)) => merged(a, b).map(Some),
        (Some(counts), None) if theirs.games() == 0 => Ok(Some(counts.clone())),
        (None, Some(counts)) if ours.games() == 0 => Ok(Some(counts.clone())),
        _ => Ok(None),
    }
}

/// What `--detail` counts, over finished games.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    /// For each square from 0, the rolls that ended with the mover's token there.
    pub rests: Vec<u128>,
    /// How often each jump was taken, in the order of [`Board::jumps`](crate::Board::jumps).
    pub jump_uses: Vec<u128>,
    /// The sum of each game's longest run of stalls by one seat.
    pub streak_sum: u128,
    /// The longest such run.
    pub streak_max: u64,
    /// The sum of the games' endgame turns.
    pub endgame_turns_sum: u128,
    /// The race; none with one player, or if release 0.1.0 played any of the games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub race: Option<Race>,
}

impl Detail {
    fn merged(&self, other: &Self) -> Result<Self, Overflow> {
        Ok(Self {
            rests: add_each(&self.rests, &other.rests)?,
            jump_uses: add_each(&self.jump_uses, &other.jump_uses)?,
            streak_sum: add(self.streak_sum, other.streak_sum)?,
            streak_max: self.streak_max.max(other.streak_max),
            endgame_turns_sum: add(self.endgame_turns_sum, other.endgame_turns_sum)?,
            race: None,
        })
    }
}

/// The counts of a set of games. All but `stuck` and `capped` are over finished games.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Games that somebody won.
    pub finished: u64,
    /// Games that nobody could win any more.
    pub stuck: u64,
    /// Games given up at the cap on rolls.
    pub capped: u64,
    /// Turns, of all seats together.
    pub turns: Sums,
    /// Turns divided by the players, rounded up.
    pub rounds: Sums,
    /// Rolls, refused and penalised ones too.
    pub rolls: Sums,
    /// Rolls that passed the last square and were refused or bounced.
    pub stalls: Sums,
    /// The most stalls in one game.
    pub stalls_max: u64,
    /// Each seat's wins, the first seat first; empty in a tally of no games.
    pub wins: Vec<u64>,
    /// The shortest game.
    pub shortest: Option<Extreme>,
    /// The longest game.
    pub longest: Option<Extreme>,
    /// Games by their turns.
    pub turns_histogram: Histogram,
    /// Games by their stalls.
    pub stalls_histogram: Histogram,
    /// The further counts, where they were asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Detail>,
    /// Games by their rolls; none where every roll is a turn, or if release 0.1.0 played any of
    /// the games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rolls_histogram: Option<Histogram>,
}

impl Tally {
    /// All games, finished or not.
    pub fn games(&self) -> u64 {
        self.finished.saturating_add(self.stuck).saturating_add(self.capped)
    }

    /// The [race](Detail::race), where it was counted.
    pub fn race(&self) -> Option<&Race> {
        self.detail.as_ref()?.race.as_ref()
    }

    /// Adds other games of the same scenario. On an error nothing changes.
    pub fn merge(&mut self, other: &Self) -> Result<(), Overflow> {
        add(self.games(), other.games())?;
        let race = merged_if_whole([self, other], Self::race, Race::merged)?;
        let detail = match (&self.detail, &other.detail) {
            (Some(ours), Some(theirs)) => Some(ours.merged(theirs)?),
            (ours, theirs) => ours.as_ref().or(theirs.as_ref()).cloned(),
        };
        *self = Self {
            finished: self.finished + other.finished,
            stuck: self.stuck + other.stuck,
            capped: self.capped + other.capped,
            turns: self.turns.merged(other.turns)?,
            rounds: self.rounds.merged(other.rounds)?,
            rolls: self.rolls.merged(other.rolls)?,
            stalls: self.stalls.merged(other.stalls)?,
            stalls_max: self.stalls_max.max(other.stalls_max),
            wins: add_each(&self.wins, &other.wins)?,
            shortest: Extreme::shorter(self.shortest, other.shortest),
            longest: Extreme::longer(self.longest, other.longest),
            turns_histogram: self.turns_histogram.merged(&other.turns_histogram)?,
            stalls_histogram: self.stalls_histogram.merged(&other.stalls_histogram)?,
            detail: detail.map(|detail| Detail { race, ..detail }),
            rolls_histogram: merged_if_whole(
                [self, other],
                |tally| tally.rolls_histogram.as_ref(),
                Histogram::merged,
            )?,
        };
        Ok(())
    }

    /// Whether the counts agree with each other, as those of played games do.
    pub fn is_consistent(&self) -> bool {
        let finished = u128::from(self.finished);
        let counts_all = |h: &Histogram| h.is_in_order() && h.total() == finished;
        counts_all(&self.turns_histogram)
            && counts_all(&self.stalls_histogram)
            && self.rolls_histogram.as_ref().is_none_or(counts_all)
            && self.race().is_none_or(|race| race.fits(self.finished))
            && self.wins.iter().copied().map(u128::from).sum::<u128>() == finished
            && self.shortest.is_some() == (finished > 0)
            && self.longest.is_some() == (finished > 0)
    }
}
