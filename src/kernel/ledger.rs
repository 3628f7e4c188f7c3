//! Where a kernel counts the games of one batch, without allocating.

use std::mem;

use bytemuck::zeroed_box;

use super::ordinary::Ordinary;
use super::shape::MAX_BATCH;
use crate::rules::MAX_PLAYERS;
use crate::scenario::Outcome;
use crate::tally::{Extreme, Histogram, SIGNIFICANT_DIGITS, Sums, Tally};

/// The values below this are counted in a plain array; the histogram is exact up to there too.
const DENSE: usize = 32_768;

/// A game that has ended.
#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
pub(super) struct Ended {
    /// Its place in the batch, from 0.
    pub number: u32,
    /// The seat of the first token home, from 1; 0 if the last turn says which.
    pub winner: u32,
    pub turns: u64,
    pub rolls: u64,
    pub stalls: u64,
}

pub(super) struct Ledger {
    pub ordinary: Box<Ordinary>,
    /// The games before this one were counted by an earlier run.
    first_counted: u32,
    /// The number in the whole run, from 1, of the batch's first game.
    first_game: u64,
    players: u64,
    turns: Counts,
    stalls: Counts,
    /// Has the counts that `turns` and `stalls` cannot give.
    tally: Tally,
    wins: [u64; MAX_PLAYERS as usize],
    unfinished: Box<[u64; MAX_BATCH as usize / 64]>,
}

impl Ledger {
    pub fn new() -> Self {
        Self {
            ordinary: zeroed_box(),
            first_counted: 0,
            first_game: 1,
            players: 1,
            turns: Counts::new(),
            stalls: Counts::new(),
            tally: Tally::default(),
            wins: [0; MAX_PLAYERS as usize],
            unfinished: zeroed_box(),
        }
    }

    /// Readies an empty ledger for a batch.
    pub fn open(&mut self, players: u32, max_rolls: u64, first_game: u64, first_counted: u32) {
        if self.tally.stuck + self.tally.capped > 0 {
            self.unfinished.fill(0);
        }
        self.tally = Tally::default();
        (self.players, self.first_game) = (players.into(), first_game);
        self.first_counted = first_counted;
        self.turns.make_room(max_rolls);
        self.stalls.make_room(max_rolls);
    }

    #[inline]
    pub fn record(&mut self, outcome: Outcome, game: Ended) {
        if game.number < self.first_counted {
            return;
        }
        if outcome != Outcome::Finished {
            self.tally.stuck += u64::from(outcome == Outcome::Stuck);
            self.tally.capped += u64::from(outcome == Outcome::Capped);
            self.unfinished[game.number as usize / 64] |= 1 << (game.number % 64);
            return;
        }
        if game.winner > 0 {
            // The turns will give the last seat a win that is not its own.
            let last = ((game.turns - 1) % self.players) as usize;
            self.wins[last] = self.wins[last].wrapping_sub(1);
            self.wins[game.winner as usize - 1] =
                self.wins[game.winner as usize - 1].wrapping_add(1);
        }
        if !self.turns.count(game.turns, 1) {
            self.sum_turns(game.turns, 1);
        }
        if !self.stalls.count(game.stalls, 1) {
            self.tally.stalls.record(game.stalls, 1);
        }
        self.tally.rolls.record(game.rolls, 1);
        let (shortest, longest) = self.extremes();
        if game.turns <= shortest || game.turns >= longest {
            let game =
                Some(Extreme { turns: game.turns, game: self.first_game + u64::from(game.number) });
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

    /// Whether a game of the batch was counted as finished. It holds until the next `open`.
    pub fn counts_as_finished(&self, number: u32) -> bool {
        number >= self.first_counted
            && self.unfinished[number as usize / 64] >> (number % 64) & 1 == 0
    }

    /// Seats move in order, so the turns also give the rounds and the winner.
    fn sum_turns(&mut self, turns: u64, games: u64) {
        self.tally.finished += games;
        self.tally.turns.record(turns, games);
        self.tally.rounds.record(turns.div_ceil(self.players), games);
        let last = ((turns - 1) % self.players) as usize;
        self.wins[last] = self.wins[last].wrapping_add(games);
    }

    /// Empties the ledger into a tally.
    pub fn close(&mut self, extra_rolls: bool) -> Tally {
        let ordinary = self.ordinary.take(extra_rolls);
        for value in 0..256 {
            self.turns.count(value as u64, ordinary.turns[value]);
            self.stalls.count(value as u64, ordinary.stalls[value]);
            self.tally.rolls.record(value as u64, ordinary.rolls[value].into());
        }
        let (_, turns_histogram) = self.turns.drain();
        let (stalls_max, stalls_histogram) = self.stalls.drain();
        let exact = |row: &&(u64, u64)| row.0 < DENSE as u64;
        for &(turns, games) in turns_histogram.rows().iter().filter(exact) {
            self.sum_turns(turns, games);
        }
        let mut stalls: Sums = self.tally.stalls;
        stalls_histogram.rows().iter().filter(exact).for_each(|row| stalls.record(row.0, row.1));
        let wins = self.wins[..self.players as usize].iter_mut().map(mem::take).collect();
        Tally { stalls, stalls_max, wins, turns_histogram, stalls_histogram, ..self.tally.clone() }
    }
}

/// Games by one measure: a plain array for the usual values, and an `hdrhistogram` beyond.
struct Counts {
    dense: Box<[u32; DENSE]>,
    beyond: Option<hdrhistogram::Histogram<u32>>,
    highest: u64,
}

impl Counts {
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
