//! Tables: one jump a row, with or without a header.
//!
//! A row is a size, a special square, a header, a heading such as `Snakes`, a number alone, a jump or a remark.

mod counts;
mod header;
mod headerless;
mod plain_row;
mod remarks;
mod rows;
mod special;

use super::draft::Draft;
use super::messages::shorten;
use super::words::{self, Kind};
use counts::Count;
use header::Header;
use headerless::{FirstRow, Headerless};
use plain_row::PlainRow;
use rows::Row;

/// How far down the first header is looked for, to tell the titles above it from jumps.
const MOST_TITLE_ROWS: usize = 100;
/// A file with more is something else than a board, and would be slow to refuse.
const MOST_BYTES_WITHOUT_JUMPS: usize = 4 << 20;

pub(super) fn read(text: &str, draft: &mut Draft) {
    let mut table = Table::default();
    let mut rows_left = MOST_TITLE_ROWS;
    rows::each(text, &mut Draft::default(), |row, _| {
        table.awaits_header = !row.is_comment && Header::new(row, &[]).is_some();
        rows_left -= 1;
        !table.awaits_header && rows_left > 0
    });
    let mut other_bytes = 0;
    rows::each(text, draft, |row, draft| {
        let jumps_before = table.jump_rows;
        table.row(row, draft);
        if table.jump_rows == jumps_before && !(row.is_comment && jumps_before > 0) {
            other_bytes += row.text.len() + 1;
        }
        if other_bytes > MOST_BYTES_WITHOUT_JUMPS {
            draft.abort(row.at, "the rows that hold no jump pass the limit of 4 MiB");
        }
        true
    });
    table.resolve_count(draft);
    table.headerless.resolve(draft);
    draft.resolve_extras("columns");
}

#[derive(Default)]
struct Table {
    awaits_header: bool,
    header: Option<Header>,
    /// The kind that the last heading named.
    section: Option<Kind>,
    /// The columns and kinds of headings that stand side by side.
    headings: Vec<(usize, Kind)>,
    /// Whether the last heading was one such as `Miss turns`, under which no jump is meant.
    is_under_special: bool,
    count: Option<Count>,
    headerless: Headerless,
    jump_rows: usize,
}

impl Table {
    fn row(&mut self, row: &Row, draft: &mut Draft) {
        // numpy writes its header as a comment.
        let may_be_header = !row.is_comment || (self.jump_rows == 0 && !self.awaits_header);
        let has_colour = || self.header.as_ref().is_some_and(|header| header.has_colour_first(row));
        // Under a header, `board,4,14` is a jump with a label.
        let is_headed = self.header.as_ref().is_some_and(|header| !header.is_comment);
        let is_data = || self.header.as_ref().is_some_and(|header| header.explains_label(row));
        if may_be_header && let Some(header) = Header::new(row, &self.headings) {
            return self.begin(header, row, draft);
        } else if row.is_comment && !has_colour() {
            return remarks::comment(row, draft);
        } else if remarks::is_total(row) {
            return remarks::note_passed_over(row, draft);
        } else if let Some(size) = row.size().filter(|_| !is_data()) {
            return draft.set_size(row.at, &size);
        } else if let Some(sides) = row.sides().filter(|_| !is_headed || row.cells.len() <= 2) {
            return sides.iter().for_each(|&(side, length)| draft.set_side(row.at, side, length));
        }
        let special = special::named_by(row).filter(|_| !is_data());
        let (label, numbers) = row.tokens.split_at(row.first_number);
        let heading = match label {
            [word] if word.text.ends_with(['s', 'S']) => Kind::from_word(word.text),
            _ => None,
        };
        if special.is_some() && numbers.is_empty() {
            self.is_under_special = true;
            return;
        } else if let Some(special) = special {
            return special::read(row, special, draft);
        } else if heading.is_some() {
            self.is_under_special = false;
        } else if self.is_under_special && label.is_empty() {
            let advice = "put the name in each row, as in miss_turns,19,2, or remove the heading";
            return draft.fault(
                row.at,
                format!("this row is under a heading of special squares; {advice}"),
            );
        }
        if let [number] = numbers
            && let Some(number) = words::number(number.text)
            && (heading.is_some() || (label.is_empty() && self.header.is_none()))
        {
            return self.open_count(row, number as usize, heading, draft);
        }
        if numbers.is_empty() && !self.has_lost_squares(row) {
            self.words_alone(row, heading, draft);
        } else if let Some(jumps) = self.jumps(row, draft) {
            self.jump_rows += 1;
            self.count.iter_mut().for_each(|count| count.jumps += jumps);
        } else {
            self.remark(row, draft);
        }
    }

