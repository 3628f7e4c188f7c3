//! Where a new or moved jump may go.

use std::num::NonZeroU32;

use ladders_engine::board::{Board, Jump, Square};

use super::{Design, Jumps, Moved};

/// The rows of a printed board, which run to and fro from the bottom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Print {
    pub columns: NonZeroU32,
    pub goal: Square,
}

impl Print {
    /// Whether a jump crosses a row, runs at most one column more than its rows, and keeps off
    /// the first square and the goal.
    pub fn suits(self, jump: Jump) -> bool {
        if [jump.from, jump.to].iter().any(|&end| end <= 1 || end == self.goal) {
            return false;
        }
        let [(row, column), (to_row, to_column)] = [jump.from, jump.to].map(|end| self.place(end));
        row != to_row && column.abs_diff(to_column) <= row.abs_diff(to_row) + 1
    }

    fn place(self, square: Square) -> (u32, u32) {
        let (row, along) = ((square - 1) / self.columns, (square - 1) % self.columns);
        (row, if row % 2 == 0 { along } else { self.columns.get() - 1 - along })
    }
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
