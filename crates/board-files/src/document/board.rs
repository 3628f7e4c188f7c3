//! The keys of a board, at the top of a document or inside a wrapper.

use std::collections::HashSet;

use super::keys::{WIDEST_RECORD, holds_jumps, pass_over, sounds_like_jumps};
use super::tree::{Shape, Value};
use super::{collection, jumps, special};
use crate::draft::{Draft, Split};
use crate::fields::{Fields, names_part, names_square};
use crate::key::{Key, Special, is_square};
use crate::messages::shorten;
use crate::words;

const MOST_KEYS: usize = 1000;
/// Each wrapper costs a search of all that is inside it.
pub(super) const MOST_WRAPPERS: usize = 4;

/// Reads a board's keys. If none holds jumps, the one unknown key that does is a wrapper.
pub(super) fn read_board(value: Value, wrappers: usize, draft: &mut Draft) {
    let mut unknown = Vec::new();
    read_keys(value, &mut unknown, draft);
    let may_unwrap = !draft.lists_jumps && draft.jumps().is_empty() && wrappers < MOST_WRAPPERS;
    let (mut holders, mut others): (Vec<_>, Vec<_>) =
        unknown.into_iter().partition(|&key| holds_jumps(key));
    if may_unwrap && holders.is_empty() {
        (holders, others) = others.into_iter().partition(|&key| names_jumps(key));
    }
    others.iter().for_each(|&entry| keep_or_pass_over(entry, draft));
    // Another list may say what pairs mean, as pandas' `columns` does.
    let has_lists = others.iter().any(|other| other.shape() == Shape::List);
    match holders[..] {
        [only] if may_unwrap && names_jumps(only) => {
            draft.label.get_or_insert_with(|| only.key().into());
            read_board(only, wrappers + 1, draft);
        }
        [only] if may_unwrap && !has_lists && !sounds_like_jumps(only.key()) => {
            let advice = "if it holds something else, add a `jumps` key";
            draft.warn(
                only.at(),
                format!("`{}` is read as the jumps; {advice}", shorten(only.key())),
            );
            read_board(only, wrappers + 1, draft);
        }
        _ => holders.into_iter().for_each(|entry| pass_over(entry, draft)),
    }
}

/// Reads those entries of a map that stand beside its boards.
pub(super) fn read_entries<'a>(map: Value<'a>, entries: Vec<Value<'a>>, draft: &mut Draft) {
    let mut unknown = Vec::new();
    read_map(map, entries, &mut unknown, draft);
    unknown.into_iter().for_each(|entry| pass_over(entry, draft));
}

fn keep_or_pass_over(entry: Value, draft: &mut Draft) {
    let (name, text) = (entry.key(), entry.text());
    if !entry.is_scalar() || holds_jumps(entry) {
        pass_over(entry, draft);
    } else if words::names_board(name) && draft.label.is_none() && !entry.is_number() {
        draft.label = Some(text.into());
    } else if !draft.attribute(entry.at(), name, text) {
        pass_over(entry, draft);
    }
}

fn known_keys(map: Value) -> impl Iterator<Item = Key> {
    map.children().filter_map(|entry| Key::new(entry.key()))
}

fn has_jump_key(value: Value) -> bool {
    known_keys(value).any(|key| matches!(key, Key::Jumps(_)))
}

/// Whether the keys within a value, at any depth, say that it holds jumps.
fn names_jumps(value: Value) -> bool {
    has_jump_key(value) || jumps::is_record(value) || value.children().any(names_jumps)
}

/// A map's entries, and those that YAML's `<<` merges into it.
pub(super) fn with_merged(map: Value) -> Vec<Value> {
    let (merges, mut entries): (Vec<_>, Vec<_>) =
        map.children().partition(|entry| entry.key() == "<<");
    if !merges.is_empty() {
        let mut keys: HashSet<_> = entries.iter().map(|entry| entry.key()).collect();
        for merge in merges {
            match merge.shape() {
                Shape::Map => entries
                    .extend(with_merged(merge).iter().filter(|entry| keys.insert(entry.key()))),
                _ => entries.push(merge),
            }
        }
    }
    entries
}

