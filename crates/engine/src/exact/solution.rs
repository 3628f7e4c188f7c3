//! What the solver returns, and how it is summed up from each turn's chance of a win.

use std::borrow::Cow;
use std::iter;

use crate::board::Chains;
use crate::markov::SolveError;
use crate::scenario::{Scenario, Setup};
use crate::tally::{FIRST_BUCKET, Histogram};

/// A distribution's rows end where at most this share of the finished games is left.
pub const UNLISTED: f64 = 1e-12;
/// No row is listed past this many turns, which keeps a histogram under half a million rows.
const LAST_ROW: u64 = 1 << 40;
/// Shares this close, relatively, are equal but for rounding.
const TIE: f64 = 1e-13;

/// The figures that are wanted beside the means.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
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
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub within_share: Option<f64>,
    /// All games by their turns; absent if only means were asked for.
    #[serde(skip)]
    pub turns: Option<Distribution>,
    /// Finished games by their stalls; absent if not asked for, or if games are too long for it.
    #[serde(skip)]
    pub stalls: Option<Distribution>,
    /// The share of finished games with a stall; absent where `stalls` is.
    #[serde(skip)]
    #[doc(hidden)]
    pub stalled_share: Option<f64>,
    /// The squares and jumps, where they were asked for and some game finishes.
    #[serde(skip)]
    #[doc(hidden)]
    pub detail: Option<Detail>,
    /// All games by their rolls; absent if not asked for, or if games are too long for it.
    #[serde(skip)]
    #[doc(hidden)]
    pub rolls: Option<Distribution>,
}

