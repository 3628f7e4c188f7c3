//! Counts the games of one batch, with no allocation for a game.

use std::mem;
use std::ops::Range;

use bytemuck::zeroed_box;

use super::rules::VectorRules;
use super::throws::MAX_BATCH;
use crate::rules::MAX_PLAYERS;
use crate::scenario::Outcome;
use crate::simulate::simd::LANES;
use crate::tally::{Extreme, FIRST_BUCKET, Histogram, SIGNIFICANT_DIGITS, Sums, Tally};

/// How one game went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameRecord {
    /// Its number, from 1.
    pub game: u64,
    /// How it ended.
    pub outcome: Outcome,
    /// Its turns, up to the roll that won it, made it stuck or reached the cap.
    pub turns: u64,
    /// Its rolls.
    pub rolls: u64,
    /// Its stalls.
    pub stalls: u64,
    /// The winner's seat, from 1.
    pub winner: Option<usize>,
}

impl GameRecord {
    /// A game that is stuck before its first roll.
    fn unplayable(game: u64) -> Self {
        Self { game, outcome: Outcome::Stuck, turns: 0, rolls: 0, stalls: 0, winner: None }
    }
}

/// The values below this are counted in a plain array; the histogram is exact up to there too.
const DENSE: usize = FIRST_BUCKET as usize;

/// The counts of one game.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
pub(super) struct GameCounts {
    /// Its place in the batch, from 0.
    pub number: u32,
    /// The winner's seat, from 1; 0 if the turns tell it.
    pub winner: u32,
    pub turns: u64,
    pub rolls: u64,
    pub stalls: u64,
}

/// Some games of a batch, by their numbers.
#[derive(Clone)]
pub(super) struct GameSet {
    bits: Box<[u64; MAX_BATCH as usize / 64]>,
    pub is_empty: bool,
}

impl GameSet {
    fn insert(&mut self, number: u32) {
        self.bits[number as usize / 64] |= 1 << (number % 64);
        self.is_empty = false;
    }

    pub fn contains(&self, number: u32) -> bool {
        self.bits[number as usize / 64] >> (number % 64) & 1 == 1
    }
}

pub(super) struct TallyBuilder {
    pub short_games: Box<ShortGames>,
    /// One for each game that is counted, if they are wanted.
    pub records: Option<Vec<GameRecord>>,
    /// The games before this one were counted by an earlier run.
    first_counted: u32,
    /// The number in the whole run, from 1, of the batch's first game.
    first_game: u64,
    players: u64,
    turns: GamesByValue,
    stalls: GamesByValue,
    /// Counted only if they can differ from the turns.
    rolls: GamesByValue,
    /// Has the counts that `turns` and `stalls` cannot give.
    tally: Tally,
    wins: [u64; MAX_PLAYERS as usize],
    left_out: GameSet,
}

impl TallyBuilder {
    pub fn new() -> Self {
        Self {
            short_games: zeroed_box(),
            records: None,
            first_counted: 0,
            first_game: 1,
            players: 1,
            turns: GamesByValue::new(),
            stalls: GamesByValue::new(),
            rolls: GamesByValue::new(),
            tally: Tally::default(),
            wins: [0; MAX_PLAYERS as usize],
            left_out: GameSet { bits: zeroed_box(), is_empty: true },
        }
    }

    /// Readies an empty builder for these games of a batch, which has so many `earlier` ones.
    pub fn open(
        &mut self,
        vector_rules: &VectorRules,
        games: &Range<u64>,
        earlier: u64,
        keeps_records: bool,
    ) {
        let rules = vector_rules.scenario.rules();
        if !mem::replace(&mut self.left_out.is_empty, true) {
            self.left_out.bits.fill(0);
        }
        (0..earlier as u32).for_each(|number| self.left_out.insert(number));
        let records = (games.start + 1..=games.end).map(GameRecord::unplayable);
        self.records = keeps_records.then(|| records.collect());
        (self.first_counted, self.first_game) = (earlier as u32, games.start - earlier + 1);
        self.players = rules.players.into();
        self.short_games.lists_rolls = vector_rules.counts_rolls();
        self.short_games.lists_winner = vector_rules.notes_winner();
        self.tally = Tally::default();
        // Between two rolls, every seat may miss the most turns that a square asks for.
        let most_misses = u64::from(vector_rules.scenario.machine().ranges.misses - 1);
        let can_skip = most_misses > 0 || vector_rules.notes_winner();
        let turns_a_roll = if can_skip { (most_misses + 1) * self.players } else { 1 };
        self.turns.set_limit(rules.max_rolls * turns_a_roll);
        self.stalls.set_limit(rules.max_rolls);
        if self.short_games.lists_rolls {
            self.rolls.set_limit(rules.max_rolls);
        }
    }

