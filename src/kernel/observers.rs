//! What can be learnt by following a batch roll by roll: one game's rolls, a record of each game,
//! and the detail counts.

use std::ops::ControlFlow;

use super::ledger::{Ended, Ledger};
use super::scalar::{Observer, Seen};
use crate::board::{Chains, Square};
use crate::dice::Roll;
use crate::scenario::{Outcome, Scenario};
use crate::stream::LANES;
use crate::tally::Detail;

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
    pub(super) fn unplayable(game: u64) -> Self {
        Self { game, outcome: Outcome::Stuck, turns: 0, rolls: 0, stalls: 0, winner: None }
    }
}

pub(super) struct Recorder<'a> {
    pub players: u64,
    /// One for each game of the batch, numbered already.
    pub records: &'a mut [GameRecord],
}

impl Observer for Recorder<'_> {
    fn end(&mut self, _lane: usize, outcome: Outcome, game: Ended) {
        let record = &mut self.records[game.number as usize];
        let Ended { turns, rolls, stalls, .. } = game;
        let winner =
            (outcome == Outcome::Finished).then(|| ((turns - 1) % self.players) as usize + 1);
        *record = GameRecord { game: record.game, outcome, turns, rolls, stalls, winner };
    }
}

pub(super) struct Replay {
    number: u32,
    lane: Option<usize>,
    ended: bool,
    pub rolls: Vec<Roll>,
}

impl Replay {
    pub fn of(number: u32) -> Self {
        Self { number, lane: None, ended: false, rolls: Vec::new() }
    }
}

impl Observer for Replay {
    fn start(&mut self, lane: usize, number: u32) {
        if number == self.number {
            self.lane = Some(lane);
        }
    }

    #[inline]
    fn roll(&mut self, lane: usize, seen: Seen) {
        if self.lane == Some(lane) {
            self.rolls.push(seen.roll);
        }
    }

    fn end(&mut self, _lane: usize, _outcome: Outcome, game: Ended) {
        self.ended |= game.number == self.number;
    }

    fn status(&self) -> ControlFlow<(), u64> {
        if self.ended { ControlFlow::Break(()) } else { ControlFlow::Continue(0) }
    }
}

/// Counts the detail of the games that an earlier pass over the same batch saw finish.
pub(super) struct Inspector<'a> {
    scenario: &'a Scenario,
    ledger: &'a Ledger,
    players: usize,
    /// The lowest square from which the highest total reaches the last.
    endgame_from: Square,
    begins_in_endgame: bool,
    counted: [bool; LANES],
    /// The turn in which the endgame began; `u64::MAX` until it has.
    endgame_turn: [u64; LANES],
    longest_streak: [u64; LANES],
    /// Lane after lane, each seat's current run of stalls.
    streaks: Vec<u64>,
    rests: Vec<u64>,
    targets: Vec<u64>,
    detail: Detail,
}

impl<'a> Inspector<'a> {
    pub fn new(scenario: &'a Scenario, ledger: &'a Ledger) -> Self {
        let (rules, moves) = (scenario.rules(), scenario.moves());
        let endgame_from = moves.last.saturating_sub(rules.dice.max_total());
        Self {
            scenario,
            ledger,
            players: rules.players as usize,
            endgame_from,
            begins_in_endgame: rules.starting_squares().iter().any(|&s| s >= endgame_from),
            counted: [false; LANES],
            endgame_turn: [0; LANES],
            longest_streak: [0; LANES],
            streaks: vec![0; LANES * rules.players as usize],
            rests: vec![0; moves.last as usize + 1],
            targets: vec![0; moves.rest.len()],
            detail: Detail::default(),
        }
    }

    pub fn into_detail(self) -> Detail {
        let (board, moves) = (self.scenario.board(), self.scenario.moves());
        let mut landings = vec![0; self.rests.len()];
        for (&rolls, target) in self.targets.iter().zip(0..) {
            landings[moves.landing(target) as usize] += u128::from(rolls);
        }
        let follow = self.scenario.rules().chains == Chains::Follow;
        let jump_uses = board.jump_uses(landings, follow);
        Detail { rests: self.rests.into_iter().map(u128::from).collect(), jump_uses, ..self.detail }
    }
}

impl Observer for Inspector<'_> {
    fn start(&mut self, lane: usize, number: u32) {
        self.counted[lane] = self.ledger.counts_as_finished(number);
        self.endgame_turn[lane] = if self.begins_in_endgame { 0 } else { u64::MAX };
        self.longest_streak[lane] = 0;
        self.streaks[lane * self.players..][..self.players].fill(0);
    }

    #[inline(always)]
    fn roll(&mut self, lane: usize, seen: Seen) {
        let counted = u64::from(self.counted[lane]);
        self.rests[seen.to as usize] += counted;
        self.targets[seen.target as usize] += counted;
        let streak = &mut self.streaks[lane * self.players + seen.seat];
        *streak = (*streak + 1) * u64::from(seen.stall);
        self.longest_streak[lane] = self.longest_streak[lane].max(*streak);
        let turn =
            std::hint::select_unpredictable(seen.to >= self.endgame_from, seen.turn, u64::MAX);
        self.endgame_turn[lane] = self.endgame_turn[lane].min(turn);
    }

    fn end(&mut self, lane: usize, _outcome: Outcome, game: Ended) {
        if self.counted[lane] {
            self.detail.streak_sum += u128::from(self.longest_streak[lane]);
            self.detail.streak_max = self.detail.streak_max.max(self.longest_streak[lane]);
            self.detail.endgame_turns_sum += u128::from(game.turns - self.endgame_turn[lane]);
        }
    }
}
