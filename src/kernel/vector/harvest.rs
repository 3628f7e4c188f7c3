//! Between bursts: counts the games that have ended, and starts new ones in their lanes.

use fearless_simd::prelude::*;

use super::cells::Cells;
use super::packing::list;
use super::{Lanes, Memory};
use crate::kernel::PreparedScenario;
use crate::kernel::ledger::Ledger;
use crate::rules::MAX_PLAYERS;
use crate::scenario::Outcome;
use crate::simd::Vectors;
use crate::stream::set_bits;

impl<S: Vectors, V: Cells<S>, const N: usize> Lanes<S, V, N> {
    /// Gives the lanes that will reach the cap during the next burst.
    #[inline(never)]
    pub(super) fn harvest(
        &mut self,
        prepared: &PreparedScenario,
        games: u32,
        memory: &mut Memory,
        ledger: &mut Ledger,
    ) -> [u64; N] {
        let extra_rolls = prepared.scenario.setup().has_extra_rolls();
        ledger.ordinary.make_room(extra_rolls);
        self.simd.enable(
            #[inline(always)]
            || {
                // When turns are rolls, a game that equals a record began later, so cannot take it.
                let (ties, (shortest, longest)) = (u64::from(extra_rolls), ledger.extremes());
                let below = V::fill(self.simd, shortest.saturating_add(ties).min(255) as u32);
                let above = V::fill(self.simd, longest.saturating_sub(ties).min(254) as u32);
                for part in 0..N {
                    self.count_notable(extra_rolls, [below, above], part, memory, ledger);
                }
                for part in 0..N {
                    self.count_ordinary(extra_rolls, part, games, memory, ledger);
                }
                self.restart(prepared, extra_rolls);
                self.carry_over(prepared, extra_rolls, memory)
            },
        )
    }

    /// Records the wins that are long or may set a record, and blanks all lanes that are counted.
    #[inline(always)]
    fn count_notable(
        &mut self,
        extra_rolls: bool,
        [below, above]: [V; 2],
        part: usize,
        memory: &Memory,
        ledger: &mut Ledger,
    ) {
        let turns = if extra_rolls { self.turns[part] } else { self.rolls[part] };
        let records = (turns.simd_lt(below) | turns.simd_gt(above)).to_bitmask();
        let won = self.busy[part] & !self.playing[part] & !self.given_up[part];
        let notable = won & (records | self.carried[part]);
        if notable | self.given_up[part] != 0 {
            for lane in set_bits(notable) {
                ledger.record(Outcome::Finished, self.game(extra_rolls, false, memory, part, lane));
            }
            self.clear_counts(part, notable | self.given_up[part]);
            self.given_up[part] = 0;
        }
    }

    /// Counts every lane that has ended, and hands out the next games in lane order.
    #[inline(always)]
    fn count_ordinary(
        &mut self,
        extra_rolls: bool,
        part: usize,
        games: u32,
        memory: &mut Memory,
        ledger: &mut Ledger,
    ) {
        let ended = self.busy[part] & !self.playing[part];
        let turns = if extra_rolls { &self.turns[part] } else { &self.rolls[part] };
        let (ordinary, simd) = (&mut *ledger.ordinary, self.simd);
        if extra_rolls {
            let rolls = self.rolls[part].pair_with(V::fill(simd, 0));
            list(simd, &rolls[..V::LEN], ended, &mut ordinary.rolls, ordinary.listed);
        }
        let both = turns.pair_with(self.stalls[part]);
        list(simd, &both[..V::LEN], ended, &mut ordinary.turns_and_stalls, ordinary.listed);
        ordinary.listed += ended.count_ones() as usize;
        memory.starts.push(ended, self.started);
        let next = self.started + ended.count_ones();
        if next > games {
            let left_idle = set_bits(ended).skip((games - self.started) as usize);
            left_idle.for_each(|lane| self.busy[part] ^= 1 << lane);
        }
        self.started = next.min(games);
    }

