//! The quick way to count most games: those that finished, set no record, and have counts that fit
//! bytes.

use std::mem;

use crate::stream::LANES;

/// The most games that wait to be counted.
pub(super) const ROOM: usize = 1_024;

/// It has places to spare, since it is written and read a vector at a time.
pub(super) type List = [u16; ROOM + 32];

/// A kernel lists games, and they are counted many at a time: a CPU may hold every read back until
/// it knows where the last addition goes, so the places are best read before any is added to.
///
/// A game of 0 turns is a blank, and must have 0 rolls and stalls.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Ordinary {
    /// The turns in the low byte.
    pub turns_and_stalls: List,
    /// Listed only with extra rolls; otherwise they are the turns.
    pub rolls: List,
    pub listed: usize,
    counted: u32,
    by_rolls: [u32; 256],
    /// By stalls, then turns: one addition counts both.
    by_both: [u32; 65_536],
}

/// Games by each value of a measure.
pub(super) struct Margins {
    pub turns: [u32; 256],
    pub rolls: [u32; 256],
    pub stalls: [u32; 256],
}

impl Ordinary {
    /// Leaves room in the lists for a game from every lane.
    #[inline]
    pub fn make_room(&mut self, extra_rolls: bool) {
        if self.listed >= ROOM - LANES {
            self.count_listed(extra_rolls);
        }
    }

    #[inline(never)]
    fn count_listed(&mut self, extra_rolls: bool) {
        let listed = mem::take(&mut self.listed);
        let eights = listed.div_ceil(8);
        self.counted += 8 * eights as u32;
        self.turns_and_stalls[listed..][..8].fill(0);
        for &eight in &self.turns_and_stalls.as_chunks::<8>().0[..eights] {
            eight.into_iter().for_each(|both| self.by_both[usize::from(both)] += 1);
        }
        if extra_rolls {
            self.rolls[listed..][..8].fill(0);
            for &eight in &self.rolls.as_chunks::<8>().0[..eights] {
                eight.into_iter().for_each(|rolls| self.by_rolls[usize::from(rolls as u8)] += 1);
            }
        }
    }

    /// Gives up all the games, without the blanks.
    pub fn take(&mut self, extra_rolls: bool) -> Margins {
        self.count_listed(extra_rolls);
        let mut left = mem::take(&mut self.counted) - mem::take(&mut self.by_both[0]);
        let (mut turns, mut stalls) = ([0; 256], [0; 256]);
        for (with_these_stalls, row) in stalls.iter_mut().zip(self.by_both.chunks_exact_mut(256)) {
            if left == 0 {
                break;
            }
            *with_these_stalls = row.iter().sum();
            left -= *with_these_stalls;
            turns.iter_mut().zip(row).for_each(|(sum, games)| *sum += mem::take(games));
        }
        let rolls = if extra_rolls { mem::replace(&mut self.by_rolls, [0; 256]) } else { turns };
        Margins { turns, rolls, stalls }
    }
}
