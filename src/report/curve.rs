//! A distribution of lengths, played or solved, in the form that charts ask about.

use std::ops::{ControlFlow, RangeInclusive};

use ladders_engine::exact::{Distribution, Solver};
use ladders_engine::scenario::Scenario;

use crate::analysis::{Bin, Entry};

/// How far down a tail is followed where no games set a limit.
pub const SMALLEST_SHARE: f64 = 1e-6;
/// The solver's steps for one curve: about a tenth of a second.
const MOST_STEPS: u64 = 90_000_000;

pub struct Curve {
    values: Vec<u64>,
    /// The share in each row or later, and last the share past them all. Summing from the end keeps
    /// the digits of a thin tail.
    tail_shares: Vec<f64>,
    /// The share that never finishes, and so is past every value.
    unfinished: f64,
}

impl Curve {
    /// None if there is no row.
    fn new(rows: Vec<(u64, f64)>, beyond: f64, unfinished: f64) -> Option<Self> {
        let mut tail_shares = vec![beyond; rows.len() + 1];
        for (index, row) in rows.iter().enumerate().rev() {
            tail_shares[index] = tail_shares[index + 1] + row.1;
        }
        let values: Vec<u64> = rows.into_iter().map(|row| row.0).collect();
        (!values.is_empty()).then_some(Self { values, tail_shares, unfinished })
    }

    fn of_bins(bins: &[Bin], unfinished: f64) -> Option<Self> {
        Self::new(bins.iter().map(|bin| (bin.value, bin.share)).collect(), 0.0, unfinished)
    }

    fn of_distribution(distribution: &Distribution, unfinished: f64) -> Option<Self> {
        Self::new(distribution.rows().collect(), distribution.beyond(), unfinished)
    }

    pub fn played_turns(entry: &Entry) -> Option<Self> {
        let tally = entry.tally()?;
        let unfinished = (tally.games() - tally.finished) as f64 / tally.games() as f64;
        Self::of_bins(&entry.histogram(), unfinished)
    }

    /// Beside games a study holds only exact means, so the few curves that are drawn are solved
    /// here.
    pub fn exact_turns(entry: &Entry) -> Option<Self> {
        let solution = entry.solution()?;
        let solve = || {
            let scenario = Scenario::compile(entry.setup());
            let solved =
                Solver::new().stalls(false).solve_with(&scenario, |progress| {
                    match progress.steps {
                        ..=MOST_STEPS => ControlFlow::Continue(()),
                        _ => ControlFlow::Break(()),
                    }
                });
            solved.ok()?.turns
        };
        Self::of_distribution(&solution.turns.clone().or_else(solve)?, solution.stuck_share)
    }

    pub fn stalls(entry: &Entry) -> Option<Self> {
        match entry.tally() {
            Some(_) => Self::of_bins(&entry.stalls_histogram(), 0.0),
            None => Self::of_distribution(entry.solution()?.stalls.as_ref()?, 0.0),
        }
    }

    pub fn first(&self) -> u64 {
        self.values[0]
    }

    pub fn last(&self) -> u64 {
        self.values[self.values.len() - 1]
    }

    /// Whether a share that would show lies past the last row, where the solver stopped.
    pub fn is_cut_short(&self) -> bool {
        self.tail_shares[self.values.len()] > SMALLEST_SHARE
    }

    pub fn knows(&self, value: u64) -> bool {
        value <= self.last() || !self.is_cut_short()
    }

    fn finishing_above(&self, value: u64) -> f64 {
        self.tail_shares[self.values.partition_point(|&known| known <= value)]
    }

    /// The share above `value`, unfinished games included.
    pub fn above(&self, value: u64) -> f64 {
        self.finishing_above(value) + self.unfinished
    }

    /// The share above `low` and up to `high`, divided by the values between them.
    pub fn density(&self, low: u64, high: u64) -> f64 {
        (self.finishing_above(low) - self.finishing_above(high)) / (high - low) as f64
    }

    /// The least value with at most this share of the finished games above it, or else the last.
    pub fn upper_quantile(&self, share: f64) -> u64 {
        let index =
            self.tail_shares[1..].partition_point(|&left| left > share * self.tail_shares[0]);
        self.values.get(index).copied().unwrap_or(self.last())
    }
}

/// Where a curve is read: at about `count` even steps, from `offset` of a step in. Series with
/// different offsets do not hide each other's marks.
pub fn sample_points(
    range: RangeInclusive<u64>,
    count: u64,
    offset: f64,
) -> impl Iterator<Item = u64> {
    let step = (range.end() - range.start()).div_ceil(count).max(1);
    (range.start() + (step as f64 * offset) as u64..=*range.end()).step_by(step as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unfinished_games_stay_in_the_tail_and_out_of_the_density() {
        let curve = Curve::new(vec![(2, 0.5), (3, 0.125), (6, 0.125)], 0.0, 0.25).unwrap();
        assert_eq!([0, 2, 5, 6, 99].map(|value| curve.above(value)), [1.0, 0.5, 0.375, 0.25, 0.25]);
        assert_eq!([curve.density(1, 3), curve.density(6, 9)], [0.3125, 0.0]);
        assert_eq!([0.5, 0.2, 0.0].map(|share| curve.upper_quantile(share)), [2, 3, 6]);
    }
}
