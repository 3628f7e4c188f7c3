//! Which games began before the latest bursts. Few games ever need their number, so it is worked
//! out from this and not kept for every lane.

use crate::simulate::simd::{BLOCKS_IN_ROW, LaneSet};

/// The games that began before one burst, in lane order.
#[derive(Clone, Copy, Default)]
pub(super) struct Started {
    pub lanes: LaneSet,
    /// The number of the first in each block of 64 lanes.
    pub first_numbers: [u32; BLOCKS_IN_ROW],
}

/// A ring by the burst's number, which wraps at 256.
pub(super) struct GameNumbers(Vec<Started>);

impl GameNumbers {
    /// Remembers so many bursts, up to 256. A short ring stays in the cache.
    pub fn new(bursts: usize) -> Self {
        Self(vec![Started::default(); bursts.next_power_of_two()])
    }

    #[inline(always)]
    pub fn before(&mut self, burst: u8) -> &mut Started {
        let place = usize::from(burst) & (self.0.len() - 1);
        &mut self.0[place]
    }
}

impl Started {
    #[inline(always)]
    pub fn new(lanes: LaneSet, mut next: u32) -> Self {
        let mut first_numbers = [0; BLOCKS_IN_ROW];
        for (first, lanes) in first_numbers.iter_mut().zip(lanes) {
            (*first, next) = (next, next + lanes.count_ones());
        }
        Self { lanes, first_numbers }
    }

    #[inline(always)]
    pub fn number(&self, lane: usize) -> u32 {
        let before = self.lanes[lane / 64] & ((1 << (lane % 64)) - 1);
        self.first_numbers[lane / 64] + before.count_ones()
    }
}
