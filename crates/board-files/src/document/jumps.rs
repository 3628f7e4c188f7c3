//! The shapes that jumps take in a document: pairs, maps, records, columns and typed text.

use std::cmp::Reverse;

use super::grid;
use super::keys::{self, WIDEST_RECORD};
use super::tree::{Shape, Value};
use crate::draft::Draft;
use crate::fields::{Fields, names_part, names_square};
use crate::key::{Key, is_square};
use crate::messages::shorten;
use crate::words::{self, Kind, is_among};

/// Adds the jumps in `value`, which is listed among those of `kind`.
pub(super) fn read(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let is_column = |entry: Value| {
        !entry.is_scalar() && names_part(entry.key()) && !is_among(entry.key(), &["kind", "type"])
    };
    match value.shape() {
        Shape::Scalar if value.text().is_empty() => {}
        Shape::Scalar => item(value, kind, draft),
        Shape::List if grid::is_grid(value) => grid::read(value, kind, draft),
        Shape::List => each(value, draft, |entry, draft| item(entry, kind, draft)),
        Shape::Map if is_record(value) && value.children().any(is_column) => {
            columns(&entries(value), kind, draft)
        }
        Shape::Map if is_record(value) => record(value, kind, draft),
        Shape::Map => each(value, draft, |entry, draft| keyed(entry, kind, draft)),
    }
}

fn each(value: Value, draft: &mut Draft, mut visit: impl FnMut(Value, &mut Draft)) {
    for child in value.children() {
        if draft.should_stop() {
            return;
        }
        visit(child, draft);
    }
}

/// An entry of a map: `4: 14`, a list of one kind, or a jump under a label of its own.
fn keyed(entry: Value, kind: Option<Kind>, draft: &mut Draft) {
    let key = entry.key();
    match Key::new(key) {
        _ if is_square(key) && !is_record(entry) => {
            draft.jump(entry.at(), key, entry.text(), kind);
        }
        Some(Key::Jumps(named)) if !is_pair(entry) => read(entry, named.or(kind), draft),
        Some(Key::Jumps(named)) => item(entry, named.or(kind), draft),
        _ if !entry.is_scalar() => item(entry, kind, draft),
        _ => {
            let key = shorten(key);
            let message = format!("{key} is not a square, nor a key such as from or to; rename it");
            draft.fault(entry.at(), message);
        }
    }
}

/// One jump. Anything that holds several may be a board of its own, and is not poured in.
pub(super) fn item(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let at = value.at();
    match value.shape() {
        Shape::List => pair(value, kind, draft),
        Shape::Map if is_record(value) => record(value, kind, draft),
        Shape::Map => match value.only_child() {
            Some(only) if only.is_scalar() || is_pair(only) || is_record(only) => {
                keyed(only, kind, draft);
            }
            _ => {
                let message = "this is not one jump; write a jump as [4, 14] or with the keys from \
                               and to, and a board with the key jumps";
                draft.fault(at, message);
            }
        },
        Shape::Scalar => match words::pairs_in(value.text()) {
            Some(pairs) => draft.add_all(at, &pairs, kind),
            None => {
                let text = shorten(value.text());
                let message = format!("`{text}` is not a jump; write a pair, such as [4, 14]");
                draft.fault(at, message);
            }
        },
    }
}

fn is_pair(value: Value) -> bool {
    value.shape() == Shape::List && value.children().any(Value::is_number)
}

pub(super) fn is_record(value: Value) -> bool {
    let keys = value.children().map(Value::key);
    value.shape() == Shape::Map
        && (keys.clone().any(names_square) || Fields::new(keys.take(WIDEST_RECORD)).is_some())
}

