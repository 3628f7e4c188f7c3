//! Finds the squares from which a lone token cannot win, by a search back from the last square.
//!
//! A penalty forbids long runs of earning rolls, so the search keeps for each square its *need*:
//! the fewest earning rolls in a row that a way to win from there begins with. A square is no
//! trap when a turn has room for its need.

use std::collections::VecDeque;

use super::{Moves, NO_MOVE, Setup};
use crate::board::Square;
use crate::dice::Roll;
use crate::rules::Penalty;

const HOPELESS: u32 = u32::MAX;

/// For each square from 0, whether it is a trap.
pub(super) fn find(setup: &Setup, moves: &Moves, rolls: &[Roll]) -> Vec<bool> {
    let rules = setup.rules();
    let mut search = Search::new(setup, moves, rolls);
    search.lower(moves.last, 0);
    search.spread();
    if rules.again_penalty == Penalty::Home && search.need[rules.start as usize] != HOPELESS {
        for square in search.traps_that_can_be_sent_home() {
            search.lower(square, search.room);
        }
        search.spread();
    }
    search.need.iter().map(|&need| need == HOPELESS).collect()
}

/// For each square, whether it is a trap that no roll moves a token off.
pub(super) fn immovable(setup: &Setup, moves: &Moves, rolls: &[Roll], traps: &[bool]) -> Vec<bool> {
    let rules = setup.rules();
    let always_penalised = rules.again_penalty != Penalty::None && rules.again_limit == Some(1);
    let played: Vec<Roll> =
        rolls.iter().copied().filter(|&roll| !(always_penalised && setup.earns(roll))).collect();
    let stays = |square| played.iter().all(|roll| moves.step(square, roll.total).to == square);
    traps.iter().zip(0..).map(|(&trap, square)| trap && stays(square)).collect()
}

struct Search<'a> {
    moves: &'a Moves,
    again_on_stay: bool,
    /// The most earning rolls that one turn can play.
    room: u32,
    /// The totals that use none of that room, and those that do.
    free: Totals,
    earning: Totals,
    need: Vec<u32>,
    /// The squares whose need could still fall, shifted up by the highest total.
    open: Vec<u64>,
    /// For each square, the first target that rests on it; for each target, the next such.
    first_target: Vec<Square>,
    next_target: Vec<Square>,
    lowered: VecDeque<Square>,
}

impl<'a> Search<'a> {
    fn new(setup: &Setup, moves: &'a Moves, rolls: &[Roll]) -> Self {
        let rules = setup.rules();
        let room = rules.again_limit.map_or(0, |limit| limit - 1);
        // A void roll only ends the turn, and the next turn can play the same roll.
        let penalty_bites = match rules.again_penalty {
            Penalty::None => false,
            Penalty::Void => room == 0,
            Penalty::Undo | Penalty::Home => true,
        };
        let max_total = rules.dice.max_total();
        let totals = |earning: bool| {
            let chosen = rolls.iter().filter(|&&r| (penalty_bites && setup.earns(r)) == earning);
            Totals::new(chosen.map(|roll| roll.total).collect(), max_total)
        };
        let squares = moves.last as usize + 1;
        let mut first_target = vec![NO_MOVE; squares];
        let mut next_target = vec![NO_MOVE; moves.rest.len()];
        for (&rest, target) in moves.rest.iter().zip(0..) {
            next_target[target as usize] = first_target[rest as usize];
            first_target[rest as usize] = target;
        }
        let mut open = vec![0; (squares + 2 * max_total as usize) / 64 + 3];
        for bit in (1..moves.last).map(|square| (square + max_total) as usize) {
            open[bit / 64] |= 1 << (bit % 64);
        }
        Self {
            moves,
            again_on_stay: rules.again_on_stay,
            room,
            free: totals(false),
            earning: totals(true),
            need: vec![HOPELESS; squares],
            open,
            first_target,
            next_target,
            lowered: VecDeque::new(),
        }
    }

