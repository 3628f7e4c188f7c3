//! What each row of a table means.
//!
//! A row is a header, a record under one, a setting such as `size,30`, a heading such as `Snakes`,
//! a count, a typed jump or a remark. A remark is passed over only where it cannot be a jump.

use ladders_engine::board::{MAX_MISSED_TURNS, Square};

use crate::cell::{self, Cell, Form, Token, has_digit};
use crate::draft::{Draft, Drafts, rename_advice};
use crate::headerless::{FirstRow, Headerless, PlainRow, thousands_advice, too_many_numbers};
use crate::messages::{Place, shorten};
use crate::names::{self, Key, Kind, Side, Special, is_among};
use crate::options::{Name, Renamer};
use crate::records::{Fields, Records};
use crate::rows::{Row, Rows, has_two_numbers};

/// How far down the first header is looked for, to tell the titles above it from jumps.
const MOST_TITLE_ROWS: usize = 100;
/// A file with more is something else than a board, and would be slow to refuse.
const MOST_BYTES_WITHOUT_JUMPS: usize = 4 << 20;

pub(crate) fn read(rows: Rows, renamer: &Renamer) -> Drafts {
    let mut table = Table::default();
    let mut rows_left = MOST_TITLE_ROWS;
    // A fault in the rows is met again below.
    let _ = rows.each(|row| {
        table.awaits_header = row.as_comment().is_none() && header_in(row, renamer).is_some();
        rows_left -= 1;
        !table.awaits_header && rows_left > 0
    });
    let mut other_bytes = 0;
    let ended = rows.each(|row| {
        let jumps_before = table.jump_rows;
        table.row(row, renamer);
        if table.jump_rows == jumps_before && !(jumps_before > 0 && row.as_comment().is_some()) {
            other_bytes += row.cells.iter().map(|cell| cell.text.len() + 1).sum::<usize>();
        }
        if other_bytes > MOST_BYTES_WITHOUT_JUMPS {
            table.draft.log.abort(row.at, "the rows that hold no jump pass the limit of 4 MiB");
        }
        !table.draft.log.should_stop()
    });
    if let Err((at, message)) = ended {
        table.draft.log.abort(at, message);
    }
    table.finish()
}

#[derive(Default)]
struct Table {
    draft: Draft,
    records: Records,
    headerless: Headerless,
    /// Whether a header stands further down, so that the rows until then are titles and settings.
    awaits_header: bool,
    header: Option<Header>,
    /// A row of names that are not known, above the first jump.
    unknown_header: Option<UnknownHeader>,
    /// The headers that stand below jumps.
    later_headers: Vec<LaterHeader>,
    /// The kind that the last heading named.
    section: Option<Kind>,
    /// The columns and kinds of headings that stand side by side.
    headings: Vec<(usize, Kind)>,
    /// Whether the last heading was one such as `Miss turns`, under which no jump is meant.
    is_under_special: bool,
    /// A row of words since the last jump, which may be the title of another board.
    title: Option<(Place, String)>,
    jump_rows: usize,
}

struct Header {
    /// Its index among the records' headers.
    index: usize,
    width: usize,
    /// Whether spaces part the columns.
    is_spaced: bool,
    is_comment: bool,
    has_rows: bool,
    /// The kind that it names before its columns, as in `Snakes (from, to)`.
    kind: Option<Kind>,
    /// Whether the first column has a name, and holds neither squares nor row numbers.
    starts_with_label: bool,
    /// The columns that may give each row's board, and its size.
    boards: Option<usize>,
    sizes: Option<usize>,
}

#[derive(Clone)]
struct UnknownHeader {
    at: Place,
    names: Vec<String>,
}

struct LaterHeader {
    at: Place,
    has_title: bool,
    names_kind: bool,
}

/// The names and the fields of a row that is a header.
fn header_in<'a>(row: &'a Row, renamer: &'a Renamer) -> Option<(Vec<Name<'a>>, Fields)> {
    let is_spaced = row.cells.len() == 1;
    let is_numeral = |text: &str| names::is_square(text) && !text.contains(char::is_alphabetic);
    let mut names: Vec<Name> = Vec::new();
    if is_spaced {
        if row.words().any(names::is_square) {
            return None;
        }
        let words = row.words().map(|word| renamer.apply(word));
        names.extend(words.filter(|name| !names::is_filler(name.text)));
    } else {
        if row.cells.iter().filter(|cell| is_numeral(cell.text)).count() > 1 {
            return None;
        }
        names.extend(row.cells.iter().map(|cell| renamer.apply(cell.text)));
        if row.padding == 1 {
            // One column with no name may number the rows, but two may hold jumps.
            names.push(renamer.apply(""));
        }
    }
    let fields = Fields::new(&names).filter(|fields| fields.pair_count() > 0)?;
    Some((names, fields))
}

