//! The rows of a table that no header explains. Each must show by itself where its jumps are, and
//! what a number alone or the first row means shows only in the rows that follow.

use std::collections::HashSet;

use ladders_engine::board::{Jump, Square};

use crate::cell::{self, Cell, Form, Token, TypedJump};
use crate::draft::{Draft, rename_advice};
use crate::messages::{Place, shorten};
use crate::names::{self, Kind};
use crate::rows::Row;

/// The end of a message, if thousands separators may be the cause of what it says.
pub(crate) fn thousands_advice(line: &str) -> &'static str {
    if cell::has_thousands(line) { ", and use no thousands separator" } else { "" }
}

pub(crate) fn too_many_numbers(count: usize, line: &str) -> String {
    format!(
        "the row has {count} numbers, and no header says which are the jump; add one that names \
         every column, such as id,from,to, or give one jump a row{}",
        thousands_advice(line)
    )
}

/// The jumps of a row, as they are written.
#[derive(Default)]
pub(crate) struct PlainRow<'a> {
    jumps: Vec<TypedJump<'a>>,
    /// The column of the first square, if each square has a cell to itself.
    pub column: Option<usize>,
    /// Whether other cells hold text that is passed over.
    pub has_labels: bool,
    /// Whether nothing but their order pairs off several numbers, as in `58 22 73 9`.
    pub is_flat_list: bool,
}

impl<'a> PlainRow<'a> {
    pub fn new(row: &Row<'a>) -> Option<Self> {
        let column = column_of_pair(&row.cells);
        let typed = cell::typed_jumps(row.tokens());
        if let Some(jumps) = typed.filter(|jumps| jumps.len() == 1 || column.is_none()) {
            return Some(Self { jumps, column, ..Self::default() });
        }
        let Some(first) = column else { return Self::flat_list(row) };
        let kind = Kind::agreed(row.cells.iter().filter_map(|cell| Kind::from_value(cell.text)));
        let jump = TypedJump { from: row.cells[first].text, to: row.cells[first + 1].text, kind };
        Some(Self { jumps: vec![jump], column, has_labels: true, is_flat_list: false })
    }

    /// Several pairs with no sign in them, after their kind or after nothing.
    fn flat_list(row: &Row<'a>) -> Option<Self> {
        let kind = Kind::from_value(row.words().next()?);
        let numbers = &row.tokens()[usize::from(kind.is_some())..];
        let (pairs @ [_, _, ..], []) = numbers.as_chunks::<2>() else { return None };
        let is_square = |token: &Token| !token.is_linked && cell::number(token.text) > Some(0);
        let brackets: usize =
            row.cells.iter().map(|cell| cell.text.matches(['(', '[', '{']).count()).sum();
        let is_flat_list = brackets < pairs.len();
        // In `1,200,2,400` the commas may be thousands separators, and in `"4,5","6,5"` decimal ones.
        let may_be_thousands =
            row.line.contains(',') && pairs.iter().all(|[_, to]| to.text.len() == 3);
        let is_split =
            |cell: &Cell| cell.form != Form::Bare && cell::tokens(cell.text).nth(1).is_some();
        let may_be_decimals =
            kind.is_none() && row.cells.len() > 1 && row.cells.iter().any(is_split);
        if !numbers.iter().all(is_square) || (is_flat_list && (may_be_thousands || may_be_decimals))
        {
            return None;
        }
        let jumps = pairs.iter().map(|[from, to]| TypedJump { from: from.text, to: to.text, kind });
        Some(Self { jumps: jumps.collect(), is_flat_list, ..Self::default() })
    }

    /// A row under headings that stand side by side, each over the cells up to the next.
    pub fn under(headings: &[(usize, Kind)], row: &Row<'a>) -> Option<Self> {
        let starts = headings.iter().skip(1).map(|&(column, _)| column.min(row.cells.len()));
        let (mut jumps, mut start) = (Vec::new(), 0);
        for (end, &(_, kind)) in starts.chain([row.cells.len()]).zip(headings) {
            let cells = row.cells[start..end].iter().filter(|cell| !cell.is_missing());
            let tokens: Vec<_> = cells.flat_map(|cell| cell::tokens(cell.text)).collect();
            if !tokens.is_empty() {
                let typed = cell::typed_jumps(&tokens)?.into_iter();
                jumps
                    .extend(typed.map(|jump| TypedJump { kind: jump.kind.or(Some(kind)), ..jump }));
            }
            start = end;
        }
        Some(Self { jumps, ..Self::default() })
    }
}

/// Where two neighbouring cells are numbers, if no other cell may be part of a jump. A row that
/// starts with `to` belongs to a table that lies on its side.
fn column_of_pair(cells: &[Cell]) -> Option<usize> {
    let column = cells.iter().position(|cell| cell.number().is_some())?;
    cells.get(column + 1)?.number()?;
    let is_label = |&Cell { text, .. }: &Cell| {
        let mut numbers = cell::tokens(text).filter(|token| cell::is_number(token.text));
        !text.trim_start_matches(['-', '+']).starts_with(char::is_numeric)
            && numbers.nth(1).is_none()
            && !names::names_square(text)
    };
    cells[..column].iter().chain(&cells[column + 2..]).all(is_label).then_some(column)
}