impl Solution {
    pub(crate) fn unwinnable(wanted: &Wanted) -> Self {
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
    pub(crate) fn set_seat_shares(&mut self, wins: &[f64]) {
        let all: f64 = wins.iter().sum();
        self.seat_shares = wins.iter().map(|wins| wins / all).collect();
    }

    /// Sets the distribution of rolls, if it is wanted: that of turns where they are the same, or
    /// else the one that `solve` finds for finished games.
    pub(crate) fn set_rolls(
        &mut self,
        wanted: &Wanted,
        are_turns: bool,
        solve: impl FnOnce() -> Result<Option<Rows>, SolveError>,
    ) -> Result<(), SolveError> {
        if are_turns {
            self.rolls_mean = self.turns_mean;
            self.rolls = self.turns.clone().filter(|_| wanted.rolls);
        }
        if wanted.rolls && self.rolls.is_none() {
            let whole = self.finish_share;
            self.rolls = solve()?.map(|rolls| {
                let shares = rolls.shares.iter().map(|share| share * whole);
                Distribution::of(Rows::new(
                    rolls.first,
                    shares.collect(),
                    rolls.beyond * whole,
                    whole,
                ))
            });
        }
        Ok(())
    }

    pub(crate) fn set_stalls(&mut self, stalls: Option<Rows>) {
        self.stalled_share = stalls.as_ref().map(|stalls| {
            let stalled = stalls.iter().filter(|row| row.0 > 0);
            stalled.fold(stalls.beyond, |sum, row| sum + row.1).min(1.0)
        });
        self.stalls = stalls.map(Distribution::of);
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

impl Detail {
    /// `landings` are those that take a jump, on each square from 0.
    pub(super) fn new(scenario: &Scenario, rests: Vec<f64>, landings: Vec<f64>) -> Self {
        let follows_chains = scenario.rules().chains == Chains::Follow;
        Self { rests, jump_uses: scenario.board().jump_uses(landings, follows_chains) }
    }
}

/// The chances of a count, such as the turns of a game, as far as the solver followed them.
#[derive(Clone, Debug)]
pub struct Distribution(Box<Stored>);

#[derive(Clone, Debug)]
enum Stored {
    Rows(Rows),
    /// The rows take kilobytes, which a study of many boards cannot spare and seldom reads. So
    /// where they are quick to solve again, only what every summary shows is kept.
    Summary {
        recipe: Recipe,
        percentiles: [Option<u64>; USUAL_PERCENTILES.len()],
        mode: Option<u64>,
        beyond: f64,
    },
}

/// In thousandths.
const USUAL_PERCENTILES: [u32; 4] = [500, 900, 990, 999];

/// How to solve for a distribution's rows again.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub setup: Setup,
    pub solve: fn(&Setup) -> Rows,
}

impl Distribution {
    pub(crate) fn of(rows: Rows) -> Self {
        Self(Box::new(Stored::Rows(rows)))
    }

    fn all_rows(&self) -> Cow<'_, Rows> {
        match &*self.0 {
            Stored::Rows(rows) => Cow::Borrowed(rows),
            Stored::Summary { recipe, .. } => Cow::Owned((recipe.solve)(&recipe.setup)),
        }
    }

    /// Each value that has a share, with that share, in rising order. Past 32,767 a row is a
    /// [bucket](crate::tally::Histogram::bucket), listed under its highest value.
    ///
    /// They are worked out on each call, so collect them if you need them often.
    pub fn rows(&self) -> impl Iterator<Item = (u64, f64)> + use<> {
        let rows: Vec<_> = self.all_rows().iter().collect();
        rows.into_iter()
    }

    /// The share of games that finish with a value past the last row.
    pub fn beyond(&self) -> f64 {
        match *self.0 {
            Stored::Rows(Rows { beyond, .. }) | Stored::Summary { beyond, .. } => beyond,
        }
    }

    /// The share of the rows up to `value`.
    pub fn share_up_to(&self, value: u64) -> f64 {
        self.all_rows().iter().take_while(|row| row.0 <= value).fold(0.0, |sum, row| sum + row.1)
    }

    /// The least value whose cumulative share reaches `per_mille` thousandths; none if no row does.
    pub fn percentile(&self, per_mille: u32) -> Option<u64> {
        if let Stored::Summary { percentiles, .. } = &*self.0
            && let Some(place) = USUAL_PERCENTILES.iter().position(|&usual| usual == per_mille)
        {
            return percentiles[place];
        }
        self.all_rows().percentiles([per_mille])[0]
    }

    /// The least of the likeliest values; none if a likelier one could lie past the last row, or
    /// inside a bucket.
    pub fn mode(&self) -> Option<u64> {
        match &*self.0 {
            Stored::Rows(rows) => rows.mode(),
            Stored::Summary { mode, .. } => *mode,
        }
    }
}

impl Default for Distribution {
    fn default() -> Self {
        Self::of(Rows::default())
    }
}

impl PartialEq for Distribution {
    fn eq(&self, other: &Self) -> bool {
        self.beyond() == other.beyond() && self.rows().eq(other.rows())
    }
}

/// The rows of a [`Distribution`], whose methods these are.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// The value of the first of `shares`. The others are of the buckets that follow.
    first: u64,
    shares: Box<[f64]>,
    /// The value of the last row, which may be inside its bucket if no game is longer.
    last: u64,
    /// The rows past `shares` are not kept, as there are many and they repeat: each is the row
    /// `period` before it, times `ratio`.
    period: usize,
    ratio: f64,
    beyond: f64,
}

impl Rows {
    /// From the shares of the buckets from `first`. They and `beyond` add up to `whole`.
    pub fn new(first: u64, mut shares: Vec<f64>, mut beyond: f64, whole: f64) -> Self {
        while let Some(share) = shares.pop_if(|s| *s <= 0.0 || beyond + *s <= UNLISTED * whole) {
            beyond += share.max(0.0);
        }
        let zeros = shares.iter().take_while(|&&share| share <= 0.0).count();
        let first = bucket_after(first, zeros);
        let shares: Box<[f64]> = shares[zeros..].into();
        let last = bucket_after(first, shares.len().saturating_sub(1));
        Self { first, shares, last, period: 0, ratio: 0.0, beyond }
    }