impl Table {
    fn row(&mut self, row: &Row, renamer: &Renamer) {
        if self.is_plain_record(row) {
            let jumps = self.record(row);
            return self.after_jumps(jumps, row);
        } else if row.tokens().is_empty() {
            return;
        } else if let Some(comment) = row.as_comment() {
            return self.comment(&comment, renamer);
        } else if let Some((names, fields)) = header_in(row, renamer) {
            return self.begin(row, &names, fields, false);
        } else if is_total(row) {
            return note_passed_over(row, &mut self.draft);
        } else if !self.header_explains_label(row) && self.setting(row, renamer) {
            return;
        }

        let (label, numbers) = row.label_and_numbers();
        let heading = match label {
            [word] if word.text.ends_with(['s', 'S']) => Kind::from_word(word.text),
            _ => None,
        };
        if self.has_lost_square(row) {
            return;
        } else if heading.is_some() {
            self.is_under_special = false;
        } else if self.is_under_special && label.is_empty() {
            let message = "this row is under a heading of special squares; put the name in each \
                           row, as in miss_turns,19,2, or remove the heading";
            return self.draft.log.fault(row.at, message);
        }
        let is_under_names = self.header.is_some() || self.draft.unknown_names.len() > 2;
        let may_count = heading.is_some() || (label.is_empty() && !is_under_names);
        let has_no_number = numbers.is_empty()
            || (self.jump_rows == 0 && self.header.is_none() && has_default_names(row));
        if let [only] = numbers
            && let Some(number) = cell::number(only.text).filter(|_| may_count)
        {
            self.open_count(row, number, heading);
        } else if has_no_number && !row.cells.iter().any(|cell| cell.is_lost()) {
            self.words_alone(row, heading, renamer);
        } else {
            let jumps = self.jumps(row);
            self.after_jumps(jumps, row);
        }
    }

    /// Whether a row is a record on the evidence of its cells, whatever text they hold.
    fn is_plain_record(&self, row: &Row) -> bool {
        let (Some(header), Some((column, first))) = (&self.header, row.filled().next()) else {
            return false;
        };
        if header.is_spaced || self.is_under_special || row.cells.len() == 1 {
            return false;
        }
        let is_name = header.boards == Some(column);
        let starts_record = match first.text.strip_prefix('#') {
            Some(rest) if first.form == Form::Bare => {
                (column == 0 && header.starts_with_label && cell::is_colour(first.text))
                    || (is_name && cell::is_number(rest))
            }
            _ if is_among(first.text, TOTALS) || first.text.starts_with("//") => false,
            _ => is_name || first.number().is_some(),
        };
        let has_number =
            |column| row.cells.get(column).and_then(|cell: &Cell| cell.number()).is_some();
        starts_record
            && self
                .records
                .fields(header.index)
                .squares()
                .filter(|&column| has_number(column))
                .count()
                > 1
    }

    /// Whether a row's first cell stands in the column of kinds or of boards.
    fn header_explains_label(&self, row: &Row) -> bool {
        let (Some(header), Some((column, _))) = (&self.header, row.filled().next()) else {
            return false;
        };
        let fields = self.records.fields(header.index);
        let has_square =
            fields.squares().any(|at| row.cells.get(at).is_some_and(|cell| has_digit(cell.text)));
        let reaches_squares = fields.squares().all(|at| at < row.cells.len());
        (fields.kind == Some(column) && has_square && row.cells.len() <= header.width)
            || (header.boards == Some(column) && reaches_squares)
    }