    fn lower(&mut self, square: Square, mut need: u32) {
        if need > self.room || need >= self.need[square as usize] {
            return;
        }
        // A roll that ends the turn where the token stands lets it begin afresh there.
        let stay = |&total: &u32| self.moves.step(square, total).landed.is_none();
        let refusal = |&total: &u32| self.moves.step(square, total).refused;
        if need > 0 && self.free.list.iter().any(stay) {
            need = 0;
        } else if need > 1 && !self.again_on_stay && self.earning.list.iter().any(refusal) {
            need = 1;
        }
        self.need[square as usize] = need;
        if need == 0 {
            let bit = (square + self.free.max) as usize;
            self.open[bit / 64] &= !(1 << (bit % 64));
            self.lowered.push_front(square);
        } else {
            self.lowered.push_back(square);
        }
    }

    fn spread(&mut self) {
        let mut sources = Vec::new();
        while let Some(square) = self.lowered.pop_front() {
            let after_earning = self.need[square as usize] + 1;
            let mut target = self.first_target[square as usize];
            while square > 0 && target != NO_MOVE {
                self.free.sources(target, &self.open, &mut sources);
                sources.drain(..).for_each(|source| self.lower(source, 0));
                self.earning.sources(target, &self.open, &mut sources);
                sources.drain(..).for_each(|source| self.lower(source, after_earning));
                target = self.next_target[target as usize];
            }
        }
        // Square 0 has its own table, and no move leads to it.
        let need_after = |&total: &u32| self.need[self.moves.step(0, total).to as usize];
        let free = self.free.list.iter().map(need_after).filter(|&need| need != HOPELESS);
        let earning = self.earning.list.iter().map(|total| need_after(total).saturating_add(1));
        if let Some(need) = free.map(|_| 0).chain(earning).min() {
            self.lower(0, need);
        }
    }

    /// The traps from which a turn can last until its final roll.
    fn traps_that_can_be_sent_home(&self) -> Vec<Square> {
        let mut lasts = vec![true; self.need.len()];
        let mut squares: Vec<Square> = (0..self.moves.last).collect();
        for _ in 0..if self.again_on_stay { 0 } else { self.room } {
            let (kept, dropped): (Vec<Square>, Vec<Square>) =
                squares.iter().partition(|&&square| {
                    let mut steps = self.earning.list.iter().map(|&t| self.moves.step(square, t));
                    steps.any(|step| !step.refused && lasts[step.to as usize])
                });
            if dropped.is_empty() {
                break;
            }
            dropped.into_iter().for_each(|square| lasts[square as usize] = false);
            squares = kept;
        }
        squares.retain(|&square| self.need[square as usize] == HOPELESS);
        squares
    }
}

/// A set of totals, also held as bits so that one operation tries 64 of them.
struct Totals {
    list: Vec<u32>,
    max: u32,
    /// Bit `max - total` is set for each total above 0.
    reversed: Vec<u64>,
}

impl Totals {
    fn new(list: Vec<u32>, max: u32) -> Self {
        let mut reversed = vec![0; if list.is_empty() { 0 } else { max as usize / 64 + 1 }];
        for bit in list.iter().filter(|&&total| total > 0).map(|total| (max - total) as usize) {
            reversed[bit / 64] |= 1 << (bit % 64);
        }
        Self { list, max, reversed }
    }

    /// Collects the open squares from which one of these totals aims at `target`.
    fn sources(&self, target: Square, open: &[u64], sources: &mut Vec<Square>) {
        let windows = open[target as usize / 64..].windows(2);
        for ((pair, totals), offset) in windows.zip(&self.reversed).zip((0..).step_by(64)) {
            let window = (u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (target % 64);
            let mut hits = window as u64 & totals;
            while hits != 0 {
                sources.push(target + offset + hits.trailing_zeros() - self.max);
                hits &= hits - 1;
            }
        }
    }
}
