//! Results as CSV, JSON and terminal tables.

mod boards;
mod files;
mod games;
mod odds;
mod pair;
pub(crate) mod report;
pub(crate) mod requirements;
mod screen;
mod summary;
mod table;
mod view;
mod wrap;

pub use files::ResultFile;
pub use games::GamesCsv;
pub use odds::{OddsTable, OddsTables};
pub use pair::Pair;
pub use screen::digits::Digits;
pub use screen::{UNFINISHED, describe, heading};
pub use table::{Cell, Column, ColumnType, Format, Ranking, Table, TableError};
pub use view::{Selection, View};
pub use wrap::write_paragraph;
