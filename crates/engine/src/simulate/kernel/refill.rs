//! Between bursts: counts the games that have ended, and starts new ones in their lanes.

use std::array::from_fn;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u8x16, u8x64, u16x8, u16x32};

use super::rules::VectorRules;
use super::state::Counters;
use super::tally_builder::{GameCounts, List, ROOM, TallyBuilder};
use crate::scenario::Outcome;
use crate::simulate::simd::{
    BLOCKS_IN_ROW, InstructionSet, LANES, LaneSet, Row, Vector, count_lanes, has_lane, is_empty,
    set_bits,
};

/// The games in the lanes, apart from their tokens.
pub(super) struct Games {
    pub counters: Counters,
    /// How many have started, and how many the batch has.
    pub started: u32,
    in_batch: u32,
    /// The same lanes as `counters.busy`.
    pub busy: LaneSet,
    /// The lanes that may reach the cap during this burst.
    pub near_cap: LaneSet,
    /// The lanes whose game did not finish, and is counted already.
    given_up: LaneSet,
    /// The lanes whose game has its number and its earlier counts in `earlier`.
    carried: LaneSet,
    earlier: [GameCounts; LANES],
    numbers: GameNumbers,
    /// The number of this burst, which wraps.
    now: u8,
    /// The bursts that a new game can play with no count overflowing or reaching the cap.
    safe_bursts: u8,
    burst: u64,
    max_rolls: u64,
    counts_rolls: bool,
    has_extra_rolls: bool,
}

/// How the game in each lane has ended, for comparing scenarios game by game. A game that is
/// neither short nor long did not finish.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Ends {
    /// The condition that the game finished with the counts in the four rows that follow.
    pub is_short: Row<u8>,
    pub turns: Row<u8>,
    pub rolls: Row<u8>,
    pub stalls: Row<u8>,
    /// As in [`Counters::winner`].
    pub winner: Row<u8>,
    /// The games that finished with the counts in `long_games`.
    pub long: LaneSet,
    pub long_games: [GameCounts; LANES],
}

impl Games {
    /// Every lane begins as if a blank game had ended, so the first refill fills them.
    pub fn new(vector_rules: &VectorRules, in_batch: u32) -> Self {
        let (rules, burst) = (vector_rules.scenario.rules(), vector_rules.burst as u64);
        let safe_bursts = ((rules.max_rolls - 1).min(254) / burst) as u8;
        Self {
            counters: Counters { busy: [u8::MAX; LANES], ..Counters::zeroed() },
            started: 0,
            in_batch,
            busy: [u64::MAX; BLOCKS_IN_ROW],
            near_cap: LaneSet::default(),
            given_up: [u64::MAX; BLOCKS_IN_ROW],
            carried: LaneSet::default(),
            earlier: [GameCounts::default(); LANES],
            numbers: GameNumbers::new(usize::from(safe_bursts) + 1),
            now: 0,
            safe_bursts,
            burst,
            max_rolls: rules.max_rolls,
            counts_rolls: vector_rules.counts_rolls(),
            has_extra_rolls: vector_rules.scenario.setup().has_extra_rolls(),
        }
    }

    #[inline(always)]
    pub fn refill<S: InstructionSet>(&mut self, simd: S, tally: &mut TallyBuilder) {
        self.now = self.now.wrapping_add(1);
        let [playing, notable, due] = self.survey::<S, S::Bytes>(simd, tally);
        let ended: LaneSet = from_fn(|block| self.busy[block] & !playing[block]);
        let alone: LaneSet = from_fn(|block| {
            ended[block] & (notable[block] | self.carried[block] | self.given_up[block])
        });
        if !is_empty(alone) {
            self.count_alone(alone, tally);
        }
        self.list_short_games(simd, ended, tally);
        self.hand_out(ended);
        self.restart::<S, S::Bytes>(simd);

        self.carried = from_fn(|block| self.carried[block] & playing[block]);
        self.near_cap = LaneSet::default();
        let due = if self.safe_bursts == 0 { self.busy } else { from_fn(|b| due[b] & playing[b]) };
        if !is_empty(due) {
            self.carry_over(due);
        }
    }

