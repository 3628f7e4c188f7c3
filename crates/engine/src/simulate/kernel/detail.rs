//! Adds up the detail of a batch, burst by burst, from what the loop over rows has noted.

use super::features::{EXTRA_ROLLS, RESTS_ON_JUMPS};
use super::refill::Started;
use super::rows::is_change;
use super::rules::VectorRules;
use super::square_counts::SquareCounts;
use super::state::{Counters, RowMap, State};
use super::tally_builder::GameSet;
use super::throws::MAX_BURST;
use crate::board::{Chains, Square};
use crate::scenario::Scenario;
use crate::simulate::simd::{
    InstructionSet, LANES, Lane, LaneSet, Row, Vector, count_lanes, is_empty, set_bits,
};
use crate::tally::{Detail, Race, Sums, Tally};

/// A streak this long is carried over, since it could overflow a byte in the next burst.
const LONG_STREAK: u32 = 254 - MAX_BURST as u32;
/// No streak gains this much in a burst.
const OUT_OF_REACH: u32 = MAX_BURST as u32 + 1;

pub(super) struct DetailCounter {
    left_out: GameSet,
    burst: usize,
    seats_rotate: bool,
    /// Both are none if landings are not counted.
    targets: Option<SquareCounts>,
    stays: Option<SquareCounts>,
    /// By lane, what a long streak has beyond its row: each seat's, and then the longest.
    carried_streaks: Vec<u64>,
    race: Option<RaceCounter>,
    detail: Detail,
}

impl DetailCounter {
    pub fn new<S: InstructionSet, L: Lane>(rules: &VectorRules, left_out: GameSet) -> Self {
        let players = rules.plan.map.players;
        let counts = || SquareCounts::new::<S, L>(rules.targets);
        Self {
            left_out,
            burst: rules.burst,
            seats_rotate: rules.features & EXTRA_ROLLS != 0,
            targets: rules.counts_landings.then(counts),
            stays: (rules.counts_landings && rules.features & RESTS_ON_JUMPS != 0).then(counts),
            carried_streaks: vec![0; LANES * (players + 1)],
            race: (players > 1).then(|| RaceCounter::new(&rules.scenario)),
            detail: Detail::default(),
        }
    }

    /// Marks those of these games that do not count.
    pub fn leave_out(&self, started: Started, state: &mut State) {
        if !self.left_out.is_empty {
            for (lane, number) in set_bits(started.lanes).zip(started.first_numbers[0]..) {
                let counted = if self.left_out.contains(number) { 0 } else { u32::MAX };
                state.set(state.map.counted, lane, counted);
            }
        }
    }

