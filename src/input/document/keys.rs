//! The keys of a board.

use super::tree::{Shape, Tree, Value};
use super::{grid, jumps};
use crate::input::draft::Draft;
use crate::input::error::short;
use crate::input::fields::{Fields, names_part, names_square};
use crate::input::words::{self, Kind};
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
    Board,
    Jumps(Option<Kind>),
}

impl Key {
    pub fn new(name: &str) -> Option<Self> {
        if words::names_size(words::name_parts(name)) {
            return Some(Self::Size);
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
        board(root, draft);
    }
}

fn board(value: Value, draft: &mut Draft) {
    let has_keys = |map: &Value| map.children().any(|entry| Key::new(entry.key()).is_some());
    let is_board = |only: &Value| has_keys(only) && !jumps::is_record(*only);
    if value.shape() == Shape::List {
        draft.lists_jumps = true;
        return match value.only_child().filter(is_board) {
            Some(only) => board(only, draft),
            None => jumps::read(value, None, draft),
        };
    } else if value.shape() == Shape::Scalar {
        return jumps::read(value, None, draft);
    }
    if value.children().filter(|entry| !is_square(entry.key())).nth(MOST_KEYS).is_some() {
        let message = format!("there are more than the limit of {MOST_KEYS} keys beside the jumps");
        return draft.refuse(value.at(), message);
    }
    let (mut seen, mut columns) = (Vec::new(), Vec::new());
    for entry in value.children() {
        if draft.is_hopeless() {
            return;
        }
        let (at, name) = (entry.at(), entry.key());
        if is_square(name) {
            draft.jump(at, name, entry.text(), None);
            continue;
        }
        let is_scalar = entry.shape() == Shape::Scalar;
        match Key::new(name) {
            Some(_) if seen.contains(&name) => {
                draft
                    .fault(at, format!("the key {name} is given twice; join the two, or keep one"));
                continue;
            }
            Some(Key::Name) if is_scalar => draft.name = Some(entry.text().into()),
            Some(Key::About) if is_scalar => draft.about = entry.text().into(),
            Some(Key::Source) if is_scalar => draft.source = entry.text().into(),
            Some(Key::Size) if entry.text().is_empty() => {}
            Some(Key::Size) => draft.size(at, entry.text()),
            Some(Key::Board) if !is_scalar => board(entry, draft),
            // `snakes: 10` is a count beside the jumps, or a wish for random ones.
            Some(Key::Jumps(kind)) if words::number(entry.text()).is_none() => {
                draft.lists_jumps = true;
                jumps::read(entry, kind, draft);
            }
            None if !is_scalar && names_part(name) && columns.len() <= WIDEST_RECORD => {
                columns.push(entry);
            }
            _ => {
                pass_over(entry, draft);
                continue;
            }
        }
        seen.push(name);
    }
    if columns.iter().filter(|column| names_square(column.key())).count() < 2 {
        columns.into_iter().for_each(|entry| pass_over(entry, draft));
    } else if draft.lists_jumps {
        let message = "this may hold more jumps; list them with the others, or remove it";
        draft.fault(columns[0].at(), message);
    } else {
        jumps::columns(&columns, None, draft);
    }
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
        let is_typo = name != "size" && is_close(&name, "size");
        let mend = if is_typo { "; did you mean size?" } else { "" };
        draft.note(entry.at(), format!("the key `{name}` is passed over{mend}"));
    }
}

fn holds_jumps(value: Value) -> bool {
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
                || Fields::new(numbers.take(WIDEST_RECORD).map(Value::key)).is_some()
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