    fn comment(&mut self, row: &Row, renamer: &Renamer) {
        // numpy writes its header as a comment. It is one only if it is nothing else, or if its #
        // names the first column.
        if self.jump_rows == 0
            && !self.awaits_header
            && let Some((names, fields)) = header_in(row, renamer)
            && (row.cells[0].is_empty() || (0..names.len()).all(|index| fields.uses(index)))
        {
            return self.begin(row, &names, fields, true);
        }
        // A jump after a `#` may be meant to be off, or the `#` may start a label such as `#1`.
        let shows_jump = has_two_numbers(&row.cells) || cell::typed_jumps(row.tokens()).is_some();
        if shows_jump || size_in(row, &row.label()).is_some() {
            note_passed_over(row, &mut self.draft);
        }
    }

    fn begin(&mut self, row: &Row, names: &[Name], fields: Fields, is_comment: bool) {
        if let Some(lost) = row.cells.iter().find(|cell| cell.is_lost()) {
            self.draft.log.fault(row.at, lost.loss());
        }
        let fields = fields.under(&self.headings);
        let leading = row.cells.iter().take(fields.squares().min().unwrap_or(0) + 1);
        let words = leading.flat_map(|cell| cell::tokens(cell.text)).map(|token| token.text);
        let kind = Kind::named_by(words).filter(|_| fields.pair_count() == 1);
        // A heading holds until a header names a kind of its own, and not past that one.
        if kind.is_some() || self.header.as_ref().is_some_and(|old| old.kind.is_some()) {
            self.section = kind;
        }
        if self.jump_rows > 0 {
            let names_kind = self.section.is_some() || fields.name_a_kind();
            self.later_headers.push(LaterHeader {
                at: row.at,
                has_title: self.title.is_some(),
                names_kind,
            });
        }
        let column = |is_named: fn(&str) -> bool| names.iter().position(|name| is_named(name.text));
        self.header = Some(Header {
            width: names.len(),
            is_spaced: row.cells.len() == 1,
            is_comment,
            has_rows: false,
            kind,
            starts_with_label: !fields.uses(0) && !names::names_row(names[0].text),
            boards: column(names::names_board).or(column(|name| is_among(name, &["name"]))),
            sizes: column(names::names_size),
            index: self.records.add_header(row.at, fields, names, &mut self.draft.log),
        });
        self.draft.lists_jumps = true;
        self.draft.unknown_names.clear();
        (self.awaits_header, self.is_under_special, self.title) = (false, false, None);
    }

    /// Reads a row that gives the size, a side or special squares. Returns whether it is one.
    fn setting(&mut self, row: &Row, renamer: &Renamer) -> bool {
        let mut label = row.label();
        if let Some(new) = renamer.get(&label) {
            label = new.into();
        }
        let name = row.filled().next().map_or("", |(_, first)| renamer.apply(first.text).text);
        if let Some(lost) = row.cells.iter().find(|cell| cell.is_lost_number())
            && Key::new(name).is_some_and(Key::takes_numbers)
        {
            self.draft.bad_size(row.at, lost.loss());
            return true;
        }
        // Under a header, `board,4,14` is a jump with a label.
        let may_be_sides =
            row.cells.len() <= 2 || self.header.as_ref().is_none_or(|header| header.is_comment);
        if let Some(size) = size_in(row, &label) {
            self.draft.set_size(row.at, &size);
        } else if let Some(sides) = sides_in(row).filter(|_| may_be_sides) {
            sides.into_iter().for_each(|(side, length)| self.draft.set_side(row.at, side, length));
        } else if let Some(special) = Special::named(&label) {
            let numbers = row.label_and_numbers().1.iter().map(|token| token.text);
            let numbers: Vec<_> =
                numbers.filter(|word| !is_among(word, &["turn", "turns"])).collect();
            if !numbers.iter().all(|word| has_digit(word)) {
                return false;
            }
            self.is_under_special |= numbers.is_empty();
            read_special(row, special, &numbers, &mut self.draft);
        } else {
            return false;
        }
        true
    }

    /// Refuses a row that no header explains, if a square may have been lost from it. Returns
    /// whether it does.
    fn has_lost_square(&mut self, row: &Row) -> bool {
        let Some(lost) = row.cells.iter().find(|cell| cell.is_lost_number()) else { return false };
        let may_be_square = |cell: Cell| cell.is_lost_number() || cell.number().is_some();
        let is_of_jump = |cell: Cell| may_be_square(cell) || Kind::from_value(cell.text).is_some();
        let squares = row.filled().filter(|&(_, cell)| may_be_square(cell)).count();
        let has_only_jump = row.filled().all(|(_, cell)| is_of_jump(cell));
        let is_label = squares > 2 && PlainRow::new(row).is_some_and(|plain| plain.has_labels);
        if self.header.is_some()
            || self.awaits_header
            || is_label
            || (squares < 2 && !has_only_jump)
        {
            return false;
        }
        // A sheet with such a row is meant as a board, though it may give no jump.
        self.draft.lists_jumps |= has_only_jump && squares > 1;
        self.draft.log.fault(row.at, lost.loss());
        true
    }

