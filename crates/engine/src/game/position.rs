//! The state of a game: whose turn it is, what a landing does to other tokens, and when it ends.

use std::sync::Arc;

use crate::board::Square;
use crate::dice::{DiceSet, Roll, Roller, Throw};
use crate::rules::MAX_PLAYERS;
use crate::scenario::{Memory, Outcome, Played, Scenario, Token};

/// Where a game stands. Unlike a [`Game`](super::Game) it keeps no history, so it suits very long
/// games and searches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) names: Arc<[Arc<str>]>,
    squares: Vec<Square>,
    memories: Vec<Memory>,
    /// The index of the seat to roll.
    mover: usize,
    /// The mover as it began its turn.
    began: Token,
    /// The turns that the next roll adds: its own if it begins one, and those skipped before it.
    turns_due: u64,
    turns: u64,
    rolls: u64,
    stalls: u64,
    winner: Option<usize>,
    tokens_wanted_home: u32,
}

impl Position {
    /// The position before the first roll.
    pub fn new(scenario: &Scenario) -> Self {
        let tokens: Vec<Token> = scenario.machine().starting_tokens().collect();
        Self {
            names: (1..=tokens.len()).map(|seat| format!("Player {seat}").into()).collect(),
            squares: tokens.iter().map(|token| token.square).collect(),
            memories: tokens.iter().map(|token| token.memory).collect(),
            mover: 0,
            began: tokens[0],
            turns_due: 1,
            turns: 0,
            rolls: 0,
            stalls: 0,
            winner: None,
            tokens_wanted_home: scenario.rules().finisher_count(),
        }
    }

    /// The dice that the seat to roll must use.
    #[doc(hidden)]
    pub fn dice<'a>(&self, scenario: &'a Scenario) -> &'a DiceSet {
        let machine = scenario.machine();
        &machine.sets[machine.dice(self.token(self.mover))].dice
    }

    /// Asks `roller` for the next roll, and for its chance if it has one.
    #[inline(always)]
    #[doc(hidden)]
    pub fn draw(&self, scenario: &Scenario, roller: &mut (impl Roller + ?Sized)) -> Throw {
        let (machine, token) = (scenario.machine(), self.token(self.mover));
        let set = machine.dice(token);
        let roll = if set == 0 { roller.roll() } else { roller.roll_other(self.dice(scenario)) };
        let kind = machine.jump_by_chance(set, token, roll);
        Throw::new(roll, kind.is_none_or(|kind| roller.takes_jump(machine.chance(kind))))
    }

    /// Plays a total, a [`Roll`] or a [`Throw`] for the seat whose go it is; does nothing once the
    /// game has finished. A jump that works by chance is taken unless a throw says otherwise.
    pub fn apply(&mut self, scenario: &Scenario, throw: impl Into<Throw>) -> Option<Move> {
        let mut throw = throw.into();
        if self.is_finished() {
            return None;
        }
        let (machine, mover, before) = (scenario.machine(), self.mover, self.token(self.mover));
        let (set, is_first_home) = (machine.dice(before), self.winner.is_none());
        throw.takes_jump |= machine.jump_by_chance(set, before, throw.roll).is_none();
        let (played, captured) = self.play(scenario, throw);
        Some(Move {
            turn: self.turns,
            seat: mover + 1,
            player: self.names[mover].clone(),
            roll: throw.roll,
            from: before.square,
            landed: played.landed,
            to: played.token.square,
            event: Event::of(before, throw, &played, is_first_home),
            stall: played.stall,
            captured: (1..=self.squares.len())
                .filter(|seat| captured >> (seat - 1) & 1 == 1)
                .collect(),
            other_dice: set == 1,
            misses: played.token.memory.misses.into(),
        })
    }

    /// Plays a throw in a game that has not finished. It also gives a bit for each seat captured.
    #[inline(always)]
    pub(crate) fn play(&mut self, scenario: &Scenario, throw: Throw) -> (Played, u64) {
        let from = self.squares[self.mover];
        let played = scenario.machine().play(self.token(self.mover), throw);
        self.put(self.mover, played.token);
        self.turns += std::mem::take(&mut self.turns_due);
        self.rolls += 1;
        self.stalls += u64::from(played.stall);

        let mut captured = 0;
        if let Some((square, sent_to)) = scenario.machine().capture(from, &played) {
            for seat in (0..self.squares.len()).filter(|&seat| seat != self.mover) {
                if self.squares[seat] == square {
                    (self.squares[seat], captured) = (sent_to, captured | 1 << seat);
                }
            }
        }
        if played.home {
            self.winner.get_or_insert(self.mover + 1);
            self.tokens_wanted_home -= 1;
        }
        if played.ends_turn && !self.is_finished() {
            self.pass_the_dice(scenario);
        }
        (played, captured)
    }

    /// To the next seat that rolls.
    #[inline(always)]
    fn pass_the_dice(&mut self, scenario: &Scenario) {
        loop {
            self.mover = if self.mover + 1 < self.squares.len() { self.mover + 1 } else { 0 };
            self.turns_due += 1;
            self.began = self.token(self.mover);
            match scenario.machine().skip(self.began) {
                // The bound matters only for a position of another scenario.
                Some(token) if self.turns_due < 1_000 => self.put(self.mover, token),
                _ => return,
            }
        }
    }

    /// A seat's token, by its index.
    pub(crate) fn token(&self, seat: usize) -> Token {
        Token { square: self.squares[seat], memory: self.memories[seat] }
    }

    fn put(&mut self, seat: usize, token: Token) {
        (self.squares[seat], self.memories[seat]) = (token.square, token.memory);
    }

    /// How the game has ended; none while it goes on.
    #[inline]
    pub fn outcome(&self, scenario: &Scenario) -> Option<Outcome> {
        if self.is_finished() {
            Some(Outcome::Finished)
        } else if scenario.can_get_stuck() && self.is_stuck(scenario) {
            Some(Outcome::Stuck)
        } else {
            (self.rolls >= scenario.rules().max_rolls).then_some(Outcome::Capped)
        }
    }

    #[inline(never)]
    fn is_stuck(&self, scenario: &Scenario) -> bool {
        self.with_tokens(|tokens| scenario.is_stuck_at(tokens, self.began))
    }

    /// Whether it is stuck because its tokens go round in circles.
    pub(crate) fn is_in_circle(&self, scenario: &Scenario) -> bool {
        self.with_tokens(|tokens| {
            scenario.circles().contain(scenario.machine(), tokens, self.began)
        })
    }

    /// Asks a question of the tokens, the mover's first.
    fn with_tokens(&self, ask: impl Fn(&[Token]) -> bool) -> bool {
        let mut tokens = [self.began; MAX_PLAYERS as usize];
        let players = self.squares.len();
        for (token, seat) in tokens.iter_mut().zip((self.mover..players).chain(0..self.mover)) {
            *token = self.token(seat);
        }
        ask(&tokens[..players])
    }

    /// Whether as many tokens are home as the rules ask for.
    #[doc(hidden)]
    pub fn is_finished(&self) -> bool {
        self.tokens_wanted_home == 0
    }

    /// Each seat's square, the first seat first.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// The shields that each seat has left, the first seat first.
    #[doc(hidden)]
    pub fn shields(&self) -> Vec<u32> {
        self.memories.iter().map(|memory| memory.shields.into()).collect()
    }

    /// The seat to roll, from 1; once the game has finished, the last that rolled.
    pub fn seat(&self) -> usize {
        self.mover + 1
    }

    /// The seat of the first token home, from 1.
    #[doc(hidden)]
    pub fn winner(&self) -> Option<usize> {
        self.winner
    }

    /// The turns up to the last roll, of all seats together and missed ones included.
    #[doc(hidden)]
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// The rolls made.
    #[doc(hidden)]
    pub fn rolls(&self) -> u64 {
        self.rolls
    }

    /// The stalls among them.
    #[doc(hidden)]
    pub fn stalls(&self) -> u64 {
        self.stalls
    }
}