    /// Whether every game must be given to [`Self::count`], and none listed in `short_games`.
    pub fn needs_every_number(&self) -> bool {
        self.first_counted > 0 || self.records.is_some()
    }

    #[inline]
    pub fn count(&mut self, outcome: Outcome, counts: GameCounts) {
        let GameCounts { number, winner, turns, rolls, stalls } = counts;
        let Some(place) = number.checked_sub(self.first_counted) else { return };
        let (game, is_finished) =
            (self.first_game + u64::from(number), outcome == Outcome::Finished);
        if let Some(records) = &mut self.records {
            let seat = || if winner > 0 { winner.into() } else { (turns - 1) % self.players + 1 };
            let winner = is_finished.then(|| seat() as usize);
            records[place as usize] = GameRecord { game, outcome, turns, rolls, stalls, winner };
        }
        if !is_finished {
            self.tally.stuck += u64::from(outcome == Outcome::Stuck);
            self.tally.capped += u64::from(outcome == Outcome::Capped);
            return self.left_out.insert(number);
        }
        if winner > 0 {
            self.wins[winner as usize - 1] += 1;
        }
        if !self.turns.count(turns, 1) {
            self.sum_turns(turns, 1);
        }
        if !self.stalls.count(stalls, 1) {
            self.tally.stalls.record(stalls, 1);
        }
        self.tally.rolls.record(rolls, 1);
        if self.short_games.lists_rolls {
            self.rolls.count(rolls, 1);
        }
        let (shortest, longest) = self.extremes();
        if turns <= shortest || turns >= longest {
            let game = Some(Extreme { turns, game });
            self.tally.shortest = Extreme::shorter(self.tally.shortest, game);
            self.tally.longest = Extreme::longer(self.tally.longest, game);
        }
    }

    /// The turns of the shortest and the longest game so far.
    #[inline]
    pub fn extremes(&self) -> (u64, u64) {
        let turns = |extreme: Option<Extreme>| extreme.map(|extreme| extreme.turns);
        (turns(self.tally.shortest).unwrap_or(u64::MAX), turns(self.tally.longest).unwrap_or(0))
    }

    pub fn capped(&self) -> u64 {
        self.tally.capped
    }

    /// The games that an earlier run counted, and those seen since `open` that did not finish.
    pub fn left_out(&self) -> GameSet {
        self.left_out.clone()
    }

    /// Seats move in order, so the turns also give the rounds, and the winner if it rolled last.
    fn sum_turns(&mut self, turns: u64, games: u64) {
        self.tally.finished += games;
        self.tally.turns.record(turns, games);
        self.tally.rounds.record(turns.div_ceil(self.players), games);
        if !self.short_games.lists_winner {
            self.wins[((turns - 1) % self.players) as usize] += games;
        }
    }

    /// Empties the builder into a tally.
    pub fn close(&mut self) -> Tally {
        let short = self.short_games.take();
        self.wins
            .iter_mut()
            .zip(&short.winner[1..])
            .for_each(|(wins, &more)| *wins += u64::from(more));
        for value in 0..256 {
            self.turns.count(value as u64, short.turns[value]);
            self.stalls.count(value as u64, short.stalls[value]);
            self.tally.rolls.record(value as u64, short.rolls[value].into());
            if self.short_games.lists_rolls {
                self.rolls.count(value as u64, short.rolls[value]);
            }
        }
        let (_, turns_histogram) = self.turns.drain();
        let (stalls_max, stalls_histogram) = self.stalls.drain();
        let rolls_histogram = self.short_games.lists_rolls.then(|| self.rolls.drain().1);
        let exact = |row: &&(u64, u64)| row.0 < DENSE as u64;
        for &(turns, games) in turns_histogram.rows().iter().filter(exact) {
            self.sum_turns(turns, games);
        }
        let mut stalls: Sums = self.tally.stalls;
        stalls_histogram.rows().iter().filter(exact).for_each(|row| stalls.record(row.0, row.1));
        let wins = self.wins[..self.players as usize].iter_mut().map(mem::take).collect();
        Tally {
            stalls,
            stalls_max,
            wins,
            turns_histogram,
            stalls_histogram,
            rolls_histogram,
            ..self.tally.clone()
        }
    }
}

/// Games by one measure: a plain array for the usual values, and an `hdrhistogram` beyond.
struct GamesByValue {
    dense: Box<[u32; DENSE]>,
    /// Made when it is first needed, since it is large and few scenarios need it.
    beyond: Option<hdrhistogram::Histogram<u32>>,
    /// The highest value that can come.
    limit: u64,
    highest: u64,
}

impl GamesByValue {
    fn new() -> Self {
        Self { dense: zeroed_box(), beyond: None, limit: 0, highest: 0 }
    }

    fn set_limit(&mut self, limit: u64) {
        self.limit = limit;
        self.beyond.take_if(|beyond| beyond.high() < limit);
    }

