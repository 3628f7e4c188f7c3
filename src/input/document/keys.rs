//! The keys of a board.

use super::jumps;
use super::tree::{Shape, Tree, Value};
use crate::input::draft::Draft;
use crate::input::error::short;
use crate::input::fields::Fields;
use crate::input::words::{self, Kind};
use crate::text::nearest;

const JUMP_KEYS: [&str; 4] = ["jumps", "snakes", "chutes", "ladders"];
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
        Some(match words::name_parts(name).concat().as_str() {
            "name" => Self::Name,
            "about" => Self::About,
            "source" => Self::Source,
            "board" | "grid" => Self::Board,
            "jumps" | "jump" | "snakesandladders" | "chutesandladders" => Self::Jumps(None),
            _ if words::names_size(name) => Self::Size,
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
    if value.shape() != Shape::Map {
        return jumps::read(value, None, draft);
    }
    let mut seen = Vec::new();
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
            _ => {
                pass_over(entry, draft);
                continue;
            }
        }
        if seen.len() < WIDEST_RECORD {
            seen.push(name);
        }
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
        draft.note(entry.at(), format!("the key `{name}` is passed over"));
    }
}

fn holds_jumps(value: Value) -> bool {
    let is_number = |value: Value| words::number(value.text()).is_some();
    let is_pair = |item: Value| match item.shape() {
        Shape::Scalar => jumps::typed(item.text()).is_some(),
        Shape::List => {
            item.children().filter(|&cell| is_number(cell)).count() == 2
                || item.children().any(|cell| cell.text() == jumps::PLAIN)
        }
        Shape::Map => false,
    };
    let shows_jumps = match value.shape() {
        Shape::Scalar => jumps::typed(value.text()).is_some() && sounds_like_jumps(value.key()),
        Shape::List => {
            value.children().any(is_pair)
                || (value.children().any(is_number) && sounds_like_jumps(value.key()))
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
    let is_close = |part: &String| {
        JUMP_KEYS
            .iter()
            .any(|key| part.len().abs_diff(key.len()) <= 2 && part.get(..1) == key.get(..1))
    };
    words::name_parts(key)
        .iter()
        .filter(|part| is_close(part))
        .any(|part| nearest(part, JUMP_KEYS).is_some())
}
