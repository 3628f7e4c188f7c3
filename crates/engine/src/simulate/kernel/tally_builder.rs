//! Counts the games of one batch, without allocating.

use std::mem;
use std::ops::Range;

use bytemuck::zeroed_box;

use super::shape::MAX_BATCH;
use super::short_games::ShortGames;
use super::{GameRecord, PreparedScenario};
use crate::rules::MAX_PLAYERS;
use crate::scenario::Outcome;
use crate::tally::{Extreme, Histogram, SIGNIFICANT_DIGITS, Sums, Tally};

/// The values below this are counted in a plain array; the histogram is exact up to there too.
const DENSE: usize = 32_768;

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

    /// Readies an empty builder for these games of a batch.
    pub fn open(&mut self, prepared: &PreparedScenario, games: &Range<u64>, keeps_records: bool) {
        let (rules, earlier) = (prepared.scenario.rules(), games.start % prepared.shape.batch);
        if !mem::replace(&mut self.left_out.is_empty, true) {
            self.left_out.bits.fill(0);
        }
        (0..earlier as u32).for_each(|number| self.left_out.insert(number));
        let records = (games.start + 1..=games.end).map(GameRecord::unplayable);
        self.records = keeps_records.then(|| records.collect());
        (self.first_counted, self.first_game) = (earlier as u32, games.start - earlier + 1);
        self.players = rules.players.into();
        self.short_games.lists_rolls = prepared.rules.counts_rolls();
        self.short_games.lists_winner = prepared.rules.notes_winner();
        self.tally = Tally::default();
        // Between two rolls, every seat may miss the most turns that a square asks for.
        let most_misses = u64::from(prepared.scenario.machine().ranges.misses - 1);
        let can_skip = most_misses > 0 || prepared.rules.notes_winner();
        let turns_a_roll = if can_skip { (most_misses + 1) * self.players } else { 1 };
        self.turns.make_room(rules.max_rolls * turns_a_roll);
        self.stalls.make_room(rules.max_rolls);
        if self.short_games.lists_rolls {
            self.rolls.make_room(rules.max_rolls);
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
    beyond: Option<hdrhistogram::Histogram<u32>>,
    highest: u64,
}

impl GamesByValue {
    fn new() -> Self {
        Self { dense: zeroed_box(), beyond: None, highest: 0 }
    }

    fn make_room(&mut self, highest: u64) {
        if highest >= DENSE as u64 && self.beyond.as_ref().is_none_or(|h| h.high() < highest) {
            self.beyond = hdrhistogram::Histogram::new_with_max(highest, SIGNIFICANT_DIGITS).ok();
        }
    }

    /// Whether the value is kept exactly.
    #[inline]
    fn count(&mut self, value: u64, games: u32) -> bool {
        self.highest = self.highest.max(if games > 0 { value } else { 0 });
        if value < DENSE as u64 {
            self.dense[value as usize] += games;
        } else if let Some(beyond) = &mut self.beyond {
            beyond.saturating_record_n(value, games);
        }
        value < DENSE as u64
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
