//! The rules, the simulator and the solver of `ladders`. Programs should depend on that crate,
//! which exports all that is meant for them.
//!
//! Some of the types that it exports have members that only its own code needs. Those must be
//! `pub` to cross from this crate to that one, and `#[doc(hidden)]` keeps them out of its interface.

pub mod board;
pub mod dice;
pub mod exact;
pub mod game;
pub mod markov;
pub mod progress;
pub mod rules;
pub mod scenario;
pub mod simulate;
pub mod stats;
pub mod tally;
pub mod text;
pub mod textbook;
pub mod threads;

pub use board::{Board, BoardError, Chains, Jump, Square};
pub use dice::{Dice, DiceError, DiceSet, Face, FixedDice, RandomDice, Roll, Roller, Throw};
pub use game::{Event, Game, GameError, Move, Position, SharedGame};
pub use rules::{
    Again, Capture, End, EndRule, Enter, EnterMove, Finishers, Penalty, Rule, RuleError, Rules,
};
pub use scenario::{Outcome, Scenario, Setup, SetupError};
pub use simulate::Simulation;
pub use tally::Tally;
