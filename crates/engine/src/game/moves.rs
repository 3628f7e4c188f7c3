//! One roll and all that it did, as a game records it.

use std::sync::Arc;

use crate::board::Square;
use crate::dice::{Roll, Throw};
use crate::scenario::{Played, Token};

/// The most notable thing that a roll did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    pub(super) fn of(before: Token, throw: Throw, played: &Played, is_first_home: bool) -> Self {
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