    fn open_count(&mut self, row: &Row, number: Square, heading: Option<Kind>) {
        let count = self.headerless.count.as_ref();
        let is_first = self.jump_rows == 0 && count.is_none() && !self.draft.has_size();
        // A heading holds for one counted list.
        if heading.is_some() || count.is_some_and(|count| count.jumps > 0) {
            self.section = heading;
        }
        self.headerless.open_count(row, number, is_first && heading.is_none(), &mut self.draft);
    }

    /// Adds the row's jumps and counts them, unless it shows none.
    fn jumps(&mut self, row: &Row) -> Option<usize> {
        // A comment such as `# ladder <from> <to>` explains typed rows, and heads no columns.
        let has_kind_first = row.words().next().and_then(Kind::from_value).is_some();
        let is_legend = |header: &mut Header| {
            header.is_comment
                && !header.has_rows
                && has_kind_first
                && row.tokens().len() == header.width + 1
        };
        if self.header.take_if(is_legend).is_some() {
            self.section = None;
        }
        if self.header.is_none() && self.jump_rows == 0 {
            self.adopt_unknown_header(row);
        }
        if self.header.is_some() {
            return self.record(row);
        }

        let is_counted = self.headerless.count.as_ref().is_some_and(|count| !count.may_be_size);
        let is_first = self.jump_rows == 0 && self.draft.jumps().is_empty() && !self.awaits_header;
        if is_first && !is_counted && self.section.is_none() && self.headings.is_empty() {
            self.headerless.first_row = FirstRow::new(row);
            if self.headerless.first_row.as_ref().is_some_and(|row| row.size.is_some()) {
                return Some(0);
            }
        }
        let plain = match &self.headings[..] {
            [] => PlainRow::new(row)?,
            headings => PlainRow::under(headings, row)?,
        };
        if !self.awaits_header {
            return Some(self.headerless.read(row, &plain, self.section, &mut self.draft));
        } else if plain.has_labels
            || plain.is_flat_list
            || row.cells.iter().any(|cell| cell.form == Form::Date)
        {
            return None;
        }
        let advice = "move it down, or start it with #";
        self.draft
            .log
            .fault(row.at, format!("this looks like a jump, but is above the header; {advice}"));
        Some(1)
    }

    /// Under names that are not known, the first row with numbers shows where the squares are. The
    /// names serve as a header if they also stand over row names or boards.
    fn adopt_unknown_header(&mut self, row: &Row) {
        let Some(UnknownHeader { at, names }) = self.unknown_header.clone() else { return };
        let is_named = |cell: &Cell| cell.form == Form::Literal || names.len() == row.cells.len();
        let has_row_names = row.cells.len() >= 3
            && is_named(&row.cells[0])
            && (names::names_row(&names[0]) || has_r_row_name(row, names.len()));
        let mut names: Vec<&str> = names.iter().map(String::as_str).collect();
        let cells = &row.cells[usize::from(has_r_row_name(row, names.len()))..];
        let is_square = |&(index, cell): &(usize, &Cell)| {
            let name = names.get(index).copied().unwrap_or_default();
            let is_row_name = index == 0 && has_row_names && names::names_row(name);
            cell.number().is_some()
                && !is_row_name
                && !names::names_board(name)
                && Key::new(name).is_none()
        };
        let squares: Vec<usize> =
            cells.iter().enumerate().filter(is_square).map(|(index, _)| index).collect();
        let (from, to) = match squares[..] {
            [from, to] if to == from + 1 && to < names.len() => (from, to),
            _ => return,
        };
        let (first, second) = (shorten(names[from]), shorten(names[to]));
        let message = format!(
            "`{first}` and `{second}` are not known names, so the first is read as a jump's start; \
             say which is which with --rename '{first}=from,{second}=to'"
        );
        self.draft.log.warn(at, message);
        self.unknown_header = None;
        let says_more = |name: &&str| names::names_board(name) || names::names_size(name);
        if has_row_names || names.iter().any(says_more) {
            (names[from], names[to]) = ("from", "to");
            let header = Row::new(at, "", names.iter().map(|&name| name.into()).collect());
            let names: Vec<_> =
                names.into_iter().map(|text| Name { text, is_renamed: false }).collect();
            if let Some(fields) = Fields::new(&names) {
                self.begin(&header, &names, fields, false);
            }
        }
    }

