//! Rows that show no jump. They are passed over only where they cannot be one.

use super::rows::{Row, has_two_numbers};
use crate::draft::Draft;
use crate::messages::shorten;
use crate::words::{self, Kind, Token, has_digit, is_among};

const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// What programs write where a number is missing.
const NO_VALUE: &[&str] = &["nan", "na", "n/a", "#n/a", "inf", "null", "none"];

pub(super) fn note_passed_over(row: &Row, draft: &mut Draft) {
    let text = shorten(row.text.trim_end_matches([',', ';']));
    draft.note_or_warn(row.at, has_digit(row.text), format!("`{text}` is passed over"));
}

/// A title, or a name and its value such as `theme,sea`.
pub(super) fn above_header(row: &Row, draft: &mut Draft) {
    let mut filled = row.cells.iter().filter(|cell| !cell.is_empty());
    let pair = filled.next().zip(filled.next()).filter(|_| filled.next().is_none());
    match pair.map(|(name, value)| (name.trim_end_matches(':'), *value)) {
        Some((name, value))
            if is_among(name, &["name", "board", "layout"])
                && draft.label.is_none()
                && !words::is_number(value) =>
        {
            draft.label = Some(value.into());
        }
        Some((name, value)) if !has_digit(name) && draft.attribute(row.at, name, value) => {}
        _ => note_passed_over(row, draft),
    }
}

/// The end of a message, if thousands separators may be the cause of what it says.
pub(super) fn thousands_advice(text: &str) -> &'static str {
    if words::has_thousands(text) { ", and use no thousands separator" } else { "" }
}

pub(super) fn too_many_numbers(count: usize, text: &str) -> String {
    format!(
        "the row has {count} numbers, and no header says which are the jump; add one that names \
         every column, such as id,from,to, or give one jump a row{}",
        thousands_advice(text)
    )
}

/// The sums under a spreadsheet's columns can look like a valid jump.
pub(super) fn is_total(row: &Row) -> bool {
    row.words().next().is_some_and(|first| is_among(first, &["total", "totals", "sum"]))
        && !row.words().skip(1).any(|word| word.contains(char::is_alphabetic))
}

/// A jump after a `#` may be meant to be off, or the `#` may start a label such as `#1`.
pub(super) fn comment(row: &Row, draft: &mut Draft) {
    if row.size().is_some()
        || has_two_numbers(&row.cells)
        || words::typed_pairs(&row.tokens).is_some()
    {
        note_passed_over(row, draft);
    }
}

/// Passes over a row, unless it may be a damaged jump. Above the first jump, a title has more
/// benefit of the doubt.
pub(super) fn pass_over(row: &Row, is_among_jumps: bool, draft: &mut Draft) {
    let words: Vec<_> = row.words().collect();
    let is_figure = |word: &str| has_digit(word) || is_among(word, NO_VALUE);
    let numbers: Vec<usize> = (0..words.len()).filter(|&index| is_figure(words[index])).collect();
    let is_prose = |word: &&str| {
        word.contains(char::is_alphabetic) && !is_figure(word) && Kind::from_value(word).is_none()
    };
    let has_prose = words.iter().any(is_prose);
    let has_kind = Kind::named_by(row.words()).is_some();
    let has_number_cell = row.cells.iter().any(|cell| words::is_number(cell));
    let is_date = words.len() == 2
        && row.text.contains('-')
        && words.iter().any(|word| is_among(word, MONTHS));
    let is_square = |token: &Token| words::is_number(token.text);
    let are_pairs =
        |four: &[Token; 4]| four.iter().all(is_square) && !four[0].linked && !four[2].linked;
    let ends_in_pairs = row.tokens.last_chunk().is_some_and(are_pairs);
    let is_hidden = row.cells.len() > 1 && words.iter().all(|word| word.starts_with("##"));
    let plain_squares = words.iter().filter(|word| ["0", "-1"].contains(word)).count();
    if is_hidden {
        return draft.not_a_square(row.at, words[0]);
    } else if !has_prose && plain_squares > 2 {
        let message = "this looks like a row of a grid; give one jump a row, such as 4,14, or write \
                       the grid as a list of rows in brackets, with -1 on the plain squares";
        return draft.abort(row.at, message);
    }
    let is_suspect = match numbers[..] {
        _ if has_number_cell || ends_in_pairs => true,
        [] => false,
        [only] if !has_prose => !words[only].starts_with(char::is_alphabetic),
        [0] => is_date || is_among_jumps,
        [_] => is_date || (is_among_jumps && row.cells.len() > 1),
        [first, second] if second == first + 1 => true,
        _ => is_among_jumps || !has_prose || has_kind,
    };
    if !is_suspect {
        return note_passed_over(row, draft);
    }
    let misspelt = numbers.iter().map(|&index| words[index]).find(|word| !words::is_number(word));
    let message = match (misspelt, &numbers[..]) {
        (Some(word), [_, _, _, ..]) if word.starts_with(char::is_alphabetic) && has_digit(word) => {
            format!(
                "`{}` is neither a square nor a kind; write a jump as 4,14 or as `ladder 4 14`",
                shorten(word)
            )
        }
        (Some(word), _) if !has_prose => return draft.not_a_square(row.at, word),
        (_, &[only]) if !has_prose => return draft.jump(row.at, words[only], "", None),
        _ if is_date => {
            "this looks like a jump that a spreadsheet made a date; give each square its own cell"
                .into()
        }
        _ if has_prose && ends_in_pairs => format!(
            "`{}` seems to list jumps, but is not a known word; write them as `snakes: 17-7, 54-34`, \
             or start a remark with #",
            shorten(words.iter().copied().find(is_prose).unwrap_or_default())
        ),
        (_, [_, _, _, ..]) => too_many_numbers(numbers.len(), row.text),
        _ => "this may be a jump or a remark; write a jump as its start and its end, such as \
              4,14, and start a remark with #"
            .into(),
    };
    draft.fault(row.at, message);
}