fn pair(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let cells = value.children().map(Value::text);
    let kind = cells.clone().find_map(Kind::from_value).or(kind);
    let mut squares = cells.filter(|cell| Kind::from_value(cell).is_none());
    let (from, to) = (squares.next().unwrap_or_default(), squares.next().unwrap_or_default());
    let more = squares.count();
    if more == 0 {
        return draft.jump(value.at(), from, to, kind);
    }
    let (count, advice) = (more + 2, "if it is a row of a grid, mark the plain squares with -1");
    let message =
        format!("a jump is a pair of squares, but this list has {count} values; {advice}");
    draft.fault(value.at(), message);
}

fn entries(map: Value) -> Vec<Value> {
    map.children().take(WIDEST_RECORD + 1).collect()
}

/// The entries of a record or a data frame: those that hold jumps, and the extras beside them.
struct Record<'a> {
    fields: Fields,
    extras: Vec<(&'a str, usize)>,
}

impl Record<'_> {
    fn read(&self, at: usize, values: &[&str], kind: Option<Kind>, draft: &mut Draft) {
        let extras = self.extras.iter().map(|&(name, index)| (name, values[index]));
        self.fields.read(at, values, kind, draft.board_of(at, extras));
    }
}

/// Finds the jumps among some entries, and passes over those that are no extras either.
fn fields<'a>(entries: &[Value<'a>], draft: &mut Draft) -> Option<Record<'a>> {
    let fields = Fields::new(entries.iter().map(|entry| entry.key()));
    let Some(fields) = fields.filter(|_| entries.len() <= WIDEST_RECORD) else {
        let message = "a jump needs one start and one end: from and to, start and end, head and \
                       tail, or bottom and top";
        draft.fault(entries.first().map(|first| first.at()), message);
        return None;
    };
    let first = entries[fields.squares().next()?];
    let (used, mut extras) = (fields.used(entries.len()), Vec::new());
    for (index, &entry) in entries.iter().enumerate() {
        if is_square(entry.key()) {
            draft.fault(entry.at(), "a record cannot also be a map of jumps; use one form");
        } else if used[index] {
            continue;
        } else if entry.is_scalar() && !keys::holds_jumps(entry) && first.is_scalar() {
            extras.push((entry.key(), index));
        } else if entry.is_scalar() && !keys::holds_jumps(entry) {
            draft.extra(entry.at(), entry.key(), entry.text());
        } else if !first.is_scalar()
            && has_same_rows(entry, first)
            && entry.children().all(Value::is_scalar)
        {
            extras.push((entry.key(), index));
        } else {
            keys::pass_over(entry, draft);
        }
    }
    Some(Record { fields, extras })
}

fn record(value: Value, kind: Option<Kind>, draft: &mut Draft) {
    let entries = entries(value);
    if let Some(record) = fields(&entries, draft) {
        let values: Vec<&str> = entries.iter().map(|entry| entry.text()).collect();
        record.read(value.at(), &values, kind, draft);
    }
}

/// A data frame: each field is a list, or a map by row label as pandas writes it.
pub(super) fn columns(entries: &[Value], kind: Option<Kind>, draft: &mut Draft) {
    let Some(record) = fields(entries, draft) else { return };
    let fields = &record.fields;
    for (first, second) in fields.partners().map(|(a, b)| (entries[a], entries[b])) {
        if !has_same_rows(first, second) {
            let (key, first) = (shorten(second.key()), shorten(first.key()));
            let message = format!("{key} does not have the same rows as {first}; make them match");
            return draft.fault(second.at(), message);
        }
    }
    let squares = fields.squares().map(|index| entries[index]);
    let Some(longest) = squares.min_by_key(|column| Reverse(column.children().count())) else {
        return;
    };
    let mut columns: Vec<_> = entries.iter().map(|column| column.children()).collect();
    each(longest, draft, |cell, draft| {
        let row = columns.iter_mut().map(|column| column.next().map_or("", Value::text));
        record.read(cell.at(), &row.collect::<Vec<_>>(), kind, draft);
    });
}

pub(super) fn has_same_rows(first: Value, second: Value) -> bool {
    first.children().map(Value::key).eq(second.children().map(Value::key))
}