    /// Takes in a row under the header and counts its jumps, unless it shows none.
    fn record(&mut self, row: &Row) -> Option<usize> {
        let header = self.header.as_mut()?;
        header.has_rows = true;
        let fields = self.records.fields(header.index);
        let is_typed =
            header.width == 2 && matches!(row.cells[..], [Cell { form: Form::Bare, .. }]);
        let mut cells =
            if header.is_spaced || is_typed { row.words_as_cells() } else { row.cells.clone() };
        if cells.len() == header.width + 1 && has_r_row_name(row, header.width) {
            cells.remove(0);
        }
        for index in fields.squares() {
            if let Some(cell) = cells.get_mut(index) {
                // Such as `="17"`, or a quoted number after a space.
                cell.text = cell.text.trim_matches(['"', '\'', ',', ';', '=']);
            }
        }
        let filled = |index: usize| cells.get(index).copied().filter(|cell| !cell.is_missing());
        let squares = fields.squares().filter_map(filled).count();
        let past_header = cells.get(header.width..).unwrap_or_default();
        if past_header
            .iter()
            .any(|cell| has_digit(cell.text) && !cell.text.contains(char::is_alphabetic))
        {
            let problem = format!("the row has numbers past the header's {} columns", header.width);
            let advice = "name every column, that of any row numbers too";
            self.draft
                .log
                .fault(row.at, format!("{problem}; {advice}{}", thousands_advice(row.line)));
            return Some(1);
        } else if past_header.iter().any(|cell| cell::holds_number(cell.text) || cell.is_lost()) {
            self.draft.log.warn(row.at, "text past the header's last column is passed over");
        }
        let has_size = header
            .sizes
            .and_then(filled)
            .is_some_and(|size| has_digit(size.text) || size.is_lost());
        let introduces_board = has_size && header.boards.and_then(filled).is_some();
        let is_padding =
            fields.squares().all(|index| cells.get(index).is_some_and(|cell| !cell.is_empty()));
        if squares == 0 && !introduces_board && !is_padding {
            return None;
        }

        // A board may be called Snakes.
        let labels = cells
            .iter()
            .enumerate()
            .filter(|&(column, _)| Some(column) != header.boards || fields.name_a_kind());
        let in_row =
            Kind::named_by(labels.map(|(_, cell)| cell.text)).filter(|_| fields.pair_count() == 1);
        // A name in a row of its own holds for the rows below it.
        let title = self.title.take_if(|_| header.boards.is_some());
        if let (Some(column), Some((_, name))) = (header.boards, &title) {
            cells.resize(cells.len().max(column + 1), Cell::default());
            if cells[column].is_empty() {
                cells[column] = name.as_str().into();
            }
        }
        self.records.add(row.at, header.index, &cells, in_row.or(self.section));
        Some(squares.div_ceil(2))
    }

    fn after_jumps(&mut self, jumps: Option<usize>, row: &Row) {
        let Some(jumps) = jumps else { return self.remark(row) };
        if let Some((at, title)) = self.title.take().filter(|_| self.jump_rows > 0) {
            let problem =
                format!("the jumps above and below `{}` are read as one board", shorten(&title));
            self.draft
                .log
                .warn(at, format!("{problem}; if they are two, name them in a column `board`"));
        }
        self.jump_rows += 1;
        self.headerless.count.iter_mut().for_each(|count| count.jumps += jumps);
    }