    fn begin(&mut self, header: Header, row: &Row, draft: &mut Draft) {
        header.extras.iter().flatten().for_each(|name| draft.extra(row.at, name, ""));
        draft.lists_jumps = true;
        self.section = header
            .kind
            .or(self.section.filter(|_| self.header.as_ref().is_none_or(|old| old.kind.is_none())));
        self.header = Some(header);
        self.awaits_header = false;
        self.is_under_special = false;
    }

    /// Adds the row's jumps and counts them, unless it shows none.
    fn jumps(&mut self, row: &Row, draft: &mut Draft) -> Option<usize> {
        if self.header.take_if(|header| header.is_legend_of(row)).is_some() {
            self.section = None;
        }
        if let Some(header) = &mut self.header {
            return header.read(row, self.section, draft);
        }
        let is_first = self.jump_rows == 0 && draft.jumps().is_empty() && !self.awaits_header;
        let is_counted = self.count.as_ref().is_some_and(|count| !count.may_be_size);
        if is_first && !is_counted && self.section.is_none() && self.headings.is_empty() {
            self.headerless.first_row = FirstRow::new(row);
            if self.headerless.first_row.as_ref().is_some_and(|row| row.size.is_some()) {
                return Some(0);
            }
        }
        let is_side_by_side = !self.headings.is_empty();
        let plain = if is_side_by_side {
            PlainRow::under(&self.headings, row)
        } else {
            PlainRow::new(row)
        }?;
        if !self.awaits_header {
            return Some(self.headerless.read(row, &plain, self.section, draft));
        } else if plain.has_labels || plain.is_flat_list {
            return None;
        }
        let advice = "move it down, or start it with #";
        draft.fault(row.at, format!("this looks like a jump, but is above the header; {advice}"));
        Some(1)
    }

    /// Whether a row under the header has a spreadsheet's error where a square belongs.
    fn has_lost_squares(&self, row: &Row) -> bool {
        self.header.as_ref().is_some_and(|header| header.has_lost_squares(row))
    }

    /// A row with no number.
    fn words_alone(&mut self, row: &Row, heading: Option<Kind>, draft: &mut Draft) {
        let filled = || row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        let kinds = filled().map(|(column, cell)| Some((column, Kind::from_word(cell)?)));
        self.headings = kinds.collect::<Option<_>>().unwrap_or_default();
        if self.headings.len() < 2 {
            self.headings.clear();
        }
        self.section = heading;
        if heading.is_some() || !self.headings.is_empty() {
            return;
        }
        self.header.iter_mut().for_each(|header| header.see_title(row));
        let may_be_header = !self.awaits_header && self.jump_rows == 0 && self.header.is_none();
        if may_be_header && filled().count() > 2 {
            self.headerless.board_column =
                row.cells.iter().position(|cell| words::names_board(cell));
        }
        if !self.awaits_header && Header::is_incomplete(row) {
            let advice = "give each jump's start and end, in columns named from and to";
            draft.fault(row.at, format!("the header does not pair a start with an end; {advice}"));
        } else if may_be_header && filled().count() == 2 {
            let (text, start) =
                (shorten(row.text), "the first number of a row is its jump's start");
            draft.note(row.at, format!("`{text}` names no known columns, so {start}"));
        } else {
            self.remark(row, draft);
        }
    }

    fn remark(&mut self, row: &Row, draft: &mut Draft) {
        self.count.iter_mut().for_each(|count| count.text_rows += 1);
        if self.awaits_header {
            remarks::above_header(row, draft);
        } else {
            remarks::pass_over(row, self.jump_rows > 0 || self.header.is_some(), draft);
        }
    }

    fn open_count(&mut self, row: &Row, number: usize, heading: Option<Kind>, draft: &mut Draft) {
        let is_first = self.jump_rows == 0 && self.count.is_none() && !draft.has_size();
        // A heading holds for one counted list.
        let is_spent = self.count.as_ref().is_some_and(|count| count.jumps > 0);
        self.section = heading.or(self.section.filter(|_| !is_spent));
        self.resolve_count(draft);
        self.count = Some(Count {
            at: row.at,
            number,
            column: row.cells.iter().take_while(|cell| cell.is_empty()).count(),
            may_be_size: is_first && heading.is_none(),
            jumps: 0,
            text_rows: 0,
        });
    }

    fn resolve_count(&mut self, draft: &mut Draft) {
        if let Some(count) = self.count.take().filter(|_| !draft.should_stop()) {
            // A count that takes in the first row shows it to be a jump.
            let takes_in = |row: &mut FirstRow| row.size.is_none() && count.at < row.at;
            self.headerless.first_row.take_if(|row| takes_in(row) && count.jumps == count.number);
            count.resolve(self.headerless.layout.and_then(|(column, _)| column), draft);
        }
    }
}
