//! Tables: one jump a row, with or without a header.
//!
//! A row is a size, a header, a jump, a number alone or text. Text is passed over with a note only
//! where it cannot be a jump; otherwise it is a fault.

mod bare;
mod header;
mod rows;

pub(super) use bare::typed_pairs;

use super::draft::Draft;
use super::error::short;
use super::words::{self, Kind, has_digit, is_among};
use bare::Bare;
use header::Header;
use rows::{Row, Rows};

/// How far down the first header is looked for, to tell the titles above it from jumps.
const MOST_TITLE_ROWS: usize = 100;
const MOST_COLUMNS_NAMED: usize = 10;

pub(super) fn read(text: &str, draft: &mut Draft) {
    let rows = Rows::new(text);
    let mut table = Table::default();
    let mut rows_left = MOST_TITLE_ROWS;
    rows.each(&mut Draft::default(), |row, _| {
        table.awaits_header = !row.is_comment && Header::new(row).is_some();
        rows_left -= 1;
        !table.awaits_header && rows_left > 0
    });
    rows.each(draft, |row, draft| {
        table.row(row, draft);
        true
    });
    table.settle_count(draft);
}

#[derive(Default)]
struct Table {
    awaits_header: bool,
    header: Option<Header>,
    /// The kind that the last heading named.
    section: Option<Kind>,
    count: Option<Count>,
    has_jump_rows: bool,
    /// The column and labelling of the first bare row, which labelled rows must agree with.
    first_bare: Option<(Option<usize>, bool)>,
}

/// A number alone on a line, whose meaning depends on what follows it.
struct Count {
    at: usize,
    number: usize,
    may_be_size: bool,
    jumps_before: usize,
    /// The rows since that hold no jump, and those whose jump is at fault.
    text_rows: usize,
    faulty_rows: usize,
}

impl Table {
    fn row(&mut self, row: &Row, draft: &mut Draft) {
        if row.is_comment {
            // numpy writes its header as a comment.
            if !self.has_jump_rows
                && !self.awaits_header
                && let Some(header) = Header::new(row)
            {
                self.begin(header, row, draft);
            }
            return;
        }
        let words = row.words();
        let first_number = words.iter().position(|word| has_digit(word)).unwrap_or(words.len());
        let (label, numbers) = words.split_at(first_number);
        let is_sentence = numbers
            .iter()
            .skip(1)
            .any(|word| !has_digit(word) && !is_among(word, &["squares", "x"]));
        if !numbers.is_empty() && !is_sentence && words::names_size(&label.join(" ")) {
            let numbers: Vec<_> =
                numbers.iter().copied().filter(|word| !is_among(word, &["squares"])).collect();
            return draft.size(row.at, &numbers.join(" "));
        }
        if let Some(header) = Header::new(row) {
            return self.begin(header, row, draft);
        }
        let heading = match label {
            [word] if word.len() > 1 && word.ends_with(['s', 'S']) => Kind::from_word(word),
            _ => None,
        };
        if let [number] = numbers
            && let Some(number) = words::number(number)
            && (heading.is_some() || (label.is_empty() && self.header.is_none()))
        {
            self.section =
                heading.or(self.section.filter(|_| self.count.is_none() || self.is_fresh(draft)));
            return self.open_count(row, number as usize, heading.is_none(), draft);
        }

        let jumps_before = draft.jump_count();
        if self.jumps(row, draft) {
            self.has_jump_rows = true;
            if let Some(count) = self.count.as_mut().filter(|_| draft.jump_count() == jumps_before)
            {
                count.faulty_rows += 1;
            }
        } else if heading.is_some() && numbers.is_empty() {
            self.section = heading;
        } else {
            self.text(row, numbers.is_empty(), draft);
        }
    }

    /// Whether no jump has been read since the last count.
    fn is_fresh(&self, draft: &Draft) -> bool {
        self.count.as_ref().is_some_and(|count| count.jumps_before == draft.jump_count())
    }

    fn begin(&mut self, header: Header, row: &Row, draft: &mut Draft) {
        if !header.unused.is_empty() {
            let names = header.unused[..header.unused.len().min(MOST_COLUMNS_NAMED)].join(", ");
            draft.note(row.at, format!("these columns are passed over: {names}"));
        }
        draft.lists_jumps = true;
        self.section = header
            .kind
            .or(self.section.filter(|_| self.header.as_ref().is_none_or(|old| old.kind.is_none())));
        self.header = Some(header);
        self.awaits_header = false;
    }

