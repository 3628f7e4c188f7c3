//! The loop over rows. It plays all lanes at once, with no branch that depends on the dice.

use std::ops::Range;

use super::features::*;
use super::rules::{Tables, VectorRules};
use super::state::{Counters, State};
use super::step::{Kept, Lanes, Step, has};
use super::throws::Throws;
use crate::simulate::simd::{InstructionSet, LANES, Row, Vector};

pub(super) struct RowsToPlay<'a> {
    pub rules: &'a VectorRules,
    pub throws: &'a Throws,
    pub features: Features,
    /// The rows to play, counted from the first of their burst, and where they begin in `throws`.
    pub rows: Range<usize>,
    pub first_throw: usize,
    /// A bit for each block of 64 lanes that need not be played, as all its games have ended.
    pub idle_blocks: u32,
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
    let RowsToPlay { rules, throws, features, first_throw, idle_blocks, .. } = *job;
    let rows = job.rows.clone();
    let burst_start = first_throw.wrapping_sub(rows.start);
    let mut lanes = Lanes::<S, V, ON, MAY>::new(simd, features, rules, tables, throws, job.state);
    let (extra_rolls, players) = (has!(lanes, EXTRA_ROLLS), lanes.map.players);
    let first_mover = if extra_rolls || rows.start == 0 { 0 } else { rows.start % players };
    let totals = &throws.dice[0].low()[first_throw..][..rows.len()];
    if const { plays_across::<S, V>(ON, MAY) } {
        let (mut mover, counters) = (first_mover, &mut *job.counters);
        for (totals, row) in totals.iter().zip(rows.start..) {
            lanes.row = burst_start.wrapping_add(row);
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
        let blocks = ((1 << V::LEN.div_ceil(64)) - 1) << (part * V::LEN / 64);
        if idle_blocks & blocks == blocks {
            continue;
        }
        (lanes.first, lanes.mover) = (part * V::LEN, first_mover);
        let (mut counts, mut from) = (lanes.load_counts(job.counters), lanes.get(first_mover));
        lanes.load_kept();
        if const { ON & TWO_SEATS != 0 } {
            for (round, [first, second]) in totals.as_chunks().0.iter().enumerate() {
                let row = rows.start + 2 * round;
                (lanes.row, lanes.mover) = (burst_start.wrapping_add(row), 0);
                from = lanes.play_row(row, from, first, &mut counts, job.counters);
                lanes.row += 1;
                from = lanes.play_row(row + 1, from, second, &mut counts, job.counters);
            }
        } else {
            for (totals, row) in totals.iter().zip(rows.start..) {
                lanes.row = burst_start.wrapping_add(row);
                from = lanes.play_row(row, from, totals, &mut counts, job.counters);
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
    /// Plays one row of a burst for a mover that is on `from`. Gives the next mover's square.
    #[inline(always)]
    fn play_row(
        &mut self,
        row: usize,
        from: V,
        totals: &Row<u8>,
        counts: &mut Counts<V::Counting>,
        counters: &mut Counters,
    ) -> V {
        let step = self.step(from, self.bytes(totals));
        let racing = self.count(row, step, counts, counters);
        let next =
            if has!(self, EXTRA_ROLLS) { self.rotate_seats(step) } else { self.move_tokens(step) };
        if has!(self, DETAIL) && self.map.players > 1 {
            self.follow_race(step, racing, next);
        }
        next
    }

    #[inline(always)]
    fn load_counts(&self, counters: &Counters) -> Counts<V::Counting> {
        let (simd, first) = (self.simd, self.first);
        Counts {
            playing: Vector::load_condition(simd, &counters.playing, first),
            turns: Vector::load_bytes(simd, &counters.turns, first),
            stalls: Vector::load_bytes(simd, &counters.stalls, first),
            rolls: Vector::load_bytes(simd, &counters.rolls, first),
        }
    }

    #[inline(always)]
    fn store_counts(&self, counts: Counts<V::Counting>, counters: &mut Counters) {
        counts.playing.store_bytes(&mut counters.playing, self.first);
        counts.turns.store_bytes(&mut counters.turns, self.first);
        if has!(self, STALLS) {
            counts.stalls.store_bytes(&mut counters.stalls, self.first);
        }
        if has!(self, EXTRA_ROLLS | SKIPS) {
            counts.rolls.store_bytes(&mut counters.rolls, self.first);
        }
    }

    /// Counts a step, and sees which games it ends. Says in which nobody had won before it.
    #[inline(always)]
    fn count(
        &mut self,
        row: usize,
        step: Step<V>,
        counts: &mut Counts<V::Counting>,
        counters: &mut Counters,
    ) -> V {
        let (playing, Counters { winner, mid_turn, .. }) = (counts.playing, counters);
        let mut ends_game = step.rest.equals(self.splat(self.constants.goal));
        let mut racing = V::from_counting(playing);
        if has!(self, FINISHERS) {
            let at_home = self.get(self.map.at_home);
            racing = racing & at_home.equals(self.splat(0));
            let seat = self.seat() + self.splat(1);
            racing.select(seat, self.bytes(winner)).store_bytes(winner, self.first);
            self.set(self.map.at_home, at_home - ends_game);
            ends_game = (at_home - ends_game).equals(self.splat(self.constants.finishers));
        }
        counts.playing = playing.unless(ends_game.to_counting());
        let mut passes = counts.playing;
        if has!(self, EXTRA_ROLLS) {
            passes = passes.unless(step.rolls_again.to_counting());
        }
        counts.turns = counts.turns - if has!(self, EXTRA_ROLLS) { passes } else { playing };
        if has!(self, EXTRA_ROLLS | SKIPS) {
            counts.rolls = counts.rolls - (playing & !step.skips.to_counting());
        }
        if has!(self, STALLS) {
            counts.stalls = counts.stalls - playing.only_if(step.stall.to_counting());
        }
        if has!(self, MID_TURN) {
            step.rolls_again.store_bytes(mid_turn, self.first);
        }
        if has!(self, DETAIL) {
            self.measure(row, step, V::from_counting(playing), V::from_counting(passes));
            if has!(self, EXTRA_ROLLS) {
                self.set(self.map.winner, racing.select(self.seat(), self.get(self.map.winner)));
            }
        }
        racing
    }
}

/// What detail notes on each row. `detail.rs` adds it up after the burst.
impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    /// `row` is counted from the burst's first, `playing` is as before the roll, and `passes` says
    /// that the game goes on with another turn.
    #[inline(always)]
    pub fn measure(&mut self, row: usize, step: Step<V>, playing: V, passes: V) {
        self.note_squares(row, step, playing & !step.skips & self.get(self.map.counted));
        self.follow_streaks(step, playing);
        self.follow_endgame(step, passes);
    }

    /// A target tells both the jumps taken and the square of rest. A token that stays is noted as
    /// if it had aimed at its own square, unless a jump could start there.
    #[inline(always)]
    fn note_squares(&mut self, row: usize, step: Step<V>, counted: V) {
        let mut target = step.stays.select(step.to, step.target);
        if has!(self, RESTS_ON_JUMPS) {
            let is_apart = step.stays | step.declines;
            target = target & !is_apart;
            self.set(self.map.stays + row, step.to & is_apart & counted);
        }
        self.set(self.map.targets + row, target & counted);
    }

    #[inline(always)]
    fn follow_streaks(&mut self, step: Step<V>, playing: V) {
        let streaks = self.map.streaks;
        let before = self.get(streaks + self.mover);
        let streak = (before - playing).only_if(step.stall) | (before & step.skips);
        self.keep(Kept::LongestStreak, self.kept(Kept::LongestStreak).max(streak));
        self.set_movers(streaks, streak, step);
    }

    #[inline(always)]
    fn follow_endgame(&mut self, step: Step<V>, passes: V) {
        let (from, goal) = (self.constants.endgame_from, self.constants.goal);
        let is_near = self.splat(goal - from).exceeds(step.to - self.splat(from)) & !step.skips;
        let endgame = self.kept(Kept::Endgame).max(self.splat(1).only_if(is_near));
        self.keep(Kept::Endgame, endgame - passes.unless(endgame.equals(self.splat(0))));
    }
}

/// Each seat's distance is kept in a row of its own, which stops changing at the win. So the
/// standings then can be read later, and reading them again changes nothing.
impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    /// Follows a step after the tokens have moved. `racing` says that nobody had won before it.
    #[inline(always)]
    pub fn follow_race(&mut self, step: Step<V>, racing: V, next_square: V) {
        let players = self.map.players;
        if !has!(self, EXTRA_ROLLS | CAPTURE) {
            self.note_distance(self.mover.checked_sub(1).unwrap_or(players - 1), step.to, racing);
        } else {
            for place in 0..players {
                let square = if place == self.mover { next_square } else { self.get(place) };
                self.note_distance(place, square, racing);
            }
        }
        if has!(self, EXTRA_ROLLS) {
            // A round that has ended leaves the rows in the order of the seats.
            self.read_standings(racing & !step.rolls_again & self.seat().equals(self.splat(0)));
        } else if self.mover == 0 {
            self.read_standings(self.splat(u32::MAX));
        }
    }

    #[inline(always)]
    fn note_distance(&mut self, place: usize, square: V, racing: V) {
        let (place, goal) = (self.map.distances + place, self.splat(self.constants.goal));
        self.set(place, racing.select(square.max(goal) - square.min(goal), self.get(place)));
    }

    #[inline(always)]
    fn read_standings(&mut self, is_read: V) {
        let (map, zero) = (self.map, self.splat(0));
        let mut least = self.get(map.distances);
        for seat in 1..map.players {
            least = least.min(self.get(map.distances + seat));
        }
        let (mut nearest, mut how_many) = (zero, zero);
        for seat in 0..map.players {
            let (deficit, place) = (self.get(map.distances + seat) - least, map.deficits + seat);
            self.set(place, self.get(place).max(deficit & is_read));
            nearest = deficit.equals(zero).select(self.splat(seat as u32 + 1), nearest);
            how_many = how_many - deficit.equals(zero);
        }
        let before = self.kept(Kept::Leader);
        let leader = (how_many.equals(self.splat(1)) & is_read).select(nearest, before);
        self.keep(Kept::Leader, leader);
        self.keep(Kept::LeadChanges, self.kept(Kept::LeadChanges) - is_change(before, leader));
    }
}

/// The first leader is no change.
#[inline(always)]
pub(super) fn is_change<S, V: Vector<S>>(before: V, leader: V) -> V {
    !(before.equals(leader) | before.equals(before.zeros()))
}
