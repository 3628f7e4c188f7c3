//! The shapes that the goal and the lists of special squares take in a document.

use super::tree::{Shape, Value};
use crate::draft::Draft;
use crate::key::{Special, is_square};
use crate::words::is_among;

/// Whether a value is meant as squares, unlike `goal = "have fun"` or `roll_again = true`.
pub(super) fn lists_squares(value: Value) -> bool {
    !value.is_scalar() || is_square(value.text())
}

pub(super) fn read(value: Value, special: Special, draft: &mut Draft) {
    if special == Special::RollAgain && value.is_number() {
        let advice = "put it in a list if it is one, and use --again for a face of the dice";
        draft.warn(value.at(), format!("roll_again is read as a square; {advice}"));
    }
    if value.is_scalar() || special == Special::Goal {
        draft.specials_in(value.at(), special, value.text());
    } else {
        value.children().for_each(|item| square(item, special, draft));
    }
}

/// `19`, `[19, 2]`, `19: 2` or `{square: 19, turns: 2}`.
fn square(item: Value, special: Special, draft: &mut Draft) {
    let at = item.at();
    let parts: Vec<Value> = item.children().take(3).collect();
    let field = |name| parts.iter().find(|part| is_among(part.key(), &[name]));
    match (item.shape(), &parts[..], field("square"), field("turns")) {
        _ if !item.key().is_empty() => draft.special(at, special, item.key(), item.text()),
        (Shape::Scalar, ..) => draft.specials_in(at, special, item.text()),
        (Shape::List, [square], ..) | (_, [_], Some(square), _) => {
            draft.special(at, special, square.text(), "");
        }
        (Shape::List, [square, turns], ..) | (_, [_, _], Some(square), Some(turns)) => {
            draft.special(at, special, square.text(), turns.text());
        }
        (Shape::Map, [only], ..) => square(*only, special, draft),
        _ => {
            let advice = "write 19, or with the turns to miss, [19, 2]";
            draft.fault(at, format!("{}: this is not one square; {advice}", special.key()));
        }
    }
}