    #[inline(always)]
    fn restart(&mut self, prepared: &PreparedScenario, extra_rolls: bool) {
        let (simd, zero) = (self.simd, V::fill(self.simd, 0));
        let mut keep = [V::Mask::splat(simd, false); N];
        for (keep, &playing) in keep.iter_mut().zip(&self.playing) {
            *keep = V::Mask::from_bitmask(simd, playing);
        }
        for (seat, &square) in self.tokens.iter_mut().zip(&prepared.starting_squares) {
            for (tokens, keep) in seat.iter_mut().zip(&keep) {
                *tokens = keep.select(*tokens, V::fill(simd, square));
            }
        }
        for (part, keep) in keep.iter().enumerate() {
            self.rolls[part] = keep.select(self.rolls[part], zero);
            self.stalls[part] = keep.select(self.stalls[part], zero);
            if extra_rolls {
                self.turns[part] = keep.select(self.turns[part], V::fill(simd, 1));
                self.rolls_this_turn[part] = keep.select(self.rolls_this_turn[part], zero);
                self.turn_began_on[part] =
                    keep.select(self.turn_began_on[part], self.tokens[0][part]);
            }
            self.carried[part] &= self.playing[part];
            self.near_cap[part] &= self.playing[part];
        }
        self.playing = self.busy;
    }

    /// Moves counts that could overflow into memory, which is also when the cap is looked at.
    #[inline(always)]
    fn carry_over(
        &mut self,
        prepared: &PreparedScenario,
        extra_rolls: bool,
        memory: &mut Memory,
    ) -> [u64; N] {
        let (burst, max_rolls) = (prepared.shape.burst as u64, prepared.scenario.rules().max_rolls);
        let due_at = V::fill(self.simd, max_rolls.min(254).saturating_sub(burst) as u32);
        let mut expiring = [0; N];
        for (part, expiring) in expiring.iter_mut().enumerate() {
            let full = self.rolls[part].simd_ge(due_at).to_bitmask();
            let due = self.busy[part] & (full | self.near_cap[part]);
            if due != 0 {
                for lane in set_bits(due) {
                    let game = self.game(extra_rolls, true, memory, part, lane);
                    memory.carried[part * V::LEN + lane] = game;
                    *expiring |= u64::from(max_rolls - game.rolls <= burst) << lane;
                    self.near_cap[part] |= u64::from(max_rolls - game.rolls < 256) << lane;
                }
                self.carried[part] |= due;
                self.clear_counts(part, due);
            }
        }
        expiring
    }

    #[inline(always)]
    fn clear_counts(&mut self, part: usize, lanes: u64) {
        let (lanes, zero) = (V::Mask::from_bitmask(self.simd, lanes), V::fill(self.simd, 0));
        for counts in [&mut self.turns, &mut self.rolls, &mut self.stalls] {
            counts[part] = lanes.select(zero, counts[part]);
        }
    }

    /// Ends those of these games that are stuck, and at the cap the others too.
    #[inline(always)]
    pub(super) fn give_up(
        &mut self,
        prepared: &PreparedScenario,
        part: usize,
        lanes: u64,
        at_cap: bool,
        memory: &Memory,
        ledger: &mut Ledger,
    ) {
        let mut squares = [0; MAX_PLAYERS as usize];
        let squares = &mut squares[..prepared.starting_squares.len()];
        for lane in set_bits(lanes & self.playing[part]) {
            for (seat, square) in squares.iter_mut().enumerate() {
                *square = self.judged_squares(prepared, seat)[part].get(lane);
            }
            let stuck = prepared.scenario.is_stuck(squares);
            if stuck || at_cap {
                let game = self.game(false, false, memory, part, lane);
                ledger.record(if stuck { Outcome::Stuck } else { Outcome::Capped }, game);
                self.playing[part] ^= 1 << lane;
                self.given_up[part] |= 1 << lane;
            }
        }
    }
}
