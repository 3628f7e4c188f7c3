//! A figure from games that were played, and its 95% interval.

use std::cmp::Ordering;

use ladders_engine::stats::evidence::Evidence;
use ladders_engine::stats::{FEWEST_GAMES, Interval, Mean, Share, Z_95};
use ladders_engine::tally::Histogram;

/// A figure, simulated or exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// Its 95% interval. There is none if it is exact, or a mean of under 30 games or beside
    /// capped ones. That of a percentile is endless if too few games lie beyond it.
    pub interval: Option<Interval>,
}

impl Estimate {
    pub(crate) fn bare(value: f64) -> Self {
        Self { value, interval: None }
    }
}

/// A figure with what its interval is worked out from, which is done only when it is asked for.
#[derive(Clone, Copy)]
pub enum Sample<'a> {
    Mean(Mean),
    Share(Share),
    Percentile(Percentile<'a>),
    Deviation {
        mean: Mean,
        histogram: &'a Histogram,
    },
    /// One that has no interval, such as a maximum.
    Bare(f64),
}

#[derive(Clone, Copy)]
pub struct Percentile<'a> {
    count: u64,
    histogram: &'a Histogram,
    share: f64,
    games: u64,
    /// Set where the counts are rolls, and the figure is in minutes.
    roll_seconds: Option<f64>,
}

impl<'a> Sample<'a> {
    /// The least count that `per_mille` thousandths of `games` stay within. A bucket of the
    /// histogram is listed under its highest value, which may be above the `most` that occurred.
    pub fn percentile(
        histogram: &'a Histogram,
        per_mille: u32,
        games: u64,
        most: u64,
    ) -> Option<Self> {
        let count = histogram.percentile(per_mille, games)?.min(most);
        let share = f64::from(per_mille) / 1000.0;
        Some(Self::Percentile(Percentile { count, histogram, share, games, roll_seconds: None }))
    }

    /// A percentile of rolls, in minutes.
    pub fn in_minutes(self, roll_seconds: f64) -> Option<Self> {
        let Self::Percentile(rolls) = self else { return None };
        Some(Self::Percentile(Percentile { roll_seconds: Some(roll_seconds), ..rolls }))
    }

    /// One mean of some games divided by another. How the two go together is not counted, so the
    /// deviation is the most that it could be, and the interval is on the wide side.
    pub fn ratio(above: Mean, below: Mean) -> Self {
        let value = above.value / below.value;
        let sd = above.sd.zip(below.sd).map(|(a, b)| (a + value * b) / below.value);
        Self::Mean(Mean { value, sd, count: above.count })
    }

    /// The cap on rolls cuts off the longest games, so an interval of the rest would mislead.
    pub fn beside_capped_games(self) -> Option<Self> {
        match self {
            Self::Mean(_) | Self::Deviation { .. } => self.value().map(Self::Bare),
            _ => Some(self),
        }
    }

    pub fn value(self) -> Option<f64> {
        match self {
            Self::Mean(mean) => Some(mean.value),
            Self::Share(share) => Some(share.value),
            Self::Percentile(percentile) => Some(percentile.in_unit(percentile.count as f64)),
            Self::Deviation { mean, .. } => mean.sd,
            Self::Bare(value) => Some(value),
        }
    }

    pub fn estimate(self) -> Option<Estimate> {
        let interval = match self {
            Self::Mean(mean) => mean.interval(),
            Self::Share(share) => Some(share.interval()),
            Self::Percentile(percentile) => Some(percentile.interval()),
            Self::Deviation { mean, histogram } => interval_of_deviation(mean, histogram),
            Self::Bare(_) => None,
        };
        Some(Estimate { value: self.value()?, interval })
    }

    /// The interval of this figure minus that of an independent sample.
    pub fn difference_interval(self, baseline: Self) -> Option<Interval> {
        match (self, baseline) {
            (Self::Mean(ours), Self::Mean(theirs)) => ours.difference_interval(theirs),
            (Self::Share(ours), Self::Share(theirs)) => Some(ours.difference_interval(theirs)),
            _ => None,
        }
    }
}

impl Percentile<'_> {
    fn in_unit(self, count: f64) -> f64 {
        self.roll_seconds.map_or(count, |seconds| count * seconds / 60.0)
    }

    /// The games below the true percentile are a binomial count, so its interval runs between two
    /// others. Each is one game further out than the normal curve says, as the count is whole.
    fn interval(self) -> Interval {
        let games = self.games as f64;
        let margin = Z_95 * (games * self.share * (1.0 - self.share)).sqrt() + 1.0;
        let count_of_game = |rank: f64| {
            let mut seen = 0.0;
            for &(count, games) in self.histogram.rows() {
                seen += games as f64;
                if seen >= rank {
                    return count as f64;
                }
            }
            f64::INFINITY
        };
        let low = count_of_game(games * self.share - margin).min(self.count as f64);
        let high = count_of_game(games * self.share + margin);
        Interval { low: self.in_unit(low), high: self.in_unit(high) }
    }
}

/// The sign of a difference that was counted game by game, as one of `comparisons`; none if chance
/// could explain it.
pub fn order_of_difference(interval: Interval, games: u64, comparisons: usize) -> Option<Ordering> {
    let (value, se) = (interval.low.midpoint(interval.high), Some(interval.margin() / Z_95));
    Evidence { value, se, games: Some(games) }.compare(Evidence::exact(0.0), comparisons)
}

/// A sample's variance is itself a mean, of squares, whose own variance is the fourth central
/// moment less the square of the second.
fn interval_of_deviation(mean: Mean, histogram: &Histogram) -> Option<Interval> {
    let sd = mean.sd.filter(|_| mean.count >= FEWEST_GAMES)?;
    let (variance, games) = (sd * sd, mean.count as f64);
    let mut fourth_moment = 0.0;
    for &(count, hits) in histogram.rows() {
        let square = (count as f64 - mean.value) * (count as f64 - mean.value);
        fourth_moment += square * square * hits as f64 / games;
    }
    let margin = Z_95 * ((fourth_moment - variance * variance).max(0.0) / games).sqrt();
    Some(Interval { low: (variance - margin).max(0.0).sqrt(), high: (variance + margin).sqrt() })
}