#[derive(Default)]
pub(crate) struct Headerless {
    pub first_row: Option<FirstRow>,
    pub count: Option<Count>,
    /// The column and labelling of the first jump, which labelled rows must agree with.
    layout: Option<(Option<usize>, bool)>,
    /// The text beside the jumps, with its column.
    labels: HashSet<(usize, String)>,
    labelled_rows: usize,
    /// How many rows have no kind of their own.
    rows_without_kind: usize,
    /// How many pairs each row has that is under no heading either.
    widths: Vec<usize>,
    /// The place and the width of the first of those whose pairs only their order shows.
    first_flat_list: Option<(Place, usize)>,
}

impl Headerless {
    /// Adds the row's jumps, which stand under a heading for `section`, and counts them.
    pub fn read(
        &mut self,
        row: &Row,
        plain: &PlainRow,
        section: Option<Kind>,
        draft: &mut Draft,
    ) -> usize {
        let (column, has_labels) = *self.layout.get_or_insert((plain.column, plain.has_labels));
        if (has_labels || plain.has_labels) && column != plain.column {
            let message = "the numbers are not in the same columns as in the first row with two; \
                           add a header such as from,to, and start any title with #";
            draft.log.fault(row.at, message);
            return 1;
        }
        if plain.has_labels {
            self.pass_over_labels(row, draft);
        }
        if plain.jumps.iter().any(|jump| jump.kind.is_none()) {
            self.rows_without_kind += 1;
            if section.is_none() {
                self.widths.push(plain.jumps.len());
                if plain.is_flat_list {
                    self.first_flat_list.get_or_insert((row.at, plain.jumps.len()));
                }
            }
        }
        if plain.is_flat_list {
            draft
                .log
                .warn(row.at, "the numbers of a row are read in pairs, each a start and its end");
        }
        draft.typed_jumps(row.at, &plain.jumps, section);
        plain.jumps.len()
    }

    fn pass_over_labels(&mut self, row: &Row, draft: &mut Draft) {
        let message =
            "with no header, the two numbers of a row are its jump, and its text is passed over";
        let numeric =
            row.cells.iter().filter(|cell| cell::holds_number(cell.text) || cell.is_lost());
        draft.log.note_or_warn(row.at, numeric.count() > 2, message);

        // The first label tells most, and keeping all could take many times the file's memory.
        let is_name = |cell: &Cell| cell.number().is_none() && !cell::describes_jump(cell.text);
        if let Some((column, label)) = row.filled().find(|(_, cell)| is_name(cell)) {
            self.labelled_rows += 1;
            self.labels.insert((column, shorten(label.text)));
        }
    }

    /// Takes in a number that stands alone, or after a heading such as `Snakes`.
    pub fn open_count(&mut self, row: &Row, number: Square, may_be_size: bool, draft: &mut Draft) {
        self.close_count(draft);
        let column = row.filled().next().map_or(0, |(column, _)| column);
        let number = number as usize;
        self.count =
            Some(Count { at: row.at, number, column, may_be_size, jumps: 0, text_rows: 0 });
    }

    fn close_count(&mut self, draft: &mut Draft) {
        let Some(count) = self.count.take().filter(|_| !draft.log.should_stop()) else { return };
        if count.jumps == count.number {
            // A count that takes in the first row shows it to be a jump.
            self.first_row.take_if(|row| row.size.is_none() && count.at < row.at);
        }
        count.resolve(self.layout.and_then(|(column, _)| column), draft);
    }

    /// Settles what had to wait for the last row.
    pub fn finish(mut self, draft: &mut Draft) {
        self.close_count(draft);
        if let Some((at, pairs)) = self.first_flat_list
            && self.may_be_columns(draft.jumps())
        {
            let message = match draft.unknown_names[..] {
                [] => too_many_numbers(2 * pairs, ""),
                _ => format!("the jumps are not found: {}", rename_advice(&draft.unknown_names)),
            };
            draft.log.abort(at, message);
        }
        if let Some(row) = self.first_row {
            let others_have_kinds = self.rows_without_kind <= usize::from(row.size.is_none());
            row.resolve(others_have_kinds, draft);
        }
        let has_groups = self.labels.len() < self.labelled_rows.max(draft.jumps().len());
        if self.labels.len() > 1 && has_groups {
            let message = "rows that differ in their text are read as one board; if it names \
                           boards, add a header such as board,from,to";
            draft.log.warnings.push((None, message.into()));
        }
    }

    /// Whether rows of several pairs could as well be columns such as `id,from,to,cost`.
    fn may_be_columns(&self, jumps: &[Jump]) -> bool {
        let [first, _, ..] = self.widths[..] else { return false };
        let by_kind = jumps.chunk_by(|a, b| a.is_ladder() == b.is_ladder()).map(<[Jump]>::len);
        let is_row_a_kind =
            self.widths.len() == 2 && by_kind.eq([first, jumps.len().saturating_sub(first)]);
        !is_row_a_kind && (first == 1 || self.widths.iter().all(|&width| width == first))
    }
}

