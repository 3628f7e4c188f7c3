//! A study's results as CSV files, and as the terminal shows them.

mod files;
mod one_scenario;
pub mod same_dice;
mod side_by_side;
mod verdicts;
mod view;
mod words;

pub use files::{GamesCsv, ResultFile};
pub use view::{Selection, View};
pub use words::{Digits, UNFINISHED, describe, heading};
