//! Means, shares and their 95% intervals, from integer tallies.
//!
//! Only operations that IEEE 754 rounds exactly are used, so every machine gives the same digits.

pub mod evidence;

use crate::tally::{Differences, Histogram, PairTally, Sums, Tally};

/// The 97.5th percentile of the standard normal distribution.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// A mean of fewer games is too far from normal for an interval: that of five covers 85%.
pub const FEWEST_GAMES: u64 = 30;

/// A 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Interval {
    /// The interval that reaches so far to either side.
    fn around(centre: f64, half_width: f64) -> Self {
        Self { low: centre - half_width, high: centre + half_width }
    }

    /// Half its width.
    #[doc(hidden)]
    pub fn margin(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether `value` lies in the interval.
    #[doc(hidden)]
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// A sample's mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    /// The mean itself.
    pub value: f64,
    /// The sample's deviation, dividing by n − 1; none for a single game.
    pub sd: Option<f64>,
    /// The size of the sample.
    pub count: u64,
}

impl Mean {
    /// The mean of `count` values with these sums; none if there are no values.
    #[doc(hidden)]
    pub fn of(sums: Sums, count: u64) -> Option<Self> {
        let whole = sums.sum.checked_div(count.into())?;
        let left = sums.sum % u128::from(count);
        let fraction = left as f64 / count as f64;
        // Squares are taken about the mean's whole part in integers, so that nothing cancels.
        let centred =
            sums.squares.saturating_sub(whole.saturating_mul(sums.sum.saturating_add(left)));
        let squares = (centred as f64 - left as f64 * fraction).max(0.0);
        let sd = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        Some(Self { value: whole as f64 + fraction, sd, count })
    }

    /// The same mean in another unit.
    #[doc(hidden)]
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, sd: self.sd.map(|sd| sd * factor), ..self }
    }

    /// The standard error.
    pub fn se(self) -> Option<f64> {
        Some(self.sd? / (self.count as f64).sqrt())
    }

    /// The standard error, if the sample is large enough to base an interval on it.
    fn reliable_se(self) -> Option<f64> {
        self.se().filter(|_| self.count >= FEWEST_GAMES)
    }

    /// The normal interval; none for fewer than 30 values.
    pub fn interval(self) -> Option<Interval> {
        Some(Interval::around(self.value, Z_95 * self.reliable_se()?))
    }

    /// The interval of this mean minus that of an independent sample; none if either has none.
    #[doc(hidden)]
    pub fn difference_interval(self, baseline: Self) -> Option<Interval> {
        let se = in_quadrature(self.reliable_se()?, baseline.reliable_se()?);
        Some(Interval::around(self.value - baseline.value, Z_95 * se))
    }
}

/// The share of a sample that has some property.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    /// The share itself, from 0 to 1.
    pub value: f64,
    /// The size of the sample.
    pub count: u64,
}

impl Share {
    /// `hits` out of `count`; none if the sample is empty.
    pub fn of(hits: u64, count: u64) -> Option<Self> {
        (count > 0).then(|| Self { value: hits as f64 / count as f64, count })
    }

    /// Wilson's score interval.
    pub fn interval(self) -> Interval {
        let (p, n) = (self.value, self.count as f64);
        let pull = Z_95 * Z_95 / n;
        let half_width = Z_95 * (p * (1.0 - p) / n + pull / (4.0 * n)).sqrt() / (1.0 + pull);
        let interval = Interval::around((p + pull / 2.0) / (1.0 + pull), half_width);
        // At a share of 0 or 1 one end is exactly that, which rounding would blur.
        Interval {
            low: if p == 0.0 { 0.0 } else { interval.low },
            high: if p == 1.0 { 1.0 } else { interval.high },
        }
    }

    /// The interval of this share minus that of an independent sample, by Newcombe's combination
    /// of the two Wilson intervals.
    pub fn difference_interval(self, baseline: Self) -> Interval {
        interval_of_difference((self.value, self.interval()), (baseline.value, baseline.interval()))
    }
}

/// `f64::hypot` differs between platforms in its last digit.
fn in_quadrature(a: f64, b: f64) -> f64 {
    (a * a + b * b).sqrt()
}

impl Tally {
    /// The mean turns of finished games.
    pub fn turns_mean(&self) -> Option<Mean> {
        Mean::of(self.turns, self.finished)
    }

    /// The mean rounds of finished games.
    pub fn rounds_mean(&self) -> Option<Mean> {
        Mean::of(self.rounds, self.finished)
    }

    /// The mean rolls of finished games.
    pub fn rolls_mean(&self) -> Option<Mean> {
        Mean::of(self.rolls, self.finished)
    }

    /// The mean stalls of finished games.
    pub fn stalls_mean(&self) -> Option<Mean> {
        Mean::of(self.stalls, self.finished)
    }

