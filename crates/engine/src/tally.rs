//! Integer counts of games. They add up to the same result in any order.

use std::sync::LazyLock;

use num_traits::CheckedAdd;
use serde::{Deserialize, Serialize};

use crate::scenario::Scenario;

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
    /// Adds so many games that have this value.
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
#[non_exhaustive]
pub struct Extreme {
    /// Its length.
    pub turns: u64,
    /// Its number, from 1; the lowest on a tie.
    pub game: u64,
}

impl Extreme {
    pub(crate) fn shorter(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by_key(|extreme| (extreme.turns, extreme.game))
    }

    pub(crate) fn longer(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by_key(|extreme| (!extreme.turns, extreme.game))
    }
}

/// How the lead went, over finished games and up to the roll that took the winner home. A token's
/// distance is the squares between it and the goal. The standings are read after each round, and
/// at the win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
#[non_exhaustive]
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
    #[doc(hidden)]
    pub turns: Sums,
    /// Turns divided by the players, rounded up.
    #[doc(hidden)]
    pub rounds: Sums,
    /// Rolls, refused and penalised ones too.
    #[doc(hidden)]
    pub rolls: Sums,
    /// Rolls that passed the last square and were refused or bounced.
    #[doc(hidden)]
    pub stalls: Sums,
    /// The most stalls in one game.
    #[doc(hidden)]
    pub stalls_max: u64,
    /// Each seat's wins, the first seat first; empty in a tally of no games.
    pub wins: Vec<u64>,
    /// The shortest game.
    #[doc(hidden)]
    pub shortest: Option<Extreme>,
    /// The longest game.
    #[doc(hidden)]
    pub longest: Option<Extreme>,
    /// Games by their turns.
    pub turns_histogram: Histogram,
    /// Games by their stalls.
    #[doc(hidden)]
    pub stalls_histogram: Histogram,
    /// The further counts, where they were asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub detail: Option<Detail>,
    /// Games by their rolls; none where every roll is a turn, or if release 0.1.0 played any of
    /// the games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub rolls_histogram: Option<Histogram>,
    /// In a paired run, these games beside those of each baseline that has the same dice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub pairs: Vec<PairTally>,
}

impl Tally {
    /// The tally of games that are stuck before their first roll.
    pub(crate) fn all_stuck(scenario: &Scenario, games: u64, has_detail: bool) -> Self {
        let board = scenario.board();
        let detail = has_detail.then(|| Detail {
            rests: vec![0; board.size() as usize + 1],
            jump_uses: vec![0; board.jumps().len()],
            race: (scenario.rules().players > 1).then(Race::default),
            ..Detail::default()
        });
        Self {
            stuck: games,
            wins: vec![0; scenario.rules().players as usize],
            detail,
            rolls_histogram: (!scenario.setup().rolls_are_turns()).then(Histogram::default),
            ..Self::default()
        }
    }

    /// These games beside those of the scenario at this place in the grid, if they were paired.
    #[doc(hidden)]
    pub fn pair(&self, baseline: usize) -> Option<&PairTally> {
        self.pairs.iter().find(|pair| pair.baseline == baseline)
    }

    /// A pair is of all the games, or it is left out.
    fn merged_pairs(&self, other: &Self) -> Result<Vec<PairTally>, Overflow> {
        if self.games() == 0 {
            return Ok(other.pairs.clone());
        }
        if other.games() == 0 {
            return Ok(self.pairs.clone());
        }
        let mut pairs = Vec::new();
        for ours in &self.pairs {
            if let Some(theirs) = other.pairs.iter().find(|theirs| ours.counts_as(theirs)) {
                pairs.push(ours.merged(theirs)?);
            }
        }
        Ok(pairs)
    }

    /// All games, finished or not.
    pub fn games(&self) -> u64 {
        self.finished.saturating_add(self.stuck).saturating_add(self.capped)
    }

    /// The [race](Detail::race), where it was counted.
    #[doc(hidden)]
    pub fn race(&self) -> Option<&Race> {
        self.detail.as_ref()?.race.as_ref()
    }