    /// The lanes that go on, those whose length may be a record, and those due to be carried over.
    #[inline(always)]
    fn survey<S: Copy, V: Vector<S, Lane = u8>>(
        &self,
        simd: S,
        tally: &TallyBuilder,
    ) -> [LaneSet; 3] {
        // When turns are rows, a game that equals a record began later, so cannot take it.
        let (ties, (shortest, longest)) = (u64::from(self.has_extra_rolls), tally.extremes());
        let (below, above) = match tally.needs_every_number() {
            true => (255, 0),
            false => {
                (shortest.saturating_add(ties).min(255), longest.saturating_sub(ties).min(254))
            }
        };
        let (below, above) = (V::splat(simd, below as u32), V::splat(simd, above as u32));
        let (counters, now) = (&self.counters, V::splat(simd, self.now.into()));
        let [mut playing, mut notable, mut due] = [LaneSet::default(); 3];
        for first in (0..LANES).step_by(V::LEN) {
            let turns = V::load(simd, &counters.turns, first);
            V::load(simd, &counters.playing, first).store_bits(&mut playing, first);
            (below.exceeds(turns) | turns.exceeds(above)).store_bits(&mut notable, first);
            V::load(simd, &counters.carry_at, first).equals(now).store_bits(&mut due, first);
        }
        [playing, notable, due]
    }

    /// Counts the winners among these lanes one by one, and makes blanks of all.
    #[inline(always)]
    fn count_alone(&mut self, lanes: LaneSet, tally: &mut TallyBuilder) {
        for lane in set_bits(lanes) {
            if !has_lane(&self.given_up, lane) {
                tally.count(Outcome::Finished, self.counts(lane));
            }
            self.clear_counts(lane);
            self.counters.winner[lane] = 0;
        }
        self.given_up = LaneSet::default();
    }

    #[inline(always)]
    fn list_short_games<S: InstructionSet>(
        &self,
        simd: S,
        ended: LaneSet,
        tally: &mut TallyBuilder,
    ) {
        let short = &mut *tally.short_games;
        short.make_room();
        for (block, lanes) in ended.into_iter().enumerate() {
            let Counters { turns, stalls, rolls, winner, .. } = &self.counters;
            let [turns, stalls, rolls, winner] =
                [turns, stalls, rolls, winner].map(|row| &row.as_chunks().0[block]);
            list(simd, [turns, stalls], lanes, &mut short.turns_and_stalls, short.listed);
            if self.counts_rolls {
                list(simd, [rolls, winner], lanes, &mut short.rolls_and_winner, short.listed);
            }
            short.listed += lanes.count_ones() as usize;
        }
    }

    /// Gives the next games to the free lanes in order. Those left over stay idle.
    #[inline(always)]
    fn hand_out(&mut self, mut free: LaneSet) {
        let left = self.in_batch - self.started;
        let wanted = count_lanes(free);
        if wanted > left {
            for lane in set_bits(free).skip(left as usize) {
                free[lane / 64] ^= 1 << (lane % 64);
                self.busy[lane / 64] ^= 1 << (lane % 64);
                self.counters.busy[lane] = 0;
            }
        }
        *self.numbers.before(self.now) = Started::new(free, self.started);
        self.started += wanted.min(left);
    }

    #[inline(always)]
    fn restart<S: Copy, V: Vector<S, Lane = u8>>(&mut self, simd: S) {
        let Counters { playing, turns, stalls, rolls, busy, carry_at, .. } = &mut self.counters;
        let first_turn = V::splat(simd, self.has_extra_rolls.into());
        let next_carry = V::splat(simd, self.now.wrapping_add(self.safe_bursts).into());
        for first in (0..LANES).step_by(V::LEN) {
            let goes_on = V::load(simd, playing, first);
            goes_on.select(V::load(simd, turns, first), first_turn).store(turns, first);
            (V::load(simd, stalls, first) & goes_on).store(stalls, first);
            if self.counts_rolls {
                (V::load(simd, rolls, first) & goes_on).store(rolls, first);
            }
            goes_on.select(V::load(simd, carry_at, first), next_carry).store(carry_at, first);
            V::load(simd, busy, first).store(playing, first);
        }
    }