    fn iter(&self) -> impl Iterator<Item = (u64, f64)> + '_ {
        self.kept_rows().chain(self.repeated_rows()).filter(|row| row.1 > 0.0)
    }

    fn kept_rows(&self) -> impl Iterator<Item = (u64, f64)> + '_ {
        let values = iter::successors(Some(self.first), |&value| Some(bucket_after(value, 1)));
        values.map(|value| value.min(self.last)).zip(self.shares.iter().copied())
    }

    fn repeated_rows(&self) -> impl Iterator<Item = (u64, f64)> + '_ {
        let round = &self.shares[self.shares.len() - self.period..];
        let values = self.first + self.shares.len() as u64..self.last + 1;
        let mut scale = 1.0;
        values.zip(round.iter().enumerate().cycle()).map(move |(value, (seat, share))| {
            if seat == 0 {
                scale *= self.ratio;
            }
            (value, share * scale)
        })
    }

    /// For thousandths in rising order.
    fn percentiles<const N: usize>(&self, per_milles: [u32; N]) -> [Option<u64>; N] {
        let wanted = per_milles.map(|per_mille| f64::from(per_mille) / 1000.0 * (1.0 - TIE));
        let (mut percentiles, mut found, mut seen) = ([None; N], 0, 0.0);
        // `any` stops at the last one, and runs quicker than a `for` over chained iterators.
        self.iter().any(|(value, share)| {
            seen += share;
            while found < N && seen >= wanted[found] {
                percentiles[found] = Some(value);
                found += 1;
            }
            found == N
        });
        percentiles
    }

    fn mode(&self) -> Option<u64> {
        // A bucket's share is spread over its values: those that differ only past the 15th bit.
        let height = |(value, share): (u64, f64)| match value {
            ..FIRST_BUCKET => share,
            _ => share / (1_u64 << (value.ilog2() - 14)) as f64,
        };
        // The repeated rows only fall, so the mode is among those that are kept.
        let most = self.kept_rows().map(height).fold(0.0, f64::max);
        let (mode, _) = self.kept_rows().find(|&row| height(row) >= most * (1.0 - TIE))?;
        if self.beyond > most.max(UNLISTED) {
            return None;
        }
        let has_buckets = self.last >= FIRST_BUCKET;
        if has_buckets && Histogram::may_hide_mode(&self.iter().collect::<Vec<_>>(), mode) {
            return None;
        }
        Some(mode)
    }
}

/// The value of the row that is so many `steps` after that of `value`.
#[inline]
fn bucket_after(value: u64, steps: usize) -> u64 {
    if value + (steps as u64) < FIRST_BUCKET {
        return value + steps as u64;
    }
    (0..steps).fold(value, |value, _| Histogram::bucket(value + 1))
}

/// Collects each turn's chance of a win into moments, seat shares and a distribution.
pub struct Lengths {
    finish_share: f64,
    /// The rounds and turns recorded, and the chance of a win after them.
    rounds: u64,
    turns: u64,
    alive: f64,
    rest: Rest,
    moments: Moments,
    rounds_sum: f64,
    seat_wins: Vec<f64>,
    rows: Option<Buckets>,
    /// Set if the rows need not be kept.
    pub recipe: Option<Recipe>,
    /// The turns that were asked about, and the recorded wins within them.
    within: Option<(u64, f64)>,
}

/// The games that go on past the recorded turns.
enum Rest {
    Unknown,
    Negligible,
    Geometric(Geometric),
}

impl Lengths {
    pub fn new(seats: usize, finish_share: f64, wanted: &Wanted) -> Self {
        Self {
            finish_share,
            rounds: 0,
            turns: 0,
            alive: finish_share,
            rest: Rest::Unknown,
            moments: Moments::default(),
            rounds_sum: 0.0,
            seat_wins: vec![0.0; seats],
            rows: wanted.turns.then(|| Buckets { shares: Vec::with_capacity(256), last: 0 }),
            recipe: None,
            within: wanted.within.map(|turns| (turns, 0.0)),
        }
    }

