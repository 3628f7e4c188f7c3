//! Counts of games by some length.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Overflow, add};

/// Four significant digits keep values exact up to 32,767, and buckets 0.01% wide beyond.
pub const SIGNIFICANT_DIGITS: u8 = 4;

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
        let height = |row: &(u64, u64)| row.1 as f64 / BUCKETS.equivalent_range(row.0) as f64;
        let mode = self.0.iter().rev().max_by(|a, b| height(a).total_cmp(&height(b)))?.0;
        (!Self::may_hide_mode(&self.0, mode)).then_some(mode)
    }

    /// Whether a bucket holds more than that of `mode` and has no neighbour, so that nothing
    /// suggests that it is evenly filled.
    pub fn may_hide_mode<T: PartialOrd>(rows: &[(u64, T)], mode: u64) -> bool {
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
    pub fn from_rows(rows: impl IntoIterator<Item = (u64, u64)>) -> Self {
        Self(rows.into_iter().filter(|row| row.1 > 0).collect())
    }

    pub(super) fn merged(&self, other: &Self) -> Result<Self, Overflow> {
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

    pub(super) fn is_in_order(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.0 < b.0)
    }
}
