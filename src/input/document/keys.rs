//! The keys of a board.

use std::collections::HashSet;

use super::tree::{Shape, Tree, Value};
use super::{grid, jumps};
use crate::input::draft::Draft;
use crate::input::error::short;
use crate::input::fields::{Fields, names_part, names_square};
use crate::input::words::{self, Kind, Side};
use crate::text::nearest;

const JUMP_KEYS: [&str; 4] = ["jumps", "snakes", "chutes", "ladders"];
const MOST_KEYS: usize = 1000;
/// How far into an unknown list a pair is looked for.
const ITEMS_LOOKED_AT: usize = 1000;
/// More keys than a record of a jump has.
pub(super) const WIDEST_RECORD: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Name,
    About,
    Source,
    Size,
    Side(Side),
    Board,
    Jumps(Option<Kind>),
}

impl Key {
    pub fn new(name: &str) -> Option<Self> {
        if words::names_size(words::name_parts(name)) {
            return Some(Self::Size);
        } else if let Some(side) = Side::named(words::name_parts(name)) {
            return Some(Self::Side(side));
        }
        Some(match words::name_parts(name).collect::<String>().to_lowercase().as_str() {
            "name" => Self::Name,
            "about" => Self::About,
            "source" => Self::Source,
            "board" | "grid" => Self::Board,
            "jumps" | "jump" | "snakesandladders" | "chutesandladders" => Self::Jumps(None),
            word => Self::Jumps(Some(Kind::from_word(word)?)),
        })
    }
}

pub(in crate::input) fn read(tree: &Tree, draft: &mut Draft) {
    if let Some(root) = tree.root() {
        unwrap(root, draft);
    }
    draft.settle_extras("keys");
}

/// Reads a board's keys. If none holds jumps, the one unknown key that does is a wrapper.
fn unwrap(value: Value, draft: &mut Draft) {
    let mut unknown = Vec::new();
    board(value, &mut unknown, draft);
    let is_bare = !draft.lists_jumps && draft.jumps().is_empty();
    let shows_jumps = unknown.iter().any(|&key| holds_jumps(key));
    let is_holder =
        |&key: &Value| holds_jumps(key) || (is_bare && !shows_jumps && names_jumps(key));
    let (holders, others): (Vec<_>, Vec<_>) = unknown.into_iter().partition(is_holder);
    others.iter().for_each(|&entry| pass_over(entry, draft));
    match holders[..] {
        [only] if is_bare && names_jumps(only) => unwrap(only, draft),
        // Another list may say what the pairs mean, as pandas' `columns` does.
        [only]
            if is_bare
                && !sounds_like_jumps(only.key())
                && others.iter().all(|other| other.shape() != Shape::List) =>
        {
            let mend = "if it holds something else, add a `jumps` key";
            draft.warn(only.at(), format!("`{}` is read as the jumps; {mend}", short(only.key())));
            unwrap(only, draft);
        }
        [first, second, ..] if is_bare && has_jump_key(first) && has_jump_key(second) => {
            let names = format!("{} and {}", short(first.key()), short(second.key()));
            let mend = "give each board its own file";
            draft.refuse(
                second.at(),
                format!("there are several boards, among them {names}; {mend}"),
            );
        }
        _ => holders.into_iter().for_each(|entry| pass_over(entry, draft)),
    }
}

fn has_jump_key(value: Value) -> bool {
    value.children().any(|entry| matches!(Key::new(entry.key()), Some(Key::Jumps(_))))
}

/// Whether the keys within a value, at any depth, say that it holds jumps.
fn names_jumps(value: Value) -> bool {
    has_jump_key(value) || jumps::is_record(value) || value.children().any(names_jumps)
}

