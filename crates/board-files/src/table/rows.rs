//! A table's text as rows of cells.

use ladders_engine::board::Square;

use crate::LINES_LOOKED_AT;
use crate::draft::Draft;
use crate::words::{self, Side, Token, has_digit, is_among};

/// In the order that settles a tie: `4,0;14,0` has decimal commas.
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
const LONGEST_ROW: usize = 1 << 16;
const MOST_ROWS: usize = 2_500_000;
const MOST_CELLS: usize = 16_000_000;

pub(super) struct Row<'a> {
    /// The byte offset where the row starts.
    pub at: usize,
    /// The row as it stands in the file.
    pub text: &'a str,
    /// The cells up to the last that holds anything, trimmed, and without a trailing comment.
    pub cells: Vec<&'a str>,
    /// How many empty cells follow them.
    pub padding: usize,
    /// The words and numbers of all the cells.
    pub tokens: Vec<Token<'a>>,
    /// How many tokens stand before the first with a digit.
    pub first_number: usize,
    /// Whether the row starts with `#`, which `cells` leaves out.
    pub is_comment: bool,
}

impl<'a> Row<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().map(|token| token.text)
    }

    /// The cells, or the words where spaces part the columns.
    pub fn values(&self, is_spaced: bool) -> Vec<&'a str> {
        if is_spaced { self.words().collect() } else { self.cells.clone() }
    }

    /// The size, as it is written in a row such as `size: 30` or `30 squares`.
    pub fn size(&self) -> Option<String> {
        let is_unit = |word: &str| is_among(word, &["squares", "cells"]);
        let rest = || self.words().skip(self.first_number);
        let is_announced = match self.first_number {
            0 => self.tokens.len() == 2 && rest().any(is_unit),
            label => words::names_size(&self.words().take(label).collect::<Vec<_>>().join(" ")),
        };
        let value = || rest().filter(|word| !is_unit(word));
        let is_number = |word: &str| has_digit(word) || is_among(word, &["x", "×", "*"]);
        (is_announced && value().next().is_some() && value().all(is_number))
            .then(|| value().collect::<Vec<_>>().join(" "))
    }

    /// The sides in a row such as `rows: 5`, `rows=5 cols=6` or `board 6x5`.
    pub fn sides(&self) -> Option<Vec<(Side, Square)>> {
        if self.first_number == 0 {
            return None;
        }
        let words: Vec<_> = self.words().collect();
        if self.first_number == 1 && is_among(words[0], &["board", "grid", "dimensions"]) {
            let sign = if words.len() == 3 { "x" } else { "" };
            let [first, second] = words::factors(&words[1..].join(sign))?;
            return Some(vec![(Side::First, first), (Side::Second, second)]);
        }
        let side = |named: &[&str]| {
            let (length, name) = named.split_last()?;
            Some((Side::named(&name.join(" "))?, words::number(length)?))
        };
        words.split_inclusive(|word| has_digit(word)).map(side).collect()
    }
}

/// The separator that most rows with numbers have. Rows parted by spaces vote for the tab, so that
/// a comma among them stays inside its number.
fn separator(text: &str) -> char {
    let mut votes = [0; SEPARATORS.len()];
    let lines = text.trim_start().lines().take(LINES_LOOKED_AT);
    let uncommented = lines.map(|line| line.split('#').next().unwrap_or_default());
    let uncommented = uncommented.map(|line| &line[..slashes(line).unwrap_or(line.len())]);
    for line in uncommented.filter(|line| has_digit(line)) {
        let line = line.trim().trim_end_matches(SEPARATORS);
        if line.len() > LONGEST_ROW {
            break;
        }
        let has = SEPARATORS.map(|separator| line.contains(separator));
        votes.iter_mut().zip(has).for_each(|(votes, has)| *votes += usize::from(has));
        let mut numbers = words::tokens(line).filter(|token| has_digit(token.text));
        if !has.contains(&true) && numbers.nth(1).is_some_and(|second| !second.linked) {
            votes[0] += 1;
        }
    }
    let most = votes.into_iter().max().unwrap_or_default();
    let winner = SEPARATORS.into_iter().zip(votes).find(|&(_, votes)| votes == most && most > 0);
    let present = || SEPARATORS.into_iter().find(|&separator| text.contains(separator));
    winner.map(|(separator, _)| separator).or_else(present).unwrap_or(',')
}

