//! Plays and solves Snakes and Ladders.
//!
//! A [`Board`] and [`Rules`] make a [`Scenario`]. Three engines read its move tables: a [`Game`]
//! plays it roll by roll, a [`Simulation`] plays it millions of times, and [`exact`] solves it.
//!
//! ```
//! use ladders::{Board, Scenario, Simulation, exact};
//!
//! let scenario = Scenario::new(Board::classic(), "--players 1 --end finish".parse()?)?;
//! let simulated = Simulation::new(1_000_000).run(&scenario)?.turns_mean().unwrap();
//! let exact = exact::solve(&scenario)?.turns_mean.unwrap();
//! assert!((simulated.value - exact).abs() < 4.0 * simulated.se().unwrap());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Implement [`EndRule`] or [`Dice`] for rules of your own. [`input`] reads board files,
//! [`analysis`] lays out grids of scenarios, [`run`] carries them out and stores them, and
//! [`layout`] studies and designs boards.

pub mod analysis;
#[doc(hidden)]
pub mod bench;
pub mod board;
#[doc(hidden)]
pub mod cli;
pub mod dice;
pub mod exact;
pub mod game;
pub mod generate;
pub mod input;
pub mod layout;
mod markov;
mod output;
pub mod progress;
pub mod requirements;
pub mod rules;
pub mod run;
pub mod scenario;
pub mod simulate;
pub mod stats;
pub mod table;
pub mod tally;
pub mod text;
mod threads;

pub use board::{Board, BoardError, Chains, Jump, Square};
pub use dice::{Dice, DiceError, DiceSet, Face, FixedDice, RandomDice, Roll, Roller, Throw};
pub use game::{Event, Game, GameError, Move, Position, SharedGame};
pub use rules::{
    Again, End, EndRule, Enter, EnterMove, Finishers, Penalty, Rule, RuleError, Rules,
};
pub use scenario::{Outcome, Scenario, Setup, SetupError};
pub use simulate::Simulation;
pub use tally::Tally;
