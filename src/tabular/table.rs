//! Tables and their columns, and how a column is found by a name that a user typed.

use std::collections::HashSet;

use ladders_engine::stats::Interval;
use ladders_engine::text::did_you_mean;
use ladders_engine::text::excerpt;

use super::cell::{Cell, ColumnType, Value};

/// An error lists at most this many names. Boards can have thousands of columns of their own.
const MOST_NAMES_LISTED: usize = 120;

/// Named columns, and rows that are made as they are read.
pub struct Table<'a> {
    pub(super) columns: Vec<Column>,
    pub(super) rows: Box<dyn Iterator<Item = Vec<Cell>> + 'a>,
}

/// What stands at the head of a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub(super) name: String,
    column_type: ColumnType,
    /// What the screen calls it, if that is not its name.
    heading: Option<String>,
    /// Whether its cells are numbers that were already made text.
    pub(super) is_formatted: bool,
    /// Where room is short, the highest goes first. Columns with 0 always stay.
    pub(super) drop_order: u8,
}

/// Why a table cannot be given as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TableError(pub(crate) String);

impl TableError {
    pub(crate) fn of(flag: &str, value: &str, advice: &str) -> Self {
        Self(format!("{flag} {:?}: {advice}", excerpt(value)))
    }
}

impl Column {
    pub(crate) fn new(name: &str, column_type: ColumnType) -> Self {
        Self { name: name.into(), column_type, heading: None, is_formatted: false, drop_order: 0 }
    }

    /// Lets flags name the column as the screen does, too.
    pub(crate) fn printed_as(self, heading: &str) -> Self {
        Self { heading: Some(heading.into()), ..self }
    }

    /// Its name, such as `turns_mean`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type of its cells, which is known even if all are empty.
    pub fn column_type(&self) -> ColumnType {
        self.column_type
    }

    pub(crate) fn is_optional(&self) -> bool {
        self.drop_order > 0
    }
}

impl<'a> Table<'a> {
    pub(crate) fn new(columns: Vec<Column>, rows: impl Iterator<Item = Vec<Cell>> + 'a) -> Self {
        Self { columns, rows: Box::new(rows) }
    }

    /// Begins a table with a row for each item. None is read until the rows are.
    pub(crate) fn of<T: 'a>(items: impl IntoIterator<Item = T> + 'a) -> TableBuilder<'a, T> {
        TableBuilder { items: Box::new(items.into_iter()), columns: Vec::new() }
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The rows, each with a cell for each column.
    pub fn into_rows(self) -> impl Iterator<Item = Vec<Cell>> + 'a {
        self.rows
    }

    /// The same columns, with rows that are made from these.
    pub(crate) fn with_rows<R: Iterator<Item = Vec<Cell>> + 'a>(
        self,
        change: impl FnOnce(Box<dyn Iterator<Item = Vec<Cell>> + 'a>) -> R,
    ) -> Self {
        Self::new(self.columns, change(self.rows))
    }

    pub(crate) fn place_of(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }
}

type MakeCell<'a, T> = Box<dyn Fn(&T) -> Cell + 'a>;

/// Makes a table column by column, so that a name, its type and its values cannot drift apart.
pub struct TableBuilder<'a, T> {
    items: Box<dyn Iterator<Item = T> + 'a>,
    columns: Vec<(Column, MakeCell<'a, T>)>,
}

impl<'a, T: 'a> TableBuilder<'a, T> {
    /// Adds a column whose type is that of `value`'s result.
    pub fn column<V: Value>(self, name: &str, value: impl Fn(&T) -> V + 'a) -> Self {
        self.add(Column::new(name, V::TYPE), Box::new(move |item| value(item).into()))
    }

    pub fn add(mut self, column: Column, cell: MakeCell<'a, T>) -> Self {
        self.columns.push((column, cell));
        self
    }

    /// Adds a column of numbers that are already formatted. Unlike text, they stand to the right.
    pub fn formatted<V: Value>(self, name: &str, text: impl Fn(&T) -> V + 'a) -> Self {
        self.column(name, text).with_last(|column| column.is_formatted = true)
    }

    /// Adds `{name}_low` and `{name}_high`.
    pub fn interval(self, name: &str, of: impl Fn(&T) -> Option<Interval> + Copy + 'a) -> Self {
        self.column(&format!("{name}_low"), move |item| Some(of(item)?.low))
            .column(&format!("{name}_high"), move |item| Some(of(item)?.high))
    }

    /// Lets flags name the last column as the screen does, too.
    pub fn printed_as(self, heading: &str) -> Self {
        self.with_last(|column| column.heading = Some(heading.into()))
    }

    /// Lets a narrow screen do without the last column. The highest goes first, and 0 stays.
    pub fn optional(self, drop_order: u8) -> Self {
        self.with_last(|column| column.drop_order = drop_order)
    }

    /// Takes the last column back, unless it `is_wanted`.
    pub fn only_if(mut self, is_wanted: bool) -> Self {
        if !is_wanted {
            self.columns.pop();
        }
        self
    }

    fn with_last(mut self, change: impl FnOnce(&mut Column)) -> Self {
        if let Some((column, _)) = self.columns.last_mut() {
            change(column);
        }
        self
    }

    pub fn build(self) -> Table<'a> {
        let (columns, cells): (_, Vec<_>) = self.columns.into_iter().unzip();
        let rows = self.items.map(move |item| cells.iter().map(|cell| cell(&item)).collect());
        Table::new(columns, rows)
    }
}

/// Names are typed in any case, and with a hyphen or a space for an underscore.
pub fn usual_spelling(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

/// The place of the first column with this name, or else with this heading. The error lists the
/// names that there are.
pub fn find_column<'a>(
    columns: impl IntoIterator<Item = &'a Column>,
    typed: &str,
) -> Result<usize, String> {
    let columns: Vec<&Column> = columns.into_iter().collect();
    let typed = usual_spelling(typed);
    let is_typed = |name: &str| usual_spelling(name) == typed;
    let by_name = columns.iter().position(|column| is_typed(&column.name));
    let by_heading = || columns.iter().position(|c| c.heading.as_deref().is_some_and(is_typed));
    if let Some(place) = by_name.or_else(by_heading) {
        return Ok(place);
    }

    let mut seen = HashSet::new();
    let mut names: Vec<&str> = columns.iter().map(|column| column.name()).collect();
    names.retain(|&name| seen.insert(name));
    let listed = names[..names.len().min(MOST_NAMES_LISTED)].join(", ");
    let more = if names.len() > MOST_NAMES_LISTED { ", ..." } else { "" };
    let known = format!("the columns are {listed}{more}");
    // A word that is part of several names, as `share` is, points to none of them.
    if names.iter().filter(|name| name.contains(&typed)).count() > 1 {
        return Err(known);
    }
    Err(did_you_mean(&typed, names, &known))
}