/// Visits each row that holds anything, while `visit` returns true and the draft takes more.
pub(super) fn each(text: &str, draft: &mut Draft, mut visit: impl FnMut(&Row, &mut Draft) -> bool) {
    let (bytes, separator) = (text.as_bytes(), separator(text) as u8);
    let too_many = |most, what| format!("the table has more than the limit of {most} {what}");
    if bytes.iter().filter(|&&byte| byte == separator).count() > MOST_CELLS {
        return draft.abort(None, too_many(MOST_CELLS, "cells"));
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(bytes);
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    for count in 0.. {
        match reader.read_record(&mut record) {
            Ok(true) if !draft.should_stop() => {}
            Ok(_) => return,
            Err(error) => return draft.fault(start, error.to_string()),
        }
        let end = reader.position().byte() as usize;
        let line = text.get(start..end).unwrap_or_default().trim_start();
        let (at, line) = (end - line.len(), line.trim_end());
        start = end;
        if count == MOST_ROWS {
            return draft.abort(at, too_many(MOST_ROWS, "rows"));
        } else if line.len() > LONGEST_ROW || record.len() > LONGEST_ROW {
            let message = "the row is longer than the limit of 64 KiB; give one jump a row";
            return draft.abort(at, message);
        } else if line.lines().skip(1).any(looks_like_a_row) {
            let problem = "a quotation that opens here takes in rows with numbers";
            draft.fault(at, format!("{problem}; close it on this line"));
            continue;
        }
        let row = row(at, line, &record);
        if !row.tokens.is_empty() && !visit(&row, draft) {
            return;
        }
    }
}

/// Whether a line inside a quoted cell may be a row that a stray quotation mark swallowed.
fn looks_like_a_row(line: &str) -> bool {
    let inside = line.split('"').next().unwrap_or_default();
    let is_closed_here = line.matches('"').count() == 1;
    let line = if is_closed_here { inside } else { line };
    line.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty()).nth(1).is_some()
}

fn row<'a>(at: usize, text: &'a str, record: &'a csv::StringRecord) -> Row<'a> {
    let mut cells: Vec<&str> = record.iter().map(str::trim).collect();
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    let is_hidden = filled().nth(1).is_some()
        && filled().all(|cell| is_hashes(cell) || words::is_number(cell))
        && !has_two_numbers(&cells);
    let first = cells.iter_mut().find(|cell| !cell.is_empty());
    let first = first.filter(|cell| !is_hidden && !is_spreadsheet_error(cell));
    let uncomment = |cell: &mut &'a str| {
        *cell = cell.strip_prefix('#').or(cell.strip_prefix("//"))?;
        Some(())
    };
    let is_comment = first.and_then(uncomment).is_some();
    if !is_comment
        && !is_hidden
        && let Some((index, offset)) = trailing_comment(&cells)
        && !has_two_numbers(&cells[index + 1..])
    {
        cells.truncate(index + 1);
        cells[index] = cells[index][..offset].trim_end();
    }
    let padding = std::iter::from_fn(|| cells.pop_if(|cell| cell.is_empty())).count();
    let tokens: Vec<_> = cells.iter().flat_map(|cell| words::tokens(cell)).collect();
    let first_number = tokens.iter().take_while(|token| !has_digit(token.text)).count();
    Row { at, text, cells, padding, tokens, first_number, is_comment }
}

/// Whether the cells may hold a jump.
pub(super) fn has_two_numbers(cells: &[&str]) -> bool {
    cells.iter().filter_map(|cell| words::number(cell)).nth(1).is_some()
}

/// A `#` after the first number opens a comment, unless it numbers something, as in `Snake #2`.
fn trailing_comment(cells: &[&str]) -> Option<(usize, usize)> {
    let mut after_number = false;
    for (index, cell) in cells.iter().enumerate() {
        let slashes = slashes(cell);
        let is_value = is_spreadsheet_error(cell) || words::is_colour(cell);
        for (offset, byte) in cell.bytes().enumerate() {
            after_number |= byte.is_ascii_digit();
            let before_digit = || cell.as_bytes().get(offset + 1).is_some_and(u8::is_ascii_digit);
            let is_hash = byte == b'#' && !is_value && !before_digit();
            if after_number && (is_hash || slashes == Some(offset)) {
                return Some((index, offset));
            }
        }
    }
    None
}

/// Where `//` opens a comment, which it does not in a web address.
fn slashes(text: &str) -> Option<usize> {
    text.find("//").filter(|&at| !text[..at].ends_with(':'))
}

/// What a spreadsheet shows for a number that does not fit its column.
fn is_hashes(cell: &str) -> bool {
    cell.len() > 1 && cell.bytes().all(|byte| byte == b'#')
}

/// `#N/A`, `#REF!` and their like are lost values, not comments.
pub(super) fn is_spreadsheet_error(cell: &str) -> bool {
    let is_code = || !cell.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    cell.len() < 16
        && cell.starts_with('#')
        && (cell == "#N/A" || cell.ends_with(['!', '?']) && is_code())
}
