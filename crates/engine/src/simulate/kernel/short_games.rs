//! The quick way to count most games: those that finished, set no record, and have counts that fit
//! bytes.

use std::mem;

use crate::simulate::simd::LANES;

/// The most games that wait to be counted.
pub(super) const ROOM: usize = 1_024;

/// It has places to spare, since it is written and read a vector at a time.
pub(super) type List = [u16; ROOM + 32];

/// A kernel lists games, and they are counted many at a time: a CPU may hold every read back until
/// it knows where the last addition goes, so the places are best read before any is added to.
///
/// A game of 0 turns is a blank, and must have 0 for all else.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct ShortGames {
    /// The turns in the low byte.
    pub turns_and_stalls: List,
    /// The rolls in the low byte, and any winner's seat. Listed only if the turns do not tell them.
    pub rolls_and_winner: List,
    pub lists_rolls: bool,
    pub lists_winner: bool,
    pub listed: usize,
    counted: u32,
    by_rolls: [u32; 256],
    by_winner: [u32; 256],
    /// By stalls, then turns: one addition counts both.
    by_both: [u32; 65_536],
}

/// Games by each value of a measure.
pub(super) struct ByMeasure {
    pub turns: [u32; 256],
    pub rolls: [u32; 256],
    pub stalls: [u32; 256],
    pub winner: [u32; 256],
}

impl ShortGames {
    /// Leaves room in the lists for a game from every lane.
    #[inline]
    pub fn make_room(&mut self) {
        if self.listed >= ROOM - LANES {
            self.count_listed();
        }
    }

    #[inline(never)]
    fn count_listed(&mut self) {
        let listed = mem::take(&mut self.listed);
        let eights = listed.div_ceil(8);
        self.counted += 8 * eights as u32;
        self.turns_and_stalls[listed..][..8].fill(0);
        for &eight in &self.turns_and_stalls.as_chunks::<8>().0[..eights] {
            eight.into_iter().for_each(|both| self.by_both[usize::from(both)] += 1);
        }
        if self.lists_rolls {
            self.rolls_and_winner[listed..][..8].fill(0);
            for &eight in &self.rolls_and_winner.as_chunks::<8>().0[..eights] {
                eight.into_iter().for_each(|rolls| self.by_rolls[usize::from(rolls as u8)] += 1);
            }
        }
        if self.lists_winner {
            for &both in &self.rolls_and_winner[..listed] {
                self.by_winner[usize::from(both >> 8)] += 1;
            }
        }
    }

    /// Gives up all the games, without the blanks.
    pub fn take(&mut self) -> ByMeasure {
        self.count_listed();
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
        self.by_rolls[0] = 0;
        let rolls =
            if self.lists_rolls { mem::replace(&mut self.by_rolls, [0; 256]) } else { turns };
        ByMeasure { turns, rolls, stalls, winner: mem::replace(&mut self.by_winner, [0; 256]) }
    }
}