    /// Adds other games of the same scenario. On an error nothing changes.
    #[doc(hidden)]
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
            pairs: self.merged_pairs(other)?,
        };
        Ok(())
    }

    /// Whether the counts agree with each other, as those of played games do.
    pub(crate) fn is_consistent(&self) -> bool {
        let finished = u128::from(self.finished);
        let counts_all = |h: &Histogram| h.is_in_order() && h.total() == finished;
        counts_all(&self.turns_histogram)
            && counts_all(&self.stalls_histogram)
            && self.rolls_histogram.as_ref().is_none_or(counts_all)
            && self.race().is_none_or(|race| race.fits(self.finished))
            && self.wins.iter().copied().map(u128::from).sum::<u128>() == finished
            && self.pairs.iter().all(|pair| pair.fits(self))
            && self.shortest.is_some() == (finished > 0)
            && self.longest.is_some() == (finished > 0)
    }
}

/// A limit on the length of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Within {
    /// At most so many turns.
    Turns(u64),
    /// At most so many rolls.
    Rolls(u64),
}

/// The sums of a measure in one scenario minus the same measure in another, game by game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Differences {
    pub sum: i128,
    pub squares: u128,
}

impl Differences {
    #[inline]
    pub fn record(&mut self, ours: u64, theirs: u64) {
        self.sum += i128::from(ours) - i128::from(theirs);
        self.squares += u128::from(ours.abs_diff(theirs)).pow(2);
    }

    fn merged(self, other: Self) -> Result<Self, Overflow> {
        Ok(Self { sum: add(self.sum, other.sum)?, squares: add(self.squares, other.squares)? })
    }
}

/// The games of a scenario beside the same games of a baseline. Unless it says otherwise, a count
/// is of the games that finished in both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairTally {
    /// The baseline's place in the grid.
    pub baseline: usize,
    /// All games, finished or not.
    pub games: u64,
    /// Those that finished in both.
    pub finished: u64,
    /// Those that another seat won. There is no such count if the players or `--again` differ,
    /// since the same throws then go to other seats.
    pub winner_changed: Option<u64>,
    /// The lowest of those games, from 1.
    pub example_game: Option<u64>,
    /// Those that took fewer rolls than in the baseline.
    pub shorter: u64,
    /// Those that took more.
    pub longer: u64,
    /// The limits on length that were counted: the scenario's, and then the baseline's.
    pub within: Option<[Within; 2]>,
    pub(crate) turns: Differences,
    pub(crate) rounds: Differences,
    pub(crate) rolls: Differences,
    pub(crate) stalls: Differences,
    /// Of a measure that is 1 if the first seat won.
    pub(crate) first_seat: Differences,
    /// Over all games, of a measure that is 1 if the game finished.
    pub(crate) finish: Differences,
    /// The same if it finished `within` its limit.
    pub(crate) in_time: Differences,
}

impl PairTally {
    /// Whether both count the same things against the same baseline.
    pub(crate) fn counts_as(&self, other: &Self) -> bool {
        self.baseline == other.baseline
            && self.within == other.within
            && self.winner_changed.is_some() == other.winner_changed.is_some()
    }

    fn merged(&self, other: &Self) -> Result<Self, Overflow> {
        let winner_changed = match (self.winner_changed, other.winner_changed) {
            (Some(ours), Some(theirs)) => Some(add(ours, theirs)?),
            _ => None,
        };
        Ok(Self {
            baseline: self.baseline,
            games: add(self.games, other.games)?,
            finished: add(self.finished, other.finished)?,
            winner_changed,
            example_game: self.example_game.into_iter().chain(other.example_game).min(),
            shorter: add(self.shorter, other.shorter)?,
            longer: add(self.longer, other.longer)?,
            within: self.within,
            turns: self.turns.merged(other.turns)?,
            rounds: self.rounds.merged(other.rounds)?,
            rolls: self.rolls.merged(other.rolls)?,
            stalls: self.stalls.merged(other.stalls)?,
            first_seat: self.first_seat.merged(other.first_seat)?,
            finish: self.finish.merged(other.finish)?,
            in_time: self.in_time.merged(other.in_time)?,
        })
    }

    /// Whether its counts agree with each other, and with the tally of its scenario.
    fn fits(&self, tally: &Tally) -> bool {
        let changed = self.winner_changed.unwrap_or(0);
        let is_of_shares = |shares: &Differences| {
            shares.sum.unsigned_abs() <= shares.squares && shares.squares <= self.games.into()
        };
        self.games == tally.games()
            && self.finished <= tally.finished
            && self.shorter.saturating_add(self.longer) <= self.finished
            && changed <= self.finished
            && self.example_game.is_some() == (changed > 0)
            && [self.first_seat, self.finish, self.in_time].iter().all(is_of_shares)
    }
}

