//! The fields beside a jump's own, in the rows of a table or in records. What one means shows only
//! once all its values are seen: a size, the names of boards, row numbers, or nothing.

use std::collections::BTreeSet;

use super::Draft;
use crate::board::Square;
use crate::input::key::{Key, Special, is_square};
use crate::input::messages::{several_boards, shorten};
use crate::input::words::{self, Kind, Side, names_row};

const MOST_EXTRAS: usize = 1000;
const MOST_NAMED: usize = 10;

#[derive(Default)]
pub(super) struct Extra {
    /// Its place in the file, and among the extras.
    at: usize,
    order: usize,
    last: String,
    key: Option<Key>,
    largest: Option<Square>,
    /// The lists of special squares that have been read, which every row may repeat.
    lists: BTreeSet<String>,
    holds_numbers: bool,
    varies: bool,
    repeats: bool,
    /// Whether a value is not the one before it plus 1.
    skips: bool,
}

impl Draft {
    /// Takes in one value of a field that is no part of a jump. It may be empty.
    pub fn extra(&mut self, at: usize, name: &str, value: &str) {
        let extras = &mut self.extras;
        if !extras.contains_key(name) && (extras.len() < MOST_EXTRAS || words::names_board(name)) {
            let (order, holds_numbers) = (extras.len(), words::number(name).is_some());
            let key = Key::new(name);
            extras.insert(name.into(), Extra { at, order, key, holds_numbers, ..Extra::default() });
        }
        let Some(extra) = extras.get_mut(name) else {
            return self.warn(at, format!("fields past the first {MOST_EXTRAS} are passed over"));
        };
        if value.is_empty() {
            return;
        }
        if let Some(Key::Special(special)) =
            extra.key.filter(|_| is_square(value.trim_start_matches('[')))
        {
            if extra.lists.insert(value.into()) {
                self.specials_in(at, special, value);
            }
            return;
        }
        let number = words::number(value);
        let is_new = !extra.last.is_empty() && extra.last != value;
        if is_new && words::names_board(name) {
            let message =
                format!("`{}` names {}", shorten(name), several_boards(&extra.last, value));
            return self.abort(at, message);
        }
        extra.skips |= number.is_none_or(|number| match extra.largest {
            Some(last) => number.checked_sub(last) != Some(1),
            None => number > 1,
        });
        extra.varies |= is_new && (number.is_none() || number != extra.largest);
        extra.repeats |= extra.last == value && Kind::from_value(value).is_none();
        extra.holds_numbers |= words::holds_number(value);
        extra.largest = extra.largest.max(number);
        value.clone_into(&mut extra.last);
        if number.is_none() && Special::named(value).is_some() {
            let advice = "to give such a square, name it in a column `kind`";
            self.warn(at, format!("this row is read as a jump, not as `{value}`; {advice}"));
        }
    }

    /// Uses the extras that give a size, and says which are passed over. `noun` is what the file's
    /// format calls them.
    pub fn resolve_extras(&mut self, noun: &str) {
        let mut extras: Vec<_> = std::mem::take(&mut self.extras).into_iter().collect();
        extras.sort_by_key(|(_, extra)| extra.order);
        extras.retain(|(name, extra)| !self.use_extra(name, extra));
        let (numeric, plain): (Vec<_>, Vec<_>) = extras
            .iter()
            .partition(|(name, extra)| extra.holds_numbers && (extra.skips || !names_row(name)));
        for (group, holds_numbers) in [(numeric, true), (plain, false)] {
            let Some((_, first)) = group.first() else { continue };
            let names =
                group.iter().take(MOST_NAMED).map(|(name, _)| format!("`{}`", shorten(name)));
            let names = names.collect::<Vec<_>>().join(", ");
            let more = if group.len() > MOST_NAMED { " and more" } else { "" };
            let message = format!("these {noun} are passed over: {names}{more}");
            self.note_or_warn(first.at, holds_numbers, message);
        }
    }

    /// Whether the field means something for the board.
    fn use_extra(&mut self, name: &str, extra: &Extra) -> bool {
        if name.eq_ignore_ascii_case("name") && extra.varies && extra.repeats {
            let advice = "if they name boards, give each its own file";
            self.warn(extra.at, format!("jumps of several names are read as one board; {advice}"));
            return true;
        }
        if !extra.lists.is_empty() && !extra.holds_numbers {
            return true;
        }
        let is_size = words::names_size(name);
        let is_numeral = !extra.last.contains(|c: char| c.is_alphabetic() && c != 'x');
        let Some(largest) = extra.largest else {
            // Such as `6x5`, or `2,000`, which is refused.
            let is_used = is_size && extra.holds_numbers && is_numeral;
            if is_used {
                self.set_size(extra.at, &extra.last);
            }
            return is_used;
        };
        // A `size` that the jumps do not fit is their own length or thickness.
        let mut fits = self.jumps().iter().map(|jump| jump.from.max(jump.to) <= largest);
        if is_size && extra.varies && fits.all(|fits| fits) {
            let advice = "give every row the same, and each board its own file";
            self.abort(
                extra.at,
                format!("`{}` is not one size in all rows; {advice}", shorten(name)),
            );
        } else if is_size && !extra.varies && fits.any(|fits| fits) {
            self.set_size(extra.at, &extra.last);
        } else if !extra.varies
            && let Some(side @ (Side::Rows | Side::Columns)) = Side::named(name)
        {
            self.set_side(extra.at, side, largest);
        } else {
            return false;
        }
        true
    }
}