/// A map's entries, and those that YAML's `<<` merges into it.
fn with_merged(map: Value) -> Vec<Value> {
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

fn board<'a>(value: Value<'a>, unknown: &mut Vec<Value<'a>>, draft: &mut Draft) {
    let has_keys = |map: &Value| map.children().any(|entry| Key::new(entry.key()).is_some());
    let is_board = |only: &Value| has_keys(only) && !jumps::is_record(*only);
    if value.shape() == Shape::List {
        if let Some(only) = value.only_child().filter(is_board) {
            return board(only, unknown, draft);
        }
        draft.lists_jumps = true;
        return jumps::read(value, None, draft);
    } else if value.shape() == Shape::Scalar {
        return jumps::read(value, None, draft);
    }
    let entries = with_merged(value);
    if entries.iter().filter(|entry| !is_square(entry.key())).nth(MOST_KEYS).is_some() {
        let message = format!("there are more than the limit of {MOST_KEYS} keys beside the jumps");
        return draft.refuse(value.at(), message);
    }
    let (mut seen, mut columns) = (Vec::new(), Vec::new());
    let lists = entries.iter().filter(|entry| entry.shape() != Shape::Scalar);
    let is_frame = Fields::new(lists.take(WIDEST_RECORD).map(|list| list.key())).is_some();
    for entry in entries {
        if draft.is_hopeless() {
            return;
        }
        let (at, name) = (entry.at(), entry.key());
        if is_square(name) {
            draft.jump(at, name, entry.text(), None);
            continue;
        }
        let is_scalar = entry.shape() == Shape::Scalar;
        let number = words::number(entry.text());
        // In a data frame, `board` and `size` are columns like the rest.
        let is_flat = !is_scalar && entry.children().all(|cell| cell.shape() == Shape::Scalar);
        let is_column = is_frame
            && is_flat
            && (words::names_board(name) || Key::new(name) == Some(Key::Size))
            && !entry.children().any(|cell| Key::new(cell.key()).is_some());
        match Key::new(name).filter(|_| !is_column) {
            Some(Key::Side(side)) => {
                match number {
                    Some(length) => draft.set_side(at, side, length),
                    None => unknown.push(entry),
                }
                continue;
            }
            Some(_) if seen.contains(&name) => {
                draft
                    .fault(at, format!("the key {name} is given twice; join the two, or keep one"));
                continue;
            }
            Some(Key::Name) if is_scalar => draft.name = Some(entry.text().into()),
            Some(Key::About) if is_scalar => draft.about = entry.text().into(),
            Some(Key::Source) if is_scalar => draft.source = entry.text().into(),
            Some(Key::Size) if entry.text().is_empty() => {}
            Some(Key::Size) if has_sides(entry) => board(entry, unknown, draft),
            Some(Key::Size) => draft.set_size(at, entry.text()),
            Some(Key::Board) if !is_scalar => board(entry, unknown, draft),
            // `snakes: 10` is a count beside the jumps, or a wish for random ones.
            Some(Key::Jumps(kind)) if number.is_none() => {
                draft.lists_jumps = true;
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
    let is_side = |entry: &Value| matches!(Key::new(entry.key()), Some(Key::Side(_)));
    value.children().filter(is_side).count() == 2
}

/// Whether a key is meant as a square, even if it is mistyped.
pub(super) fn is_square(key: &str) -> bool {
    key.starts_with(|first: char| first.is_ascii_digit() || first == '-')
        || words::number(key).is_some()
}

/// Passes over a key that means nothing here, unless that would lose jumps.
pub(super) fn pass_over(entry: Value, draft: &mut Draft) {
    let name = short(entry.key());
    if holds_jumps(entry) {
        let mend = match nearest(&name, JUMP_KEYS) {
            Some(key) => format!("did you mean {key}?"),
            None => "call it jumps, snakes or ladders, at the top of the file, or remove it".into(),
        };
        draft.fault(entry.at(), format!("{name} holds jumps but is not a known key; {mend}"));
    } else {
        let is_typo =
            words::number(entry.text()).is_some() && name != "size" && is_close(&name, "size");
        let mend = if is_typo { "; did you mean size?" } else { "" };
        draft.remark(
            entry.at(),
            holds_number(entry),
            format!("the key `{name}` is passed over{mend}"),
        );
    }
}

fn holds_number(value: Value) -> bool {
    words::holds_number(value.text())
        || value.children().any(|child| is_square(child.key()) || holds_number(child))
}

pub(super) fn holds_jumps(value: Value) -> bool {
    let is_number = |value: Value| words::number(value.text()).is_some();
    let has_number = |item: Value| is_number(item) || item.children().any(is_number);
    let is_pair = |item: Value| match item.shape() {
        Shape::Scalar => jumps::typed(item.text()).is_some(),
        Shape::List => {
            item.children().filter(|&cell| is_number(cell)).count() == 2
                || item.children().any(grid::is_plain)
        }
        Shape::Map => false,
    };
    let shows_jumps = match value.shape() {
        Shape::Scalar => sounds_like_jumps(value.key()) && jumps::typed(value.text()).is_some(),
        Shape::List => {
            value.children().take(ITEMS_LOOKED_AT).any(is_pair)
                || (value.children().any(has_number) && sounds_like_jumps(value.key()))
        }
        Shape::Map => {
            let numbers = value.children().filter(|&entry| is_number(entry));
            numbers.clone().any(|entry| words::number(entry.key()).is_some())
                || Fields::usual(numbers.take(WIDEST_RECORD).map(Value::key)).is_some()
        }
    };
    shows_jumps || value.children().any(holds_jumps)
}

fn sounds_like_jumps(key: &str) -> bool {
    words::name_parts(key).any(|part| JUMP_KEYS.iter().any(|known| is_close(part, known)))
}

/// Stricter than a suggestion needs to be, as `players` is no slip for `ladders`.
fn is_close(word: &str, known: &str) -> bool {
    word.len().abs_diff(known.len()) <= 2
        && word.get(..1).is_some_and(|initial| initial.eq_ignore_ascii_case(&known[..1]))
        && nearest(word, [known]).is_some()
}
