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
pub mod builtin;
#[doc(hidden)]
pub mod cli;
mod command_line;
pub mod generate;
pub mod input;
pub mod layout;
mod odds;
mod output;
mod report;
pub mod requirements;
pub mod run;
pub mod table;
mod tabular;

pub use ladders_engine::{
    board, dice, exact, game, progress, rules, scenario, simulate, stats, tally, text,
};

pub use board::{Board, BoardError, Chains, Jump, Square};
pub use dice::{Dice, DiceError, DiceSet, Face, FixedDice, RandomDice, Roll, Roller, Throw};
pub use game::{Event, Game, GameError, Move, Position, SharedGame};
pub use rules::{
    Again, End, EndRule, Enter, EnterMove, Finishers, Penalty, Rule, RuleError, Rules,
};
pub use scenario::{Outcome, Scenario, Setup, SetupError};
pub use simulate::Simulation;
pub use tally::Tally;
