//! Moving a jump, and where it may go.

use ladders_engine::board::{Board, Jump, Square};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::brief::{Design, Jumps, Print};

/// One jump of a board put in place of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Moved {
    pub old: Jump,
    pub new: Jump,
}

impl Moved {
    /// The squares that its two ends moved, together.
    pub fn squares(self) -> u32 {
        self.old.from.abs_diff(self.new.from).saturating_add(self.old.to.abs_diff(self.new.to))
    }

    pub fn apply(self, board: &Board) -> Board {
        let jumps =
            board.jumps().iter().map(|&jump| if jump == self.old { self.new } else { jump });
        Board::new(board.size(), jumps).expect("a swap keeps to the room that the board has")
    }

    /// From near 0 for a nudge to 1 for a wholly different jump. The start matters most.
    pub fn distance(self, size: Square) -> f64 {
        let moved = 4 * self.old.from.abs_diff(self.new.from) + self.old.to.abs_diff(self.new.to);
        (f64::from(2 * moved) / f64::from(size)).min(1.0)
    }

    /// The [`key`] of the board after the swap, from that before it.
    pub fn key_after(self, key: u64) -> u64 {
        key ^ jump_key(self.old) ^ jump_key(self.new)
    }
}

/// A hash of the jumps, the same on every machine.
pub(super) fn key(board: &Board) -> u64 {
    board.jumps().iter().fold(0, |key, &jump| key ^ jump_key(jump))
}

fn jump_key(jump: Jump) -> u64 {
    SplitMix64::seed_from_u64(u64::from(jump.from) << 32 | u64::from(jump.to)).next_u64()
}

/// Where a jump can go, in place of one that a board has, without being part of a chain.
pub(super) struct FreeSquares {
    jumps: Jumps,
    print: Option<Print>,
    old: Jump,
    has_start: Vec<bool>,
    has_end: Vec<bool>,
    goal: Square,
}

impl FreeSquares {
    pub fn new(design: &Design, board: &Board, old: Jump) -> Self {
        let mut has_start = vec![false; board.size() as usize + 1];
        let mut has_end = has_start.clone();
        for jump in board.jumps().iter().filter(|&&jump| jump != old) {
            has_start[jump.from as usize] = true;
            has_end[jump.to as usize] = true;
        }
        Self {
            jumps: design.jumps,
            print: design.print(),
            old,
            has_start,
            has_end,
            goal: board.goal(),
        }
    }

    pub fn may_start(&self, square: Square) -> bool {
        ![0, self.goal].contains(&square)
            && self.has_start.get(square as usize) == Some(&false)
            && !self.has_end[square as usize]
    }

    pub fn allows(&self, new: Jump) -> bool {
        new.from != new.to
            && self.may_start(new.from)
            && self.has_start.get(new.to as usize) == Some(&false)
            && self.print.is_none_or(|print| print.suits(new) && !self.has_end[new.to as usize])
    }

    /// For a board that is made from nothing, whose jumps all end on it.
    pub fn swap(&self, new: Jump) -> Option<Moved> {
        let fits = new.to > 0 && self.allows(new) && self.jumps.may_replace(self.old, new);
        (fits && new != self.old).then_some(Moved { old: self.old, new })
    }
}
