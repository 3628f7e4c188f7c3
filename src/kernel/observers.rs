//! What can be learnt by following a batch roll by roll: one game's rolls, a record of each game,
//! and the detail counts.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::ledger::{Ended, Ledger};
use super::walk::{Observer, Seen};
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

impl Observer for Ledger {
    type Notes = ();

    fn end(&mut self, (): (), outcome: Outcome, game: Ended) {
        self.record(outcome, game);
    }

    fn status(&self) -> ControlFlow<(), u64> {
        ControlFlow::Continue(self.capped())
    }
}

pub(super) struct Recorder<'a> {
    pub players: u64,
    /// One for each game of the batch, numbered already.
    pub records: &'a mut [GameRecord],
}

impl Observer for Recorder<'_> {
    type Notes = ();
    const EXACTING: bool = true;

    fn end(&mut self, (): (), outcome: Outcome, game: Ended) {
        let record = &mut self.records[game.number as usize];
        let Ended { turns, rolls, stalls, .. } = game;
        let winner =
            (outcome == Outcome::Finished).then(|| ((turns - 1) % self.players) as usize + 1);
        *record = GameRecord { game: record.game, outcome, turns, rolls, stalls, winner };
    }
}

pub(super) struct Replay {
    number: u32,
    ended: bool,
    pub rolls: Vec<Roll>,
}

impl Replay {
    pub fn of(number: u32) -> Self {
        Self { number, ended: false, rolls: Vec::new() }
    }
}

impl Observer for Replay {
    /// Whether it is the game wanted.
    type Notes = bool;
    const EXACTING: bool = true;

    fn start(&mut self, _lane: usize, number: u32) -> bool {
        number == self.number
    }

    #[inline]
    fn roll(&mut self, wanted: &mut bool, seen: Seen) -> u32 {
        if *wanted {
            self.rolls.push(seen.roll);
        }
        0
    }

    fn end(&mut self, wanted: bool, _outcome: Outcome, _game: Ended) {
        self.ended |= wanted;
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
    /// Lane after lane, each seat's current run of stalls.
    streaks: Vec<u64>,
    /// The rolls that landed, by target; then those that did not, by the square of rest.
    rolls: Vec<u64>,
    targets: u32,
    detail: Detail,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Inspected {
    counts: bool,
    endgame_began: Option<u64>,
    longest_streak: u64,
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
            streaks: vec![0; LANES * rules.players as usize],
            rolls: vec![0; moves.rest.len() + moves.last as usize + 1],
            targets: moves.rest.len() as u32,
            detail: Detail::default(),
        }
    }

    pub fn into_detail(self) -> Detail {
        let (board, moves) = (self.scenario.board(), self.scenario.moves());
        let (landed, unmoved) = self.rolls.split_at(self.targets as usize);
        let mut rests: Vec<u128> = unmoved.iter().map(|&rolls| rolls.into()).collect();
        let mut landings = vec![0; rests.len()];
        // No roll lands by target 0; it has counted only the filling of the eights.
        for (&rolls, target) in landed.iter().zip(0..).skip(1) {
            landings[moves.landing(target) as usize] += u128::from(rolls);
            rests[moves.rest[target as usize] as usize] += u128::from(rolls);
        }
        let follow = self.scenario.rules().chains == Chains::Follow;
        Detail { rests, jump_uses: board.jump_uses(landings, follow), ..self.detail }
    }
}

impl Observer for Inspector<'_> {
    type Notes = Inspected;

    fn start(&mut self, lane: usize, number: u32) -> Inspected {
        self.streaks[lane * self.players..][..self.players].fill(0);
        Inspected {
            counts: self.ledger.counts_as_finished(number),
            endgame_began: self.begins_in_endgame.then_some(0),
            longest_streak: 0,
        }
    }

    /// The mark is the roll's place in `rolls`.
    #[inline(always)]
    fn roll(&mut self, game: &mut Inspected, seen: Seen) -> u32 {
        // No roll can stall before the endgame.
        if game.endgame_began.is_some() {
            let streak = &mut self.streaks[seen.lane * self.players + seen.seat];
            *streak = select_unpredictable(seen.stall, *streak + 1, 0);
            game.longest_streak = game.longest_streak.max(*streak);
        } else if seen.to >= self.endgame_from {
            game.endgame_began = Some(std::hint::black_box(seen.turn));
        }
        select_unpredictable(seen.landed, seen.target, self.targets + seen.to)
    }

    fn keeps_marks(game: &Inspected) -> bool {
        game.counts
    }

    /// In eights, for the reason that [`Ordinary`](super::ordinary::Ordinary) gives.
    #[inline(always)]
    fn take_marks(&mut self, places: &[[u32; 8]]) {
        let rolls = &mut self.rolls[..];
        for &eight in places {
            eight.into_iter().for_each(|place| rolls[place as usize] += 1);
        }
    }

    fn end(&mut self, notes: Inspected, _outcome: Outcome, game: Ended) {
        if let (true, Some(began)) = (notes.counts, notes.endgame_began) {
            self.detail.streak_sum += u128::from(notes.longest_streak);
            self.detail.streak_max = self.detail.streak_max.max(notes.longest_streak);
            self.detail.endgame_turns_sum += u128::from(game.turns - began);
        }
    }
}
