//! The state of a game: whose turn it is, and what a landing does to the other tokens.

use std::sync::Arc;

use crate::board::Square;
use crate::dice::Roll;
use crate::scenario::{Memory, Outcome, Played, Scenario, Token};

/// The most notable thing that a roll did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// The token reached the last square.
    Win,
    /// The roll drew a penalty and was not played.
    Penalty,
    /// The roll was refused, or its total was 0.
    Stay,
    /// Jumps took the token higher than it landed.
    Ladder,
    /// Jumps took the token lower than it landed.
    Snake,
    /// The token rests where it landed.
    Move,
}

impl Event {
    /// The event in lower case, as `ladders play` writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Penalty => "penalty",
            Self::Stay => "stay",
            Self::Ladder => "ladder",
            Self::Snake => "snake",
            Self::Move => "move",
        }
    }

    fn of(played: &Played) -> Self {
        match played.landed {
            None if played.penalised => Self::Penalty,
            None => Self::Stay,
            Some(_) if played.home => Self::Win,
            Some(landed) if played.token.square > landed => Self::Ladder,
            Some(landed) if played.token.square < landed => Self::Snake,
            Some(_) => Self::Move,
        }
    }
}

/// One roll and all that it did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The turn, from 1, counting those of all seats.
    pub turn: u64,
    /// The mover's seat, from 1.
    pub seat: usize,
    /// The mover's name.
    pub player: Arc<str>,
    /// The roll.
    pub roll: Roll,
    /// Where the token was.
    pub from: Square,
    /// Where it landed, before any jump; none if it did not.
    pub landed: Option<Square>,
    /// Where it rests.
    pub to: Square,
    /// The most notable thing that happened.
    pub event: Event,
    /// Whether the roll passed the last square and was refused or bounced.
    pub stall: bool,
    /// The seats whose tokens it sent back to the start.
    pub captured: Vec<usize>,
}

/// Where a game stands. Unlike a [`Game`](super::Game) it keeps no history, so it suits very long
/// games and searches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) names: Arc<[Arc<str>]>,
    squares: Vec<Square>,
    /// The index of the seat to roll.
    mover: usize,
    memory: Memory,
    is_in_turn: bool,
    turn_began_on: Square,
    turns: u64,
    rolls: u64,
    stalls: u64,
    won: bool,
}

impl Position {
    /// The position before the first roll.
    pub fn new(scenario: &Scenario) -> Self {
        let squares = scenario.rules().starting_squares();
        Self {
            names: (1..=squares.len()).map(|seat| format!("Player {seat}").into()).collect(),
            turn_began_on: squares[0],
            squares,
            mover: 0,
            memory: Memory::default(),
            is_in_turn: false,
            turns: 0,
            rolls: 0,
            stalls: 0,
            won: false,
        }
    }

    /// Plays `roll` for the seat whose go it is; does nothing once somebody has won.
    pub fn apply(&mut self, scenario: &Scenario, roll: Roll) -> Option<Move> {
        if self.won {
            return None;
        }
        let (mover, from) = (self.mover, self.squares[self.mover]);
        let played = scenario.machine().play(Token { square: from, memory: self.memory }, roll);
        let to = played.token.square;
        (self.squares[mover], self.memory) = (to, played.token.memory);
        self.turns += u64::from(!self.is_in_turn);
        self.rolls += 1;
        self.stalls += u64::from(played.stall);

        let rules = scenario.rules();
        let captures = rules.capture && played.landed.is_some() && to != rules.start;
        let captured = if captures { self.capture(to, rules.start) } else { Vec::new() };
        (self.won, self.is_in_turn) = (played.home, !played.ends_turn);
        if played.ends_turn && !self.won {
            self.mover = (mover + 1) % self.squares.len();
            self.turn_began_on = self.squares[self.mover];
        }
        Some(Move {
            turn: self.turns,
            seat: mover + 1,
            player: self.names[mover].clone(),
            roll,
            from,
            landed: played.landed,
            to,
            event: Event::of(&played),
            stall: played.stall,
            captured,
        })
    }

    fn capture(&mut self, square: Square, start: Square) -> Vec<usize> {
        let mut seats = Vec::new();
        for (index, token) in self.squares.iter_mut().enumerate() {
            if index != self.mover && *token == square {
                *token = start;
                seats.push(index + 1);
            }
        }
        seats
    }

    /// How the game has ended; none while it goes on.
    pub fn outcome(&self, scenario: &Scenario) -> Option<Outcome> {
        if self.won {
            Some(Outcome::Finished)
        } else if scenario.is_stuck_in_turn(&self.squares, self.mover, self.turn_began_on) {
            Some(Outcome::Stuck)
        } else {
            (self.rolls >= scenario.rules().max_rolls).then_some(Outcome::Capped)
        }
    }

    /// Each seat's square, the first seat first.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// The seat to roll, from 1; after a win, the winner's.
    pub fn seat(&self) -> usize {
        self.mover + 1
    }

    /// The winner's seat, from 1.
    pub fn winner(&self) -> Option<usize> {
        self.won.then(|| self.seat())
    }

    /// The turns begun, by all seats together.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// The rolls made.
    pub fn rolls(&self) -> u64 {
        self.rolls
    }

    /// The stalls among them.
    pub fn stalls(&self) -> u64 {
        self.stalls
    }
}
