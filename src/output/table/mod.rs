//! The one tabular type: typed columns, and rows that are made as they are read.

mod aligned;
mod builder;
mod cell;
pub(super) mod csv;
mod json;

use std::io::{self, Write};

pub(crate) use builder::TableBuilder;
pub use cell::{Cell, ColumnType};
pub(crate) use cell::{Value, row};

/// How a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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

/// An order of rows, and how many of them to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    /// The index of the column to sort by.
    pub column: Option<usize>,
    pub descending: bool,
    pub top: Option<usize>,
}

impl Ranking {
    /// Ties keep their order, and empty cells come last in either direction.
    pub fn apply<'a, T: 'a>(
        self,
        items: impl Iterator<Item = T> + 'a,
        cell: impl Fn(&T, usize) -> Cell,
    ) -> Box<dyn Iterator<Item = T> + 'a> {
        let top = self.top.unwrap_or(usize::MAX);
        let Some(column) = self.column else { return Box::new(items.take(top)) };
        let mut keyed: Vec<(Cell, T)> = items.map(|item| (cell(&item, column), item)).collect();
        keyed.sort_by(|(a, _), (b, _)| {
            let is_reversed = self.descending && *a != Cell::Empty && *b != Cell::Empty;
            if is_reversed { b.compare(a) } else { a.compare(b) }
        });
        Box::new(keyed.into_iter().map(|(_, item)| item).take(top))
    }
}

impl<'a> Table<'a> {
    /// A table of untyped rows, each with a cell for each column. Prefer [`Table::of`].
    pub(crate) fn new(
        columns: impl IntoIterator<Item = impl AsRef<str>>,
        rows: impl Iterator<Item = Vec<Cell>> + 'a,
    ) -> Self {
        let columns = columns.into_iter().map(|name| Column::new(name.as_ref(), ColumnType::Mixed));
        Self { columns: columns.collect(), rows: Box::new(rows) }
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The rows, each with a cell for each column.
    pub fn into_rows(self) -> impl Iterator<Item = Vec<Cell>> + 'a {
        self.rows
    }

    /// Whether there are rows, and none has a value in this column.
    pub fn has_no_value_in(self, column: usize) -> bool {
        let mut rows = self.rows.peekable();
        rows.peek().is_some() && rows.all(|row| row[column] == Cell::Empty)
    }

    /// The table in another order, or its first rows.
    pub fn ranked(self, ranking: Ranking) -> Self {
        Self { rows: ranking.apply(self.rows, |row, column| row[column].clone()), ..self }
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