/// A number alone on a line: a count of jumps, names or boards, or the size.
pub(crate) struct Count {
    at: Place,
    number: usize,
    column: usize,
    pub may_be_size: bool,
    /// The jumps since, sound or not, and the rows that hold none.
    pub jumps: usize,
    pub text_rows: usize,
}

impl Count {
    /// `starts` is the column where jumps start. A number to the right of it is half a jump.
    fn resolve(self, starts: Option<usize>, draft: &mut Draft) {
        let Self { at, number, jumps, .. } = self;
        let text = number.to_string();
        if starts.is_some_and(|starts| self.column > starts) {
            draft.jump(at, Cell::default(), text.as_str().into(), None);
        } else if jumps == number {
            draft.lists_jumps = true;
            draft.log.note(at, format!("{number} is read as the count of the jumps that follow"));
        } else if self.may_be_size && number == 1 && jumps == 0 {
            draft.log.note(at, "1 is read as the count of the boards that follow");
        } else if self.may_be_size {
            draft.lists_jumps |= self.text_rows == 0;
            let why = format!("as the count of the jumps that follow is {jumps}");
            draft.log.note(at, format!("{number} is read as the size, {why}"));
            draft.set_size(at, &text);
        } else if jumps == 0 && self.text_rows == number {
            draft.log.note(at, format!("{number} is read as the count of the names that follow"));
        } else {
            let problem =
                format!("the jump from {number} has no end, or this count should be {jumps}");
            draft.log.fault(at, format!("{problem}; mend it or remove it"));
        }
    }
}

/// A first row of bare numbers, which may count the jumps or give the board's sides.
pub(crate) struct FirstRow {
    at: Place,
    /// A size before the counts, as in `100 2 3`. Without it, the row is in the draft as a jump.
    pub size: Option<Square>,
    numbers: [Square; 2],
}

impl FirstRow {
    pub fn new(row: &Row) -> Option<Self> {
        if row.tokens().iter().any(|token| token.is_linked) {
            return None;
        }
        let (size, numbers) = match row.words().map(cell::number).collect::<Option<Vec<_>>>()?[..] {
            [first, second] => (None, [first, second]),
            [size, first, second] if size > first.max(second) => (Some(size), [first, second]),
            _ => return None,
        };
        Some(Self { at: row.at, size, numbers })
    }

    fn resolve(self, others_have_kinds: bool, draft: &mut Draft) {
        let Self { at, numbers: [first, second], .. } = self;
        let below = draft.jumps().get(usize::from(self.size.is_none())..).unwrap_or_default();
        let highest = below.iter().map(|jump| jump.from.max(jump.to)).max();
        let fits = |size| !draft.has_size() && highest.is_some_and(|highest| highest <= size);
        let has_both_kinds = below.windows(2).any(|two| two[0].is_ladder() != two[1].is_ladder());

        let may_be_counts =
            !below.is_empty() && below.len() as u64 == u64::from(first) + u64::from(second);
        let may_be_size_and_count = fits(first) && below.len() == second as usize;
        let may_be_sides = fits(first.saturating_mul(second));
        let stands_apart = first == second || (others_have_kinds && has_both_kinds);

        if may_be_counts && is_split_by_kind(below, first as usize, others_have_kinds) {
            match self.size {
                Some(size) => draft.set_size(at, &size.to_string()),
                None => draft.remove_first_jump(),
            }
            let advice = "if they are a jump, add a header such as from,to";
            draft.log.warn(
                at,
                format!("{first} and {second} are read as counts of the jumps; {advice}"),
            );
        } else if self.size.is_some() {
            draft.log.fault(at, too_many_numbers(3, ""));
        } else if may_be_sides && stands_apart {
            draft.remove_first_jump();
            let message = format!(
                "this row is unlike the jumps below; if it gives the rows and columns, write \
                 `size {first}x{second}`, with squares numbered from 1, and if it is a jump, write \
                 it like the others"
            );
            draft.log.fault(at, message);
        } else if may_be_counts || may_be_size_and_count || (may_be_sides && others_have_kinds) {
            let advice = "if they are a size, counts or sides, remove the row";
            draft.log.warn(at, format!("{first} and {second} are read as a jump; {advice}"));
        }
    }
}

/// Whether `count` jumps are of one kind and the rest of the other; in order, unless each is named.
fn is_split_by_kind(jumps: &[Jump], count: usize, are_named: bool) -> bool {
    let ladders = |jumps: &[Jump]| jumps.iter().filter(|jump| jump.is_ladder()).count();
    let (above, below) = jumps.split_at(count);
    [(above.len(), 0), (0, below.len())].contains(&(ladders(above), ladders(below)))
        || (are_named && [above.len(), below.len()].contains(&ladders(jumps)))
}
