//! The fields beside a jump's own, in the rows of a table or in records. What one means shows only
//! once all its values are seen: a size, the names of boards, an attribute, or nothing.

use std::collections::{BTreeSet, HashSet};

use ladders_engine::board::Square;

use super::{Draft, Split};
use crate::key::{Key, Special, is_square};
use crate::messages::shorten;
use crate::words::{self, Kind, Side, names_row};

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
    /// The names, or the lists of special squares, that it has had.
    seen: BTreeSet<String>,
    holds_numbers: bool,
    varies: bool,
    repeats: bool,
    has_gaps: bool,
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
            extra.has_gaps |= !extra.last.is_empty();
            return;
        }
        if let Some(Key::Special(special)) =
            extra.key.filter(|_| is_square(value.trim_start_matches('[')))
        {
            if extra.seen.insert(value.into()) {
                self.specials_in(at, special, value);
            }
            return;
        }
        let number = words::number(value);
        let is_new = !extra.last.is_empty() && extra.last != value;
        extra.varies |= is_new && (number.is_none() || number != extra.largest);
        let is_name = extra.key == Some(Key::Name);
        if is_name
            && Kind::named_by(words::name_parts(value)).is_none()
            && Kind::from_value(value).is_none()
        {
            extra.repeats |= !extra.seen.insert(value.into());
        }
        // Jumps may have names too, but each its own.
        let names_boards = is_name && extra.varies && extra.repeats && self.split == Split::Allowed;
        if names_boards || (is_new && words::names_board(name)) {
            return self.split_by(at, name);
        }
        extra.skips |= number.is_none_or(|number| match extra.largest {
            Some(last) => number.checked_sub(last) != Some(1),
            None => number > 1,
        });
        extra.holds_numbers |= words::holds_number(value);
        extra.largest = extra.largest.max(number);
        value.clone_into(&mut extra.last);
        if number.is_none() && Special::named(value).is_some() {
            let advice = "to give such a square, name it in a column `kind`";
            self.warn(at, format!("this row is read as a jump, not as `{value}`; {advice}"));
        }
    }

    /// Uses the extras that mean something, and says which are passed over. `noun` is what the
    /// file's format calls them.
    pub fn resolve_extras(&mut self, noun: &str) {
        // A column that varies within one board is about jumps in every board.
        let of_rows = self.boards.drafts.iter().filter(|board| board.is_of_rows);
        let extras = of_rows.flat_map(|board| &board.extras).filter(|(_, extra)| extra.varies);
        let of_jumps: HashSet<String> = extras.map(|(name, _)| name.clone()).collect();
        self.boards.drafts.iter_mut().for_each(|board| board.resolve_own_extras(noun, &of_jumps));
        self.resolve_own_extras(noun, &of_jumps);
    }

    fn resolve_own_extras(&mut self, noun: &str, of_jumps: &HashSet<String>) {
        let mut extras: Vec<_> = std::mem::take(&mut self.extras).into_iter().collect();
        extras.sort_by_key(|(_, extra)| extra.order);
        if self.is_of_rows || self.has_boards() {
            extras.retain(|(_, extra)| !extra.last.is_empty());
        }
        let names = extras.iter().find(|(_, extra)| extra.key == Some(Key::Name) && extra.varies);
        let names = names.map(|(name, _)| name.clone()).filter(|_| self.split == Split::Allowed);
        extras.retain(|(name, extra)| {
            let is_of_board = !extra.varies && !of_jumps.contains(name) && !names_row(name);
            !(self.use_extra(name, extra, names.as_deref())
                || (is_of_board && self.keep(name, extra)))
        });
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

    /// Keeps a field that has one value for the board, and returns whether it does.
    fn keep(&mut self, name: &str, extra: &Extra) -> bool {
        match extra.key {
            _ if extra.last.is_empty() => return false,
            Some(Key::About) if self.is_of_rows => self.about.clone_from(&extra.last),
            Some(Key::Source) if self.is_of_rows => self.source.clone_from(&extra.last),
            _ if self.label.is_none() && (words::names_board(name) || extra.repeats) => {
                self.label = Some(extra.last.clone());
            }
            _ => return self.attribute(extra.at, name, &extra.last),
        }
        true
    }

    /// Whether the field means something for the game. `names` is a field that may name boards.
    fn use_extra(&mut self, name: &str, extra: &Extra, names: Option<&str>) -> bool {
        if extra.key == Some(Key::Name)
            && extra.varies
            && (extra.repeats || extra.has_gaps)
            && !self.is_of_rows
        {
            let advice = "if they name boards, call the column board";
            self.warn(extra.at, format!("jumps of several names are read as one board; {advice}"));
            return true;
        } else if matches!(extra.key, Some(Key::Special(_))) {
            return !extra.seen.is_empty() && !extra.holds_numbers;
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
        // In a file of one board, a `size` that the jumps do not fit is their length or thickness.
        let is_sure = self.is_of_rows || self.jumps().is_empty();
        let mut fits = self.jumps().iter().map(|jump| jump.from.max(jump.to) <= largest);
        if is_size && extra.varies && (is_sure || fits.all(|fits| fits)) {
            let advice = "give every row of a board the same, and name boards in a column `board`";
            self.abort(
                extra.at,
                format!("`{}` is not one size in all rows; {advice}", shorten(name)),
            );
            names.into_iter().for_each(|names| self.split_by(extra.at, names));
        } else if is_size && !extra.varies && (is_sure || fits.any(|fits| fits)) {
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