    /// Whether the value is kept exactly.
    #[inline]
    fn count(&mut self, value: u64, games: u32) -> bool {
        self.highest = self.highest.max(if games > 0 { value } else { 0 });
        if value < DENSE as u64 {
            self.dense[value as usize] += games;
        } else {
            self.count_beyond(value, games);
        }
        value < DENSE as u64
    }

    #[cold]
    fn count_beyond(&mut self, value: u64, games: u32) {
        if self.beyond.is_none() {
            self.beyond =
                hdrhistogram::Histogram::new_with_max(self.limit, SIGNIFICANT_DIGITS).ok();
        }
        if let Some(beyond) = &mut self.beyond {
            beyond.saturating_record_n(value, games);
        }
    }

    /// The highest value, and all the counts.
    fn drain(&mut self) -> (u64, Histogram) {
        let highest = mem::take(&mut self.highest);
        let dense = self.dense[..=highest.min(DENSE as u64 - 1) as usize].iter_mut();
        let mut rows: Vec<(u64, u64)> = (0..).zip(dense.map(|n| mem::take(n).into())).collect();
        if let Some(beyond) = self.beyond.as_mut().filter(|beyond| !beyond.is_empty()) {
            let buckets = beyond.iter_recorded();
            rows.extend(buckets.map(|b| (b.value_iterated_to(), b.count_at_value().into())));
            beyond.reset();
        }
        (highest, Histogram::from_rows(rows))
    }
}

/// The most games that wait to be counted.
pub(super) const ROOM: usize = 1_024;

/// It has places to spare, since it is written and read a vector at a time.
pub(super) type List = [u16; ROOM + 32];

/// The quick way to count most games: those that finished, set no record, and have counts that fit
/// bytes.
///
/// A kernel lists games, and they are counted many at a time: a CPU may hold every read back until
/// it knows where the last addition goes, so the places are best read before any is added to.
///
/// A game of 0 turns is a blank, and must have 0 for all else.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct ShortGames {
    /// The turns in the low byte.
    pub turns_and_stalls: List,
    /// The rolls in the low byte, and any winner's seat. Listed only if the turns do not tell them.
    pub rolls_and_winner: List,
    pub lists_rolls: bool,
    pub lists_winner: bool,
    pub listed: usize,
    counted: u32,
    by_rolls: [u32; 256],
    by_winner: [u32; 256],
    /// By stalls, then turns: one addition counts both.
    by_both: [u32; 65_536],
}

/// Games by each value of a measure.
struct ByMeasure {
    pub turns: [u32; 256],
    pub rolls: [u32; 256],
    pub stalls: [u32; 256],
    pub winner: [u32; 256],
}

impl ShortGames {
    /// Leaves room in the lists for a game from every lane.
    #[inline]
    pub fn make_room(&mut self) {
        if self.listed >= ROOM - LANES {
            self.count_listed();
        }
    }

    #[inline(never)]
    fn count_listed(&mut self) {
        let listed = mem::take(&mut self.listed);
        let eights = listed.div_ceil(8);
        self.counted += 8 * eights as u32;
        self.turns_and_stalls[listed..][..8].fill(0);
        for &eight in &self.turns_and_stalls.as_chunks::<8>().0[..eights] {
            eight.into_iter().for_each(|both| self.by_both[usize::from(both)] += 1);
        }
        if self.lists_rolls {
            self.rolls_and_winner[listed..][..8].fill(0);
            for &eight in &self.rolls_and_winner.as_chunks::<8>().0[..eights] {
                eight.into_iter().for_each(|rolls| self.by_rolls[usize::from(rolls as u8)] += 1);
            }
        }
        if self.lists_winner {
            for &both in &self.rolls_and_winner[..listed] {
                self.by_winner[usize::from(both >> 8)] += 1;
            }
        }
    }

    /// Gives up all the games, without the blanks.
    fn take(&mut self) -> ByMeasure {
        self.count_listed();
        let mut left = mem::take(&mut self.counted) - mem::take(&mut self.by_both[0]);
        let (mut turns, mut stalls) = ([0; 256], [0; 256]);
        for (with_these_stalls, row) in stalls.iter_mut().zip(self.by_both.chunks_exact_mut(256)) {
            if left == 0 {
                break;
            }
            *with_these_stalls = row.iter().sum();
            left -= *with_these_stalls;
            turns.iter_mut().zip(row).for_each(|(sum, games)| *sum += mem::take(games));
        }
        self.by_rolls[0] = 0;
        let rolls =
            if self.lists_rolls { mem::replace(&mut self.by_rolls, [0; 256]) } else { turns };
        ByMeasure { turns, rolls, stalls, winner: mem::replace(&mut self.by_winner, [0; 256]) }
    }
}