    /// Moves these lanes' counts into memory, and says when that is next due.
    #[inline(always)]
    fn carry_over(&mut self, lanes: LaneSet) {
        let safe_rolls = u64::from(self.safe_bursts) * self.burst;
        for lane in set_bits(lanes) {
            let game = self.counts(lane);
            let left = self.max_rolls - game.rolls;
            self.earlier[lane] = game;
            self.clear_counts(lane);
            let bursts =
                if left > safe_rolls { self.safe_bursts } else { ((left - 1) / self.burst) as u8 };
            self.counters.carry_at[lane] = self.now.wrapping_add(bursts.max(1));
            self.near_cap[lane / 64] |= u64::from(left <= self.burst) << (lane % 64);
        }
        self.carried = from_fn(|block| self.carried[block] | lanes[block]);
    }

    #[inline(always)]
    fn clear_counts(&mut self, lane: usize) {
        let Counters { turns, stalls, rolls, .. } = &mut self.counters;
        (turns[lane], stalls[lane], rolls[lane]) = (0, 0, 0);
    }

    /// A lane's game with all its counts so far.
    #[inline(always)]
    fn counts(&mut self, lane: usize) -> GameCounts {
        let Counters { turns, stalls, rolls, winner, carry_at, .. } = &self.counters;
        let mut game = self.earlier[lane];
        if !has_lane(&self.carried, lane) {
            let number =
                self.numbers.before(carry_at[lane].wrapping_sub(self.safe_bursts)).number(lane);
            game = GameCounts { number, ..GameCounts::default() };
        }
        game.winner = winner[lane].into();
        game.turns += u64::from(turns[lane]);
        game.stalls += u64::from(stalls[lane]);
        game.rolls += u64::from(if self.counts_rolls { rolls[lane] } else { turns[lane] });
        game
    }

    /// Once every game has ended: lets the next refill start so many more, from the first lane.
    pub fn add_games(&mut self, games: u32) {
        self.in_batch += games;
        // An idle lane comes back as if a blank game had ended in it.
        self.given_up = from_fn(|block| self.given_up[block] | !self.busy[block]);
        self.busy = [u64::MAX; BLOCKS_IN_ROW];
        self.counters.busy = [u8::MAX; LANES];
    }

    /// A bit for each block of 64 lanes in which no game goes on.
    #[inline(always)]
    pub fn idle_blocks<S: Copy, V: Vector<S, Lane = u8>>(&self, simd: S) -> u32 {
        let mut playing = LaneSet::default();
        for first in (0..LANES).step_by(V::LEN) {
            V::load(simd, &self.counters.playing, first).store_bits(&mut playing, first);
        }
        let mut idle = 0;
        for (block, lanes) in playing.into_iter().enumerate() {
            idle |= u32::from(lanes == 0) << block;
        }
        idle
    }

    /// Copies the counts of the games that have finished since the last refill.
    #[inline(always)]
    pub fn note_ends<S: Copy, V: Vector<S, Lane = u8>>(&mut self, simd: S, ends: &mut Ends) {
        let Counters { playing, busy, turns, rolls, stalls, winner, .. } = &self.counters;
        let rolls = if self.counts_rolls { rolls } else { turns };
        for first in (0..LANES).step_by(V::LEN) {
            let ended = V::load(simd, busy, first) & !V::load(simd, playing, first);
            (ended | V::load(simd, &ends.is_short, first)).store(&mut ends.is_short, first);
            for (counts, noted) in [
                (turns, &mut ends.turns),
                (rolls, &mut ends.rolls),
                (stalls, &mut ends.stalls),
                (winner, &mut ends.winner),
            ] {
                let earlier = V::load(simd, noted, first);
                ended.select(V::load(simd, counts, first), earlier).store(noted, first);
            }
        }
        let not_in_bytes: LaneSet = from_fn(|block| self.carried[block] | self.given_up[block]);
        for lane in set_bits(not_in_bytes) {
            ends.is_short[lane] = 0;
            if self.counters.playing[lane] == 0 && !has_lane(&self.given_up, lane) {
                ends.long[lane / 64] |= 1 << (lane % 64);
                ends.long_games[lane] = self.counts(lane);
            }
        }
    }

    pub fn have_all_started(&self) -> bool {
        self.started == self.in_batch
    }

    /// The games that began with this burst.
    pub fn just_started(&mut self) -> Started {
        *self.numbers.before(self.now)
    }

    /// How many more rolls the lane's game may make; none if it has ended.
    pub fn rolls_left(&mut self, lane: usize) -> Option<u64> {
        (self.counters.playing[lane] != 0).then(|| self.max_rolls - self.counts(lane).rolls)
    }

