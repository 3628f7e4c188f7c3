//! How many digits a figure deserves.

use ladders_engine::text::{NO_FIGURE, decimals_for, fixed, percent, signed, thousands};

use crate::analysis::{Entry, Measure};

/// The decimals of mean turns: two digits of the narrowest interval, or six if they are exact.
#[derive(Clone, Copy)]
pub struct Digits(usize);

impl Digits {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let decimals = entries.into_iter().filter_map(|entry| {
            if entry.tally().is_none() {
                return Some(6);
            }
            let margin = entry.turns_margin()?;
            (margin > 0.0).then(|| decimals_for(margin).clamp(1, 6))
        });
        Self(decimals.max().unwrap_or(2))
    }

    /// Fewer decimals, for figures that stand beside the main one.
    pub fn brief(self) -> Self {
        Self(self.0.min(2))
    }

    pub fn plain(self, value: f64) -> String {
        fixed(value, if value.abs() < 1e6 { self.0 } else { self.0.min(1) })
    }

    pub fn signed(self, value: f64) -> String {
        signed(value, |size| self.plain(size))
    }

    /// A mean as a number and a share as a percentage.
    pub fn of_measure(self, measure: Measure, value: f64) -> String {
        if measure.is_share() { percent(value) } else { self.plain(value) }
    }
}

pub fn whole(count: Option<u64>) -> String {
    count.map_or(NO_FIGURE.into(), thousands)
}