/// Four significant digits keep values exact up to 32,767, and buckets 0.01% wide beyond.
pub(crate) const SIGNIFICANT_DIGITS: u8 = 4;
/// From this value up, a row of a histogram is a bucket of several.
pub(crate) const FIRST_BUCKET: u64 = 32_768;

static BUCKETS: LazyLock<hdrhistogram::Histogram<u8>> = LazyLock::new(|| {
    hdrhistogram::Histogram::new(SIGNIFICANT_DIGITS).expect("hdrhistogram takes up to 5 digits")
});

/// Counts in the buckets of an `hdrhistogram`: exact up to 32,767, and at most 0.01% wide beyond.
/// Only buckets with a count are kept, so that a large grid's results stay small.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Histogram(Vec<(u64, u64)>);

impl Histogram {
    /// The value under which `value` is listed: the highest of its bucket.
    pub fn bucket(value: u64) -> u64 {
        BUCKETS.highest_equivalent(value)
    }

    /// Each bucket's highest value with its count, in rising order.
    pub fn rows(&self) -> &[(u64, u64)] {
        &self.0
    }

    /// The sum of the counts.
    pub fn total(&self) -> u128 {
        self.0.iter().map(|&(_, count)| u128::from(count)).sum()
    }

    /// The count of values up to `value`; a bucket counts once `value` reaches its highest.
    pub fn count_up_to(&self, value: u64) -> u64 {
        let rows = self.0.iter().take_while(|row| row.0 <= value);
        rows.fold(0, |sum, row| row.1.saturating_add(sum))
    }

    /// The least value with `per_mille` thousandths of `population` at or below it. Members of
    /// the population that were not counted are taken as endless.
    pub fn percentile(&self, per_mille: u32, population: u64) -> Option<u64> {
        let wanted = u128::from(population) * u128::from(per_mille);
        let mut seen = 0;
        self.0.iter().find_map(|&(value, count)| {
            seen += u128::from(count);
            (seen * 1000 >= wanted).then_some(value)
        })
    }

    /// The least of the commonest values, taking a bucket's count as spread evenly over it; none
    /// if a bucket that stands alone could hold a commoner one.
    pub fn mode(&self) -> Option<u64> {
        let height = |&(value, games): &(u64, u64)| match value {
            ..FIRST_BUCKET => games as f64,
            _ => games as f64 / BUCKETS.equivalent_range(value) as f64,
        };
        let mode = self.0.iter().rev().max_by(|a, b| height(a).total_cmp(&height(b)))?.0;
        (!Self::may_hide_mode(&self.0, mode)).then_some(mode)
    }

    /// Whether a bucket holds more than that of `mode` and has no neighbour, so that nothing
    /// suggests that it is evenly filled.
    pub(crate) fn may_hide_mode<T: PartialOrd>(rows: &[(u64, T)], mode: u64) -> bool {
        let at = |value| rows.binary_search_by_key(&value, |row| row.0).ok().map(|i| &rows[i].1);
        let at_mode = at(mode);
        let mut fuller = rows.iter().filter(|row| row.0 > mode && Some(&row.1) > at_mode);
        fuller.any(|&(value, _)| {
            let before = BUCKETS.lowest_equivalent(value) - 1;
            let is_wide = before + 1 < value;
            is_wide && at(before).or(at(Self::bucket(value.saturating_add(1)))).is_none()
        })
    }

    /// From buckets that are already in rising order.
    pub(crate) fn from_rows(rows: impl IntoIterator<Item = (u64, u64)>) -> Self {
        Self(rows.into_iter().filter(|row| row.1 > 0).collect())
    }

    fn merged(&self, other: &Self) -> Result<Self, Overflow> {
        let mut rows = Vec::with_capacity(self.0.len().max(other.0.len()));
        let mut theirs = other.0.iter().copied().peekable();
        for &(value, count) in &self.0 {
            while let Some(row) = theirs.next_if(|row| row.0 < value) {
                rows.push(row);
            }
            let more = theirs.next_if(|row| row.0 == value).map_or(0, |row| row.1);
            rows.push((value, add(count, more)?));
        }
        rows.extend(theirs);
        Ok(Self(rows))
    }

    fn is_in_order(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.0 < b.0)
    }
}
