//! The vector kernel: one algorithm for every rule and instruction set, and for none.

mod bit_counts;
mod code;
mod compress;
mod counters;
mod detail;
mod features;
mod game_numbers;
mod lanes;
mod measures;
mod race;
mod refill;
mod rows;
mod rules;
mod seats;
mod square_counts;
mod state;
mod step;
mod stuck;
mod tables;

use std::ops::ControlFlow;

pub(super) use code::VectorCode;
pub(super) use rules::VectorRules;

use super::OnProgress;
use super::batch::Batch;
use super::tally_builder::{GameSet, TallyBuilder};
use crate::rules::MAX_PLAYERS;
use crate::scenario::{Outcome, Token};
use crate::simulate::simd::{is_empty, set_bits};
use detail::DetailCounter;
use features::{DETAIL, EXTRA_ROLLS, Features, MID_TURN};
use refill::Games;
use rows::RowsToPlay;
use state::State;

/// At most some milliseconds of play, even with 64 players and capture.
const BURSTS_BETWEEN_REPORTS: u32 = 128;

pub(super) struct BatchInPlay<'a> {
    batch: Batch<'a>,
    tally: &'a mut TallyBuilder,
    games: Games,
    features: Features,
    state: State,
    tokens: stuck::Tokens,
    detail: Option<DetailCounter>,
}

impl<'a> BatchInPlay<'a> {
    /// Given a set of games, it counts the detail of all others.
    pub fn new(
        batch: Batch<'a>,
        tally: &'a mut TallyBuilder,
        detail_without: Option<GameSet>,
    ) -> Self {
        let prepared = batch.prepared;
        let mut features = prepared.rules.features;
        if detail_without.is_some() {
            features |= DETAIL;
        }
        if tally.records.is_some() && features & EXTRA_ROLLS != 0 {
            features |= MID_TURN;
        }
        Self {
            features,
            games: Games::new(prepared, batch.games),
            state: State::new(
                &prepared.rules.layout,
                prepared.rules.lane_bytes,
                detail_without.is_some(),
            ),
            detail: detail_without.map(|left_out| prepared.code.detail_counter(prepared, left_out)),
            tokens: [Token::at_rest(0, 0); MAX_PLAYERS as usize],
            batch,
            tally,
        }
    }

    /// Plays every game to its end, or breaks when `on_progress` does.
    pub fn play(&mut self, on_progress: OnProgress<'_>) -> ControlFlow<()> {
        loop {
            for _ in 0..BURSTS_BETWEEN_REPORTS {
                self.refill();
                if is_empty(self.games.busy) {
                    return ControlFlow::Continue(());
                }
                self.play_burst();
            }
            let busy: u32 = self.games.busy.iter().map(|lanes| lanes.count_ones()).sum();
            on_progress(self.games.started - busy, self.tally.capped())?;
        }
    }

    pub fn into_detail(self) -> Option<DetailCounter> {
        self.detail
    }

    /// Plays until the last game has a lane. Gives the batch before that game's first burst.
    pub fn start_last_game(mut self) -> (Batch<'a>, usize) {
        self.refill();
        while self.games.started < self.batch.games {
            self.play_burst();
            self.refill();
        }
        (self.batch, set_bits(self.games.just_started().lanes).last().unwrap_or(0))
    }

    fn refill(&mut self) {
        self.batch.prepared.code.refill(&mut self.state, &mut self.games, self.tally);
        if let Some(detail) = &self.detail {
            detail.leave_out(self.games.just_started(), &mut self.state);
        }
    }

    fn play_burst(&mut self) {
        let (prepared, burst) = (self.batch.prepared, self.batch.next_burst());
        let can_get_stuck = prepared.scenario.can_get_stuck();
        // A record counts a stuck game up to the very roll that made it so.
        let most_rows = if can_get_stuck && self.tally.records.is_some() { 1 } else { burst.len() };
        let (mut played, mut rows_to_cap) = (0, self.give_up_at_cap());
        while played < burst.len() {
            let rows = played..burst.len().min(played + most_rows.min(rows_to_cap));
            played = rows.end;
            prepared.code.play_rows(&mut RowsToPlay {
                batch: &self.batch,
                features: self.features,
                burst_start: burst.start,
                rows,
                counters: &mut self.games.counters,
                state: &mut self.state,
            });
            if can_get_stuck {
                self.give_up_if_stuck(played);
            }
            rows_to_cap = self.give_up_at_cap();
        }
        if let Some(detail) = &mut self.detail {
            prepared.code.count_detail(detail, &self.games.counters, &mut self.state);
        }
    }

    /// Gives the rows that can be played before another game reaches the cap.
    #[inline]
    fn give_up_at_cap(&mut self) -> usize {
        let mut rows = usize::MAX;
        if !is_empty(self.games.near_cap) {
            for lane in set_bits(self.games.near_cap) {
                match self.games.rolls_left(lane) {
                    Some(0) => self.games.give_up(lane, Outcome::Capped, self.tally),
                    Some(left) => rows = rows.min(left as usize),
                    None => {}
                }
            }
        }
        rows
    }

    /// `rows` of the burst have been played.
    fn give_up_if_stuck(&mut self, rows: usize) {
        let mover =
            if self.features & EXTRA_ROLLS == 0 { rows % self.state.places.players } else { 0 };
        let (scenario, code) = (&self.batch.prepared.scenario, &self.batch.prepared.code);
        for lane in set_bits(code.suspects(scenario, &self.state, &self.games.counters)) {
            if stuck::is_stuck(scenario, &self.state, lane, mover, &mut self.tokens) {
                self.games.give_up(lane, Outcome::Stuck, self.tally);
            }
        }
    }
}
