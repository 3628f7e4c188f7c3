//! The loop over rows. It plays all lanes at once, with no branch that depends on the dice.

use std::ops::Range;

use super::features::*;
use super::lanes::Lanes;
use super::refill::Counters;
use super::state::State;
use super::step::Step;
use super::tables::Tables;
use crate::kernel::batch::Batch;
use crate::simd::{BLOCKS_IN_ROW, InstructionSet, LANES, Row, Vector};

pub(super) struct RowsToPlay<'a> {
    pub batch: &'a Batch<'a>,
    pub features: Features,
    /// The burst's first row among the throws, and the rows to play, counted from there.
    pub burst_start: usize,
    pub rows: Range<usize>,
    pub counters: &'a mut Counters,
    pub state: &'a mut State,
}

/// What changes on every row. It stays in registers if one vector holds all the lanes.
#[derive(Clone, Copy)]
struct Running<V> {
    playing: V,
    mid_turn: V,
    /// The rows that were played; those after which the turn went on; and those without a roll.
    played: V,
    repeats: V,
    skips: V,
    stalls: V,
    /// With extra rolls, the mover's.
    square: V,
}

#[inline(always)]
pub(super) fn play<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>(
    simd: S,
    tables: &Tables<V::Lane>,
    job: &mut RowsToPlay<'_>,
) {
    let RowsToPlay { batch, features, burst_start, .. } = *job;
    let (rows, throws) = (job.rows.clone(), &*batch.throws);
    let mut lanes =
        Lanes::<S, V, ON, MAY>::new(simd, features, batch.prepared, tables, throws, job.state);
    let (extra_rolls, players) = (lanes.has(EXTRA_ROLLS), lanes.places.players);
    if !extra_rolls && rows.start > 0 {
        lanes.mover = rows.start % players;
    }
    let mut parts = [lanes.nothing_counted(); BLOCKS_IN_ROW];
    let parts = &mut parts[..LANES / V::LEN];
    for (part, running) in parts.iter_mut().enumerate() {
        lanes.first = part * V::LEN;
        lanes.begin(running, job.counters);
    }

    for (totals, row) in throws.dice[0].low()[burst_start..][rows.clone()].iter().zip(rows) {
        lanes.row = burst_start + row;
        for (part, running) in parts.iter_mut().enumerate() {
            lanes.first = part * V::LEN;
            let from = if extra_rolls { running.square } else { lanes.get(lanes.mover) };
            let step = lanes.step(from, lanes.bytes(totals));
            lanes.count(running, row, step, job.counters);
            if extra_rolls {
                running.square = lanes.rotate_seats(step);
            } else {
                lanes.move_tokens(step);
            }
        }
        if !extra_rolls {
            lanes.mover = if lanes.mover + 1 == players { 0 } else { lanes.mover + 1 };
        }
    }

    for (part, running) in parts.iter().enumerate() {
        lanes.first = part * V::LEN;
        lanes.end(running, job.counters);
    }
}

impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    #[inline(always)]
    fn nothing_counted(&self) -> Running<V> {
        let zero = self.splat(0);
        Running {
            playing: zero,
            mid_turn: zero,
            played: zero,
            repeats: zero,
            skips: zero,
            stalls: zero,
            square: zero,
        }
    }

    #[inline(always)]
    fn begin(&self, running: &mut Running<V>, counters: &Counters) {
        running.playing = self.condition(&counters.playing);
        if self.has(EXTRA_ROLLS) {
            running.mid_turn = self.condition(&counters.mid_turn);
            (running.repeats, running.square) = (running.repeats - running.mid_turn, self.get(0));
        }
    }

    /// Counts a step, and sees which games it ends.
    #[inline(always)]
    fn count(
        &mut self,
        running: &mut Running<V>,
        row: usize,
        step: Step<V>,
        counters: &mut Counters,
    ) {
        let playing = running.playing;
        running.played = running.played - playing;
        if self.has(STALLS) {
            running.stalls = running.stalls - playing.only_if(step.stall);
        }
        if self.has(SKIPS) {
            running.skips = running.skips - (playing & step.skips);
        }
        if self.has(DETAIL) {
            let begins_turn =
                if self.has(EXTRA_ROLLS) { playing & !running.mid_turn } else { playing };
            self.measure(row, step, playing, begins_turn);
        }

        let mut ends_game = step.rest.equals(self.splat(self.constants.goal));
        if self.has(PLACES) {
            let at_home = self.get(self.places.at_home);
            let no_winner = playing & at_home.equals(self.splat(0));
            let winner =
                no_winner.select(self.seat() + self.splat(1), self.bytes(&counters.winner));
            winner.store_bytes(&mut counters.winner, self.first);
            self.set(self.places.at_home, at_home - ends_game);
            ends_game = (at_home - ends_game).equals(self.splat(self.constants.finishers));
        }
        running.playing = playing.unless(ends_game);
        if self.has(EXTRA_ROLLS) {
            running.mid_turn = running.playing.only_if(step.rolls_again);
            running.repeats = running.repeats - running.mid_turn;
        }
    }

    #[inline(always)]
    fn end(&mut self, running: &Running<V>, counters: &mut Counters) {
        let Running { playing, mid_turn, played, repeats, skips, stalls, square } = *running;
        playing.store_bytes(&mut counters.playing, self.first);
        if self.has(STALLS) {
            self.add(stalls, &mut counters.stalls);
        }
        if self.has(EXTRA_ROLLS | SKIPS) {
            self.add(if self.has(SKIPS) { played - skips } else { played }, &mut counters.rolls);
        }
        if self.has(EXTRA_ROLLS) {
            self.set(0, square);
            mid_turn.store_bytes(&mut counters.mid_turn, self.first);
            self.add(played - repeats - mid_turn, &mut counters.turns);
        } else {
            self.add(played, &mut counters.turns);
        }
    }

    #[inline(always)]
    fn add(&self, more: V, counts: &mut Row<u8>) {
        (self.bytes(counts) + more).store_bytes(counts, self.first);
    }
}
