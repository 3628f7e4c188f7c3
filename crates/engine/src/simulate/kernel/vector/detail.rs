//! Adds up the detail of a batch, burst by burst, from what `measures.rs` has noted.

use super::counters::Counters;
use super::features::{EXTRA_ROLLS, RESTS_ON_JUMPS};
use super::game_numbers::Started;
use super::race::RaceCounter;
use super::square_counts::SquareCounts;
use super::state::State;
use crate::board::Chains;
use crate::scenario::Scenario;
use crate::simulate::kernel::PreparedScenario;
use crate::simulate::kernel::shape::MAX_BURST;
use crate::simulate::kernel::tally_builder::GameSet;
use crate::simulate::simd::{
    InstructionSet, LANES, Lane, LaneSet, Row, Vector, is_empty, set_bits,
};
use crate::tally::{Detail, Tally};

/// A streak this long is carried over, since it could overflow a byte in the next burst.
const LONG_STREAK: u32 = 254 - MAX_BURST as u32;
/// No streak gains this much in a burst.
const OUT_OF_REACH: u32 = MAX_BURST as u32 + 1;

pub(in crate::simulate::kernel) struct DetailCounter {
    left_out: GameSet,
    burst: usize,
    seats_rotate: bool,
    targets: SquareCounts,
    stays: Option<SquareCounts>,
    /// By lane, what a long streak has beyond its row: each seat's, and then the longest.
    carried_streaks: Vec<u64>,
    race: Option<RaceCounter>,
    detail: Detail,
}

impl DetailCounter {
    pub(super) fn new<S: InstructionSet, L: Lane>(
        prepared: &PreparedScenario,
        left_out: GameSet,
    ) -> Self {
        let (rules, players) = (&prepared.rules, prepared.rules.layout.places.players);
        let counts = || SquareCounts::new::<S, L>(rules.targets);
        Self {
            left_out,
            burst: rules.burst,
            seats_rotate: rules.features & EXTRA_ROLLS != 0,
            targets: counts(),
            stays: (rules.features & RESTS_ON_JUMPS != 0).then(counts),
            carried_streaks: vec![0; LANES * (players + 1)],
            race: (players > 1).then(|| RaceCounter::new(&prepared.scenario)),
            detail: Detail::default(),
        }
    }

    /// Marks those of these games that do not count.
    pub(super) fn leave_out(&self, started: Started, state: &mut State) {
        if !self.left_out.is_empty {
            for (lane, number) in set_bits(started.lanes).zip(started.first_numbers[0]..) {
                let counted = if self.left_out.contains(number) { 0 } else { u32::MAX };
                state.set(state.places.counted, lane, counted);
            }
        }
    }

    #[inline(always)]
    pub(super) fn count_burst<S: InstructionSet, V: Vector<S>>(
        &mut self,
        simd: S,
        counters: &Counters,
        state: &mut State,
    ) {
        let (places, rows) = (state.places, state.rows_mut::<V::Lane>());
        self.targets.count(simd, &rows[places.targets..][..self.burst]);
        if let Some(stays) = &mut self.stays {
            stays.count(simd, &rows[places.stays..][..self.burst]);
        }

        let [mut all_ended, mut endgame_turns, mut streaks] = [[0; LANES]; 3];
        let mut has_long_streak = LaneSet::default();
        for first in (0..LANES).step_by(V::LEN) {
            let counted = V::load(simd, &rows[places.counted], first);
            let busy = V::load_condition(simd, &counters.busy, first);
            let ended = counted & busy & !V::load_condition(simd, &counters.playing, first);
            ended.store_bytes(&mut all_ended, first);

            let endgame = V::load(simd, &rows[places.endgame], first);
            let has_begun = endgame.min(V::splat(simd, 1));
            has_begun.store(&mut rows[places.endgame], first);
            ((endgame - has_begun) & counted & busy).store_bytes(&mut endgame_turns, first);

            let longest = V::load(simd, &rows[places.longest_streak], first);
            (longest & ended).store_bytes(&mut streaks, first);
            let is_long = longest.exceeds(V::splat(simd, LONG_STREAK - 1));
            (is_long & counted).store_bits(&mut has_long_streak, first);
        }
        self.detail.endgame_turns_sum += u128::from(sum(&endgame_turns));
        self.detail.streak_sum += u128::from(sum(&streaks));
        self.detail.streak_max =
            self.detail.streak_max.max(streaks.into_iter().fold(0, u8::max).into());
        if !is_empty(has_long_streak) {
            set_bits(has_long_streak).for_each(|lane| self.carry_streaks(lane, counters, state));
        }
        if let Some(race) = &mut self.race {
            race.count_burst::<S, V>(simd, &all_ended, counters, state);
        }
    }

    /// Lowers the lane's longest streak to `LONG_STREAK`, and keeps each seat's as far behind it as
    /// matters. A seat's row is then too high to be reached afresh, which shows if it goes on.
    #[cold]
    fn carry_streaks(&mut self, lane: usize, counters: &Counters, state: &mut State) {
        let (places, players) = (state.places, state.places.players);
        let carried = &mut self.carried_streaks[lane * (players + 1)..][..=players];
        let longest = carried[players] + u64::from(state.get(places.longest_streak, lane));
        if counters.playing[lane] == 0 {
            self.detail.streak_sum += u128::from(carried[players]);
            self.detail.streak_max = self.detail.streak_max.max(longest);
            return carried.fill(0);
        }
        carried[players] = longest - u64::from(LONG_STREAK);
        state.set(places.longest_streak, lane, LONG_STREAK);
        let mover = if self.seats_rotate { state.get(places.seat, lane) as usize } else { 0 };
        for place in 0..players {
            let (carried, row) = (&mut carried[(mover + place) % players], places.streaks + place);
            let mut streak = u64::from(state.get(row, lane));
            if streak >= u64::from(LONG_STREAK - OUT_OF_REACH) {
                streak = streak.wrapping_add(*carried);
            }
            let in_row = LONG_STREAK - (longest - streak).min(OUT_OF_REACH.into()) as u32;
            *carried = streak.wrapping_sub(in_row.into());
            state.set(row, lane, in_row);
        }
    }

    /// `tally` is of the same games.
    pub fn finish(self, scenario: &Scenario, tally: &Tally) -> Detail {
        let (board, moves) = (scenario.board(), scenario.moves());
        let mut rests = vec![0; board.size() as usize + 1];
        let mut jumps = rests.clone();
        for (target, rolls) in self.targets.finish() {
            let Some(landing) = moves.land(target) else { continue };
            rests[landing.rest.square as usize] += rolls;
            jumps[landing.square as usize] += landing.jump.map_or(0, |_| rolls);
        }
        for (square, rolls) in self.stays.into_iter().flat_map(SquareCounts::finish) {
            rests[square as usize] += rolls;
        }
        // A lane that is not counted notes 0, so that square gets the rolls that are left.
        rests[0] = tally.rolls.sum.saturating_sub(rests[1..].iter().sum());
        let follow = scenario.rules().chains == Chains::Follow;
        Detail {
            rests,
            jump_uses: board.jump_uses(jumps, follow),
            race: self.race.map(|counter| counter.race),
            ..self.detail
        }
    }
}

#[inline(always)]
fn sum<L: Lane>(row: &Row<L>) -> u32 {
    row.iter().fold(0, |sum, &value| sum + value.into())
}