    /// The share of all games that finished.
    pub fn finish_share(&self) -> Option<Share> {
        Share::of(self.finished, self.games())
    }
}

/// A measure whose difference between paired scenarios is counted game by game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairedMeasure {
    /// The mean turns.
    Turns,
    /// The mean rounds.
    Rounds,
    /// The mean rolls.
    Rolls,
    /// The mean stalls.
    Stalls,
    /// The share of games that the first seat wins.
    FirstSeat,
    /// The share of games that finish.
    Finish,
    /// The share of games that finish [within](PairTally::within) a length.
    Within,
}

impl PairTally {
    /// The scenario's turns minus the baseline's, over the games that finished in both.
    pub fn turns_difference(&self) -> Option<Mean> {
        self.turns.mean(self.finished)
    }

    /// The interval of the scenario's figure minus the baseline's. A figure over finished games has
    /// none if any game is unfinished, since the two figures are then over different games.
    pub fn interval(&self, measure: PairedMeasure) -> Option<Interval> {
        let all_finished = self.finished == self.games;
        let differences = match measure {
            PairedMeasure::Finish => return self.finish.share_interval(self.games),
            PairedMeasure::Within => {
                return self.within.and(self.in_time.share_interval(self.games));
            }
            _ if !all_finished => return None,
            PairedMeasure::FirstSeat => return self.first_seat.share_interval(self.games),
            PairedMeasure::Turns => self.turns,
            PairedMeasure::Rounds => self.rounds,
            PairedMeasure::Rolls => self.rolls,
            PairedMeasure::Stalls => self.stalls,
        };
        differences.mean(self.games)?.interval()
    }
}

impl Differences {
    fn mean(self, games: u64) -> Option<Mean> {
        // Turning every sign over changes no deviation.
        let size = Mean::of(Sums { sum: self.sum.unsigned_abs(), squares: self.squares }, games)?;
        Some(Mean { value: if self.sum < 0 { -size.value } else { size.value }, ..size })
    }

    /// For a measure that is 0 or 1, by Agresti and Min's method (2005): half a game is added to
    /// each of the four ways in which a pair can go. Without that, the interval would have no width
    /// until some game differed.
    fn share_interval(self, games: u64) -> Option<Interval> {
        if games == 0 {
            return None;
        }
        let (count, differing, sum) =
            (games as f64 + 2.0, self.squares as f64 + 1.0, self.sum as f64);
        let se = (differing - sum * sum / count).max(0.0).sqrt() / count;
        let interval = Interval::around(sum / count, Z_95 * se);
        Some(Interval { low: interval.low.max(-1.0), high: interval.high.min(1.0) })
    }
}

/// Each of these sums as a mean of the finished games.
pub fn per_game(tally: &Tally, sums: &[u128]) -> Option<Vec<f64>> {
    let means = sums.iter().map(|&sum| sum as f64 / tally.finished as f64);
    (tally.finished > 0).then(|| means.collect())
}

/// The share of finished games with a stall.
pub fn stalled_share(tally: &Tally) -> Option<Share> {
    Share::of(tally.finished.saturating_sub(tally.stalls_histogram.count_up_to(0)), tally.finished)
}

/// The share of all games that were won within `turns`; none if games in one
/// [bucket](Histogram::bucket) may lie on either side of it.
pub fn within_share(tally: &Tally, turns: u64) -> Option<Share> {
    let count = |turns| tally.turns_histogram.count_up_to(turns);
    let (at_least, at_most) = (count(turns), count(Histogram::bucket(turns)));
    let hits = match tally.shortest.zip(tally.longest) {
        Some((_, longest)) if longest.turns <= turns => at_most,
        Some((shortest, _)) if shortest.turns <= turns && at_least < at_most => return None,
        _ => at_least,
    };
    Share::of(hits, tally.games())
}

/// The same as [`within_share`] for a number of rolls, where the tally has their histogram.
pub fn within_rolls_share(tally: &Tally, rolls: u64) -> Option<Share> {
    let histogram = tally.rolls_histogram.as_ref()?;
    let hits = histogram.count_up_to(rolls);
    Share::of(hits, tally.games())
        .filter(|_| hits == histogram.count_up_to(Histogram::bucket(rolls)))
}

/// `1.5 to 2.5`, with each end as `show` writes it.
pub fn span(interval: Interval, show: impl Fn(f64) -> String) -> String {
    format!("{} to {}", show(interval.low), show(interval.high))
}

/// That of one figure minus an independent one, from each with its own interval, which may be
/// lopsided (Newcombe, 1998).
pub fn interval_of_difference(
    (a, ours): (f64, Interval),
    (b, theirs): (f64, Interval),
) -> Interval {
    Interval {
        low: a - b - in_quadrature(a - ours.low, theirs.high - b),
        high: a - b + in_quadrature(ours.high - a, b - theirs.low),
    }
}