    /// A row with no number.
    fn words_alone(&mut self, row: &Row, heading: Option<Kind>, renamer: &Renamer) {
        if row.cells.iter().all(|cell| cell.is_missing()) {
            return;
        }
        let kinds = row.filled().map(|(column, cell)| Some((column, Kind::from_word(cell.text)?)));
        self.headings =
            kinds.collect::<Option<_>>().filter(|all: &Vec<_>| all.len() > 1).unwrap_or_default();
        self.section = heading;
        if heading.is_some() || !self.headings.is_empty() {
            return;
        } else if self.awaits_header {
            return self.remark(row);
        }
        let cells = if row.cells.len() == 1 { row.words_as_cells() } else { row.cells.clone() };
        let names: Vec<_> = cells.iter().map(|cell| renamer.apply(cell.text).text).collect();
        let filled = || names.iter().copied().filter(|name| !name.is_empty());
        let is_first = self.jump_rows == 0 && self.header.is_none();
        // Such names say something of a jump's columns, so the usual order would be a guess.
        let is_incomplete = (names.len() == 2 || row.cells.len() > 1)
            && (names.iter().all(|name| Side::named(name).is_some())
                || names
                    .iter()
                    .any(|name| names::names_square(name) || names::names_distance(name)));
        if is_incomplete && !self.is_rule(row) {
            let advice = rename_advice(filled());
            self.draft
                .log
                .abort(row.at, format!("the header does not pair a start with an end: {advice}"));
        } else if is_first && row.filled().count() > 1 && !self.is_rule(row) {
            self.draft.unknown_names = filled().map(Into::into).collect();
            let names = names.into_iter().map(Into::into).collect();
            self.unknown_header = Some(UnknownHeader { at: row.at, names });
        } else {
            self.remark(row);
        }
    }

    /// Whether a row is a rule and its value, such as `end,bounce`, unlike a header `start,stop`.
    fn is_rule(&self, row: &Row) -> bool {
        let [name, value] = row.tokens() else { return false };
        names::rule_named(name.text)
            .is_some_and(|rule| ladders_engine::Rules::default().set(rule, value.text).is_ok())
    }

    /// A row that is none of the others.
    fn remark(&mut self, row: &Row) {
        self.headerless.count.iter_mut().for_each(|count| count.text_rows += 1);
        let title = match self.header.as_ref().and_then(|header| header.boards) {
            Some(column) => {
                row.cells.get(column).filter(|_| row.label_and_numbers().1.is_empty()).copied()
            }
            None => row.filled().next().map(|(_, first)| first),
        };
        if let Some(title) = title.filter(|title| !title.is_empty()) {
            if title.is_lost() && self.header.is_some() {
                return self.draft.log.fault(row.at, title.loss());
            }
            self.title = Some((row.at, title.text.into()));
        }
        if self.awaits_header {
            above_header(row, &mut self.draft);
        } else {
            pass_over(row, self.jump_rows > 0 || self.header.is_some(), &mut self.draft);
        }
    }

    fn finish(self) -> Drafts {
        let Self { draft: mut top, records, headerless, later_headers, unknown_header, .. } = self;
        if let Some(UnknownHeader { at, names }) = unknown_header {
            top.log.note(at, format!("`{}` is passed over", shorten(&names.join(", "))));
        }
        headerless.finish(&mut top);
        let boards = records.read(&mut top, true, "columns");
        if boards.is_empty() {
            check_later_headers(&later_headers, &mut top);
        }
        Drafts { top, boards }
    }
}

/// A second header may start a board's other kind of jumps, or repeat at the top of a page. It may
/// also start another board, which must not be poured into the first.
fn check_later_headers(headers: &[LaterHeader], draft: &mut Draft) {
    let Some(first) = headers.first() else { return };
    // Each is true for the ladders above the header and the snakes below it.
    let mut sides = draft.jumps_with_places().map(|(jump, at)| jump.is_ladder() == (at < first.at));
    let first_side = sides.next();
    let parts_kinds = sides.all(|side| Some(side) == first_side) && headers.len() == 1;
    drop(sides);
    let advice = "give each board a file or a sheet, or name them in a column `board`";
    if let Some(titled) = headers.iter().find(|header| header.has_title && !parts_kinds) {
        let problem = "a title and a second header seem to start another board";
        draft.log.abort(
            titled.at,
            format!("{problem}; {advice}, or remove the title if it is one board"),
        );
    } else if !(parts_kinds && first.names_kind) {
        let problem = "the rows under this second header are read as more of the same board";
        draft.log.warn(first.at, format!("{problem}; if they are not, {advice}"));
    }
}

