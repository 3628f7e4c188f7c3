//! What can be learnt by following a batch roll by roll: one game's rolls, a record of each game,
//! and the detail counts.

use std::hint::select_unpredictable;
use std::ops::{ControlFlow, Range};

use super::ledger::{Ended, Ledger};
use super::walk::{Observer, Seen};
use crate::board::{Chains, Square};
use crate::dice::Throw;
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
    /// One for each game of the batch, numbered already.
    pub records: &'a mut [GameRecord],
}

impl Observer for Recorder<'_> {
    type Notes = ();
    const EXACTING: bool = true;

    fn end(&mut self, (): (), outcome: Outcome, game: Ended) {
        let record = &mut self.records[game.number as usize];
        let Ended { turns, rolls, stalls, .. } = game;
        let winner = (outcome == Outcome::Finished).then_some(game.winner as usize);
        *record = GameRecord { game: record.game, outcome, turns, rolls, stalls, winner };
    }
}

pub(super) struct Replay {
    number: u32,
    ended: bool,
    pub throws: Vec<Throw>,
}

impl Replay {
    pub fn of(number: u32) -> Self {
        Self { number, ended: false, throws: Vec::new() }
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
    fn roll(&mut self, wanted: &mut bool, seen: Seen) {
        if *wanted {
            self.throws.push(seen.throw);
        }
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
    /// The squares from which the highest total reaches the goal.
    endgame: Range<Square>,
    begins_in_endgame: bool,
    /// Lane after lane, each seat's current run of stalls.
    streaks: Vec<u64>,
    /// By square: the landings that took its jump.
    jumps: Vec<u128>,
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
        let endgame = moves.goal.saturating_sub(rules.dice.max_total())..moves.goal;
        let squares = vec![0; moves.last as usize + 1];
        Self {
            scenario,
            ledger,
            players: rules.players as usize,
            begins_in_endgame: rules.starting_squares().iter().any(|s| endgame.contains(s)),
            endgame,
            streaks: vec![0; LANES * rules.players as usize],
            jumps: squares.clone(),
            detail: Detail { rests: squares, ..Detail::default() },
        }
    }

    pub fn into_detail(self) -> Detail {
        let follow = self.scenario.rules().chains == Chains::Follow;
        Detail { jump_uses: self.scenario.board().jump_uses(self.jumps, follow), ..self.detail }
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

    #[inline(always)]
    fn roll(&mut self, game: &mut Inspected, Seen { lane, seat, turn, played, .. }: Seen) {
        let streak = &mut self.streaks[lane * self.players + seat];
        *streak = select_unpredictable(played.stall, *streak + 1, 0);
        game.longest_streak = game.longest_streak.max(*streak);
        if self.endgame.contains(&played.token.square) {
            game.endgame_began.get_or_insert(turn);
        }
        self.detail.rests[played.token.square as usize] += u128::from(game.counts);
        self.jumps[played.landed.unwrap_or(0) as usize] += u128::from(game.counts && played.jumped);
    }

    fn end(&mut self, notes: Inspected, _outcome: Outcome, game: Ended) {
        if notes.counts {
            let began = notes.endgame_began.unwrap_or(game.turns);
            self.detail.streak_sum += u128::from(notes.longest_streak);
            self.detail.streak_max = self.detail.streak_max.max(notes.longest_streak);
            self.detail.endgame_turns_sum += u128::from(game.turns - began);
        }
    }
}
