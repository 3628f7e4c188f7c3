//! Which rows of a table to keep, and in what order.

use super::{Cell, Column, Table};
use crate::text::did_you_mean;

/// Why a table cannot be given as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TableError(pub(crate) String);

/// An order of rows, and how many of them to keep. The default keeps all as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    pub(crate) column: Option<usize>,
    descending: bool,
    top: Option<usize>,
}

impl Ranking {
    /// The first `top` rows by `sort`: a column of `table`, perhaps with `:desc` after it.
    pub fn new(table: &Table, sort: Option<&str>, top: Option<u64>) -> Result<Self, TableError> {
        let top = top.map(|top| usize::try_from(top).unwrap_or(usize::MAX));
        let Some(sort) = sort else { return Ok(Self { top, ..Self::default() }) };
        let refuse = |advice: &str| TableError(format!("--sort {sort:?}: {advice}"));

        let text = sort.trim().to_lowercase().replace('-', "_");
        let (name, descending) = match text.split_once(':') {
            None => (text.as_str(), false),
            Some((name, "asc")) => (name, false),
            Some((name, "desc")) => (name, true),
            Some(_) => return Err(refuse("the order after the colon is asc or desc")),
        };
        let names: Vec<&str> = table.columns.iter().map(Column::name).collect();
        let column = names.iter().position(|&known| known == name).ok_or_else(|| {
            let known = format!("the columns are {}", names.join(", "));
            refuse(&did_you_mean(name, names.iter().copied(), &known))
        })?;
        Ok(Self { column: Some(column), descending, top })
    }

    /// The places in `table` of the rows to keep.
    pub(crate) fn order(self, table: Table) -> Vec<usize> {
        let key = |(place, row): (usize, Vec<Cell>)| (self.key(&row), place);
        self.sorted(table.rows.enumerate().map(key).collect()).collect()
    }

    fn key(self, row: &[Cell]) -> Cell {
        self.column.and_then(|column| row.get(column)).cloned().unwrap_or(Cell::Empty)
    }

    /// Ties keep their order, and empty cells come last in either direction.
    fn sorted<T>(self, mut keyed: Vec<(Cell, T)>) -> impl Iterator<Item = T> {
        keyed.sort_by(|(a, _), (b, _)| {
            let is_reversed = self.descending && *a != Cell::Empty && *b != Cell::Empty;
            if is_reversed { b.compare(a) } else { a.compare(b) }
        });
        keyed.into_iter().map(|(_, item)| item).take(self.top.unwrap_or(usize::MAX))
    }
}

impl Table<'_> {
    /// The table in another order, or its first rows.
    pub(crate) fn ranked(mut self, ranking: Ranking) -> Self {
        self.rows = match ranking.column {
            Some(_) => Box::new(ranking.sorted(self.rows.map(|r| (ranking.key(&r), r)).collect())),
            None => Box::new(self.rows.take(ranking.top.unwrap_or(usize::MAX))),
        };
        self
    }
}
