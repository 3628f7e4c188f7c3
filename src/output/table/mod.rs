//! The one tabular type: typed columns, and rows that are made as they are read.

mod aligned;
mod builder;
mod cell;
pub(super) mod csv;
mod json;
mod ranking;

use std::io::{self, Write};

pub(crate) use builder::TableBuilder;
pub(crate) use cell::Value;
pub use cell::{Cell, ColumnType};
pub use ranking::{Ranking, TableError};
pub(crate) use ranking::{SortKey, find_column, same_name};

/// How a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
#[allow(missing_docs, reason = "--help would print them")]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

/// Named columns, and rows that are made as they are read.
pub struct Table<'a> {
    columns: Vec<Column>,
    rows: Box<dyn Iterator<Item = Vec<Cell>> + 'a>,
}

/// What stands at the head of a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    name: String,
    column_type: ColumnType,
    is_formatted: bool,
    rank: u8,
}

impl Column {
    /// Its name, such as `turns_mean`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type of its cells, which is known even if all are empty.
    pub fn column_type(&self) -> ColumnType {
        self.column_type
    }

    pub(crate) fn is_optional(&self) -> bool {
        self.rank > 0
    }
}

impl<'a> Table<'a> {
    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The rows, each with a cell for each column.
    pub fn into_rows(self) -> impl Iterator<Item = Vec<Cell>> + 'a {
        self.rows
    }

    /// Writes the table, in constant memory however long it is.
    pub fn write(self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => aligned::write(self, out),
            Format::Csv => csv::write(self, out),
            Format::Json => json::write(self, out),
        }
    }
}
