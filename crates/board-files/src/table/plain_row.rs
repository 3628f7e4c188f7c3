//! Rows with no header over them, which must show by themselves where their jumps are.

use super::rows::Row;
use crate::fields::names_square;
use crate::words::{self, Kind, TextJump, Token};

/// The jumps of a row, as they are written.
#[derive(Default)]
pub(super) struct PlainRow<'a> {
    pub pairs: Vec<TextJump<'a>>,
    /// The column of the first square, if each square has a cell to itself.
    pub column: Option<usize>,
    /// Whether other cells hold text that is passed over.
    pub has_labels: bool,
    /// Whether nothing but their order pairs off several numbers, as in `58 22 73 9`.
    pub is_flat_list: bool,
}

impl<'a> PlainRow<'a> {
    pub fn new(row: &Row<'a>) -> Option<Self> {
        let column = column_of_pair(&row.cells);
        let pairs = words::typed_pairs(&row.tokens);
        if let Some(pairs) = pairs.filter(|pairs| pairs.len() == 1 || column.is_none()) {
            return Some(Self { pairs, column, ..Self::default() });
        }
        let Some(first) = column else { return Self::flat_list(row) };
        let kind = Kind::agreed(row.cells.iter().filter_map(|cell| Kind::from_value(cell)));
        let pairs = vec![(row.cells[first], row.cells[first + 1], kind)];
        Some(Self { pairs, column, has_labels: true, is_flat_list: false })
    }

    /// Several pairs with no sign in them, after their kind or after nothing.
    fn flat_list(row: &Row<'a>) -> Option<Self> {
        let kind = Kind::from_value(row.tokens.first()?.text);
        let numbers = &row.tokens[usize::from(kind.is_some())..];
        let (pairs, []) = numbers.as_chunks::<2>() else { return None };
        let is_square = |token: &Token| {
            !token.linked && words::number(token.text).is_some_and(|square| square > 0)
        };
        // In `1,200,2,400` the commas may be thousands separators.
        let may_be_thousands =
            row.text.contains(',') && pairs.iter().all(|[_, to]| to.text.len() == 3);
        let is_flat_list = row.text.matches(['(', '[', '{']).count() < pairs.len();
        if pairs.len() < 2 || !numbers.iter().all(is_square) || (is_flat_list && may_be_thousands) {
            return None;
        }
        let pairs = pairs.iter().map(|[from, to]| (from.text, to.text, kind)).collect();
        Some(Self { pairs, is_flat_list, ..Self::default() })
    }

    /// A row under headings that stand side by side, each over the cells up to the next.
    pub fn under(headings: &[(usize, Kind)], row: &Row<'a>) -> Option<Self> {
        let starts = headings.iter().skip(1).map(|&(column, _)| column.min(row.cells.len()));
        let (mut pairs, mut start) = (Vec::new(), 0);
        for (end, &(_, kind)) in starts.chain([row.cells.len()]).zip(headings) {
            let cells = row.cells[start..end].iter();
            let tokens: Vec<_> = cells.flat_map(|cell| words::tokens(cell)).collect();
            if !tokens.is_empty() {
                let typed = words::typed_pairs(&tokens)?.into_iter();
                pairs.extend(typed.map(|(from, to, own)| (from, to, own.or(Some(kind)))));
            }
            start = end;
        }
        Some(Self { pairs, ..Self::default() })
    }
}

/// Where two neighbouring cells are numbers, if no other cell may be part of a jump. A row that
/// starts with `to` belongs to a table that lies on its side.
fn column_of_pair(cells: &[&str]) -> Option<usize> {
    let is_number = |cell: &&str| words::is_number(cell);
    let column = cells.iter().position(is_number)?;
    let (before, after) = (&cells[..column], cells.get(column + 2..)?);
    let is_label = |cell: &&str| {
        let mut numbers = words::tokens(cell).filter(|token| words::is_number(token.text));
        !cell.trim_start_matches(['-', '+']).starts_with(char::is_numeric)
            && numbers.nth(1).is_none()
            && !names_square(cell)
    };
    (is_number(&cells[column + 1]) && before.iter().chain(after).all(is_label)).then_some(column)
}
