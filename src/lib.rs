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
mod bench;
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

/// Boards: a number of squares, and the jumps between them.
pub mod board {
    pub use ladders_engine::board::{Board, Chains, Jump, Layout, Square};
}

/// Dice: what a roll can be, and where a game's rolls come from.
pub mod dice {
    pub use ladders_engine::dice::{
        Chance, Dice, DiceSet, Face, FixedDice, RandomDice, Roll, Roller, Throw,
    };
}

/// Exact figures, from the Markov chain of a scenario.
pub mod exact {
    pub use ladders_engine::exact::{Odds, Solution, Solver, check, solve};
}

/// One game, roll by roll.
pub mod game {
    pub use ladders_engine::game::{Event, Game, Move, Position, SharedGame};
}

/// How long work reports its progress, and is cancelled.
pub mod progress {
    pub use ladders_engine::progress::{Level, Monitor, Progress};
}

/// The rules of a game, apart from its board.
pub mod rules {
    pub use ladders_engine::rules::{
        Again, Capture, End, EndRule, Enter, EnterMove, Finishers, Penalty, Rules,
    };
}

/// A board with its rules, ready to play or solve.
pub mod scenario {
    pub use ladders_engine::scenario::{Outcome, Scenario};
}

/// Many games, over all cores.
pub mod simulate {
    pub use ladders_engine::simulate::{
        Plan, Progress, Shard, Simulation, read_script, replay, replay_paired, replay_throws,
    };
}

/// Means and their 95% intervals.
pub mod stats {
    pub use ladders_engine::stats::{Interval, Mean};
}

/// The counts of a simulation.
pub mod tally {
    pub use ladders_engine::tally::Tally;
}

pub use board::{Board, Chains, Jump, Square};
pub use dice::{Dice, DiceSet, Face, FixedDice, RandomDice, Roll, Roller, Throw};
pub use game::{Event, Game, Move, Position, SharedGame};
pub use rules::{Again, Capture, End, EndRule, Enter, EnterMove, Finishers, Penalty, Rules};
pub use scenario::{Outcome, Scenario};
pub use simulate::Simulation;
pub use tally::Tally;