fn read_keys<'a>(value: Value<'a>, unknown: &mut Vec<Value<'a>>, draft: &mut Draft) {
    let is_board = |&only: &Value| {
        collection::is_board(only) || (known_keys(only).next().is_some() && !jumps::is_record(only))
    };
    if value.shape() != Shape::Map {
        if let Some(only) = value.only_child().filter(is_board) {
            return read_keys(only, unknown, draft);
        }
        draft.lists_jumps |= value.shape() == Shape::List;
        return jumps::read(value, None, draft);
    }
    read_map(value, with_merged(value), unknown, draft);
}

fn read_map<'a>(
    value: Value<'a>,
    entries: Vec<Value<'a>>,
    unknown: &mut Vec<Value<'a>>,
    draft: &mut Draft,
) {
    if entries.iter().filter(|entry| !is_square(entry.key())).nth(MOST_KEYS).is_some() {
        let message = format!("there are more than the limit of {MOST_KEYS} keys beside the jumps");
        return draft.abort(value.at(), message);
    }
    let (mut seen, mut columns) = (Vec::new(), Vec::new());
    let lists = entries.iter().filter(|entry| !entry.is_scalar());
    let is_frame = Fields::new(lists.take(WIDEST_RECORD).map(|list| list.key())).is_some();
    let rows =
        entries.iter().copied().find(|entry| !entry.is_scalar() && names_square(entry.key()));
    for entry in entries {
        if draft.should_stop() {
            return;
        }
        let (at, name) = (entry.at(), entry.key());
        if is_square(name) {
            draft.jump(at, name, entry.text(), None);
            continue;
        }
        let is_scalar = entry.is_scalar();
        // In a data frame, `board` and `size` are columns like the rest.
        let is_of_rows = || {
            !matches!(
                Key::new(name),
                Some(Key::Jumps(_) | Key::Special(Special::MissTurns | Special::RollAgain))
            ) && !sounds_like_jumps(name)
                && rows.is_some_and(|rows| jumps::has_same_rows(entry, rows))
        };
        let is_column = is_frame
            && (words::names_board(name) || words::names_size(name) || is_of_rows())
            && !is_scalar
            && entry.children().all(Value::is_scalar)
            && known_keys(entry).next().is_none();
        match Key::new(name).filter(|_| !is_column) {
            Some(Key::Side(side)) => {
                match words::number(entry.text()) {
                    Some(length) => draft.set_side(at, side, length),
                    None => unknown.push(entry),
                }
                continue;
            }
            Some(_) if seen.contains(&name) => {
                let message = format!("the key {name} is given twice; join the two, or keep one");
                draft.fault(at, message);
                continue;
            }
            Some(Key::Name) if is_scalar => draft.name = Some(entry.text().into()),
            Some(Key::About) if is_scalar => draft.about = entry.text().into(),
            Some(Key::Source) if is_scalar => draft.source = entry.text().into(),
            Some(Key::Size) if entry.text().is_empty() => {}
            Some(Key::Size) if has_sides(entry) => read_keys(entry, unknown, draft),
            Some(Key::Size) => draft.set_size(at, entry.text()),
            Some(Key::Special(special)) if special::lists_squares(entry) => {
                special::read(entry, special, draft);
            }
            Some(Key::Board) if !is_scalar => read_keys(entry, unknown, draft),
            // `snakes: 10` is a count beside the jumps, or a wish for random ones.
            Some(Key::Jumps(kind)) if !entry.is_number() => {
                draft.lists_jumps = true;
                if seen.iter().any(|&key| Key::new(key) == Some(Key::Name))
                    && draft.split == Split::Allowed
                {
                    draft.split = Split::Refused;
                }
                jumps::read(entry, kind, draft);
            }
            None if (is_column || (!is_scalar && names_part(name)))
                && columns.len() <= WIDEST_RECORD =>
            {
                columns.push(entry);
            }
            _ => {
                unknown.push(entry);
                continue;
            }
        }
        seen.push(name);
    }
    let squares = columns.iter().filter(|column| names_square(column.key()));
    if squares.count() < 2 && (!is_frame || draft.lists_jumps) {
        unknown.extend(columns);
    } else if draft.lists_jumps {
        let message = "this may hold more jumps; list them with the others, or remove it";
        draft.fault(columns[0].at(), message);
    } else {
        jumps::columns(&columns, None, draft);
    }
}

fn has_sides(value: Value) -> bool {
    known_keys(value).filter(|key| matches!(key, Key::Side(_))).count() == 2
}