/// Plays on from a position until the game has ended or has had so many rolls. It records no move,
/// and so is far quicker than [`Position::apply`].
// Every simulated scenario's pilot runs this loop. That is why the steps of a roll are marked to be
// inlined, and the rare test for a stuck game is kept out of line.
pub fn play_out(
    position: &mut Position,
    scenario: &Scenario,
    roller: &mut impl Roller,
    most_rolls: u64,
) {
    while position.outcome(scenario).is_none() && position.rolls < most_rolls {
        position.play(scenario, position.draw(scenario, roller));
    }
}

/// The most notable thing that a roll did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// The token was the first to reach the goal.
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
    /// The token reached the goal after another.
    Home,
    /// The token spent a shield, and rests on a snake's head.
    Shield,
    /// The token rests on the start of a jump, as chance did not take it.
    NoJump,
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
            Self::Home => "home",
            Self::Shield => "shield",
            Self::NoJump => "no-jump",
        }
    }

    fn of(before: Token, throw: Throw, played: &Played, is_first_home: bool) -> Self {
        match played.landed {
            None if played.penalised => Self::Penalty,
            None => Self::Stay,
            Some(_) if played.home && is_first_home => Self::Win,
            Some(_) if played.home => Self::Home,
            Some(landed) if played.jumped && played.token.square > landed => Self::Ladder,
            Some(_) if played.jumped => Self::Snake,
            Some(_) if played.token.memory.shields < before.memory.shields => Self::Shield,
            Some(_) if !throw.takes_jump => Self::NoJump,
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
    /// Whether the roll passed the last square and was refused, bounced or wrapped.
    pub stall: bool,
    /// The seats whose tokens it sent back to the start, or swapped with.
    pub captured: Vec<usize>,
    /// Whether it rolled the [other dice](crate::Rules::other_dice).
    pub other_dice: bool,
    /// The turns that its square or a penalty makes the mover miss.
    pub misses: u32,
}

impl Move {
    /// The roll, and how its chance fell.
    pub fn throw(&self) -> Throw {
        Throw::new(self.roll, self.event != Event::NoJump)
    }
}