/// Whether a row has names with digits that R or pandas give to columns that have none.
fn has_default_names(row: &Row) -> bool {
    let texts: Vec<_> = row.cells.iter().map(|cell| cell.text).collect();
    let is_name = |text: &&str| {
        !has_digit(text) || is_among(text, &["unnamed: 0", "...1", "v1", "v2", "x1", "x2"])
    };
    texts == ["", "0", "1"] || (texts.len() > 1 && texts.iter().all(is_name))
}

/// R's `write.table` quotes the row names, and gives them no place in the header.
fn has_r_row_name(row: &Row, header_width: usize) -> bool {
    let has_bare_cell = row.cells.iter().any(|cell| cell.form == Form::Bare);
    row.line.starts_with('"') && has_bare_cell && row.cells.len() == header_width + 1
}

/// The size, as it is written in a row such as `size: 30` or `30 squares`.
fn size_in(row: &Row, label: &str) -> Option<String> {
    let is_unit = |word: &&str| is_among(word, &["squares", "cells"]);
    let rest = || row.label_and_numbers().1.iter().map(|token| token.text);
    let is_announced = match label {
        "" => row.tokens().len() == 2 && rest().any(|word| is_unit(&word)),
        _ => names::names_size(label),
    };
    if !is_announced {
        return None;
    }
    let value: Vec<_> = rest().filter(|word| !is_unit(word)).collect();
    let is_numeral = |word: &&str| has_digit(word) || is_among(word, &["x", "×", "*"]);
    (!value.is_empty() && value.iter().all(is_numeral)).then(|| value.join(" "))
}

/// The sides in a row such as `rows: 5`, `rows=5 cols=6` or `board 6x5`.
fn sides_in(row: &Row) -> Option<Vec<(Side, Square)>> {
    let (label @ [first, ..], numbers) = row.label_and_numbers() else { return None };
    let words: Vec<_> = row.words().collect();
    if label.len() == 1 && is_among(first.text, &["board", "grid", "dimensions"]) {
        let sign = if numbers.len() == 2 { "x" } else { "" };
        let [first, second] = cell::factors(&words[1..].join(sign))?;
        return Some(vec![(Side::First, first), (Side::Second, second)]);
    }
    let side = |named: &[&str]| {
        let (length, name) = named.split_last()?;
        Some((Side::named(&name.join(" "))?, cell::number(length)?))
    };
    words.split_inclusive(|word| has_digit(word)).map(side).collect()
}

/// A row such as `goal,68`, `miss_turns,19,2` or `roll_again,12,30`.
fn read_special(row: &Row, special: Special, numbers: &[&str], draft: &mut Draft) {
    let may_be_turns =
        |text: &&str| cell::number(text).is_some_and(|turns| turns <= MAX_MISSED_TURNS);
    match *numbers {
        [] => {}
        _ if row.tokens().iter().any(|token| token.is_linked) => {
            let text = row.cells.iter().map(|cell| cell.text).collect::<Vec<_>>().join(" ");
            draft.specials_in(row.at, special, text.trim_start_matches(|c: char| !c.is_numeric()));
        }
        _ if special != Special::MissTurns || !numbers[1..].iter().any(may_be_turns) => {
            draft.specials_in(row.at, special, &numbers.join(" "));
        }
        [square, turns] => {
            draft
                .log
                .note(row.at, "in a row of miss_turns, the second number is read as the turns");
            draft.special(row.at, special, square.into(), turns.into());
        }
        _ => {
            let advice = "give each square a row, such as miss_turns,19,2, or write 3:1 19:2";
            draft.log.fault(row.at, format!("these may be squares or turns; {advice}"));
        }
    }
}

const TOTALS: &[&str] = &["total", "totals", "sum"];
const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/// What programs write where a number is missing.
const NO_VALUE: &[&str] = &["nan", "na", "n/a", "inf", "null", "none"];

/// The sums under a spreadsheet's columns can look like a valid jump.
fn is_total(row: &Row) -> bool {
    let cells = row.cells.iter().filter(|cell| !cell.is_lost());
    let mut words = cells.flat_map(|cell| cell::tokens(cell.text)).map(|token| token.text);
    words.next().is_some_and(|first| is_among(first, TOTALS))
        && !words.any(|word| word.contains(char::is_alphabetic))
}

fn note_passed_over(row: &Row, draft: &mut Draft) {
    let is_rule = matches!(row.tokens(), [name, _] if draft.warn_if_rule(row.at, name.text));
    if !is_rule {
        let may_matter = row.cells.iter().any(|cell| has_digit(cell.text) || cell.is_lost());
        draft.log.note_or_warn(row.at, may_matter, format!("`{}` is passed over", row.shown()));
    }
}

