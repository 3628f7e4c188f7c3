//! Counts of games by some length.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Overflow, add};

/// Four significant digits keep values exact up to 32,767, and buckets 0.01% wide beyond.
pub(crate) const SIGNIFICANT_DIGITS: u8 = 4;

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

    /// The least of the commonest values.
    pub fn mode(&self) -> Option<u64> {
        self.0.iter().rev().max_by_key(|row| row.1).map(|row| row.0)
    }

    /// From buckets that are already in rising order.
    pub(crate) fn from_rows(rows: impl IntoIterator<Item = (u64, u64)>) -> Self {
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
