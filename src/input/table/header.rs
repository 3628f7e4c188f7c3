//! A row that names the columns, and the rows under it.

use super::rows::Row;
use crate::input::draft::Draft;
use crate::input::error::short;
use crate::input::fields::{FILLERS, Fields, names_square};
use crate::input::words::{self, Kind, has_digit, is_among};

const MOST_COLUMNS_NAMED: usize = 10;
/// Names of a column that says how far a jump goes, which must not be taken for its end.
const DISTANCES: &[&str] = &["length", "distance", "offset", "delta", "change", "steps"];

pub(super) struct Header {
    fields: Fields,
    width: usize,
    /// Whether spaces part the columns.
    is_spaced: bool,
    /// The kind that the header names before its columns, as in `Snakes (from, to)`.
    pub kind: Option<Kind>,
    /// The names of the columns that are passed over, as a list to print.
    pub unused: String,
}

impl Header {
    /// The header in a row, which may stand under `headings` for snakes and ladders.
    pub fn new(row: &Row, headings: &[(usize, Kind)]) -> Option<Self> {
        let is_spaced = row.cells.len() == 1;
        let numbers = row.words().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        if numbers.count() > usize::from(!is_spaced) {
            return None;
        }
        let mut names = row.values(is_spaced);
        if is_spaced {
            names.retain(|name| !is_among(name, FILLERS) && Kind::from_word(name).is_none());
        } else if row.padding == 1 {
            // One column with no name may number the rows, but two may hold jumps.
            names.push("");
        }
        let fields = Fields::new(names.iter().copied())?.under(headings);
        let columns = (1..).zip(&names).zip(fields.used(names.len()));
        let unused = columns.filter(|(_, used)| !used).map(|((place, name), _)| {
            if name.is_empty() { format!("column {place}") } else { format!("`{}`", short(name)) }
        });
        let unused = unused.take(MOST_COLUMNS_NAMED).collect::<Vec<_>>().join(", ");
        // A comment is a header only if it is nothing else, or its # names the first column.
        if row.is_comment && !unused.is_empty() && row.cells.first() != Some(&"") {
            return None;
        }
        let leading = row.cells.iter().take(fields.squares().min()? + 1);
        let kinds = leading.flat_map(|cell| words::tokens(cell));
        let kind = Kind::sole(kinds.filter_map(|token| Kind::from_word(token.text)));
        let kind = kind.filter(|_| fields.squares().count() == 2);
        Some(Self { fields, width: names.len(), is_spaced, kind, unused })
    }

    /// Whether a row of words that is no header says something of a jump's columns all the same,
    /// so that taking them in their usual order would be a guess.
    pub fn is_incomplete(row: &Row) -> bool {
        let names = row.values(row.cells.len() == 1);
        (names.len() == 2 || row.cells.len() > 1)
            && names.iter().any(|name| names_square(name) || is_among(name, DISTANCES))
    }

    /// Adds the row's jumps and counts them, unless their cells are empty.
    pub fn read(&self, row: &Row, section: Option<Kind>, draft: &mut Draft) -> Option<usize> {
        let is_typed = row.cells.len() == 1 && self.width == 2;
        let mut values = row.values(self.is_spaced || is_typed);
        for index in self.fields.squares() {
            if let Some(value) = values.get_mut(index) {
                *value = value.trim_matches(['"', '\'', ',', ';', '=']);
            }
        }
        let is_filled = |index: &usize| values.get(*index).is_some_and(|value| !value.is_empty());
        let squares = self.fields.squares().filter(is_filled).count();
        let is_extra = |value: &&str| has_digit(value) && !value.contains(char::is_alphabetic);
        if values.iter().skip(self.width).any(is_extra) {
            let message = format!(
                "the row has numbers past the header's {} columns; name every column, that of \
                 any row numbers too, and use no thousands separator",
                self.width
            );
            draft.fault(row.at, message);
        } else if squares == 0 {
            return None;
        } else {
            let in_row = Kind::sole(values.iter().filter_map(|value| Kind::from_word(value)));
            let in_row = in_row.filter(|_| self.fields.squares().count() == 2);
            self.fields.read(row.at, &values, in_row.or(section), draft);
        }
        Some(squares.div_ceil(2))
    }
}
