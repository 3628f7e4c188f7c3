//! Results as CSV, JSON and terminal tables.

mod aligned;
mod cell;
mod csv;
mod files;
mod games;
mod json;
mod screen;
mod summary;
mod table;
mod wrap;

pub use aligned::write_paragraph;
pub use cell::Cell;
pub(crate) use cell::row;
pub use files::ResultFile;
pub use games::GamesCsv;
pub use screen::digits::{Digits, NONE, is_share, margin, span};
pub use screen::{UNFINISHED, describe, heading, write_study};
pub use table::{Format, Ranking, Table};

pub(crate) use crate::analysis::words::{counted, percent, printable, thousands};
