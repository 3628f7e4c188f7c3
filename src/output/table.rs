//! The one tabular type, and its ranking.

use std::io::{self, Write};

use super::{Cell, aligned, csv, json};

/// How a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

/// Named columns, and rows that are made as they are written.
pub struct Table<'a> {
    pub(super) columns: Vec<String>,
    pub(super) rows: Rows<'a>,
}

pub(super) type Rows<'a> = Box<dyn Iterator<Item = Vec<Cell>> + 'a>;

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
    /// Every row has a cell for each column.
    pub fn new(
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl Iterator<Item = Vec<Cell>> + 'a,
    ) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Box::new(rows) }
    }

    /// Whether there are rows, and none has a value in this column.
    pub fn has_no_value_in(self, column: usize) -> bool {
        let mut rows = self.rows.peekable();
        rows.peek().is_some() && rows.all(|row| row[column] == Cell::Empty)
    }

    pub fn ranked(self, ranking: Ranking) -> Self {
        Self { rows: ranking.apply(self.rows, |row, column| row[column].clone()), ..self }
    }

    pub fn write(self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => aligned::write(self, out),
            Format::Csv => csv::write(self, out),
            Format::Json => json::write(self, out),
        }
    }
}
