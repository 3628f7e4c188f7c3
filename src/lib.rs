//! Plays and solves Snakes and Ladders.

pub mod analysis;
mod bench;
pub mod board;
#[doc(hidden)]
pub mod cli;
pub mod dice;
pub mod exact;
pub mod game;
pub mod input;
pub mod layout;
mod output;
mod report;
pub mod rules;
pub mod scenario;
pub mod simulate;
pub mod stats;
mod store;
pub mod tally;
pub mod text;

pub use board::{Board, BoardError, Chains, Jump, Square};
pub use dice::{Dice, DiceError, DiceSet, Face, FixedDice, RandomDice, Roll, Roller};
pub use game::{Event, Game, GameError, Move, Position, SharedGame};
pub use rules::{Again, End, EndRule, Enter, EnterMove, Penalty, Rule, RuleError, Rules};
pub use scenario::{Outcome, Scenario, Setup, SetupError};
pub use tally::Tally;
