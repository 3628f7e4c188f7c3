//! The loop over rows. It plays all lanes at once, with no branch that depends on the dice.

use std::ops::Range;

use super::counters::Counters;
use super::features::*;
use super::lanes::Lanes;
use super::state::State;
use super::step::Step;
use super::tables::Tables;
use crate::simulate::kernel::batch::Batch;
use crate::simulate::simd::{InstructionSet, LANES, Vector};

pub(super) struct RowsToPlay<'a> {
    pub batch: &'a Batch<'a>,
    pub features: Features,
    /// The burst's first row among the throws, and the rows to play, counted from there.
    pub burst_start: usize,
    pub rows: Range<usize>,
    pub counters: &'a mut Counters,
    pub state: &'a mut State,
}

/// The counters that change on every row, while they are in registers.
struct Counts<V> {
    playing: V,
    turns: V,
    stalls: V,
    rolls: V,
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
    let first_mover = if extra_rolls || rows.start == 0 { 0 } else { rows.start % players };
    let totals = &throws.dice[0].low()[burst_start..][rows.clone()];
    if const { plays_across::<S, V>(ON, MAY) } {
        let (mut mover, counters) = (first_mover, &mut *job.counters);
        for (totals, row) in totals.iter().zip(rows.start..) {
            lanes.row = burst_start + row;
            for part in 0..LANES / V::LEN {
                (lanes.first, lanes.mover) = (part * V::LEN, mover);
                let step = lanes.step(lanes.get(mover), lanes.bytes(totals));
                let mut counts = lanes.load_counts(counters);
                lanes.count(row, step, &mut counts, counters);
                lanes.store_counts(counts, counters);
                lanes.set_tokens(step);
            }
            mover = lanes.next_mover();
        }
        return;
    }
    for part in 0..LANES / V::LEN {
        (lanes.first, lanes.mover) = (part * V::LEN, first_mover);
        let (mut counts, mut from) = (lanes.load_counts(job.counters), lanes.get(first_mover));
        lanes.load_kept();
        for (totals, row) in totals.iter().zip(rows.start..) {
            lanes.row = burst_start + row;
            let step = lanes.step(from, lanes.bytes(totals));
            let racing = lanes.count(row, step, &mut counts, job.counters);
            from = if extra_rolls { lanes.rotate_seats(step) } else { lanes.move_tokens(step) };
            if lanes.has(DETAIL) && players > 1 {
                lanes.follow_race(step, racing, from);
            }
        }
        lanes.store_counts(counts, job.counters);
        lanes.store_kept();
        if extra_rolls {
            lanes.set(0, from);
        }
    }
}

/// Whether a copy plays each row across all lanes, and not each vector through all rows. A
/// vector's rows wait for each other, which shows where a step is long and a vector is short.
const fn plays_across<S: InstructionSet, V: Vector<S>>(on: Features, may: Features) -> bool {
    let waits = S::IS_PLAIN || S::HAS_FEW_REGISTERS && on & (CAPTURE | STAYS) != 0;
    waits && size_of::<V::Lane>() == 1 && (on | may) & (EXTRA_ROLLS | DETAIL) == 0
}

impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    #[inline(always)]
    fn load_counts(&self, counters: &Counters) -> Counts<V> {
        Counts {
            playing: self.condition(&counters.playing),
            turns: self.bytes(&counters.turns),
            stalls: self.bytes(&counters.stalls),
            rolls: self.bytes(&counters.rolls),
        }
    }

    #[inline(always)]
    fn store_counts(&self, counts: Counts<V>, counters: &mut Counters) {
        counts.playing.store_bytes(&mut counters.playing, self.first);
        counts.turns.store_bytes(&mut counters.turns, self.first);
        if self.has(STALLS) {
            counts.stalls.store_bytes(&mut counters.stalls, self.first);
        }
        if self.has(EXTRA_ROLLS | SKIPS) {
            counts.rolls.store_bytes(&mut counters.rolls, self.first);
        }
    }

    /// Counts a step, and sees which games it ends. Says in which nobody had won before it.
    #[inline(always)]
    fn count(
        &mut self,
        row: usize,
        step: Step<V>,
        counts: &mut Counts<V>,
        counters: &mut Counters,
    ) -> V {
        let (playing, Counters { winner, mid_turn, .. }) = (counts.playing, counters);
        let mut ends_game = step.rest.equals(self.splat(self.constants.goal));
        let mut racing = playing;
        if self.has(PLACES) {
            let at_home = self.get(self.places.at_home);
            racing = playing & at_home.equals(self.splat(0));
            let seat = self.seat() + self.splat(1);
            racing.select(seat, self.bytes(winner)).store_bytes(winner, self.first);
            self.set(self.places.at_home, at_home - ends_game);
            ends_game = (at_home - ends_game).equals(self.splat(self.constants.finishers));
        }
        counts.playing = playing.unless(ends_game);
        let mut passes = counts.playing;
        if self.has(EXTRA_ROLLS) {
            passes = passes.unless(step.rolls_again);
        }
        counts.turns = counts.turns - if self.has(EXTRA_ROLLS) { passes } else { playing };
        if self.has(EXTRA_ROLLS | SKIPS) {
            counts.rolls = counts.rolls - (playing & !step.skips);
        }
        if self.has(STALLS) {
            counts.stalls = counts.stalls - playing.only_if(step.stall);
        }
        if self.has(MID_TURN) {
            step.rolls_again.store_bytes(mid_turn, self.first);
        }
        if self.has(DETAIL) {
            self.measure(row, step, playing, passes);
            if self.has(EXTRA_ROLLS) {
                self.set(
                    self.places.winner,
                    racing.select(self.seat(), self.get(self.places.winner)),
                );
            }
        }
        racing
    }
}
