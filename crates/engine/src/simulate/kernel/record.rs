//! The record of a single game.

use crate::scenario::Outcome;

/// How one game went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
