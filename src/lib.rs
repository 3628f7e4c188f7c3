//! Plays and solves Snakes and Ladders.

pub mod analysis;
#[doc(hidden)]
pub mod bench;
pub mod board;
#[doc(hidden)]
pub mod cli;
pub mod dice;
pub mod exact;
pub mod game;
pub mod input;
mod kernel;
pub mod layout;
mod output;
mod report;
pub mod rules;
pub mod scenario;
mod simd;
pub mod simulate;
pub mod stats;
mod store;
mod stream;
pub mod tally;
pub mod text;

pub use board::{Board, BoardError, Chains, Jump, Square};
pub use dice::{Dice, DiceError, DiceSet, Face, FixedDice, RandomDice, Roll, Roller};
pub use game::{Event, Game, GameError, Move, Position, SharedGame};
pub use rules::{Again, End, EndRule, Enter, EnterMove, Penalty, Rule, RuleError, Rules};
pub use scenario::{Outcome, Scenario, Setup, SetupError};
pub use simulate::Simulation;
pub use tally::Tally;