/// A title, or a name and its value such as `theme,sea`.
fn above_header(row: &Row, draft: &mut Draft) {
    let [(_, name), (_, value)] = row.filled().take(3).collect::<Vec<_>>()[..] else {
        return note_passed_over(row, draft);
    };
    let key = name.text.trim_end_matches(':');
    if let Some(lost) = [name, value].into_iter().find(|cell| cell.is_lost()) {
        draft.log.fault(row.at, lost.loss());
    } else if is_among(key, &["name", "board", "layout"])
        && draft.label.is_none()
        && value.number().is_none()
    {
        draft.label = Some(value.text.into());
    } else if has_digit(key) || !draft.attribute(row.at, key, value.text) {
        note_passed_over(row, draft);
    }
}

/// Passes over a row, unless it may be a damaged jump. Above the first jump, a title has more
/// benefit of the doubt.
fn pass_over(row: &Row, is_among_jumps: bool, draft: &mut Draft) {
    let words: Vec<_> = row.words().collect();
    let is_figure = |word: &str| has_digit(word) || is_among(word, NO_VALUE);
    let figures: Vec<usize> = (0..words.len()).filter(|&index| is_figure(words[index])).collect();
    let is_prose = |word: &&str| {
        word.contains(char::is_alphabetic) && !is_figure(word) && Kind::from_value(word).is_none()
    };
    let prose = words.iter().copied().find(is_prose);
    if row.cells.len() > 1 && words.iter().all(|word| word.starts_with("##")) {
        return draft.not_a_square(row.at, row.words().next().unwrap_or("#").into());
    } else if prose.is_none() && words.iter().filter(|word| ["0", "-1"].contains(word)).count() > 2
    {
        let message = "this looks like a row of a grid; give one jump a row, such as 4,14, or \
                       write the grid as a list of rows in brackets, with -1 on the plain squares";
        return draft.log.abort(row.at, message);
    }

    let is_date = words.len() == 2
        && row.shown().contains('-')
        && words.iter().any(|word| is_among(word, MONTHS));
    let are_pairs = |four: &[Token; 4]| {
        four.iter().all(|token| cell::is_number(token.text))
            && !four[0].is_linked
            && !four[2].is_linked
    };
    let ends_in_pairs = row.tokens().last_chunk().is_some_and(are_pairs);
    let may_be_jump = match figures[..] {
        _ if ends_in_pairs || row.cells.iter().any(|cell| cell.number().is_some()) => true,
        [] => false,
        [only] if prose.is_none() => !words[only].starts_with(char::is_alphabetic),
        [0] => is_date || is_among_jumps,
        [_] => is_date || (is_among_jumps && row.cells.len() > 1),
        [first, second] if second == first + 1 => true,
        _ => is_among_jumps || prose.is_none() || Kind::named_by(row.words()).is_some(),
    };
    if !may_be_jump {
        return note_passed_over(row, draft);
    }

    let misspelt = figures.iter().map(|&index| words[index]).find(|word| !cell::is_number(word));
    let message = match (misspelt, prose, &figures[..]) {
        (Some(word), _, [_, _, _, ..])
            if word.starts_with(char::is_alphabetic) && has_digit(word) =>
        {
            let advice = "write a jump as 4,14 or as `ladder 4 14`";
            format!("`{}` is neither a square nor a kind; {advice}", shorten(word))
        }
        (Some(word), None, _) => return draft.not_a_square(row.at, word.into()),
        (_, None, &[only]) => return draft.jump(row.at, words[only].into(), Cell::default(), None),
        _ if is_date => {
            "this looks like a jump that a spreadsheet made a date; give each square its own cell"
                .into()
        }
        (_, Some(word), _) if ends_in_pairs => format!(
            "`{}` seems to list jumps, but is not a known word; write them as \
             `snakes: 17-7, 54-34`, or start a remark with #",
            shorten(word)
        ),
        (.., [_, _, _, ..]) => too_many_numbers(figures.len(), row.line),
        _ => "this may be a jump or a remark; write a jump as its start and its end, such as \
              4,14, and start a remark with #"
            .into(),
    };
    draft.log.fault(row.at, message);
}