    /// Adds the row's jumps, or returns false if it shows none.
    fn jumps(&mut self, row: &Row, draft: &mut Draft) -> bool {
        if let Some(header) = &self.header {
            return header.read(row, self.section, draft);
        }
        let Some(bare) = Bare::new(row) else { return false };
        if self.awaits_header {
            if !bare.has_labels {
                let message = "this looks like a jump, but is above the header; move it down, or start it with #";
                draft.fault(row.at, message);
            }
            return !bare.has_labels;
        }
        let (column, has_labels) = *self.first_bare.get_or_insert((bare.column, bare.has_labels));
        if (has_labels || bare.has_labels) && column != bare.column {
            let message = "the numbers are not in the same columns as in the first row with two; \
                           add a header such as from,to, and start any title with #";
            draft.fault(row.at, message);
            return true;
        }
        if bare.has_labels {
            draft.note(row.at, "with no header, the two numbers of a row are its jump, and its text is passed over");
        }
        bare.add(row.at, self.section, draft);
        true
    }

    fn text(&mut self, row: &Row, has_no_number: bool, draft: &mut Draft) {
        if has_no_number {
            self.section = None;
        }
        if let Some(count) = &mut self.count {
            count.text_rows += 1;
        }
        if !self.awaits_header && Header::is_incomplete(row) {
            let message =
                "the header does not pair each start with an end; name the columns from and to";
            draft.fault(row.at, message);
        } else if self.awaits_header {
            note_passed_over(row, draft);
        } else {
            pass_over(row, self.has_jump_rows, draft);
        }
    }

    fn open_count(&mut self, row: &Row, number: usize, is_alone: bool, draft: &mut Draft) {
        let is_first = !self.has_jump_rows && self.count.is_none() && !draft.has_size();
        self.settle_count(draft);
        self.count = Some(Count {
            at: row.at,
            number,
            may_be_size: is_first && is_alone,
            jumps_before: draft.jump_count(),
            text_rows: 0,
            faulty_rows: 0,
        });
    }

    fn settle_count(&mut self, draft: &mut Draft) {
        let Some(count) = self.count.take().filter(|_| !draft.is_hopeless()) else { return };
        let Count { at, number, .. } = count;
        let pairs = draft.jump_count() - count.jumps_before + count.faulty_rows;
        if pairs == number {
            draft.lists_jumps = true;
            draft.note(at, format!("{number} is read as the count of the jumps that follow"));
        } else if count.may_be_size {
            draft.lists_jumps |= count.text_rows == 0;
            draft.note(at, format!("{number} is read as the size, as it does not count the {pairs} jumps that follow"));
            draft.size(at, &number.to_string());
        } else if pairs == 0 && count.text_rows == number {
            draft.note(at, format!("{number} is read as the count of the names that follow"));
        } else {
            draft.fault(
                at,
                format!("the jump from {number} has no end, or this count is wrong, as {pairs} jumps follow it; mend it or remove it"),
            );
        }
    }
}

fn note_passed_over(row: &Row, draft: &mut Draft) {
    let text = short(row.text.trim_end_matches([',', ';']));
    draft.note(row.at, format!("`{text}` is passed over"));
}

/// Passes over a row that shows no jump, unless it may be a damaged one.
fn pass_over(row: &Row, is_among_jumps: bool, draft: &mut Draft) {
    let words = row.words();
    let is_known = |word: &str| Kind::from_value(word).is_some();
    let numbers: Vec<usize> = (0..words.len()).filter(|&index| has_digit(words[index])).collect();
    let has_prose = words.iter().any(|word| !has_digit(word) && !is_known(word));
    let is_suspect = match numbers[..] {
        [] => false,
        [only] if !has_prose => !words[only].starts_with(char::is_alphabetic),
        [only] => is_among_jumps && (only == 0 || row.cells.len() > 1),
        [first, second] => is_among_jumps || !has_prose || second == first + 1,
        _ => {
            is_among_jumps
                || !has_prose
                || row.cells.iter().filter(|cell| words::number(cell).is_some()).count() > 1
        }
    };
    if !is_suspect {
        return note_passed_over(row, draft);
    }
    let misspelt =
        numbers.iter().map(|&index| words[index]).find(|word| words::number(word).is_none());
    match (misspelt, &numbers[..]) {
        (Some(word), _) if !has_prose => drop(draft.square(row.at, word)),
        (_, &[only]) if !has_prose => draft.jump(row.at, words[only], "", None),
        (_, [_, _, _, ..]) => draft.fault(
            row.at,
            format!(
                "the row has {} numbers, and no header says which are the jump; add one that names \
                 the columns from and to, and use no thousands separator",
                numbers.len()
            ),
        ),
        _ => draft.fault(row.at, "this may be a jump or a remark; write a jump as two squares, such as 4,14, and start a remark with #"),
    }
}