    #[inline(always)]
    pub fn count_burst<S: InstructionSet, V: Vector<S>>(
        &mut self,
        simd: S,
        counters: &Counters,
        state: &mut State,
    ) {
        let (map, rows) = (state.map, state.rows_mut::<V::Lane>());
        if let Some(targets) = &mut self.targets {
            targets.count(simd, &rows[map.targets..][..self.burst]);
        }
        if let Some(stays) = &mut self.stays {
            stays.count(simd, &rows[map.stays..][..self.burst]);
        }

        let [mut all_ended, mut endgame_turns, mut streaks] = [[0; LANES]; 3];
        let mut has_long_streak = LaneSet::default();
        for first in (0..LANES).step_by(V::LEN) {
            let counted = V::load(simd, &rows[map.counted], first);
            let busy = V::load_condition(simd, &counters.busy, first);
            let ended = counted & busy & !V::load_condition(simd, &counters.playing, first);
            ended.store_bytes(&mut all_ended, first);

            let endgame = V::load(simd, &rows[map.endgame], first);
            let has_begun = endgame.min(V::splat(simd, 1));
            has_begun.store(&mut rows[map.endgame], first);
            ((endgame - has_begun) & counted & busy).store_bytes(&mut endgame_turns, first);

            let longest = V::load(simd, &rows[map.longest_streak], first);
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
        let (map, players) = (state.map, state.map.players);
        let carried = &mut self.carried_streaks[lane * (players + 1)..][..=players];
        let longest = carried[players] + u64::from(state.get(map.longest_streak, lane));
        if counters.playing[lane] == 0 {
            self.detail.streak_sum += u128::from(carried[players]);
            self.detail.streak_max = self.detail.streak_max.max(longest);
            return carried.fill(0);
        }
        carried[players] = longest - u64::from(LONG_STREAK);
        state.set(map.longest_streak, lane, LONG_STREAK);
        let mover = if self.seats_rotate { state.get(map.seat, lane) as usize } else { 0 };
        for place in 0..players {
            let (carried, row) = (&mut carried[(mover + place) % players], map.streaks + place);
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
        let race = self.race.map(|counter| counter.race);
        let Some(targets) = self.targets else { return Detail { race, ..self.detail } };
        let (board, moves) = (scenario.board(), scenario.moves());
        let mut rests = vec![0; board.size() as usize + 1];
        let mut jumps = rests.clone();
        for (target, rolls) in targets.finish() {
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
        Detail { rests, jump_uses: board.jump_uses(jumps, follow), race, ..self.detail }
    }
}

#[inline(always)]
fn sum<L: Lane>(row: &Row<L>) -> u32 {
    if size_of::<L>() > 1 {
        return row.iter().fold(0, |sum, &value| sum.wrapping_add(value.into()));
    }
    // A row of bytes cannot overflow 16 bits, and two at a time they need no widening.
    let pairs = bytemuck::cast_slice::<L, u8>(row).as_chunks().0.iter();
    let words = pairs.map(|&pair| u16::from_ne_bytes(pair));
    words.fold(0, |sum: u16, word| sum.wrapping_add((word & 0xff) + (word >> 8))).into()
}

/// From this many, lead changes are carried over. A burst has too few rounds to double them.
const MANY_CHANGES: u32 = 128;

/// Adds up the races of the games that end.
struct RaceCounter {
    pub race: Race,
    /// A winner that was further behind than this has come back.
    comeback_above: Square,
    /// The greatest margin of a close game.
    close_up_to: Square,
    /// A token with further to go than this is stranded.
    stranded_above: Square,
    /// By lane, the lead changes beyond those in its row.
    carried: Vec<u64>,
}

impl RaceCounter {
    pub fn new(scenario: &Scenario) -> Self {
        let (goal, last) = (scenario.moves().goal, scenario.moves().last);
        Self {
            race: Race::default(),
            comeback_above: goal.div_ceil(4) - 1,
            close_up_to: scenario.rules().dice.max_total().min(last),
            stranded_above: 2 * goal / 3,
            carried: vec![0; LANES],
        }
    }

    /// `ended` is the condition that a game which counts has ended in this burst.
    #[inline(always)]
    pub fn count_burst<S: Copy, V: Vector<S>>(
        &mut self,
        simd: S,
        ended: &Row<u8>,
        counters: &Counters,
        state: &mut State,
    ) {
        let (map, rows) = (state.map, state.rows::<V::Lane>());
        let [mut changes, mut comebacks, mut margins] = [[V::Lane::of(0); LANES]; 3];
        let [mut came_back, mut close, mut stranded, mut changed_often] = [LaneSet::default(); 4];
        for first in (0..LANES).step_by(V::LEN) {
            let ended = V::load_condition(simd, ended, first);
            let Finish { winner, comeback, margin, furthest } =
                Finish::<V>::of(simd, &map, rows, first);
            let so_far = V::load(simd, &rows[map.lead_changes], first);
            let leader = V::load(simd, &rows[map.leader], first);
            ((so_far - is_change(leader, winner)) & ended).store(&mut changes, first);
            (comeback & ended).store(&mut comebacks, first);
            (margin & ended).store(&mut margins, first);

            (ended & comeback.exceeds(V::splat(simd, self.comeback_above)))
                .store_bits(&mut came_back, first);
            (ended & !margin.exceeds(V::splat(simd, self.close_up_to)))
                .store_bits(&mut close, first);
            (ended & furthest.exceeds(V::splat(simd, self.stranded_above)))
                .store_bits(&mut stranded, first);
            so_far.exceeds(V::splat(simd, MANY_CHANGES - 1)).store_bits(&mut changed_often, first);
        }

        if !is_empty(changed_often) {
            for lane in set_bits(changed_often) {
                let at_end = std::mem::replace(&mut changes[lane], V::Lane::of(0)).into();
                self.carry_changes(lane, counters.playing[lane] != 0, at_end, state);
            }
        }
        add_up(&changes, &mut self.race.lead_changes);
        add_up(&comebacks, &mut self.race.comeback);
        add_up(&margins, &mut self.race.margin);
        self.race.comeback_games += u64::from(count_lanes(came_back));
        self.race.close_games += u64::from(count_lanes(close));
        self.race.stranded_games += u64::from(count_lanes(stranded));
    }

    /// `at_end` is the row's last count if the game has ended and counts, and otherwise 0.
    #[cold]
    fn carry_changes(&mut self, lane: usize, goes_on: bool, at_end: u32, state: &mut State) {
        let (carried, place) = (&mut self.carried[lane], state.map.lead_changes);
        if goes_on {
            *carried += u64::from(state.get(place, lane) - MANY_CHANGES);
            state.set(place, lane, MANY_CHANGES);
        } else {
            self.race
                .lead_changes
                .record(std::mem::take(carried) + u64::from(at_end), (at_end > 0).into());
        }
    }
}

/// How games stood at the win.
struct Finish<V> {
    /// From 1.
    winner: V,
    comeback: V,
    margin: V,
    furthest: V,
}

impl<V> Finish<V> {
    #[inline(always)]
    fn of<S: Copy>(simd: S, map: &RowMap, rows: &[Row<V::Lane>], first: usize) -> Self
    where
        V: Vector<S>,
    {
        let (zero, one) = (V::splat(simd, 0), V::splat(simd, 1));
        let mut finish = Self { winner: zero, comeback: zero, margin: !zero, furthest: zero };
        for seat in 0..map.players {
            // With extra rolls the distances are in no fixed order, but the deficits are.
            let distance = V::load(simd, &rows[map.distances + seat], first);
            let is_winner = match map.features & EXTRA_ROLLS {
                0 => distance.equals(zero),
                _ => V::load(simd, &rows[map.winner], first).equals(V::splat(simd, seat as u32)),
            };
            finish.winner = is_winner.select(V::splat(simd, seat as u32 + 1), finish.winner);
            finish.comeback =
                is_winner.select(V::load(simd, &rows[map.deficits + seat], first), finish.comeback);
            // The winner's distance of 0 wraps to the greatest.
            finish.margin = finish.margin.min(distance - one);
            finish.furthest = finish.furthest.max(distance);
        }
        Self { margin: finish.margin + one, ..finish }
    }
}

/// Plain loops, which the compiler turns into vectors.
#[inline(always)]
fn add_up<L: Lane>(values: &Row<L>, sums: &mut Sums) {
    sums.sum += u128::from(sum(values));
    let values = values.iter().map(|&value| value.into());
    sums.squares += match size_of::<L>() {
        1 => u128::from(
            values.fold(0, |sum: u32, value| sum.wrapping_add(value.wrapping_mul(value))),
        ),
        _ => u128::from(values.map(|value| u64::from(value).pow(2)).sum::<u64>()),
    };
}
