//! Rows such as `goal,68`, `miss_turns,19,2` and `roll_again,12,30`.

use ladders_engine::board::MAX_MISSED_TURNS;

use super::rows::Row;
use crate::draft::Draft;
use crate::key::Special;
use crate::words::{self, has_digit, is_among};

/// What the words before the row's numbers name, unless other words follow.
pub(super) fn named_by(row: &Row) -> Option<Special> {
    if row.first_number == 0 || !values(row).all(has_digit) {
        return None;
    }
    Special::named(&row.words().take(row.first_number).collect::<Vec<_>>().join(" "))
}

fn values<'a>(row: &Row<'a>) -> impl Iterator<Item = &'a str> {
    row.words().skip(row.first_number).filter(|word| !is_among(word, &["turn", "turns"]))
}

pub(super) fn read(row: &Row, special: Special, draft: &mut Draft) {
    let values: Vec<&str> = values(row).collect();
    let may_be_turns = |text: &&str| words::number(text).is_some_and(|n| n <= MAX_MISSED_TURNS);
    let is_linked = row.tokens.iter().any(|token| token.linked);
    match values[..] {
        _ if is_linked => {
            let text = row.cells.join(" ");
            let numbers = text.trim_start_matches(|c: char| !c.is_numeric());
            draft.specials_in(row.at, special, numbers);
        }
        _ if special != Special::MissTurns || !values.iter().skip(1).any(may_be_turns) => {
            draft.specials_in(row.at, special, &values.join(" "));
        }
        [square, turns] => {
            draft.note(row.at, "in a row of miss_turns, the second number is read as the turns");
            draft.special(row.at, special, square, turns);
        }
        _ => {
            let advice = "give each square a row, such as miss_turns,19,2, or write 3:1 19:2";
            draft.fault(row.at, format!("these may be squares or turns; {advice}"));
        }
    }
}