    /// Counts a game that is stuck or capped. It keeps its lane to the end of the burst.
    #[inline(always)]
    pub fn give_up(&mut self, lane: usize, outcome: Outcome, tally: &mut TallyBuilder) {
        let mut game = self.counts(lane);
        // The next turn may have been counted already.
        game.turns -= u64::from(self.has_extra_rolls && self.counters.mid_turn[lane] == 0);
        tally.count(outcome, game);
        self.counters.playing[lane] = 0;
        self.given_up[lane / 64] |= 1 << (lane % 64);
    }
}

/// The games that began before one burst, in lane order.
#[derive(Clone, Copy, Default)]
pub(super) struct Started {
    pub lanes: LaneSet,
    /// The number of the first in each block of 64 lanes.
    pub first_numbers: [u32; BLOCKS_IN_ROW],
}

/// Which games began before the latest bursts. Few games ever need their number, so it is worked
/// out from this and not kept for every lane. It is a ring by the burst's number, which wraps.
struct GameNumbers(Vec<Started>);

impl GameNumbers {
    /// Remembers so many bursts, up to 256. A short ring stays in the cache.
    pub fn new(bursts: usize) -> Self {
        Self(vec![Started::default(); bursts.next_power_of_two()])
    }

    #[inline(always)]
    pub fn before(&mut self, burst: u8) -> &mut Started {
        let place = usize::from(burst) & (self.0.len() - 1);
        &mut self.0[place]
    }
}

impl Started {
    #[inline(always)]
    pub fn new(lanes: LaneSet, mut next: u32) -> Self {
        let mut first_numbers = [0; BLOCKS_IN_ROW];
        for (first, lanes) in first_numbers.iter_mut().zip(lanes) {
            (*first, next) = (next, next + lanes.count_ones());
        }
        Self { lanes, first_numbers }
    }

    #[inline(always)]
    pub fn number(&self, lane: usize) -> u32 {
        let before = self.lanes[lane / 64] & ((1 << (lane % 64)) - 1);
        self.first_numbers[lane / 64] + before.count_ones()
    }
}

/// By set of eight lanes, the bytes of its members' words, in order.
static GATHERING: [[u8; 16]; 256] = {
    let (mut table, mut entry) = ([[0; 16]; 256], 0_usize);
    while entry < 256 * 8 {
        let (set, lane) = (entry / 8, entry % 8);
        // A lane that is no member is overwritten by the next that is.
        let rank = (set % (1 << lane)).count_ones() as usize;
        (table[set][2 * rank], table[set][2 * rank + 1]) = (2 * lane as u8, 2 * lane as u8 + 1);
        entry += 1;
    }
    table
};

/// For each of these lanes, writes a word of its two bytes to the list from place `next`. It spoils
/// up to 32 places after them.
///
/// It has no loop over the lanes' bits, which would mispredict its end. Where `compress` is not one
/// instruction, a table for eight lanes at a time is several times quicker.
#[inline(always)]
fn list<S: InstructionSet>(
    simd: S,
    [low, high]: [&[u8; 64]; 2],
    lanes: u64,
    list: &mut List,
    mut next: usize,
) {
    if S::IS_PLAIN || cfg!(target_endian = "big") {
        for (word, lane) in list[next..].iter_mut().zip(set_bits([lanes])) {
            *word = u16::from_le_bytes([low[lane], high[lane]]);
        }
        return;
    }
    let (first, second) = u8x64::load_array_ref(simd, low).interleave(*high);
    let words: [u16; 64] = bytemuck::cast([*first, *second]);
    if S::PERMUTES {
        for (half, words) in words.as_chunks::<32>().0.iter().enumerate() {
            let set = (lanes >> (32 * half)) as u32;
            let members = u16x32::load_array_ref(simd, words)
                .compress(mask16x32::from_bitmask(simd, set.into()));
            members.store_slice(&mut list[next % ROOM..][..32]);
            next += set.count_ones() as usize;
        }
        return;
    }
    for (words, set) in words.as_chunks::<8>().0.iter().zip(lanes.to_le_bytes()) {
        let bytes: u8x16<S> = u16x8::load_array_ref(simd, words).bitcast();
        let members = bytes.swizzle_dyn(u8x16::load_array_ref(simd, &GATHERING[usize::from(set)]));
        members.bitcast::<u16x8<S>>().store_slice(&mut list[next % ROOM..][..8]);
        next += set.count_ones() as usize;
    }
}
