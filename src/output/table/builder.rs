//! Makes a table column by column, so that a name, its type and its values cannot drift apart.

use ladders_engine::stats::Interval;

use super::{Cell, Column, ColumnType, Table, Value};

type MakeCell<'a, T> = Box<dyn Fn(&T) -> Cell + 'a>;

/// A table in the making, with a row for each item. Start at [`Table::of`].
pub(crate) struct TableBuilder<'a, T> {
    items: Box<dyn Iterator<Item = T> + 'a>,
    columns: Vec<(Column, MakeCell<'a, T>)>,
}

impl<'a> Table<'a> {
    /// Begins a table with a row for each item. None is read until the rows are.
    pub(crate) fn of<T: 'a>(items: impl IntoIterator<Item = T> + 'a) -> TableBuilder<'a, T> {
        TableBuilder { items: Box::new(items.into_iter()), columns: Vec::new() }
    }
}

impl<'a, T: 'a> TableBuilder<'a, T> {
    /// Adds a column whose type is that of `value`'s result.
    pub fn column<V: Value>(mut self, name: &str, value: impl Fn(&T) -> V + 'a) -> Self {
        self.columns.push((Column::new(name, V::TYPE), Box::new(move |item| value(item).into())));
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

    /// Lets a narrow screen do without the last column. The highest rank goes first; 0 stays.
    pub fn optional(self, rank: u8) -> Self {
        self.with_last(|column| column.rank = rank)
    }

    /// Takes the last column back, unless it `is_wanted`.
    pub fn only_if(mut self, is_wanted: bool) -> Self {
        self.columns.pop_if(|_| !is_wanted);
        self
    }

    /// Moves the last column to `index`.
    pub fn at(mut self, index: usize) -> Self {
        self.columns[index..].rotate_right(1);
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
        Table { columns, rows: Box::new(rows) }
    }
}

impl Column {
    pub(crate) fn new(name: &str, column_type: ColumnType) -> Self {
        Self { name: name.into(), column_type, is_formatted: false, rank: 0 }
    }
}
