//! A row that names the columns, and the rows under it.

use super::rows::Row;
use crate::input::draft::Draft;
use crate::input::error::short;
use crate::input::fields::{FILLERS, Fields, names_square};
use crate::input::words::{self, Kind, has_digit, is_among};

pub(super) struct Header {
    fields: Fields,
    width: usize,
    /// Whether spaces part the columns.
    is_spaced: bool,
    /// The kind that the header names beside its columns, as in `Snakes (from, to)`.
    pub kind: Option<Kind>,
    /// The names of the columns that are passed over.
    pub unused: Vec<String>,
}

impl Header {
    pub fn new(row: &Row) -> Option<Self> {
        if row.cells.iter().any(|cell| cell.starts_with(|first: char| first.is_ascii_digit())) {
            return None;
        }
        let is_spaced = row.cells.len() == 1;
        let kinds = row.tokens().filter_map(|(_, token)| Kind::from_word(token.text));
        let mut names = if is_spaced { row.words() } else { row.cells.clone() };
        if is_spaced {
            names.retain(|name| !is_among(name, FILLERS) && Kind::from_word(name).is_none());
        }
        let fields = Fields::new(names.iter().copied())?;
        let columns = names.iter().zip(fields.used(names.len())).enumerate();
        let unused: Vec<String> = columns
            .filter(|(_, (_, used))| !used)
            .map(|(index, (name, _))| {
                if name.is_empty() {
                    format!("{}", index + 1)
                } else {
                    format!("`{}`", short(name))
                }
            })
            .collect();
        // A comment is a header only if it is nothing else, and a sentence is none.
        let is_sentence = is_spaced && names.iter().any(|name| words::number(name).is_some());
        if is_sentence || (row.is_comment && !unused.is_empty() && row.cells.first() != Some(&"")) {
            return None;
        }
        let kind = Kind::sole(kinds).filter(|_| fields.squares().count() == 2);
        Some(Self { fields, width: names.len(), is_spaced, kind, unused })
    }

    /// Whether a row that is no header names a square's column all the same, so that taking the
    /// columns in their usual order would be a guess.
    pub fn is_incomplete(row: &Row) -> bool {
        let names = if row.cells.len() == 1 { row.words() } else { row.cells.clone() };
        let is_row_of_names = names.len() == 2 || row.cells.len() > 1;
        is_row_of_names
            && !row.cells.iter().any(|cell| has_digit(cell))
            && names.iter().any(|name| names_square(name))
    }

    /// Adds the row's jumps, or returns false if it has no number.
    pub fn read(&self, row: &Row, section: Option<Kind>, draft: &mut Draft) -> bool {
        let mut values = if self.is_spaced { row.words() } else { row.cells.clone() };
        for index in self.fields.squares() {
            if let Some(value) = values.get_mut(index) {
                *value = value.trim_matches(['"', '\'', ',', ';']);
            }
        }
        if !values.iter().any(|value| has_digit(value)) {
            return false;
        }
        if values.iter().skip(self.width).any(|value| words::number(value).is_some()) {
            let (width, mend) = (self.width, "name every column, and use no thousands separator");
            draft.fault(
                row.at,
                format!("the row has numbers past the header's {width} columns; {mend}"),
            );
        } else if self
            .fields
            .squares()
            .all(|index| values.get(index).is_none_or(|value| value.is_empty()))
        {
            super::pass_over(row, true, draft);
        } else {
            let in_row = Kind::sole(values.iter().filter_map(|value| Kind::from_word(value)));
            let in_row = in_row.filter(|_| self.fields.squares().count() == 2);
            self.fields.read(row.at, &values, in_row.or(section), draft);
        }
        true
    }
}