    pub fn seats(&self) -> usize {
        self.seat_wins.len()
    }

    pub fn alive(&self) -> f64 {
        self.alive
    }

    /// Adds a round: each seat's chance of winning in it, and the chance of a later win.
    #[inline(always)]
    pub fn record(&mut self, wins: &[f64], alive: f64) {
        self.rounds += 1;
        for (seat, &won) in wins.iter().enumerate() {
            self.turns += 1;
            self.moments.add(won, self.turns as f64, 0.0);
            self.rounds_sum += won * self.rounds as f64;
            self.seat_wins[seat] += won;
            if let Some(rows) = &mut self.rows {
                rows.add(self.turns, won);
            }
            if let Some((_, share)) = self.within.as_mut().filter(|within| self.turns <= within.0) {
                *share += won;
            }
        }
        self.alive = alive;
    }

    pub fn drop_the_rest(&mut self) {
        self.rest = Rest::Negligible;
    }

    /// Adds all later rounds. Each ends a share `rate` of the games, split between seats as `wins`.
    pub fn repeat_for_ever(&mut self, wins: &[f64], rate: f64) {
        let (seats, won) = (wins.len() as f64, wins.iter().sum::<f64>());
        let rounds = self.turns as f64 / seats + 1.0 / rate;
        let variance = (1.0 - rate).max(0.0) * (seats / rate) * (seats / rate);
        let shares: Vec<f64> = wins.iter().map(|seat_wins| seat_wins / won).collect();
        for (seat, share) in shares.iter().enumerate() {
            let turns = (rounds - 1.0) * seats + (seat + 1) as f64;
            self.moments.add(self.alive * share, turns, variance);
            self.seat_wins[seat] += self.alive * share;
        }
        self.rounds_sum += self.alive * rounds;
        let log_survival = libm::log1p(-rate.min(1.0 - f64::EPSILON));
        self.rest = Rest::Geometric(Geometric { rate, log_survival, shares });
    }

    /// The chances of a win within `turns` and after them, for turns past the recorded ones.
    pub fn split_rest_at(&self, turns: u64) -> Option<(f64, f64)> {
        let (within, after) = match &self.rest {
            _ if turns <= self.turns => (0.0, 1.0),
            Rest::Unknown => return None,
            Rest::Negligible => (1.0, 0.0),
            Rest::Geometric(rest) => rest.split_at(turns - self.turns),
        };
        Some((self.alive * within, self.alive * after))
    }

    pub fn within_share(&self) -> Option<f64> {
        let (turns, recorded) = self.within?;
        Some((recorded + self.split_rest_at(turns)?.0).min(self.finish_share))
    }

    /// The turns by which all but an unlisted share of the games are over, or a few more.
    pub fn span(&self) -> f64 {
        let more = match &self.rest {
            Rest::Geometric(rest) => {
                libm::log(UNLISTED * self.finish_share / self.alive) / rest.log_survival
            }
            _ => 0.0,
        };
        self.turns as f64 + more.max(0.0).ceil() * self.seats() as f64
    }

    pub fn distribution(mut self) -> Distribution {
        let Some(recipe) = self.recipe.take() else { return Distribution::of(self.into_rows()) };
        let rows = self.into_rows();
        let percentiles = rows.percentiles(USUAL_PERCENTILES);
        let (mode, beyond) = (rows.mode(), rows.beyond);
        Distribution(Box::new(Stored::Summary { recipe, percentiles, mode, beyond }))
    }

