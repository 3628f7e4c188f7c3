//! Whether an unknown key may be passed over.

use ladders_engine::text::did_you_mean;

use super::grid;
use super::tree::{Shape, Value};
use crate::draft::Draft;
use crate::fields::Fields;
use crate::key::{is_close, is_square};
use crate::messages::shorten;
use crate::words;

const JUMP_KEYS: [&str; 4] = ["jumps", "snakes", "chutes", "ladders"];
/// How far into an unknown list a pair is looked for.
const ITEMS_LOOKED_AT: usize = 1000;
/// More keys than a record of a jump has.
pub(super) const WIDEST_RECORD: usize = 64;

/// Passes over a key that means nothing here, unless that would lose jumps.
pub(super) fn pass_over(entry: Value, draft: &mut Draft) {
    let name = shorten(entry.key());
    if holds_jumps(entry) {
        let mut advice = did_you_mean(&name, JUMP_KEYS.into_iter().chain(["miss_turns"]), "");
        if advice.is_empty() {
            advice += "call it jumps, snakes or ladders, at the top of the file, or remove it";
        }
        draft.fault(entry.at(), format!("{name} holds jumps but is not a known key; {advice}"));
    } else {
        let message = format!("the key `{name}` is passed over");
        draft.note_or_warn(entry.at(), holds_number(entry), message);
    }
}

fn holds_number(value: Value) -> bool {
    words::holds_number(value.text())
        || value.children().any(|child| is_square(child.key()) || holds_number(child))
}

pub(super) fn holds_jumps(value: Value) -> bool {
    let has_number = |item: Value| item.is_number() || item.children().any(Value::is_number);
    let is_pair = |item: Value| match item.shape() {
        Shape::Scalar => words::pairs_in(item.text()).is_some(),
        Shape::List => {
            item.children().filter(|cell| cell.is_number()).count() == 2
                || item.children().any(grid::is_plain)
        }
        Shape::Map => false,
    };
    let shows_jumps = match value.shape() {
        Shape::Scalar => sounds_like_jumps(value.key()) && words::pairs_in(value.text()).is_some(),
        Shape::List => {
            value.children().take(ITEMS_LOOKED_AT).any(is_pair)
                || (value.children().any(has_number) && sounds_like_jumps(value.key()))
        }
        Shape::Map => {
            let numbers = value.children().filter(|entry| entry.is_number());
            numbers.clone().any(|entry| words::is_number(entry.key()))
                || Fields::usual(numbers.take(WIDEST_RECORD).map(Value::key)).is_some()
        }
    };
    shows_jumps || value.children().any(holds_jumps)
}

pub(super) fn sounds_like_jumps(key: &str) -> bool {
    words::name_parts(key).any(|part| JUMP_KEYS.iter().any(|known| is_close(part, known)))
}
