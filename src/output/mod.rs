//! A study's results as CSV files, and as the terminal shows them.

mod files;
mod odds;
mod one_scenario;
pub(crate) mod report;
mod side_by_side;
mod verdicts;
mod view;
mod words;

pub use files::{GamesCsv, ResultFile};
pub use odds::{OddsTable, OddsTables};
pub use view::{Selection, View};
pub use words::{Digits, UNFINISHED, describe, heading};
