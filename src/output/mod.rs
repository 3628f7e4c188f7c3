//! Results as CSV, JSON and terminal tables.

mod files;
mod games;
mod screen;
mod summary;
mod table;
mod wrap;

pub use files::ResultFile;
pub use games::GamesCsv;
pub use screen::digits::{Digits, is_share, margin, span};
pub use screen::{UNFINISHED, describe, heading, write_study};
pub(crate) use table::row;
pub use table::{Cell, Format, Ranking, Table};
pub use wrap::write_paragraph;

pub(crate) use crate::text::{counted, printable, thousands};
