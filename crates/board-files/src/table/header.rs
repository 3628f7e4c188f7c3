//! A row that names the columns, and the rows under it.

use super::remarks::thousands_advice;
use super::rows::{Row, is_spreadsheet_error};
use crate::draft::{Draft, Split};
use crate::fields::{Fields, is_filler, names_square};
use crate::words::{self, Kind, Side, has_digit, is_among, names_row};

/// Names of a column that says how far a jump goes, which must not be taken for its end.
const DISTANCES: &[&str] = &["length", "distance", "offset", "delta", "change", "steps"];

pub(super) struct Header {
    fields: Fields,
    /// Whether spaces part the columns.
    is_spaced: bool,
    /// The kind that the header names before its columns, as in `Snakes (from, to)`.
    pub kind: Option<Kind>,
    /// For each column, its name if it is no part of a jump.
    pub extras: Vec<Option<String>>,
    pub is_comment: bool,
    rows_read: usize,
    /// The column that may name each row's board.
    boards: Option<usize>,
    /// The name in a row that has no other cell, for the rows below that have none.
    board_above: Option<String>,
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
            names.retain(|name| !is_filler(name));
        } else if row.padding == 1 {
            // One column with no name may number the rows, but two may hold jumps.
            names.push("");
        }
        let fields = Fields::new(names.iter().copied())?.under(headings);
        let columns = (1..).zip(&names).zip(fields.used(names.len()));
        let name = |place, name: &str| {
            if name.is_empty() { format!("column {place}") } else { name.into() }
        };
        let extras: Vec<_> =
            columns.map(|((place, text), used)| (!used).then(|| name(place, text))).collect();
        // A comment is a header only if it is nothing else, or its # names the first column.
        if row.is_comment && extras.iter().any(Option::is_some) && row.cells.first() != Some(&"") {
            return None;
        }
        let leading = row.cells.iter().take(fields.squares().min()? + 1);
        let kind =
            Kind::named_by(leading.flat_map(|cell| words::tokens(cell)).map(|token| token.text));
        let kind = kind.filter(|_| fields.squares().count() == 2);
        let column = |is_named: fn(&str) -> bool| {
            extras.iter().position(|name| name.as_deref().is_some_and(is_named))
        };
        let boards = column(words::names_board).or(column(|name| is_among(name, &["name"])));
        let is_comment = row.is_comment;
        Some(Self {
            fields,
            is_spaced,
            kind,
            extras,
            is_comment,
            rows_read: 0,
            boards,
            board_above: None,
        })
    }

    pub fn has_lost_squares(&self, row: &Row) -> bool {
        self.fields
            .squares()
            .filter_map(|at| row.cells.get(at))
            .any(|cell| is_spreadsheet_error(cell))
    }

    /// Takes note of a row of words, which may head the rows of a board.
    pub fn see_title(&mut self, row: &Row) {
        let name = self.boards.and_then(|column| row.cells.get(column));
        self.board_above = name.filter(|name| !name.is_empty()).map(|&name| name.into());
    }

    /// Whether the row gives a board's name and size.
    fn introduces_board(&self, values: &[&str]) -> bool {
        let is_size = |(name, value): (&Option<String>, &&str)| {
            name.as_deref().is_some_and(words::names_size) && has_digit(value)
        };
        self.boards.and_then(|column| values.get(column)).is_some_and(|name| !name.is_empty())
            && self.extras.iter().zip(values).any(is_size)
    }

    /// Whether a row's `#` starts a colour in its first column, and so no comment.
    pub fn has_colour_first(&self, row: &Row) -> bool {
        let is_label = self.extras[0].as_ref().is_some_and(|name| !names_row(name));
        is_label && row.cells.len() > 1 && words::is_colour(&format!("#{}", row.cells[0]))
    }

    /// Whether a row's first cell stands in the column of kinds or of boards.
    pub fn explains_label(&self, row: &Row) -> bool {
        let column = row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let has_square =
            self.fields.squares().any(|at| row.cells.get(at).is_some_and(|cell| has_digit(cell)));
        let has_two_squares = self.fields.squares().all(|at| at < row.cells.len());
        (self.fields.kind == Some(column) && has_square && row.cells.len() <= self.extras.len())
            || (self.boards == Some(column) && has_two_squares)
    }

    /// Whether this is a comment that explains rows such as `ladder 4 14`, and heads no columns.
    pub fn is_legend_of(&self, row: &Row) -> bool {
        let has_label = row.words().next().is_some_and(|first| Kind::from_value(first).is_some());
        self.is_comment
            && self.rows_read == 0
            && has_label
            && row.tokens.len() == self.extras.len() + 1
            && self.extras.iter().all(Option::is_none)
    }

    /// Whether a row of words that is no header says something of a jump's columns all the same,
    /// so that taking them in their usual order would be a guess.
    pub fn is_incomplete(row: &Row) -> bool {
        let names = row.values(row.cells.len() == 1);
        let are_sides = names.iter().all(|name| Side::named(name).is_some());
        (names.len() == 2 || row.cells.len() > 1)
            && (are_sides
                || names.iter().any(|name| names_square(name) || is_among(name, DISTANCES)))
    }

    /// Adds the row's jumps and counts them, unless their cells are empty.
    pub fn read(&mut self, row: &Row, section: Option<Kind>, draft: &mut Draft) -> Option<usize> {
        let width = self.extras.len();
        let is_typed = row.cells.len() == 1 && width == 2;
        let mut values = row.values(self.is_spaced || is_typed);
        self.rows_read += 1;
        // R's `write.table` quotes the row names, and gives them no place in the header.
        if values.len() == width + 1
            && row.text.starts_with(&format!("\"{}\"", self.rows_read))
            && row.text.matches('"').count() < 2 * values.len()
        {
            values.remove(0);
        }
        for index in self.fields.squares() {
            if let Some(value) = values.get_mut(index) {
                *value = value.trim_matches(['"', '\'', ',', ';', '=']);
            }
        }
        let is_filled = |index: &usize| values.get(*index).is_some_and(|value| !value.is_empty());
        let squares = self.fields.squares().filter(is_filled).count();
        if values.len() < width {
            values.resize(width, "");
        }
        let is_extra = |value: &&str| has_digit(value) && !value.contains(char::is_alphabetic);
        let is_too_long = values.iter().skip(width).any(is_extra);
        if squares == 0 && !is_too_long && !self.introduces_board(&values) {
            return None;
        }
        let board_above = self.board_above.take();
        if let (Some(column), Some(name)) = (self.boards, &board_above)
            && values[column].is_empty()
        {
            values[column] = name;
        }
        // A row that starts with `#` is read only if that begins a colour.
        let extras = self.extras.iter().zip(&values).skip(row.is_comment.into());
        let is_split = matches!(draft.split, Split::By(_));
        let draft = draft
            .board_of(row.at, extras.filter_map(|(name, &value)| Some((name.as_deref()?, value))));
        if is_too_long {
            let problem = format!("the row has numbers past the header's {width} columns");
            let advice = "name every column, that of any row numbers too";
            draft.fault(row.at, format!("{problem}; {advice}{}", thousands_advice(row.text)));
        } else if squares > 0 {
            if values.iter().skip(width).any(|value| words::holds_number(value)) {
                draft.warn(row.at, "text past the header's last column is passed over");
            }
            // A board may be called Snakes.
            let labels =
                (0..).zip(&values).filter(|&(column, _)| !is_split || Some(column) != self.boards);
            let in_row = Kind::named_by(labels.map(|(_, &value)| value))
                .filter(|_| self.fields.squares().count() == 2);
            self.fields.read(row.at, &values, in_row.or(section), draft);
        }
        Some(squares.div_ceil(2))
    }
}
