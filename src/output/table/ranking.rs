//! Which rows of a table to keep, and in what order.

use std::cmp::Ordering;
use std::collections::HashSet;

use ladders_engine::text::did_you_mean;

use super::{Cell, Column, Table};

/// Why a table cannot be given as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TableError(pub(crate) String);

impl TableError {
    pub(crate) fn of(flag: &str, value: &str, advice: &str) -> Self {
        Self(format!("{flag} {:?}: {advice}", value.chars().take(60).collect::<String>()))
    }
}

/// An order of rows, and how many of them to keep. The default keeps all as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    pub(crate) keys: Vec<SortKey>,
    top: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SortKey {
    pub column: String,
    pub is_descending: bool,
}

impl Ranking {
    /// The first `top` rows by `sort`: columns of `table` with commas between them, each perhaps
    /// with `:desc` after it.
    pub fn new(table: &Table, sort: Option<&str>, top: Option<u64>) -> Result<Self, TableError> {
        let columns = table.columns();
        Self::read(sort, top, |name| Ok(&columns[find_column(columns, name)?]))
    }

    /// `find` gives the column with a name, or says why there is none.
    pub(crate) fn read<'a>(
        sort: Option<&str>,
        top: Option<u64>,
        find: impl Fn(&str) -> Result<&'a Column, String>,
    ) -> Result<Self, TableError> {
        let keys = sort.into_iter().flat_map(|sort| sort.split(',')).map(|key| {
            let refuse = |advice: &str| TableError::of("--sort", key, advice);
            let (name, order) = key.split_once(':').unwrap_or((key, "asc"));
            let is_descending = match order.trim().to_lowercase().as_str() {
                "asc" => false,
                "desc" => true,
                _ => return Err(refuse("the order after the colon is asc or desc")),
            };
            let column = find(name).map_err(|advice| refuse(&advice))?.name().into();
            Ok(SortKey { column, is_descending })
        });
        let top = top.map(|top| usize::try_from(top).unwrap_or(usize::MAX));
        Ok(Self { keys: keys.collect::<Result<_, _>>()?, top })
    }

    /// The places in `table` of the rows to keep.
    pub(crate) fn order(&self, table: Table) -> Vec<usize> {
        let keys_of = self.keys_in(&table);
        self.sorted(table.rows.enumerate().map(|(place, row)| (keys_of(&row), place))).collect()
    }

    fn keys_in(&self, table: &Table) -> impl Fn(&[Cell]) -> Vec<Cell> + use<> {
        let places: Vec<_> = self.keys.iter().map(|key| table.place_of(&key.column)).collect();
        move |row| places.iter().map(|place| place.map(|place| row[place].clone()).into()).collect()
    }

    /// Items, each after its cell for each key. Ties keep their order.
    pub(crate) fn sorted<'a, T: 'a>(
        &self,
        keyed: impl Iterator<Item = (Vec<Cell>, T)> + 'a,
    ) -> Box<dyn Iterator<Item = T> + 'a> {
        let top = self.top.unwrap_or(usize::MAX);
        if self.keys.is_empty() {
            return Box::new(keyed.map(|(_, item)| item).take(top));
        }
        let mut keyed: Vec<_> = keyed.collect();
        for index in 0..self.keys.len() {
            // A board's own columns are text, even where they are all numbers.
            let is_numeric = |cell: &Cell| *cell == Cell::Empty || cell.number().is_some();
            if keyed.iter().all(|(cells, _)| is_numeric(&cells[index])) {
                let cells = keyed.iter_mut().map(|(cells, _)| &mut cells[index]);
                cells.filter(|c| matches!(c, Cell::Text(_))).for_each(|c| *c = c.number().into());
            }
        }
        keyed.sort_by(|(a, _), (b, _)| {
            let mut orders = self.keys.iter().enumerate().map(|(i, key)| key.compare(&a[i], &b[i]));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        Box::new(keyed.into_iter().map(|(_, item)| item).take(top))
    }
}

impl SortKey {
    /// Empty cells come last in either direction.
    pub fn compare(&self, a: &Cell, b: &Cell) -> Ordering {
        let is_reversed = self.is_descending && *a != Cell::Empty && *b != Cell::Empty;
        if is_reversed { b.compare(a) } else { a.compare(b) }
    }
}

/// Names are typed in any case, and with a hyphen or a space for an underscore.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    usual_spelling(a).eq(usual_spelling(b))
}

fn usual_spelling(name: &str) -> impl Iterator<Item = char> {
    let letters = name.trim().chars().flat_map(char::to_lowercase);
    letters.map(|c| if c == '-' || c == ' ' { '_' } else { c })
}

/// The place of the first column with this name, or else the names that there are.
pub(crate) fn find_column<'a>(
    columns: impl IntoIterator<Item = &'a Column>,
    name: &str,
) -> Result<usize, String> {
    let mut names: Vec<&str> = columns.into_iter().map(Column::name).collect();
    names.iter().position(|known| same_name(known, name)).ok_or_else(|| {
        let mut seen = HashSet::new();
        names.retain(|&name| seen.insert(name));
        let known = format!("the columns are {}", names.join(", "));
        did_you_mean(&usual_spelling(name).collect::<String>(), names, &known)
    })
}

impl<'a> Table<'a> {
    /// The table in another order, or its first rows.
    pub(crate) fn ranked(self, ranking: Ranking) -> Self {
        let keys_of = ranking.keys_in(&self);
        self.with_rows(|rows| ranking.sorted(rows.map(move |row| (keys_of(&row), row))))
    }

    /// The same columns, with rows that are made from these.
    pub(crate) fn with_rows<R: Iterator<Item = Vec<Cell>> + 'a>(
        self,
        change: impl FnOnce(Box<dyn Iterator<Item = Vec<Cell>> + 'a>) -> R,
    ) -> Self {
        Self { columns: self.columns, rows: Box::new(change(self.rows)) }
    }

    /// Adds a column, whose cell follows from the place of a row.
    pub(crate) fn with_column(mut self, column: Column, cell: impl Fn(usize) -> Cell + 'a) -> Self {
        self.columns.push(column);
        self.with_rows(|rows| {
            rows.enumerate().map(move |(place, mut row)| {
                row.push(cell(place));
                row
            })
        })
    }

    pub(crate) fn place_of(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| same_name(column.name(), name))
    }
}
