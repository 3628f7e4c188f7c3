//! Results as CSV, JSON and terminal tables.

mod aligned;
mod cell;
mod csv;
mod json;
mod table;
mod wrap;

pub(crate) use crate::analysis::words::{counted, percent, printable, thousands};
pub use aligned::write_paragraph;
pub use cell::Cell;
pub(crate) use cell::row;
pub use table::{Format, Ranking, Table};