    pub fn into_rows(mut self) -> Rows {
        let mut rows = self.rows.take().unwrap_or_default();
        if let Rest::Geometric(rest) = &self.rest
            && self.span() + (2 * self.seats()) as f64 <= FIRST_BUCKET as f64
            && self.alive * (1.0 - rest.rate) > UNLISTED * self.finish_share
        {
            return self.repeating(rows.shares, rest);
        }
        let (mut turns, mut won, mut beyond) = (self.turns, 0.0, self.alive);
        while beyond > UNLISTED * self.finish_share && turns < LAST_ROW {
            let next = Histogram::bucket(turns + 1);
            let Some((within, after)) = self.split_rest_at(next) else { break };
            // Of two differences that are equal on paper, the one of smaller numbers.
            rows.add(next, if within < after { within - won } else { beyond - after });
            (turns, won, beyond) = (next, within, after);
        }
        // A bucket that was followed only in part is left out, unless no game is longer.
        if rows.last > turns && beyond > 0.0 {
            beyond += rows.shares.pop().unwrap_or(0.0);
        }
        let mut rows = Rows::new(1, rows.shares, beyond, self.finish_share);
        rows.last = rows.last.min(turns);
        rows
    }

    /// The rows when the `rest` has more than a round to list, and ends before the buckets
    /// begin. Only the first round of the rest is kept.
    fn repeating(&self, mut shares: Vec<f64>, rest: &Geometric) -> Rows {
        let (unlisted, ratio) = (UNLISTED * self.finish_share, 1.0 - rest.rate);
        shares.extend(rest.shares.iter().map(|share| self.alive * rest.rate * share));
        let (mut last, mut alive) = (self.turns, self.alive);
        while alive * ratio > unlisted {
            alive *= ratio;
            last += self.seats() as u64;
        }
        // The rows end in the next round.
        let mut beyond = alive;
        for share in &rest.shares {
            if beyond > unlisted {
                beyond = (beyond - alive * rest.rate * share).max(0.0);
                last += 1;
            }
        }
        let recorded = &shares[..self.turns as usize];
        let zeros = recorded.iter().take_while(|&&share| share == 0.0).count();
        let (first, shares) = (1 + zeros as u64, shares[zeros..].into());
        Rows { first, shares, last, period: self.seats(), ratio, beyond }
    }

    /// Sets all that `solution` says about turns and seats.
    pub fn describe(self, solution: &mut Solution) {
        let total = self.moments.weight;
        solution.turns_mean = Some(self.moments.mean);
        solution.turns_sd = Some((self.moments.squares / total).sqrt());
        solution.rounds_mean = Some(self.rounds_sum / total);
        solution.set_seat_shares(&self.seat_wins);
        solution.within_share = self.within_share();
        solution.turns = self.rows.is_some().then(|| self.distribution());
    }
}

/// The shares of the buckets from 1 turn up to that of `last`.
#[derive(Default)]
struct Buckets {
    shares: Vec<f64>,
    last: u64,
}

impl Buckets {
    /// Adds to the last bucket, or begins the next.
    #[inline]
    fn add(&mut self, turns: u64, share: f64) {
        match self.shares.last_mut() {
            Some(sum) if turns <= self.last => *sum += share,
            _ => {
                self.shares.push(share);
                self.last = bucket_after(self.last, 1);
            }
        }
    }
}

struct Geometric {
    rate: f64,
    log_survival: f64,
    /// Each seat's share of a round's wins.
    shares: Vec<f64>,
}

impl Geometric {
    /// The shares of these games that end within `turns`, and after them.
    fn split_at(&self, turns: u64) -> (f64, f64) {
        let seats = self.shares.len() as u64;
        let exponent = (turns / seats) as f64 * self.log_survival;
        let in_round = self.rate * self.shares[..(turns % seats) as usize].iter().sum::<f64>();
        let alive = libm::exp(exponent);
        (alive * in_round - libm::expm1(exponent), alive * (1.0 - in_round))
    }
}

/// A weighted mean and the squared distances from it, updated without cancellation.
#[derive(Default)]
struct Moments {
    weight: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, weight: f64, mean: f64, variance: f64) {
        if weight > 0.0 {
            let (distance, share) = (mean - self.mean, weight / (self.weight + weight));
            self.squares += weight * variance + self.weight * share * distance * distance;
            self.mean += share * distance;
            self.weight += weight;
        }
    }
}
