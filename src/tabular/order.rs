//! `--sort` and `--top`: which rows of a table to keep, and in what order.

use std::cmp::Ordering;

use super::cell::Cell;
use super::table::{Table, TableError, find_column};

/// An order of rows, and how many of them to keep. The default keeps all as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub keys: Vec<SortKey>,
    pub top: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortKey {
    pub column: String,
    pub is_descending: bool,
}

/// What one row has for one key.
#[derive(Clone, Debug)]
pub struct SortValue {
    cell: Cell,
    /// Whether it is a figure of finished games, beside games that did not finish. It could then
    /// lead only because the longest games are missing from it.
    leaves_games_out: bool,
}

impl SortValue {
    pub fn new(cell: Cell, leaves_games_out: bool) -> Self {
        Self { cell: cell.into_number_if_spelt(), leaves_games_out }
    }

    pub fn is_empty(&self) -> bool {
        self.cell == Cell::Empty
    }
}

impl SortKey {
    /// In either direction, figures that leave games out come after the others, and empty cells
    /// come last.
    pub fn compare(&self, a: &SortValue, b: &SortValue) -> Ordering {
        let group = |value: &SortValue| (value.is_empty(), value.leaves_games_out);
        let rising = a.cell.compare(&b.cell);
        group(a).cmp(&group(b)).then(if self.is_descending { rising.reverse() } else { rising })
    }
}

impl Order {
    /// The first `top` rows by `sort`: columns of `table` with commas between them, each perhaps
    /// with `:desc` after it.
    pub fn new(table: &Table, sort: Option<&str>, top: Option<u64>) -> Result<Self, TableError> {
        let columns = table.columns();
        Self::read(sort, top, |name| Ok(columns[find_column(columns, name)?].name().into()))
    }

    /// `find` gives the name of the column that a user means, or says why there is none.
    pub fn read(
        sort: Option<&str>,
        top: Option<u64>,
        find: impl Fn(&str) -> Result<String, String>,
    ) -> Result<Self, TableError> {
        let mut keys = Vec::new();
        for key in sort.into_iter().flat_map(|sort| sort.split(',')) {
            let refuse = |advice: &str| TableError::of("--sort", key, advice);
            let (name, direction) = key.split_once(':').unwrap_or((key, "asc"));
            let is_descending = match direction.trim().to_lowercase().as_str() {
                "asc" => false,
                "desc" => true,
                _ => return Err(refuse("the order after the colon is asc or desc")),
            };
            let column = find(name).map_err(|advice| refuse(&advice))?;
            keys.push(SortKey { column, is_descending });
        }
        Ok(Self { keys, top: top.map(|top| usize::try_from(top).unwrap_or(usize::MAX)) })
    }

    /// The items to keep, from each after its value for each key. Ties keep their order.
    pub fn sorted<'a, T: 'a>(
        &self,
        keyed: impl Iterator<Item = (Vec<SortValue>, T)> + 'a,
    ) -> Box<dyn Iterator<Item = T> + 'a> {
        let top = self.top.unwrap_or(usize::MAX);
        if self.keys.is_empty() {
            return Box::new(keyed.map(|(_, item)| item).take(top));
        }
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by(|(a, _), (b, _)| {
            let mut orders = self.keys.iter().enumerate().map(|(i, key)| key.compare(&a[i], &b[i]));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        Box::new(keyed.into_iter().map(|(_, item)| item).take(top))
    }

    /// The place of each key among the columns of the table that it was read for.
    pub fn places_in(&self, table: &Table) -> Vec<usize> {
        self.keys.iter().filter_map(|key| table.place_of(&key.column)).collect()
    }

    /// The table in this order.
    pub fn apply<'a>(&self, table: Table<'a>) -> Table<'a> {
        let places = self.places_in(&table);
        let keyed = move |row: Vec<Cell>| {
            (places.iter().map(|&place| SortValue::new(row[place].clone(), false)).collect(), row)
        };
        table.with_rows(|rows| self.sorted(rows.map(keyed)))
    }
}
