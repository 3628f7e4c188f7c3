//! How many digits a figure deserves.

use crate::analysis::{Entry, Measure};
use crate::output::{percent, thousands};
use crate::stats::Interval;

/// Stands for a figure that does not exist, such as the mean of no games.
pub const NONE: &str = "-";

/// The decimals of mean turns: two digits of the narrowest interval, or six if they are exact.
#[derive(Clone, Copy)]
pub struct Digits(usize);

impl Digits {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let decimals = entries.into_iter().filter_map(|entry| {
            if entry.tally().is_none() {
                return Some(6);
            }
            let margin = margin(entry.estimate(Measure::Turns)?.interval?);
            (margin > 0.0).then(|| (1.0 - margin.log10().floor()).clamp(1.0, 6.0) as usize)
        });
        Self(decimals.max().unwrap_or(2))
    }

    /// Fewer decimals, for figures that stand beside the main one.
    pub fn brief(self) -> Self {
        Self(self.0.min(2))
    }

    pub fn plain(self, value: f64) -> String {
        format!("{value:.*}", self.decimals(value))
    }

    /// A difference that rounds to nothing gets no sign.
    pub fn signed(self, value: f64) -> String {
        let size = self.plain(value.abs());
        let is_nothing = size.chars().all(|c| c == '0' || c == '.');
        format!(
            "{}{size}",
            if is_nothing {
                ""
            } else if value < 0.0 {
                "-"
            } else {
                "+"
            }
        )
    }

    /// A mean as a number and a share as a percentage.
    pub fn of_measure(self, measure: Measure, value: f64) -> String {
        if is_share(measure) { percent(value) } else { self.plain(value) }
    }

    fn decimals(self, value: f64) -> usize {
        if value.abs() < 1e6 { self.0 } else { self.0.min(1) }
    }
}

pub fn is_share(measure: Measure) -> bool {
    matches!(measure, Measure::FirstSeat | Measure::Finish | Measure::Within)
}

pub fn margin(interval: Interval) -> f64 {
    (interval.high - interval.low) / 2.0
}

pub fn span(interval: Interval, show: impl Fn(f64) -> String) -> String {
    format!("{} to {}", show(interval.low), show(interval.high))
}

pub fn whole(count: Option<u64>) -> String {
    count.map_or(NONE.into(), thousands)
}
