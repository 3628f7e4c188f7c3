//! The shapes that jumps take in a document: pairs, maps, records, typed text and the grid.

use super::keys::{self, Key, WIDEST_RECORD};
use super::tree::{Shape, Value};
use crate::input::draft::Draft;
use crate::input::error::short;
use crate::input::fields::{Fields, names_square};
use crate::input::table::typed_pairs;
use crate::input::words::{self, Kind};

/// A grid's mark for a square with no jump.
pub(super) const PLAIN: &str = "-1";
/// Aliases can repeat one text a million times, so only a short one is searched for pairs.
const LONGEST_TYPED_TEXT: usize = 256;

/// Adds the jumps in `value`, which is listed among those of `kind`.
pub(super) fn read(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    match value.shape() {
        Shape::Scalar if value.text().is_empty() => {}
        Shape::List if is_grid(value) => grid(value, kind, draft),
        Shape::List => {
            draft.lists_jumps = true;
            each(value, draft, |entry, draft| item(entry, kind, draft));
        }
        _ => item(value, kind, draft),
    }
}

fn each(value: Value, draft: &mut Draft, mut visit: impl FnMut(Value, &mut Draft)) {
    for child in value.children() {
        if draft.is_hopeless() {
            return;
        }
        visit(child, draft);
    }
}

/// The pairs in text such as `4-14, 9-31`.
pub(super) fn typed(text: &str) -> Option<Vec<(&str, &str, Option<Kind>)>> {
    if text.len() > LONGEST_TYPED_TEXT || words::number(text).is_some() {
        return None;
    }
    typed_pairs(&text.split(',').flat_map(words::tokens).collect::<Vec<_>>())
}

fn item(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let at = value.at();
    match value.shape() {
        Shape::List => pair(value, kind, draft),
        Shape::Map if value.children().any(|entry| names_square(entry.key())) => {
            record(value, kind, draft)
        }
        Shape::Map => each(value, draft, |entry, draft| match Key::new(entry.key()) {
            _ if keys::is_square(entry.key()) => {
                draft.jump(entry.at(), entry.key(), entry.text(), kind)
            }
            Some(Key::Jumps(named)) if !is_flat(entry) => read(entry, named.or(kind), draft),
            Some(Key::Jumps(named)) => pair(entry, named.or(kind), draft),
            _ if entry.shape() != Shape::Scalar => item(entry, kind, draft),
            _ => {
                let key = short(entry.key());
                draft.fault(
                    entry.at(),
                    format!("{key} is not a square, nor a key such as from or to; rename it"),
                );
            }
        }),
        Shape::Scalar => match typed(value.text()) {
            Some(pairs) => {
                pairs.into_iter().for_each(|(from, to, own)| draft.jump(at, from, to, own.or(kind)))
            }
            None => {
                let text = short(value.text());
                draft.fault(
                    at,
                    format!("`{text}` is not a jump; write each as a pair, such as [4, 14]"),
                );
            }
        },
    }
}

fn is_flat(value: Value) -> bool {
    value.shape() == Shape::List
        && value.children().any(|cell| words::number(cell.text()).is_some())
}

fn pair(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let cells = value.children().map(Value::text);
    let kind = cells.clone().find_map(Kind::from_value).or(kind);
    let mut squares = cells.filter(|cell| Kind::from_value(cell).is_none());
    let (from, to) = (squares.next().unwrap_or_default(), squares.next().unwrap_or_default());
    match squares.count() {
        0 => draft.jump(value.at(), from, to, kind),
        more => draft.fault(
            value.at(),
            format!(
                "a jump is a pair of squares, but this list has {} values; if it is a row of a \
                 grid, mark the plain squares with {PLAIN}",
                more + 2
            ),
        ),
    }
}

fn record(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let entries: Vec<Value> = value.children().take(WIDEST_RECORD + 1).collect();
    let fields = Fields::new(entries.iter().map(|entry| entry.key()));
    let Some(fields) = fields.filter(|_| entries.len() <= WIDEST_RECORD) else {
        let message = "a jump's record needs one start and one end: from and to, start and end, \
                       head and tail, or bottom and top";
        return draft.fault(value.at(), message);
    };
    let values: Vec<&str> = entries.iter().map(|entry| entry.text()).collect();
    fields.read(value.at(), &values, kind, draft);
    for (&entry, used) in entries.iter().zip(fields.used(entries.len())) {
        if keys::is_square(entry.key()) {
            draft.fault(entry.at(), "a record cannot also be a map of jumps; use one form");
        } else if !used {
            keys::pass_over(entry, draft);
        }
    }
}

/// Rows with a plain square among them. Rows of two are pairs, unless there are just two.
fn is_grid(value: Value) -> bool {
    let rows = value.children();
    rows.clone().all(|row| row.shape() == Shape::List)
        && rows.clone().flat_map(Value::children).any(|cell| cell.text() == PLAIN)
        && (rows.clone().count() == 2 || rows.clone().any(|row| row.children().count() > 2))
}

/// Squares are numbered back and forth from the bottom left.
fn grid(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let height = value.children().count();
    let width = value.children().next().map_or(0, |row| row.children().count());
    if let Some(row) = value.children().find(|row| row.children().count() != width) {
        let message = format!(
            "this row of the grid has {} squares, but the first has {width}; make them equal",
            row.children().count()
        );
        return draft.fault(row.at(), message);
    }
    draft.lists_jumps = true;
    draft.size(value.at(), &(width * height).to_string());
    draft.note(value.at(), format!("this is read as a grid of {width} by {height} squares, numbered back and forth from the bottom left"));
    for (row, level) in value.children().zip((0..height).rev()) {
        for (column, cell) in row.children().enumerate() {
            let along = if level % 2 == 0 { column + 1 } else { width - column };
            if cell.text() != PLAIN && !draft.is_hopeless() {
                draft.jump(cell.at(), &(level * width + along).to_string(), cell.text(), kind);
            }
        }
    }
}
