//! Which games began in the latest bursts. Few games ever need their number, so it is worked out
//! from this and not kept for every lane.

/// The games that began in one part before one burst.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Start {
    lanes: u64,
    first_number: u32,
}

/// A game is carried over, with its number, before it has 255 rolls; a burst has at least two.
const MOST_BURSTS: usize = 128;
const MOST_PARTS: usize = 16;

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Starts {
    ring: [Start; MOST_BURSTS * MOST_PARTS],
    next: usize,
    /// One less than the length in use, a power of two; a short ring stays in the cache.
    wrap: usize,
}

impl Starts {
    pub fn reset(&mut self, burst: usize, parts: usize) {
        let bursts = (254 / burst + 1).next_power_of_two();
        (self.next, self.wrap) = (0, bursts * parts - 1);
    }

    /// Every part is pushed, in order, before every burst.
    #[inline(always)]
    pub fn push(&mut self, lanes: u64, first_number: u32) {
        self.ring[self.next % self.ring.len()] = Start { lanes, first_number };
        self.next = (self.next + 1) & self.wrap;
    }

    /// The number of the game that began in `lane`, this many pushes ago.
    #[inline(always)]
    pub fn number(&self, pushes_ago: usize, lane: usize) -> u32 {
        let start = self.ring[self.next.wrapping_sub(pushes_ago) & self.wrap];
        start.first_number + (start.lanes & ((1 << lane) - 1)).count_ones()
    }
}
