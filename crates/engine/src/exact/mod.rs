//! Exact figures, from the Markov chain of the move tables.
//!
//! ```
//! # use ladders_engine as ladders;
//! use ladders::{Board, Rules, Scenario, exact};
//!
//! let scenario = Scenario::new(Board::classic(), Rules::default())?;
//! let solution = exact::solve(&scenario)?;
//! assert_eq!(format!("{:.6}", solution.turns_mean.unwrap()), "52.154002");
//! assert_eq!(solution.turns.unwrap().percentile(500), Some(46));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every sum is taken in a fixed order on one thread, and limits count steps, not seconds, so a
//! scenario gives the same bytes or the same refusal on every machine.

mod absorption;
mod arrivals;
mod cap;
pub mod chain;
mod check;
mod counts;
mod follow;
mod fraction;
mod gather;
mod joint;
mod lengths;
mod limits;
pub mod lone;
mod odds;
mod race;
mod solution;
mod solver;
mod standings;
mod stepper;
mod visits;

pub use crate::markov::{Progress, SolveError};
pub use cap::cap_risk;
pub use check::{Check, check};
pub use fraction::mean_fraction;
pub use limits::fits;
pub use odds::{Odds, SquareOdds};
pub use solution::{Detail, Distribution, Solution};
pub use solver::{Solver, solve};
