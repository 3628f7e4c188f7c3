//! A histogram of the squares or targets in rows. It is most of what detail costs.

use std::mem;

use bytemuck::cast_slice;

use super::bit_counts::{BitCounts, MOST_VALUES};
use crate::simulate::simd::{InstructionSet, LANES, Lane, Row};

/// Far below an overflow, so that a test can get there.
const MOST_PAIRS: usize = 1 << 22;

pub(super) struct SquareCounts {
    counts: Vec<u64>,
    /// For few values, where the instruction set has the table for it.
    bits: Option<BitCounts>,
    /// For other bytes: counts by two values at once, which halves the additions to memory. Counts
    /// of 16 bits would take less cache, but adding to one is slower by half on Zen 3.
    pairs: Vec<u32>,
    /// Room for the places in `pairs` of some rows.
    places: Vec<u16>,
    /// The rows in `pairs`, which is emptied before it can overflow.
    paired_rows: usize,
}

impl SquareCounts {
    /// For values below `limit`.
    pub fn new<S: InstructionSet, L: Lane>(limit: usize) -> Self {
        let is_narrow = size_of::<L>() == 1;
        let bits =
            (is_narrow && S::PERMUTES && limit <= MOST_VALUES).then(|| BitCounts::new(limit));
        let pairs = vec![0; if is_narrow && bits.is_none() { limit * limit } else { 0 }];
        Self { counts: vec![0; limit], bits, pairs, places: vec![0; 8 * LANES], paired_rows: 0 }
    }

    #[inline(always)]
    pub fn count<S: InstructionSet, L: Lane>(&mut self, simd: S, rows: &[Row<L>]) {
        if S::PERMUTES
            && let Some(bits) = &mut self.bits
        {
            return bits.count(simd, cast_slice(rows));
        }
        if size_of::<L>() > 1 {
            return add_ones(rows.as_flattened(), &mut self.counts);
        }
        if (self.paired_rows + rows.len()) * LANES / 2 > MOST_PAIRS {
            self.empty_pairs();
        }
        self.paired_rows += rows.len();
        let limit = self.counts.len() as u16;
        let places = &mut self.places[..];
        for pairs in cast_slice::<_, u16>(rows).chunks(places.len()) {
            for (place, &pair) in places.iter_mut().zip(pairs) {
                *place = (pair >> 8) * limit + (pair & 0xff);
            }
            add_ones(&places[..pairs.len()], &mut self.pairs);
        }
    }

    fn empty_pairs(&mut self) {
        let mut by_column = [0_u32; 256];
        let limit = self.counts.len();
        for (count, row) in self.counts.iter_mut().zip(self.pairs.chunks_exact_mut(limit)) {
            *count += u64::from(row.iter().sum::<u32>());
            by_column.iter_mut().zip(row).for_each(|(sum, pairs)| *sum += mem::take(pairs));
        }
        self.counts.iter_mut().zip(by_column).for_each(|(count, more)| *count += u64::from(more));
        self.paired_rows = 0;
    }

    /// Each value above 0 that was seen, and how often.
    pub fn finish(mut self) -> impl Iterator<Item = (u32, u128)> {
        self.empty_pairs();
        self.bits.iter_mut().for_each(|bits| bits.finish(&mut self.counts));
        (0..).zip(self.counts.into_iter().map(u128::from)).skip(1).filter(|&(_, count)| count > 0)
    }
}

/// In eights, for the reason that [`ShortGames`](crate::simulate::kernel::short_games::ShortGames) gives.
#[inline(never)]
fn add_ones<L: Lane, C: Copy + From<u8> + std::ops::AddAssign>(places: &[L], counts: &mut [C]) {
    for &eight in places.as_chunks::<8>().0 {
        eight.into_iter().for_each(|place| counts[place.into() as usize] += C::from(1));
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    #[test]
    fn no_count_is_lost_when_the_pairs_are_emptied() {
        let row: Row<u8> = std::array::from_fn(|lane| [1, 2, 2, 4][lane % 4]);
        let mut counts = SquareCounts::new::<Fallback, u8>(5);
        let bursts = 2 * MOST_PAIRS / (32 * LANES) + 3;
        (0..bursts).for_each(|_| counts.count(Fallback::new(), &[row; 32]));
        assert_eq!(counts.paired_rows, 3 * 32);
        let quarter = (bursts * 32 * LANES / 4) as u128;
        assert!(counts.finish().eq([(1, quarter), (2, 2 * quarter), (4, quarter)]));
    }
}
