//! Rows with no header over them, which must show by themselves where their jumps are.

use super::rows::Row;
use crate::input::draft::Draft;
use crate::input::fields::names_square;
use crate::input::words::{self, Kind, Token, has_digit, is_among};

/// The jumps of a row, as they are written.
pub(super) struct Bare<'a> {
    pairs: Vec<(&'a str, &'a str, Option<Kind>)>,
    /// The column of the first square, if each square has a cell to itself.
    pub column: Option<usize>,
    /// Whether other cells hold text that is passed over.
    pub has_labels: bool,
}

impl<'a> Bare<'a> {
    pub fn new(row: &Row<'a>) -> Option<Self> {
        let column = column_of_pair(&row.cells);
        let tokens: Vec<Token> = row.tokens().map(|(_, token)| token).collect();
        let kind = || Kind::sole(row.cells.iter().filter_map(|cell| Kind::from_value(cell)));
        let labelled = || column.map(|at| vec![(row.cells[at], row.cells[at + 1], kind())]);
        match typed_pairs(&tokens).filter(|pairs| pairs.len() == 1 || column.is_none()) {
            Some(pairs) => Some(Self { pairs, column, has_labels: false }),
            None => Some(Self { pairs: labelled()?, column, has_labels: true }),
        }
    }

    pub fn add(&self, at: usize, section: Option<Kind>, draft: &mut Draft) {
        for &(from, to, kind) in &self.pairs {
            draft.jump(at, from, to, kind.or(section));
        }
    }
}

/// Where two neighbouring cells are numbers, if no other cell may be part of a jump. A row that
/// starts with `to` belongs to a table that lies on its side.
fn column_of_pair(cells: &[&str]) -> Option<usize> {
    let is_number = |cell: &&str| words::number(cell).is_some();
    let column = cells.iter().position(is_number)?;
    let (before, after) = (&cells[..column], cells.get(column + 2..)?);
    let is_label = |cell: &&str| {
        let mut numbers = words::tokens(cell).filter(|token| words::number(token.text).is_some());
        !cell.trim_start_matches('-').starts_with(char::is_numeric)
            && numbers.nth(1).is_none()
            && !names_square(cell)
    };
    (is_number(&cells[column + 1]) && before.iter().chain(after).all(is_label)).then_some(column)
}

/// Two numbers, or any number of linked pairs, among no words but their kinds.
pub(in crate::input) fn typed_pairs<'a>(
    tokens: &[Token<'a>],
) -> Option<Vec<(&'a str, &'a str, Option<Kind>)>> {
    let mut numbers = Vec::new();
    let mut kinds = Vec::new();
    let mut needs_link = false;
    for token in tokens {
        if let Some(kind) = Kind::from_value(token.text) {
            kinds.push(kind);
        } else if has_digit(token.text) && !token.text.starts_with(char::is_alphabetic) {
            numbers.push(token);
        } else if is_among(token.text, &["from", "jump"]) {
            needs_link = true;
        } else {
            return None;
        }
    }
    let (pairs, []) = numbers.as_chunks::<2>() else { return None };
    let are_linked = pairs.iter().all(|[from, to]| !from.linked && to.linked);
    let is_clear = !pairs.is_empty() && (are_linked || (pairs.len() == 1 && !needs_link));
    let kind = Kind::sole(kinds.into_iter());
    is_clear.then(|| pairs.iter().map(|[from, to]| (from.text, to.text, kind)).collect())
}
